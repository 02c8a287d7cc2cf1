// The integrals and sample sums of a subject at one view direction. All checks of a test case share
// one estimator, which computes each quantity on first use.
#ifndef SC_PROBES_VIEW_ESTIMATOR_H
#define SC_PROBES_VIEW_ESTIMATOR_H

#include "suite/probes/sample_accumulator.h"

typedef struct {
    probe_t *probe;
    vec3_t wo;
    uint64_t seed;
    unsigned component_mask;     // the components that will be requested
    bool high_budget;            // raises the limits on samples and cubature cells
    batch_function_t *integrand; // replaces f cos, unless it is NULL
} view_config_t;

typedef struct view_estimator view_estimator_t;

// Allocates an estimator, which can be reused for any number of views.
view_estimator_t *view_create(void);

// Frees `view`.
void view_free(view_estimator_t *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(view_estimator_t, view_free)

// Discards all results of `view` and prepares it for `config`. The probe must be configured.
void view_configure(view_estimator_t *view, const view_config_t *config);

// Returns a first batch of samples. Sets `*inputs` to their inputs, unless `inputs` is NULL.
const sample_batch_t *view_get_pilot_samples(view_estimator_t *view, const input_batch_t **inputs);

// An estimated quantity and its uncertainty.
typedef struct {
    double value;
    double error; // the cubature's error bound
    double noise; // the standard error due to sampling
    int channel;
    double integrated, sampled; // the operands, if `value` is a difference
    unsigned hemisphere_mask;   // the hemispheres that contributed; opaque to callers
} estimate_t;

// The number of standard errors that makes sampling noise comparable with the cubature's bound. A
// normal variable stays within 3 with probability 99.7%.
constexpr double ESTIMATE_SIGMA_COUNT = 3;

// Returns a bound on the combined cubature and sampling error of `estimate`.
static inline double estimate_get_error_bound(const estimate_t *estimate) {
    return estimate->error + ESTIMATE_SIGMA_COUNT * estimate->noise;
}

// Integrates `component` over the hemispheres into which the subject scatters.
estimate_t view_estimate_integral(view_estimator_t *view, int component);

// Returns the cubature of the reflection hemisphere, integrating it if necessary.
const cubature_t *view_get_cubature(view_estimator_t *view);

// Estimates the albedo of `channel`, including delta lobes.
estimate_t view_estimate_albedo(view_estimator_t *view, int channel);

// Estimates the energy in the hemispheres where the contract requires zero, for the worst channel.
estimate_t view_estimate_leaked_energy(view_estimator_t *view);

// Integrates D m.z over the microfacet normals m, or with `visible_only`, G1 D max(0, wo.m) / wo.z.
estimate_t view_estimate_facet_area(view_estimator_t *view, bool visible_only);

// Estimates the absolute difference between the sample sum and the integral of `component`, which
// must be below GRID_CHANNELS. The difference is over the whole domain, or with `include_regions`,
// the maximum over the whole domain and every region.
estimate_t view_estimate_mismatch(view_estimator_t *view, int component, bool include_regions);

// The two sets of region sums that view_estimate_mismatch compares on one side of the surface.
typedef struct {
    const grid_t *grid;
    const grid_regions_t *sampled, *integrated;
} view_regions_t;

// Returns the region sums of side `side_index`, which may be ACCUMULATOR_TRANSMISSION only if the
// subject transmits. The pointers are valid until `view` is refined or configured.
view_regions_t view_get_regions(view_estimator_t *view, int side_index);

// Returns the number of samples accumulated so far, excluding the pilot samples.
size_t view_get_sample_count(const view_estimator_t *view);

// Adds samples or cubature cells, whichever dominates the uncertainty of `estimate`. Returns false
// if the budget is exhausted.
bool view_refine_estimate(view_estimator_t *view, const estimate_t *estimate);

// Adds control points to the hemispheres of `estimate`, to find lobes that the cubature has missed.
void view_search_missed_lobes(view_estimator_t *view, const estimate_t *estimate);

// Returns how much the integrals in `component_mask` change when the view moves by one ulp, summed
// over the hemispheres of `estimate`. With `include_regions`, takes the worst region of each.
double view_estimate_rounding_error(view_estimator_t *view, const estimate_t *estimate,
                                    unsigned component_mask, bool include_regions);

// Returns the reason why `estimate` is meaningless, or NULL if it is valid.
const char *view_get_unresolved_reason(const view_estimator_t *view, const estimate_t *estimate);

#endif
