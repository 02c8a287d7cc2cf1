// The properties that a subject's contract declares at one setting of its parameters.
#ifndef SC_PROBES_RESOLVED_PROPERTIES_H
#define SC_PROBES_RESOLVED_PROPERTIES_H

#include "suite/declarations/contract.h"
#include "suite/numerics/vec3_batch.h"

typedef struct {
    const contract_t *contract;
    const float *params;
    bool transmits, is_thin, uses_importance_transport;
    bool is_one_sided, is_two_sided; // both false if the subject transmits
    bool is_stochastic, has_approximate_pdf;
    double eta; // n_inside / n_outside; NaN if it is not known
} resolved_properties_t;

// Evaluates the conditions of `contract`. `cos_o` is NaN if there is no single view. The result
// borrows `contract` and `params`.
resolved_properties_t properties_resolve(const contract_t *contract, const float *params,
                                         float cos_o);

// Returns whether `claim` holds at these cosines. A NaN cosine satisfies every condition.
bool properties_has_claim(const resolved_properties_t *properties, claim_kind_t claim, float cos_o,
                          float cos_i);

// Returns whether the subject scatters light toward views below the surface.
static inline bool properties_scatters_below(const resolved_properties_t *properties) {
    return properties->transmits || properties->is_two_sided;
}

// Returns whether the contract specifies any behavior for views below the surface.
static inline bool properties_should_test_below(const resolved_properties_t *properties) {
    return properties_scatters_below(properties) || properties->is_one_sided;
}

// Returns n_i / n_o for light that crosses the surface toward a view with cosine `cos_o`. Returns 1
// if the surface is thin or its index is unknown.
double properties_get_relative_eta(const resolved_properties_t *properties, float cos_o);

// Returns the factor that converts a transmitted value or weight to a fraction of power.
double properties_get_power_scale(const resolved_properties_t *properties, float cos_o);

// Returns the squared cosine of the refracted direction, which is negative beyond the critical
// angle.
double properties_get_refracted_cos2(const resolved_properties_t *properties, float cos_o);

// The rounding error allowed in a squared cosine on the denser side, about 17 FLT_EPSILON. Near the
// critical angle, F and the refracted direction vary as the square root of this error.
constexpr double COS2_ROUNDING = 2e-6;

// Returns the error in properties_get_refracted_cos2 that COS2_ROUNDING can cause.
double properties_get_cos2_tolerance(const resolved_properties_t *properties, float cos_o);

// Refracts `wo` by Snell's law. Returns the zero vector for total internal reflection.
vec3_t properties_refract_direction(const resolved_properties_t *properties, vec3_t wo);

// Returns the view of the transmission chart: the direction above the surface whose mirror
// direction, with z negated, is the center of the transmitted lobe.
vec3_t properties_get_transmitted_view(const resolved_properties_t *properties, vec3_t wo);

// Returns whether an `allow` line accepts a failure of check `check_index` with `magnitude` at
// these cosines.
bool properties_allows_failure(const resolved_properties_t *properties, int check_index,
                               double magnitude, float cos_o, float cos_i);

#endif
