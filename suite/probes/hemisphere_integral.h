// Adaptive integration of a subject's f cos and pdf over one hemisphere, at one view.
#ifndef SC_PROBES_HEMISPHERE_INTEGRAL_H
#define SC_PROBES_HEMISPHERE_INTEGRAL_H

#include "suite/numerics/cubature.h"
#include "suite/probes/probe.h"

// The components of the integrand.
enum {
    COMPONENT_PDF,
    // f cos, capped to match the sample weights; one component per channel.
    COMPONENT_CAPPED,
    // f cos; one component per channel.
    COMPONENT_ALBEDO = COMPONENT_CAPPED + CHANNEL_COUNT,
    // The largest channel of f cos where the pdf is zero or negligible.
    COMPONENT_UNSAMPLED = COMPONENT_ALBEDO + CHANNEL_COUNT,
    // The channel mean of the expected model's f cos.
    COMPONENT_EXPECTED,
    // Integrates to the fraction of the hemisphere in which a value is not finite.
    COMPONENT_NON_FINITE,
};

static_assert(COMPONENT_NON_FINITE + 1 == CUBATURE_COMPONENTS);

#define COMPONENT_BIT(component) (1u << (component))
#define COMPONENTS_CAPPED (COMPONENT_BIT(COMPONENT_ALBEDO) - COMPONENT_BIT(COMPONENT_CAPPED))
#define COMPONENTS_ALBEDO (COMPONENT_BIT(COMPONENT_UNSAMPLED) - COMPONENT_BIT(COMPONENT_ALBEDO))

// A stochastic subject's integrals are too noisy to resolve a tolerance of 1e-3. They pass if they
// show no excess once their uncertainty is below this. Empirical: halving it takes four times the
// evaluations.
constexpr double STOCHASTIC_RESOLUTION = 1e-2;

// A correct sampler may return rare, very large weights, whose mean would need too many samples.
// Therefore the weights are capped, and f cos is capped equivalently before it is integrated.
typedef struct {
    float max_weight; // f cos is capped at max_weight * pdf
    float max_value;  // if positive, f cos is capped at max_value instead
} weight_cap_t;

typedef struct {
    probe_t *probe;
    vec3_t wo;
    chart_t chart;
    grid_t grid;
    unsigned component_mask;
    batch_function_t *integrand; // f cos, or its replacement
    float power_scale;           // converts the integrand to a fraction of power
    weight_cap_t cap;
    bool is_noisy; // the integrand returns stochastic estimates
    uint64_t seed;
    bool high_budget;
} hemisphere_config_t;

typedef struct hemisphere_integral hemisphere_integral_t;

// Returns the chart that is centered on the mirror direction of `wo`, or with `is_transmission`, on
// its refracted direction.
chart_t hemisphere_create_chart(const resolved_properties_t *properties, vec3_t wo,
                                bool is_transmission);

// Allocates an integrator, which can be reused for any number of views.
hemisphere_integral_t *hemisphere_create(void);

// Frees `hemisphere`.
void hemisphere_free(hemisphere_integral_t *hemisphere);

// Integrates to the initial target error. `pilot_samples`, which may be NULL, become control points
// that locate the lobes.
void hemisphere_integrate(hemisphere_integral_t *hemisphere, const hemisphere_config_t *config,
                          const sample_batch_t *pilot_samples);

// Returns the configuration of the last hemisphere_integrate.
const hemisphere_config_t *hemisphere_get_config(const hemisphere_integral_t *hemisphere);

// Returns the integral of `component` over the hemisphere, with its error bound.
integral_estimate_t hemisphere_get_total(const hemisphere_integral_t *hemisphere, int component);

// Returns the cubature that holds the current result.
const cubature_t *hemisphere_get_cubature(const hemisphere_integral_t *hemisphere);

// Returns the integrals of the first GRID_CHANNELS components over each region of the grid.
const grid_regions_t *hemisphere_get_regions(hemisphere_integral_t *hemisphere);

// Returns whether the budget allows another call of hemisphere_refine.
bool hemisphere_can_refine(const hemisphere_integral_t *hemisphere);

// Refines the integrals toward half of `error`, at most doubling the number of cells.
void hemisphere_refine(hemisphere_integral_t *hemisphere, double error);

// Adds the regular `samples` that lie in this hemisphere as control points.
void hemisphere_add_control_points(hemisphere_integral_t *hemisphere,
                                   const sample_batch_t *samples);

// Adds control points throughout the hemisphere, and splits the cells that they contradict.
void hemisphere_search_missed_lobes(hemisphere_integral_t *hemisphere);

// Returns the largest change of an integral in `component_mask` when the view moves by one ulp.
// With `include_regions`, the integrals over regions count too.
double hemisphere_estimate_rounding_error(hemisphere_integral_t *hemisphere,
                                          unsigned component_mask, bool include_regions);

// Copies to `wi` the directions of the regular samples whose z has the sign of `side`. Returns
// their number.
size_t sample_batch_filter_by_side(const sample_batch_t *samples, float side, vec3_batch_t *wi);

// Fills every component except COMPONENT_EXPECTED from `value_cos` and `pdf`, either of which may
// be NULL. Without `value_cos`, fills only COMPONENT_PDF and COMPONENT_NON_FINITE. `cosines` holds
// wi.z.
typedef void hemisphere_fill_components_fn_t(const hemisphere_config_t *config, size_t count,
                                             const float *cosines, const color_batch_t *value_cos,
                                             const float *pdf, cubature_values_t *values);
SC_ISA_DECLARE(hemisphere_fill_components_fn_t, hemisphere_fill_components);
#define hemisphere_fill_components SC_ISA_SELECT_CURRENT(hemisphere_fill_components)

#endif
