// Drives the cubature for one hemisphere: evaluates the subject, places control points and manages
// the refinement budget.
#include "suite/probes/hemisphere_integral.h"

#include "suite/numerics/direction.h"
#include "suite/numerics/direction_sampling.h"
#include "suite/numerics/random.h"
#include "suite/numerics/sobol.h"

#include <math.h>
#include <string.h>

enum { STREAM_INTEGRAND = 300, STREAM_CONTROL_POINTS };

// Below a third of the tolerance of sample-density (5e-4), so that most test cases are decided
// without refinement.
constexpr double INITIAL_TARGET_ERROR = 1.5e-4;

// About 8 ulps of 1: the float integrand does not support a smaller error.
constexpr double MIN_TARGET_ERROR = 1e-6;

// The width of the random offsets that decorrelate repeated evaluations: 16 ulps of a component
// between 0.5 and 1.
constexpr float JITTER_WIDTH = 0x1p-20f;

// Keeps control points off the horizon, where a subject may return any value.
constexpr float MIN_CONTROL_POINT_COSINE = 1e-4f;

// Empirical budgets. Larger values resolve sharper lobes and find smaller ones, but take longer.
enum {
    INITIAL_MAX_CELLS = 1000,
    DEFAULT_MAX_CELLS = 8000,
    HIGH_BUDGET_MAX_CELLS = 60000,

    // Control points around the view direction, and batches of uniformly distributed ones.
    VIEW_CONTROL_POINT_COUNT = 64,
    INITIAL_BATCHES_WITH_PILOT = 1,
    INITIAL_BATCHES_WITHOUT_PILOT = 4,
    DEFAULT_SEARCH_BATCHES = 8,
    HIGH_BUDGET_SEARCH_BATCHES = 128,

    // For a noisy integrand. Four times the evaluations halve the noise.
    REPEAT_GROWTH_FACTOR = 4,
    CELLS_PER_ROUND = 128,
    DEFAULT_MAX_REPEATS = 4,
    HIGH_BUDGET_MAX_REPEATS = 64,
    // The limit instead, if it is projected to reach STOCHASTIC_RESOLUTION. The repeats of
    // one direction fill a batch.
    EXTENDED_MAX_REPEATS = BATCH_MAX,
};

struct hemisphere_integral {
    hemisphere_config_t config;
    double target_error;
    bool has_converged, is_budget_exhausted, has_regions, has_perturbed_integral,
        should_perturb_light;
    int repeat_count;              // evaluations averaged for each value
    cubature_t *adaptive_cubature; // chooses the cells
    cubature_t *repeated_cubature; // the same cells, with a perturbed view or new noise
    grid_regions_t regions;
    input_batch_t inputs;
};

chart_t hemisphere_create_chart(const resolved_properties_t *properties, vec3_t wo,
                                bool is_transmission) {
    float side = wo.v[2] < 0 ? -1 : 1;
    return is_transmission
               ? chart_create_for_view(properties_get_transmitted_view(properties, wo), -side)
               : chart_create_for_view(direction_fold_to_upper(wo), side);
}

hemisphere_integral_t *hemisphere_create(void) {
    hemisphere_integral_t *hemisphere =
        g_aligned_alloc0(1, sizeof *hemisphere, alignof(hemisphere_integral_t));
    hemisphere->adaptive_cubature = cubature_create();
    hemisphere->repeated_cubature = cubature_create();
    return hemisphere;
}

void hemisphere_free(hemisphere_integral_t *hemisphere) {
    cubature_free(hemisphere->adaptive_cubature);
    cubature_free(hemisphere->repeated_cubature);
    g_aligned_free(hemisphere);
}

const hemisphere_config_t *hemisphere_get_config(const hemisphere_integral_t *hemisphere) {
    return &hemisphere->config;
}

