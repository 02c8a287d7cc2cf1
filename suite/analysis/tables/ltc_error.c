// Estimates the L1 error of each cell by importance sampling its LTC, and summarizes the errors.
#include "suite/analysis/tables/ltc_error.h"

#include "suite/analysis/tables/half_integral.h"
#include "suite/numerics/sobol.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>
#include <string.h>

// Errors are divided by at least this albedo, so that a black cell does not amplify rounding
// errors.
constexpr double MIN_RELATIVE_ALBEDO = 1e-4;
// Empirical: far above the rounding error of an isotropic subject, and below visible anisotropy.
constexpr double ANISOTROPY_THRESHOLD = 0.02;
constexpr double MIN_ANISOTROPY_VALUE = 1e-6; // smaller values have no reliable relative difference
enum {
    // Empirical: a few poor cells occur at grazing views even for a single lobe.
    MAX_POOR_FIT_PERCENT = 5,
    SIGNED_SLICE_COUNT = -6, // not the side or the grid that the fit integrates on
    BATCHES_PER_CELL = 2,
    ROTATED_POINT_COUNT = 32,
    SOBOL_STREAM_ID = 400
};

static const table_layout_t ERROR_LAYOUT = {{"alpha", "cos_o", "error", "magnitude", "anisotropy"}};

typedef struct {
    vec3_t wo;
    float params[MAX_PARAMS];
    half_integral_t integral;
} cached_integral_t;

typedef struct {
    const table_t *ltc_table;
    bool is_midpoint;
    cached_integral_t *cache; // one item per view; each worker writes to its own copy
} error_context_t;

// Rotates the first `inputs` by 90 degrees about the normal, which is exact in floating point, and
// returns the mean relative change from `values`.
static double measure_anisotropy(probe_t *probe, input_batch_t *inputs,
                                 const color_batch_t *values) {
    SCRATCH(probe->scratch, color_batch_t, rotated_values);
    inputs->count = ROTATED_POINT_COUNT;
    for (size_t i = 0; i < ROTATED_POINT_COUNT; i++) {
        vec3_t wo = vec3_batch_get(&inputs->wo, i), wi = vec3_batch_get(&inputs->arg, i);
        vec3_batch_set((vec3_t){{0 - wo.v[1], wo.v[0], wo.v[2]}}, i, &inputs->wo);
        vec3_batch_set((vec3_t){{0 - wi.v[1], wi.v[0], wi.v[2]}}, i, &inputs->arg);
    }
    probe_evaluate_value_cos(probe, inputs, rotated_values);
    double sum = 0;
    for (size_t i = 0; i < ROTATED_POINT_COUNT; i++) {
        double a = color_batch_get_mean(values, i), b = color_batch_get_mean(rotated_values, i);
        sum += a + b > MIN_ANISOTROPY_VALUE && isfinite(a + b) ? fabs(a - b) / fmax(a, b) : 0;
    }
    return sum / ROTATED_POINT_COUNT;
}

// Reuses the previous row's integral if the parameters are equal. A subject without a roughness
// parameter, such as a measurement, then needs only one integral per view.
static half_integral_t get_cached_integral(worker_context_t *worker, cached_integral_t *cache,
                                           const table_location_t *location) {
    const probe_t *probe = worker->probe;
    cached_integral_t *cache_entry = &cache[location->view_index];
    bool is_cache_hit =
        cache_entry->wo.v[0] == location->wo.v[0] && cache_entry->wo.v[2] == location->wo.v[2];
    for (int i = 0; i < MAX_PARAMS; i++)
        is_cache_hit &= cache_entry->params[i] == probe->instance->params[i];
    if (!is_cache_hit) {
        cache_entry->wo = location->wo;
        memcpy(cache_entry->params, probe->instance->params, sizeof cache_entry->params);
        cache_entry->integral = half_integral_compute(worker, location->wo, SIGNED_SLICE_COUNT);
    }
    return cache_entry->integral;
}

// The integral of |f cos - LTC| equals albedo - magnitude + 2 * integral of max(0, LTC - f cos).
// Sampling the LTC estimates the last integral with weights in [0, 1], so the variance is bounded
// even for a poor table.
static void measure_cell_error(worker_context_t *worker, const void *context,
                               const table_location_t *location, float *fields) {
    probe_t *probe = worker->probe;
    SCRATCH(worker->scratch, input_batch_t, inputs);
    SCRATCH(worker->scratch, vec3_batch_t, random_numbers);
    SCRATCH(worker->scratch, color_batch_t, values);
    const error_context_t *error_context = context;
    ltc_lobe_t ltc_lobe = ltc_table_get_lobe(error_context->ltc_table, location->roughness_index,
                                             location->view_index, error_context->is_midpoint);
    half_integral_t integral = get_cached_integral(worker, error_context->cache, location);
    vec3_batch_fill(location->wo, BATCH_MAX, &inputs->wo);
    double excess = 0;
    for (uint64_t batch_index = 0; batch_index < BATCHES_PER_CELL; batch_index++) {
        alignas(64) float density[BATCH_CAPACITY];
        input_batch_init(BATCH_MAX, inputs);
        inputs->stream =
            sobol_create_stream(location->seed + location->roughness_index * TABLE_MAX_SIZE +
                                    location->view_index,
                                SOBOL_STREAM_ID) +
            batch_index * BATCH_MAX;
        sobol_fill_batch(inputs->stream, BATCH_MAX, random_numbers);
        ltc_sample_directions(ltc_lobe.inverse, BATCH_MAX, random_numbers, &inputs->arg, density);
        probe_evaluate_value_cos(probe, inputs, values);
        excess += ltc_compute_excess(BATCH_MAX, values, density, (float)ltc_lobe.magnitude) /
                  BATCHES_PER_CELL;
    }
    double l1_distance = integral.albedo + fabs(ltc_lobe.magnitude) * (2 * excess - 1);
    fields[LTC_FIELD_L1_ERROR] =
        integral.is_resolved
            ? (float)(fmax(l1_distance, 0) / fmax(integral.albedo, MIN_RELATIVE_ALBEDO))
            : NAN;
    fields[LTC_FIELD_MAGNITUDE_ERROR] =
        integral.is_resolved ? (float)(ltc_lobe.magnitude - integral.albedo) : NAN;
    fields[LTC_FIELD_ANISOTROPY] =
        probe->properties.is_stochastic ? 0 : (float)measure_anisotropy(probe, inputs, values);
}

