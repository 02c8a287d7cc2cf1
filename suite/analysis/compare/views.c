// Compares two subjects per view: the distributions of their samples, regardless of how each maps u
// to a direction, and their albedos.
#include "suite/analysis/compare/views.h"

#include "suite/checks/common/energy.h"
#include "suite/numerics/direction.h"
#include "suite/numerics/random.h"
#include "suite/probes/albedo_probe.h"
#include "suite/probes/input_generation.h"
#include "suite/run/task.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

// Each block is an independently scrambled batch of samples.
enum { MAX_VIEWS = 64, BLOCK_COUNT = 32 };

// Student's t with BLOCK_COUNT - 1 = 31 degrees of freedom exceeds 8 with probability 5e-9.
constexpr double SIGMA_THRESHOLD = 8;

// Samples within this distance of the specular direction are compared only by their number. A
// sampler that computes a float cosine quantizes angles near 0 in steps of up to 3.5e-4, so two
// correct samplers differ there.
constexpr float SPECULAR_RADIUS = 0x1p-5f;

// The indices of the per-sample means that are compared.
enum {
    MEAN_WEIGHT = 0,                     // one per channel
    MEAN_DELTA_FRACTION = CHANNEL_COUNT, // reflected, then transmitted
    MEAN_DELTA_DIRECTION = MEAN_DELTA_FRACTION + ACCUMULATOR_MAX_SIDES,
    // The regions of the default grid, for reflection and then for transmission.
    MEAN_REGION_FRACTION = MEAN_DELTA_DIRECTION + VEC3_SIZE,
    MEAN_COUNT = MEAN_REGION_FRACTION + ACCUMULATOR_MAX_SIDES * GRID_DEFAULT_REGION_COUNT,
};

typedef struct {
    float params[MAX_PARAMS];
    vec3_t wo;
    chart_t charts[ACCUMULATOR_MAX_SIDES]; // shared by both subjects
    uint64_t seed;
    bool is_stochastic;
    float means[SIDE_COUNT][BLOCK_COUNT][MEAN_COUNT];
    albedo_estimate_t albedos[SIDE_COUNT];
} view_job_t;

static void sum_weights_and_delta_lobes(vec3_t wo, const sample_batch_t *samples, float *sums) {
    for (size_t i = 0; i < BATCH_MAX; i++) {
        if (samples->regular_mask[i] + samples->delta_mask[i] == 0)
            continue;
        for (int channel = 0; channel < CHANNEL_COUNT; channel++)
            sums[MEAN_WEIGHT + channel] += samples->outputs.value.row[channel][i];
        for (int axis = 0; axis < VEC3_SIZE; axis++)
            sums[MEAN_DELTA_DIRECTION + axis] += samples->delta_mask[i] * samples->wi.row[axis][i];
        sums[MEAN_DELTA_FRACTION + (samples->wi.row[2][i] * wo.v[2] < 0)] += samples->delta_mask[i];
    }
}

// Moves the directions on the side of `chart` that are within SPECULAR_RADIUS of its center to that
// center.
static void snap_to_chart_center(const chart_t *chart, vec3_batch_t *wi) {
    vec3_t center = {{-chart->view.v[0], -chart->view.v[1], chart->side * chart->view.v[2]}};
    for (size_t i = 0; i < BATCH_MAX; i++) {
        float x = wi->row[0][i] - center.v[0], y = wi->row[1][i] - center.v[1],
              z = wi->row[2][i] - center.v[2];
        if (x * x + y * y + z * z < SPECULAR_RADIUS * SPECULAR_RADIUS &&
            wi->row[2][i] * chart->side > 0)
            vec3_batch_set(center, i, wi);
    }
}

static void sum_regions(const probe_t *probe, const view_job_t *view_job, sample_batch_t *samples,
                        float *sums) {
    SCRATCH(probe->scratch, grid_regions_t, regions);
    for (int k = 0; k < 1 + probe->properties.transmits; k++) {
        hemisphere_config_t config = {.chart = view_job->charts[k], .grid = grid_create_default()};
        snap_to_chart_center(&config.chart, &samples->wi);
        accumulator_sum_regions(probe->scratch, &config, k, samples, regions);
        for (int r = 0; r < GRID_DEFAULT_REGION_COUNT; r++)
            sums[MEAN_REGION_FRACTION + k * GRID_DEFAULT_REGION_COUNT + r] =
                (float)regions->values[r][COMPONENT_PDF];
    }
}

