// Integrates the albedo and its Schlick-weighted part together, by adaptive cubature.
#include "suite/analysis/tables/half_integral.h"

#include "suite/probes/schlick_split.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Of one side. Both sides then total less than 2^-11, the spacing of half floats in [0.5, 1).
constexpr double TARGET_ERROR = 2e-4;
// If TARGET_ERROR needs more than DEFAULT_CELL_BUDGET cells, refinement continues up to
// MAX_CELL_BUDGET, but only to this error. The three values are empirical, and trade run time
// against the number of unresolved table cells.
constexpr double MAX_RESOLVED_ERROR = 1e-2;
enum { DEFAULT_CELL_BUDGET = 600, MAX_CELL_BUDGET = 20000 };

enum { INTEGRAL_ALBEDO, INTEGRAL_SCHLICK };
constexpr unsigned COMPONENT_MASK = 1u << INTEGRAL_ALBEDO | 1u << INTEGRAL_SCHLICK;

typedef struct {
    probe_t *probe;
    input_batch_t inputs;
    color_batch_t split_values;
} integrand_state_t;

static void evaluate_integrand(void *context, size_t count, const vec3_batch_t *wi,
                               cubature_values_t *values) {
    integrand_state_t *state = context;
    state->inputs.count = count;
    state->inputs.stream += count;
    state->inputs.arg = *wi;
    probe_evaluate_schlick_split(state->probe, &state->inputs, &state->split_values);
    memcpy(values->components[INTEGRAL_ALBEDO], state->split_values.row[SPLIT_TOTAL],
           count * sizeof(float));
    memcpy(values->components[INTEGRAL_SCHLICK], state->split_values.row[SPLIT_R90],
           count * sizeof(float));
    for (size_t i = 0; i < count && state->probe->non_finite.count > 0; i++)
        if (!isfinite(values->components[INTEGRAL_ALBEDO][i]))
            values->components[INTEGRAL_ALBEDO][i] = values->components[INTEGRAL_SCHLICK][i] = 0;
}

// At a grazing view, an error of 2e-8 in the length of `wo` changes a sharp lobe's albedo by 0.4%.
// Rotates `wo` slightly about the normal, so that its small y component absorbs that error.
static vec3_t rotate_to_unit_length(vec3_t wo) {
    double x = nextafterf(wo.v[0], 0), z = wo.v[2];
    return (vec3_t){{(float)x, (float)sqrt(fmax(1 - x * x - z * z, 0)), (float)z}};
}

half_integral_t half_integral_compute(worker_context_t *worker, vec3_t wo, int signed_slice_count) {
    wo = rotate_to_unit_length(wo);
    cubature_t *cubature = worker->cubature;
    SCRATCH(worker->scratch, integrand_state_t, state);
    state->probe = worker->probe;
    input_batch_init(0, &state->inputs);
    vec3_batch_fill(wo, BATCH_MAX, &state->inputs.wo);

    grid_t initial_grid = grid_create_default();
    initial_grid.cell_counts[AXIS_PHI] = abs(signed_slice_count);
    for (int i = 0; i <= abs(signed_slice_count); i++)
        initial_grid.knots[AXIS_PHI][i] =
            (float)(M_PI * (i + MIN(signed_slice_count, 0)) / abs(signed_slice_count));
    chart_t chart = chart_create_for_view(wo, 1);
    cubature_start(cubature, &chart, &initial_grid, COMPONENT_MASK, evaluate_integrand, state);
    if (!cubature_refine(cubature, TARGET_ERROR, DEFAULT_CELL_BUDGET))
        cubature_refine(cubature, MAX_RESOLVED_ERROR / 2, MAX_CELL_BUDGET);
    integral_estimate_t total = cubature_get_total(cubature, INTEGRAL_ALBEDO);
    return (half_integral_t){
        2 * total.value, 2 * cubature_get_total(cubature, INTEGRAL_SCHLICK).value,
        total.error < MAX_RESOLVED_ERROR && worker->probe->non_finite.count == 0};
}