static void compute_error_stats(ltc_error_stats_t *stats) {
    const table_t *error_table = stats->error_table;
    size_t view_count = error_table->view_count,
           cell_count = error_table->roughness_count * view_count;
    g_autofree double *errors = g_new(double, cell_count);
    g_autofree size_t *cell_indices = g_new(size_t, cell_count);
    for (size_t i = 0; i < cell_count; i++) {
        const float *fields = error_table->cells[i].fields;
        stats->unresolved_count +=
            !error_table->is_clamped[i / view_count] && isnan(fields[LTC_FIELD_L1_ERROR]);
        if (error_table->is_clamped[i / view_count] || isnan(fields[LTC_FIELD_L1_ERROR]))
            continue;
        cell_indices[stats->evaluated_count] = i;
        errors[stats->evaluated_count++] = fields[LTC_FIELD_L1_ERROR];
        stats->poor_fit_count +=
            i % view_count < view_count - 1 && fields[LTC_FIELD_L1_ERROR] > LTC_POOR_FIT_THRESHOLD;
        stats->max_magnitude_error =
            fmax(stats->max_magnitude_error, fabsf(fields[LTC_FIELD_MAGNITUDE_ERROR]));
        stats->mean_anisotropy += fields[LTC_FIELD_ANISOTROPY];
    }
    if (stats->evaluated_count == 0)
        return;
    size_t worst_indices[LTC_MAX_WORST_CELLS];
    stats->worst_cell_count = MIN((size_t)LTC_MAX_WORST_CELLS, stats->evaluated_count);
    gsl_sort_largest_index(worst_indices, stats->worst_cell_count, errors, 1,
                           stats->evaluated_count);
    for (size_t k = 0; k < stats->worst_cell_count; k++) {
        stats->worst_cells[k].roughness_index = cell_indices[worst_indices[k]] / view_count;
        stats->worst_cells[k].view_index = cell_indices[worst_indices[k]] % view_count;
    }
    gsl_sort(errors, 1, stats->evaluated_count);
    stats->mean_anisotropy /= (double)stats->evaluated_count;
    stats->mean_error = gsl_stats_mean(errors, 1, stats->evaluated_count);
    stats->percentile_99 =
        gsl_stats_quantile_from_sorted_data(errors, 1, stats->evaluated_count, 0.99);
    stats->max_error = errors[stats->evaluated_count - 1];
}

static bool measure_errors(const table_source_t *source, error_context_t context,
                           ltc_error_stats_t *stats, GError **error) {
    table_t *error_table = stats->error_table = ltc_table_create_with_layout(
        &ERROR_LAYOUT, context.ltc_table->view_count, context.is_midpoint);
    g_autofree cached_integral_t *cache = g_new0(cached_integral_t, error_table->view_count);
    context.cache = cache;
    if (!table_fill_cells(source, measure_cell_error, &context, error_table, error))
        return false;
    // A midpoint next to a clamped column interpolates the wrong roughness, so exclude it too.
    for (size_t i = 0; i < error_table->roughness_count && context.is_midpoint; i++)
        error_table->is_clamped[i] =
            roughness_axis_get_point(&source->axis, context.ltc_table->roughness[i]).is_clamped ||
            roughness_axis_get_point(&source->axis, context.ltc_table->roughness[i + 1]).is_clamped;
    compute_error_stats(stats);
    return true;
}

bool ltc_error_measure_table(const table_source_t *source, const table_t *ltc_table,
                             ltc_error_report_t *report, GError **error) {
    *report = (ltc_error_report_t){ltc_table};
    return measure_errors(source, (error_context_t){ltc_table, false}, &report->cell_errors,
                          error) &&
           measure_errors(source, (error_context_t){ltc_table, true}, &report->midpoint_errors,
                          error);
}

void ltc_error_clear_report(ltc_error_report_t *report) {
    g_free(report->cell_errors.error_table);
    g_free(report->midpoint_errors.error_table);
}

bool ltc_error_is_poor_fit(const ltc_error_report_t *report) {
    return 100 * report->cell_errors.poor_fit_count >
           MAX_POOR_FIT_PERCENT * report->cell_errors.evaluated_count;
}

bool ltc_error_is_anisotropic(const ltc_error_report_t *report) {
    return report->cell_errors.mean_anisotropy > ANISOTROPY_THRESHOLD;
}