static void sample_blocks(probe_t *probe, view_job_t *view_job, int side) {
    SCRATCH(probe->scratch, input_batch_t, inputs);
    SCRATCH(probe->scratch, sample_batch_t, samples);
    input_batch_init(BATCH_MAX, inputs);
    inputs_generate_views(probe, &view_job->wo, 0, 0, BATCH_MAX, inputs);
    for (size_t block = 0; block < BLOCK_COUNT; block++) {
        float *means = view_job->means[side][block];
        inputs_generate_random_numbers(random_mix(view_job->seed, block), inputs);
        probe_draw_samples(probe, inputs, samples);
        sum_weights_and_delta_lobes(view_job->wo, samples, means);
        sum_regions(probe, view_job, samples, means);
        for (int k = 0; k < MEAN_COUNT; k++)
            means[k] /= BATCH_MAX;
    }
}

static bool both_have_albedo(const subject_pair_t *pair) {
    return !energy_get_skip_reason(nullptr, pair->subjects[0]->entries) &&
           !energy_get_skip_reason(nullptr, pair->subjects[1]->entries);
}

static void run_view_job(worker_context_t *worker, void *context, const void *job, void *result) {
    probe_t *probe = worker->probe;
    const side_context_t *side_context = context;
    view_job_t *view_job = result;
    *view_job = *(const view_job_t *)job;
    subject_pair_map_params(side_context->pair, side_context->side, view_job->params,
                            worker->params);
    probe_configure(probe, side_context->pair->subjects[side_context->side]->entries,
                    worker->params, view_job->wo.v[2]);
    view_job->is_stochastic |= probe->properties.is_stochastic;
    if (subject_pair_has_entries(side_context->pair, ENTRIES_SAMPLER))
        sample_blocks(probe, view_job, side_context->side);
    if (both_have_albedo(side_context->pair))
        view_job->albedos[side_context->side] = probe_integrate_albedo(
            probe, worker->view, &(albedo_config_t){view_job->wo, view_job->seed});
}

static const char *get_mean_name(int k) {
    return k < MEAN_DELTA_FRACTION    ? "the mean weight"
           : k < MEAN_DELTA_DIRECTION ? "the share of delta samples"
           : k < MEAN_REGION_FRACTION ? "a component of the mean delta direction"
                                      : "the share of samples in one region";
}

static void compare_sample_means(const subject_pair_t *pair, const view_job_t *view_job,
                                 const input_point_t *point, comparison_result_t *result) {
    bool has_weights = entry_set_has_sample_weights(pair->subjects[0]->entries) &&
                       entry_set_has_sample_weights(pair->subjects[1]->entries);
    double max_excess = 0, means[SIDE_COUNT] = {};
    int worst_index = 0;
    for (int k = has_weights ? MEAN_WEIGHT : MEAN_DELTA_FRACTION; k < MEAN_COUNT; k++) {
        double block_differences[BLOCK_COUNT], first_side_mean = 0;
        for (size_t block = 0; block < BLOCK_COUNT; block++) {
            block_differences[block] = view_job->means[1][block][k] - view_job->means[0][block][k];
            first_side_mean += view_job->means[0][block][k] / BLOCK_COUNT;
        }
        double mean_difference = gsl_stats_mean(block_differences, 1, BLOCK_COUNT),
               scale = fmax(1, fabs(first_side_mean));
        // Stratified points can be off by one sample in every block, with no variance to show it.
        double uncertainty =
            SIGMA_THRESHOLD * gsl_stats_sd(block_differences, 1, BLOCK_COUNT) / sqrt(BLOCK_COUNT) +
            scale / BATCH_MAX;
        if ((fabs(mean_difference) - uncertainty) / scale > max_excess) {
            max_excess = (fabs(mean_difference) - uncertainty) / scale;
            worst_index = k;
            means[0] = first_side_mean;
            means[1] = first_side_mean + mean_difference;
        }
    }
    result->case_count++;
    if (comparison_result_update_worst(result, max_excess, max_excess > pair->tolerance, point))
        comparison_result_set_description(result, "%s is %.4f against %.4f",
                                          get_mean_name(worst_index), means[0], means[1]);
}

