// The reference model that a subject's `expect` lines define at one setting of its parameters.
//
// In all functions here, the role REF_BRDF includes BTDFs.
#ifndef SC_PROBES_EXPECTATIONS_H
#define SC_PROBES_EXPECTATIONS_H

#include "suite/numerics/color_batch.h"
#include "suite/probes/resolved_properties.h"
#include "suite/subjects/builtin/reference_kernel.h"

// One `expect` line, with its expressions evaluated.
typedef struct {
    const expect_declaration_t *line;
    double arguments[REF_MAX_PARAMETERS], scale;
    reference_kernel_t kernel;
} expectation_term_t;

typedef struct {
    const resolved_properties_t *properties;
    size_t term_count;
    // A line with color arguments has one term per channel.
    expectation_term_t terms[CHANNEL_COUNT * MAX_EXPECTATIONS];
} expectations_t;

// Evaluates the `expect` lines for `properties`, which `expectations` borrows. If a line's
// arguments are outside its model's domain, all lines of that role are dropped.
// `use_reference_kernels` allows SIMD kernels to replace the reference; pass false if the subject
// is itself such a kernel.
void expectations_bind(const resolved_properties_t *properties, bool use_reference_kernels,
                       expectations_t *expectations);

// Returns whether `contract` has an `expect` line for `role`, regardless of its conditions.
bool expectations_is_role_declared(const contract_t *contract, ref_role role);

// Returns whether an `expect` line for `role` applies at the bound parameters.
bool expectations_has_role(const expectations_t *expectations, ref_role role);

// Returns the largest `within` of the lines for `role`, or `default_tolerance` if none has one.
double expectations_get_tolerance(const expectations_t *expectations, ref_role role,
                                  double default_tolerance);

// Returns whether any line has color arguments.
bool expectations_has_color(const expectations_t *expectations);

// Sets `rgb` to the sum of the lines for `role`, or to NaN if none applies. ref_role defines the
// meaning of `wo` and `wi`.
void expectations_evaluate_rgb(const expectations_t *expectations, ref_role role, vec3_t wo,
                               vec3_t wi, double rgb[CHANNEL_COUNT]);

// Returns the channel mean of expectations_evaluate_rgb.
double expectations_evaluate_mean(const expectations_t *expectations, ref_role role, vec3_t wo,
                                  vec3_t wi);

// Evaluates f |wi.z| of the expected BRDF for `count` items, all with the same `wo`. The result is
// 0 where no line applies, so that it can be integrated.
void expectations_evaluate_cos_batch(const expectations_t *expectations, size_t count,
                                     const vec3_batch_t *wo, const vec3_batch_t *wi,
                                     color_batch_t *result);

// Returns the Fresnel factor of the expected BRDF in `channel`, or NaN if the model has no
// separable one.
double expectations_evaluate_fresnel(const expectations_t *expectations, int channel, vec3_t wo,
                                     vec3_t wi);

#endif