static void evaluate_components(hemisphere_integral_t *hemisphere, cubature_values_t *values) {
    const hemisphere_config_t *config = &hemisphere->config;
    probe_t *probe = config->probe;
    SCRATCH(probe->scratch, color_batch_t, value_cos);
    bool needs_value = config->component_mask & ~COMPONENT_BIT(COMPONENT_PDF);
    bool needs_pdf = (config->component_mask & (COMPONENT_BIT(COMPONENT_PDF) | COMPONENTS_CAPPED |
                                                COMPONENT_BIT(COMPONENT_UNSAMPLED))) &&
                     (probe->entries & ENTRIES_PDF);
    if (needs_value)
        config->integrand(probe, &hemisphere->inputs, value_cos);
    if (needs_pdf)
        probe_call_entry(probe, ENTRY_PDF, &hemisphere->inputs, &probe->scratch_outputs);
    hemisphere_fill_components(config, hemisphere->inputs.count, hemisphere->inputs.arg.row[2],
                               needs_value ? value_cos : nullptr,
                               needs_pdf ? probe->scratch_outputs.pdf : nullptr, values);
    if (config->component_mask & COMPONENT_BIT(COMPONENT_EXPECTED)) {
        probe_evaluate_expected_cos(probe, &hemisphere->inputs, value_cos);
        for (size_t i = 0; i < hemisphere->inputs.count; i++)
            values->components[COMPONENT_EXPECTED][i] =
                (value_cos->row[0][i] + value_cos->row[1][i] + value_cos->row[2][i]) *
                (config->power_scale / CHANNEL_COUNT);
    }
}

static void draw_jitters(size_t count, uint64_t *random_state, vec3_batch_t *jitters) {
    for (int axis = 0; axis < VEC3_SIZE; axis++)
        for (size_t i = 0; i < count; i++)
            jitters->row[axis][i] = (float)(random_next(random_state) - 0.5) * JITTER_WIDTH;
}

// Stores `w` plus each of `count` `jitters` in `result`, from `first_index` on. The offset of z is
// relative, so that `w` stays on its side of the surface.
static void apply_jitters(vec3_t w, const vec3_batch_t *restrict jitters, size_t count,
                          size_t first_index, vec3_batch_t *restrict result) {
    for (int axis = 0; axis < VEC3_SIZE; axis++) {
        float center = w.v[axis], scale = axis == 2 ? center : 1;
        for (size_t i = 0; i < count; i++) {
            float component = MAX(center + scale * jitters->row[axis][i], -1.0f);
            result->row[axis][first_index + i] = MIN(component, 1.0f);
        }
    }
}

// Fills `indices` with a random permutation of 0 to `count` - 1 (Fisher and Yates).
static void draw_permutation(size_t count, uint64_t *random_state, size_t *indices) {
    for (size_t i = 0; i < count; i++) {
        size_t other_index = (size_t)(random_next(random_state) * (double)(i + 1));
        indices[i] = i;
        indices[i] = indices[other_index];
        indices[other_index] = i;
    }
}

static float compute_mean(const float *values, size_t count) {
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (float)count;
}

// Averages `repeat_count` evaluations. A subject may seed its random numbers from the directions,
// so each evaluation moves them by a few ulps. The evaluations of one direction are an aligned
// block of the Sobol sequence, so that the values of sc_random are stratified within each mean.
static void evaluate_mean(hemisphere_integral_t *hemisphere, size_t count, const vec3_batch_t *wi,
                          cubature_values_t *mean) {
    SCRATCH(hemisphere->config.probe->scratch, cubature_values_t, repeat_values);
    SCRATCH(hemisphere->config.probe->scratch, vec3_batch_t, jitters);
    input_batch_t *inputs = &hemisphere->inputs;
    size_t repeat_count = (size_t)hemisphere->repeat_count, chunk_size = BATCH_MAX / repeat_count;
    uint64_t random_state = inputs->stream;
    draw_jitters(repeat_count, &random_state, jitters);
    for (size_t i = 0; i < chunk_size; i++)
        apply_jitters(hemisphere->config.wo, jitters, repeat_count, i * repeat_count, &inputs->wo);
    draw_jitters(repeat_count, &random_state, jitters);
    // Consecutive blocks have periodic errors, which the error estimate of a cell could miss.
    size_t order[BATCH_CAPACITY];
    draw_permutation(count, &random_state, order);
    unsigned component_mask =
        hemisphere->config.component_mask | COMPONENT_BIT(COMPONENT_NON_FINITE);
    for (size_t first_index = 0; first_index < count; first_index += chunk_size) {
        size_t direction_count = MIN(chunk_size, count - first_index);
        inputs->count = direction_count * repeat_count;
        for (size_t i = 0; i < direction_count; i++)
            apply_jitters(vec3_batch_get(wi, order[first_index + i]), jitters, repeat_count,
                          i * repeat_count, &inputs->arg);
        inputs->stream += BATCH_MAX;
        evaluate_components(hemisphere, repeat_values);
        for (int k = 0; k < CUBATURE_COMPONENTS; k++)
            for (size_t i = 0; i < direction_count && (component_mask & COMPONENT_BIT(k)); i++)
                mean->components[k][order[first_index + i]] =
                    compute_mean(&repeat_values->components[k][i * repeat_count], repeat_count);
    }
}