// The albedo follows from the entry points, so it decides the verdict only for a stochastic
// subject, whose values cannot be compared individually.
static void compare_albedos(const subject_pair_t *pair, const view_job_t *view_job,
                            const input_point_t *point, comparison_result_t *result) {
    if (!view_job->albedos[0].is_resolved || !view_job->albedos[1].is_resolved)
        return;
    const estimate_t *a = view_job->albedos[0].channels, *b = view_job->albedos[1].channels;
    double max_excess = 0;
    int worst_channel = 0;
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        double excess = fabs(a[c].value - b[c].value) - 2 * (a[c].error + b[c].error) -
                        SIGMA_THRESHOLD * hypot(a[c].noise, b[c].noise);
        worst_channel = excess > max_excess ? c : worst_channel;
        max_excess = fmax(max_excess, excess);
    }
    result->case_count++;
    if (max_excess > 0 && comparison_result_update_worst(
                              result, fabs(a[worst_channel].value - b[worst_channel].value),
                              view_job->is_stochastic && max_excess > pair->tolerance, point))
        comparison_result_set_description(result, "%.5f against %.5f", a[worst_channel].value,
                                          b[worst_channel].value);
}

// Selects up to MAX_VIEWS evenly spaced views of the sweep, on the sides that both subjects
// support.
static GArray *select_views(const subject_pair_t *pair, const GArray *tasks) {
    GArray *view_jobs = g_array_new(FALSE, FALSE, sizeof(view_job_t));
    size_t view_count = 0, visited_count = 0;
    for (guint i = 0; i < tasks->len; i++)
        view_count += g_array_index(tasks, task_t, i).kind == TEST_CASE_VIEW;
    for (guint i = 0; i < tasks->len; i++) {
        const task_t *task = &g_array_index(tasks, task_t, i);
        if (task->kind != TEST_CASE_VIEW ||
            visited_count++ * MAX_VIEWS / view_count < view_jobs->len)
            continue;
        float side_params[SIDE_COUNT][MAX_PARAMS];
        resolved_properties_t a = subject_pair_resolve_properties(pair, 0, task->params,
                                                                  side_params[0]),
                              b = subject_pair_resolve_properties(pair, 1, task->params,
                                                                  side_params[1]);
        vec3_t wo = properties_scatters_below(&a) && properties_scatters_below(&b)
                        ? task->view.wo
                        : direction_fold_to_upper(task->view.wo);
        view_job_t view_job = {.wo = wo,
                               .charts = {hemisphere_create_chart(&a, wo, false),
                                          hemisphere_create_chart(&a, wo, true)},
                               .seed = random_mix(pair->settings->seed, i)};
        memcpy(view_job.params, task->params, sizeof view_job.params);
        g_array_append_val(view_jobs, view_job);
    }
    return view_jobs;
}

bool comparison_add_view_results(subject_pair_t *pair, const GArray *tasks, GError **error) {
    bool has_samplers = subject_pair_has_entries(pair, ENTRIES_SAMPLER),
         has_albedos = both_have_albedo(pair);
    if (!has_samplers && !has_albedos)
        return true;
    g_autoptr(GArray) view_jobs = select_views(pair, tasks);
    for (int side = 0; side < SIDE_COUNT; side++) {
        side_context_t side_context = {pair, side};
        g_autoptr(subject_runner_t) runner =
            side_context_create_runner(&side_context, run_view_job, sizeof(view_job_t));
        if (!subject_runner_run_jobs(runner, view_jobs->data, view_jobs->len, view_jobs->data,
                                     error))
            return false;
    }
    comparison_result_t results[] = {
        has_samplers ? subject_pair_create_result(pair, ENTRIES_SAMPLER, "difference")
                     : (comparison_result_t){},
        {has_albedos ? g_strdup("albedo") : nullptr, "difference", STATUS_SKIPPED}};
    for (guint i = 0; i < view_jobs->len; i++) {
        const view_job_t *view_job = &g_array_index(view_jobs, view_job_t, i);
        input_point_t point = input_point_from_call(
            view_job->params, &(call_record_t){ENTRY_ALBEDO, .wo = view_job->wo});
        if (has_samplers)
            compare_sample_means(pair, view_job, &point, &results[0]);
        compare_albedos(pair, view_job, &point, &results[1]);
    }
    g_array_append_vals(pair->results, &results[!has_samplers],
                        (guint)(has_samplers + has_albedos));
    return true;
}