static void evaluate_integrand(void *context, size_t count, const vec3_batch_t *wi,
                               cubature_values_t *values) {
    hemisphere_integral_t *hemisphere = context;
    if (hemisphere->config.is_noisy) {
        evaluate_mean(hemisphere, count, wi, values);
    } else {
        hemisphere->inputs.count = count;
        hemisphere->inputs.stream += count;
        for (int c = 0; c < VEC3_SIZE; c++)
            memcpy(hemisphere->inputs.arg.row[c], wi->row[c], count * sizeof(float));
        for (size_t i = 0; i < count && hemisphere->should_perturb_light; i++)
            hemisphere->inputs.arg.row[2][i] = nextafterf(wi->row[2][i], 0);
        evaluate_components(hemisphere, values);
    }
}

size_t sample_batch_filter_by_side(const sample_batch_t *samples, float side, vec3_batch_t *wi) {
    size_t count = 0;
    for (size_t i = 0; i < BATCH_MAX; i++) {
        vec3_batch_set(vec3_batch_get(&samples->wi, i), count, wi);
        count += samples->regular_mask[i] > 0 && samples->wi.row[2][i] * side > 0;
    }
    return count;
}

void hemisphere_add_control_points(hemisphere_integral_t *hemisphere,
                                   const sample_batch_t *samples) {
    if (hemisphere->config.is_noisy)
        return;
    SCRATCH(hemisphere->config.probe->scratch, vec3_batch_t, wi);
    size_t count = sample_batch_filter_by_side(samples, hemisphere->config.chart.side, wi);
    cubature_add_control_points(hemisphere->adaptive_cubature, count, wi);
}

static void sample_control_points(hemisphere_integral_t *hemisphere,
                                  direction_distribution_t distribution, size_t count,
                                  uint64_t stream) {
    SCRATCH(hemisphere->config.probe->scratch, vec3_batch_t, center_directions);
    SCRATCH(hemisphere->config.probe->scratch, vec3_batch_t, wi);
    vec3_batch_fill(direction_fold_to_upper(hemisphere->config.wo),
                    distribution == DIRECTIONS_UNIFORM ? 0 : count, center_directions);
    sobol_fill_batch(stream, count, wi);
    direction_sample_batch(distribution, MIN_CONTROL_POINT_COSINE, 0, count, wi, center_directions,
                           wi);
    for (size_t i = 0; i < count && hemisphere->config.chart.side < 0; i++)
        wi->row[2][i] *= -1;
    cubature_add_control_points(hemisphere->adaptive_cubature, count, wi);
}

// Adds control points for lobes that may lie between the nodes: around wo (retroreflection) or -wo
// (straight transmission), and in `batch_count` batches over the whole hemisphere.
static void search_for_lobes(hemisphere_integral_t *hemisphere, unsigned round,
                             size_t batch_count) {
    uint64_t stream = sobol_create_stream(hemisphere->config.seed, STREAM_CONTROL_POINTS + round);
    bool is_transmission = hemisphere->config.chart.side * hemisphere->config.wo.v[2] < 0;
    sample_control_points(hemisphere, is_transmission ? DIRECTIONS_MIRROR : DIRECTIONS_RETRO,
                          VIEW_CONTROL_POINT_COUNT, stream);
    for (size_t batch = 0; batch < batch_count; batch++)
        sample_control_points(hemisphere, DIRECTIONS_UNIFORM, BATCH_MAX,
                              stream + batch * BATCH_MAX);
}

static size_t get_cell_budget(const hemisphere_integral_t *hemisphere) {
    return hemisphere->config.high_budget ? HIGH_BUDGET_MAX_CELLS : DEFAULT_MAX_CELLS;
}

static void refine_cubature(hemisphere_integral_t *hemisphere, size_t max_cells) {
    hemisphere->has_regions = hemisphere->has_perturbed_integral = false;
    hemisphere->has_converged =
        cubature_refine(hemisphere->adaptive_cubature, hemisphere->target_error, max_cells);
}

// Adaptive splitting selects cells by their noise, which biases the sum. The final cells are
// therefore integrated again with independent noise, and with `repeat_count` evaluations per node.
static void refine_noisy_cubature(hemisphere_integral_t *hemisphere, int repeat_count) {
    refine_cubature(hemisphere,
                    cubature_get_cell_count(hemisphere->adaptive_cubature) + CELLS_PER_ROUND);
    hemisphere->repeat_count = repeat_count;
    cubature_integrate_on_cells(hemisphere->repeated_cubature, hemisphere->adaptive_cubature,
                                hemisphere);
}

void hemisphere_integrate(hemisphere_integral_t *hemisphere, const hemisphere_config_t *config,
                          const sample_batch_t *pilot_samples) {
    hemisphere->config = *config;
    hemisphere->target_error = INITIAL_TARGET_ERROR;
    hemisphere->is_budget_exhausted = false;
    hemisphere->repeat_count = 1;
    vec3_batch_fill(config->wo, BATCH_MAX, &hemisphere->inputs.wo);
    hemisphere->inputs.stream = sobol_create_stream(config->seed, STREAM_INTEGRAND);
    cubature_start(hemisphere->adaptive_cubature, &config->chart, &config->grid,
                   config->component_mask | COMPONENT_BIT(COMPONENT_NON_FINITE), evaluate_integrand,
                   hemisphere);
    if (pilot_samples)
        hemisphere_add_control_points(hemisphere, pilot_samples);
    if (config->is_noisy) {
        cubature_enable_noisy_mode(hemisphere->adaptive_cubature);
        refine_noisy_cubature(hemisphere, 1);
        return;
    }
    search_for_lobes(hemisphere, 0,
                     pilot_samples ? INITIAL_BATCHES_WITH_PILOT : INITIAL_BATCHES_WITHOUT_PILOT);
    refine_cubature(hemisphere, config->high_budget ? DEFAULT_MAX_CELLS : INITIAL_MAX_CELLS);
}

void hemisphere_search_missed_lobes(hemisphere_integral_t *hemisphere) {
    if (hemisphere->config.is_noisy)
        return;
    search_for_lobes(hemisphere, 1,
                     hemisphere->config.high_budget ? HIGH_BUDGET_SEARCH_BATCHES
                                                    : DEFAULT_SEARCH_BATCHES);
    // Split only the contradicted cells. The caller refines further if its verdict requires that.
    refine_cubature(hemisphere, cubature_get_cell_count(hemisphere->adaptive_cubature));
}

bool hemisphere_can_refine(const hemisphere_integral_t *hemisphere) {
    return !hemisphere->is_budget_exhausted && hemisphere->target_error > MIN_TARGET_ERROR;
}

static bool can_add_repeats(const hemisphere_integral_t *hemisphere) {
    int repeat_count = hemisphere->repeat_count;
    if (!hemisphere->config.high_budget)
        return repeat_count < DEFAULT_MAX_REPEATS;
    double error = 0;
    for (int component = 0; component < COMPONENT_NON_FINITE; component++)
        error = fmax(error, hemisphere_get_total(hemisphere, component).error);
    double projected_error = error * sqrt((double)repeat_count / EXTENDED_MAX_REPEATS);
    // An unbiased estimate is outside its bound in about 1 of 500 rounds, so the repeats may
    // continue for two rounds beyond the resolution.
    return repeat_count < HIGH_BUDGET_MAX_REPEATS ||
           (repeat_count < EXTENDED_MAX_REPEATS && projected_error < STOCHASTIC_RESOLUTION &&
            error > STOCHASTIC_RESOLUTION / 4);
}

static void refine_noisy_integral(hemisphere_integral_t *hemisphere, double error) {
    hemisphere->target_error = fmin(hemisphere->target_error, error) / 2;
    // Choose the cells from the latest values. If nonzero values are rare, a cell whose first
    // values were all 0 would otherwise never be split.
    cubature_t *latest_cubature = hemisphere->repeated_cubature;
    hemisphere->repeated_cubature = hemisphere->adaptive_cubature;
    hemisphere->adaptive_cubature = latest_cubature;
    refine_noisy_cubature(hemisphere, REPEAT_GROWTH_FACTOR * hemisphere->repeat_count);
    hemisphere->is_budget_exhausted = !can_add_repeats(hemisphere);
}

void hemisphere_refine(hemisphere_integral_t *hemisphere, double error) {
    if (hemisphere->config.is_noisy) {
        refine_noisy_integral(hemisphere, error);
        return;
    }
    size_t initial_cell_count = cubature_get_cell_count(hemisphere->adaptive_cubature),
           cell_budget = get_cell_budget(hemisphere);
    if (hemisphere->has_converged)
        hemisphere->target_error = fmin(hemisphere->target_error, error) / 2;
    // At most double the cells, because a verdict is often possible long before the target is met.
    refine_cubature(hemisphere, MIN(2 * initial_cell_count, cell_budget));
    size_t final_cell_count = cubature_get_cell_count(hemisphere->adaptive_cubature);
    hemisphere->is_budget_exhausted =
        !hemisphere->has_converged &&
        (final_cell_count >= cell_budget || final_cell_count == initial_cell_count);
}

const cubature_t *hemisphere_get_cubature(const hemisphere_integral_t *hemisphere) {
    return hemisphere->config.is_noisy ? hemisphere->repeated_cubature
                                       : hemisphere->adaptive_cubature;
}

integral_estimate_t hemisphere_get_total(const hemisphere_integral_t *hemisphere, int component) {
    integral_estimate_t total = cubature_get_total(hemisphere_get_cubature(hemisphere), component);
    // For pure noise, a cell's error estimate is about 2.1 standard deviations, and the cubature's
    // bound three times that. Half of it suffices.
    total.error /= hemisphere->config.is_noisy ? 2 : 1;
    return total;
}

const grid_regions_t *hemisphere_get_regions(hemisphere_integral_t *hemisphere) {
    if (!hemisphere->has_regions)
        cubature_compute_regions(hemisphere_get_cubature(hemisphere), &hemisphere->regions);
    hemisphere->has_regions = true;
    return &hemisphere->regions;
}

// Repeats the integration with the view moved by one ulp. At normal incidence the light moves
// instead: subjects often have a branch for exactly that view, and leaving it would make a fault in
// the branch look like rounding error.
static void integrate_perturbed(hemisphere_integral_t *hemisphere) {
    vec3_t wo = hemisphere->config.wo;
    hemisphere->should_perturb_light = wo.v[0] == 0 && wo.v[1] == 0;
    for (int c = 0; c < VEC3_SIZE && !hemisphere->should_perturb_light; c++)
        if (wo.v[c] != 0)
            wo.v[c] = nextafterf(wo.v[c], fabsf(wo.v[c]) == 1 ? 0 : 2 * wo.v[c]);
    vec3_batch_fill(wo, BATCH_MAX, &hemisphere->inputs.wo);
    hemisphere->config.probe->skip_validation = true;
    cubature_integrate_on_cells(hemisphere->repeated_cubature, hemisphere->adaptive_cubature,
                                hemisphere);
    hemisphere->config.probe->skip_validation = hemisphere->should_perturb_light = false;
    vec3_batch_fill(hemisphere->config.wo, BATCH_MAX, &hemisphere->inputs.wo);
    hemisphere->has_perturbed_integral = true;
}

double hemisphere_estimate_rounding_error(hemisphere_integral_t *hemisphere,
                                          unsigned component_mask, bool include_regions) {
    SCRATCH(hemisphere->config.probe->scratch, grid_regions_t, perturbed_regions);
    if (hemisphere->config.is_noisy)
        return 0;
    if (!hemisphere->has_perturbed_integral)
        integrate_perturbed(hemisphere);
    if (include_regions)
        cubature_compute_regions(hemisphere->repeated_cubature, perturbed_regions);
    double max_change = 0;
    for (int component = 0; component < CUBATURE_COMPONENTS; component++) {
        if (!(component_mask & COMPONENT_BIT(component)))
            continue;
        max_change = fmax(max_change,
                          fabs(cubature_get_total(hemisphere->repeated_cubature, component).value -
                               hemisphere_get_total(hemisphere, component).value));
        for (int r = 0; include_regions && r < grid_get_region_count(&hemisphere->config.grid); r++)
            max_change =
                fmax(max_change, fabs(perturbed_regions->values[r][component] -
                                      hemisphere_get_regions(hemisphere)->values[r][component]));
    }
    return max_change;
}
