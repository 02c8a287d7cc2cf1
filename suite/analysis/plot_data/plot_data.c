// One collector function per plot kind chooses the axes, runs the grid jobs and stores the grids.
#include "suite/analysis/plot_data/plot_data.h"

#include "reports/formats/png.h"
#include "suite/analysis/plot_data/histogram.h"
#include "suite/analysis/plot_data/slice_origin.h"
#include "suite/analysis/render/preview.h"
#include "suite/checks/check.h"
#include "suite/numerics/direction.h"

#include <math.h>
#include <string.h>

enum { PREVIEW_SIZE_PIXELS = 192, PAIR_STEP_DEGREES = 5 };

typedef struct {
    subject_runner_t *runner;
    grid_axes_t axes;
    GPtrArray *grids;
    GError **error;
    const check_t *check; // the check whose grids are being collected
} plot_collector_t;

// Fills `grid` from rows of `values` that are `stride` apart, and takes ownership of it. Discards a
// grid of expected values that are all NaN, which means that the subject expects no model.
static void store_grid(plot_collector_t *collector, result_grid_t *grid, const float *values,
                       size_t stride) {
    bool should_store = strcmp(grid->quantity, GRID_EXPECTED) != 0;
    for (size_t i = 0; i < result_grid_get_cell_count(grid); i++) {
        float value = values[i / grid->x.count * stride + i % grid->x.count];
        char digits[G_ASCII_DTOSTR_BUF_SIZE]; // six digits suffice for a plot, and keep the JSON
                                              // short
        grid->values[i] = strtof(g_ascii_formatd(digits, sizeof digits, "%.6g", value), nullptr);
        should_store |= !isnan(value);
    }
    if (should_store)
        g_ptr_array_add(collector->grids, grid);
    else
        result_grid_free(grid);
}

// Runs one job per cell, or one per row if `x` is NULL. Returns NULL if the subject has failed.
static float *evaluate_grid(plot_collector_t *collector, const slice_origin_t *origin,
                            const slice_axis_t *x, const slice_axis_t *y,
                            grid_job_config_t config) {
    size_t point_count = (x ? x->coordinates.count : 1) * y->coordinates.count;
    g_autofree grid_job_point_t *points = slice_origin_list_points(origin, x, y);
    g_autofree float *values = g_new(float, point_count *config.values_per_point);
    bool is_ok =
        !*collector->error && grid_job_evaluate_points(collector->runner, &config, points,
                                                       point_count, values, collector->error);
    return is_ok ? g_steal_pointer(&values) : nullptr;
}

static void collect_albedo(plot_collector_t *collector, const slice_origin_t *origin) {
    // The check of the upper limit always has this plot, so a lower limit needs it only on failure.
    bool uses_min_channel = collector->check->albedo_limit == ALBEDO_LIMIT_LOWER;
    if (uses_min_channel && !origin->failure_location)
        return;
    slice_axis_t x, y;
    slice_origin_select_axes(origin, collector->axes, &x, &y);
    g_autofree float *rgb = evaluate_grid(
        collector, origin, &x, &y,
        (grid_job_config_t){grid_job_compute_albedo, .values_per_point = CHANNEL_COUNT});

    for (size_t i = 0; rgb && i < x.coordinates.count * y.coordinates.count; i++) {
        const float *c = rgb + CHANNEL_COUNT * i;
        rgb[i] = uses_min_channel ? fminf(fminf(c[0], c[1]), c[2]) : fmaxf(fmaxf(c[0], c[1]), c[2]);
    }
    if (rgb)
        store_grid(collector, slice_origin_create_grid(origin, GRID_ALBEDO, &x, &y), rgb,
                   x.coordinates.count);
}

static slice_axis_t make_pair_axis(const char *name, bool includes_transmission) {
    slice_axis_t axis = slice_axis_make_uniform(name, 0, PAIR_STEP_DEGREES, 90 / PAIR_STEP_DEGREES);
    slice_axis_insert_coordinate(&axis, GRID_JOB_VIEW_DEGREES[GRID_JOB_VIEW_COUNT - 1]);
    for (size_t i = includes_transmission ? axis.coordinates.count : 0; i > 0; i--)
        slice_axis_insert_coordinate(&axis, 180 - axis.coordinates.values[i - 1]);
    return axis;
}

static void collect_pair_errors(plot_collector_t *collector, const slice_origin_t *origin) {
    slice_axis_t x = make_pair_axis(AXIS_LIGHT, origin->transmits),
                 y = make_pair_axis(AXIS_VIEW, false);
    if (origin->failure_location && origin->failure_location->wi.is_set) {
        const float *v = origin->failure_location->wi.components;
        vec3_t wi = {{v[0], v[1], origin->center.is_below_surface ? -v[2] : v[2]}};
        x.coordinates.azimuth_offset_degrees =
            (direction_get_phi(wi) - origin->center.phi) * 180 / M_PI;
        slice_axis_insert_coordinate(&x, direction_get_theta(wi) * 180 / M_PI);
        slice_axis_insert_coordinate(&y, origin->center.theta * 180 / M_PI);
    }
    g_autofree float *errors =
        evaluate_grid(collector, origin, nullptr, &y,
                      (grid_job_config_t){slice_compute_pair_errors, &x.coordinates,
                                          sizeof x.coordinates, x.coordinates.count});
    if (errors)
        store_grid(collector, slice_origin_create_grid(origin, GRID_PAIR_ERROR, &x, &y), errors,
                   x.coordinates.count);
}

static void collect_reciprocity(plot_collector_t *collector, const slice_origin_t *origin) {
    // Individual values of a stochastic subject are noisy, and their means are too expensive to
    // plot.
    if (contract_has_claim(&origin->subject->contract, CLAIM_STOCHASTIC))
        return;
    if (origin->subject->entries & ENTRIES_VALUE)
        collect_pair_errors(collector, origin);
    if (origin->subject->is_measured) // the check reports one error for all views
        return;
    slice_axis_t x, y;
    slice_origin_select_axes(origin, collector->axes, &x, &y);
    g_autofree float *errors =
        evaluate_grid(collector, origin, &x, &y,
                      (grid_job_config_t){slice_compute_reciprocity, .values_per_point = 1});
    if (errors)
        store_grid(collector, slice_origin_create_grid(origin, GRID_ERROR, &x, &y), errors,
                   x.coordinates.count);
}

static slice_axis_t make_center_axis(const slice_origin_t *origin) {
    return slice_axis_make_uniform(AXIS_VIEW, (float)(origin->center.theta * 180 / M_PI), 0, 1);
}

static slice_axis_t copy_axis(const char *name, const float *coordinates, int count) {
    slice_axis_t axis = {name, {(size_t)count}};
    memcpy(axis.coordinates.values, coordinates, (size_t)count * sizeof *coordinates);
    return axis;
}

// Returns the seed of the failed test case, so that the plot has that case's samples and regions.
static uint64_t find_failure_seed(const slice_origin_t *origin) {
    const result_location_t *location = origin->failure_location;
    const GArray *cases = origin->subject_result->cases;
    size_t params_size = origin->subject_result->params->len * sizeof(float);
    for (guint i = 0; location && i < cases->len; i++) {
        const result_case_t *test_case = &g_array_index(cases, result_case_t, i);
        bool is_same_view = test_case->kind == CASE_VIEW;
        for (int axis = 0; axis < VEC3_SIZE; axis++)
            is_same_view &= test_case->wo.components[axis] == location->wo.components[axis];
        if (is_same_view &&
            (params_size == 0 || memcmp(test_case->params, location->params, params_size) == 0))
            return test_case->seed;
    }
    return GRID_JOB_SEED;
}

static void collect_histogram(plot_collector_t *collector, const slice_origin_t *origin) {
    static const struct {
        const char *samples, *pdf;
    } QUANTITIES[ACCUMULATOR_MAX_SIDES] = {{GRID_SAMPLES, GRID_PDF},
                                           {GRID_TRANSMITTED_SAMPLES, GRID_TRANSMITTED_PDF}};
    slice_axis_t center_axis = make_center_axis(origin);
    histogram_options_t options = {origin->check_result->tolerance, find_failure_seed(origin)};
    g_autofree float *values =
        evaluate_grid(collector, origin, nullptr, &center_axis,
                      (grid_job_config_t){histogram_compute_bins, &options, sizeof options,
                                          HISTOGRAM_VALUE_COUNT});
    if (!values)
        return;
    histogram_t histograms[ACCUMULATOR_MAX_SIDES];
    memcpy(histograms, values, sizeof histograms);
    for (int side = 0; side < ACCUMULATOR_MAX_SIDES && histograms[side].tilt_count > 0; side++) {
        const histogram_t *histogram = &histograms[side];
        slice_axis_t x =
            copy_axis(AXIS_HALF_AZIMUTH, histogram->azimuths, histogram->azimuth_count);
        slice_axis_t y = copy_axis(AXIS_HALF_TILT, histogram->tilts, histogram->tilt_count);
        store_grid(collector, slice_origin_create_grid(origin, QUANTITIES[side].samples, &x, &y),
                   histogram->sample_fractions, x.coordinates.count);
        store_grid(collector, slice_origin_create_grid(origin, QUANTITIES[side].pdf, &x, &y),
                   histogram->pdf_masses, x.coordinates.count);
    }
}

static void collect_lobes(plot_collector_t *collector, const slice_origin_t *origin) {
    if (!(origin->subject->entries & ENTRIES_VALUE))
        return;
    slice_axis_t x = origin->transmits ? slice_axis_make_uniform(AXIS_LIGHT, -180, 1, 361)
                                       : slice_axis_make_uniform(AXIS_LIGHT, -89, 1, 179);
    slice_axis_t y = origin->failure_location ? make_center_axis(origin)
                                              : slice_axis_make_uniform(AXIS_VIEW, 20, 20, 3);
    slice_axis_insert_coordinate(&x, y.coordinates.values[0]); // the mirror direction
    size_t values_per_row = 2 * x.coordinates.count;
    g_autofree float *rows =
        evaluate_grid(collector, origin, nullptr, &y,
                      (grid_job_config_t){slice_compute_lobe, &x.coordinates, sizeof x.coordinates,
                                          values_per_row});
    if (rows) {
        store_grid(collector, slice_origin_create_grid(origin, GRID_VALUE, &x, &y), rows,
                   values_per_row);
        store_grid(collector, slice_origin_create_grid(origin, GRID_EXPECTED, &x, &y),
                   rows + x.coordinates.count, values_per_row);
    }
}

static void collect_fresnel(plot_collector_t *collector, const slice_origin_t *origin) {
    slice_origin_t exterior_origin = *origin;
    exterior_origin.center.is_below_surface = false;
    slice_axis_t x = slice_axis_make_uniform(AXIS_LIGHT, 0, 1, origin->transmits ? 181 : 91);
    slice_axis_t center_axis = make_center_axis(origin),
                 channel_axis = slice_axis_make_uniform(AXIS_CHANNEL, 0, 1, CHANNEL_COUNT);
    size_t values_per_row = x.coordinates.count;
    g_autofree float *rows = evaluate_grid(
        collector, &exterior_origin, nullptr, &center_axis,
        (grid_job_config_t){slice_compute_fresnel, &x.coordinates, sizeof x.coordinates,
                            2 * (CHANNEL_COUNT * values_per_row)});
    if (!rows)
        return;
    store_grid(collector, slice_origin_create_grid(&exterior_origin, GRID_VALUE, &x, &channel_axis),
               rows, values_per_row);
    store_grid(collector,
               slice_origin_create_grid(&exterior_origin, GRID_EXPECTED, &x, &channel_axis),
               rows + CHANNEL_COUNT * values_per_row, values_per_row);
}

static void collect_grids(plot_collector_t *collector, const subject_t *subject,
                          const result_subject_t *subject_result) {
    static void (*const COLLECT_FUNCTIONS[CHECK_PLOT_KIND_COUNT])(plot_collector_t *,
                                                                  const slice_origin_t *) = {
        [CHECK_PLOT_ALBEDO] = collect_albedo,
        [CHECK_PLOT_RECIPROCITY] = collect_reciprocity,
        [CHECK_PLOT_HISTOGRAM] = collect_histogram,
        [CHECK_PLOT_LOBES] = collect_lobes,
        [CHECK_PLOT_FRESNEL] = collect_fresnel};
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        const result_check_t *check_result = result_find_check(subject_result, CHECKS[i]->id);
        // The lobes are plotted even if the check had no test case because no model is expected.
        if (CHECKS[i]->plot_kind != CHECK_PLOT_NONE && check_result &&
            (check_result->case_count > 0 || CHECKS[i]->plot_kind == CHECK_PLOT_LOBES)) {
            slice_origin_t origin = slice_origin_from_result(subject, subject_result, check_result);
            collector->check = CHECKS[i];
            COLLECT_FUNCTIONS[CHECKS[i]->plot_kind](collector, &origin);
        }
    }
}

// Returns the parameter values of the worst energy gain that failed, or else of the worst energy
// loss. Returns NULL if neither failed.
static const float *find_energy_failure(const result_subject_t *subject_result) {
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        const result_check_t *check_result = result_find_check(subject_result, CHECKS[i]->id);
        if (CHECKS[i]->albedo_limit != ALBEDO_LIMIT_NONE && check_result &&
            check_result->status == STATUS_FAIL && check_result->location.params)
            return result_get_worst_location(check_result)->params;
    }
    return nullptr;
}

static void render_previews(plot_collector_t *collector, const subject_t *subject,
                            result_subject_t *subject_result) {
    preview_albedo_table_t albedos[2]; // for the lit image and the furnace
    float params[MAX_PARAMS] = {};
    subject_get_default_params(subject, params);
    if (*collector->error || !preview_is_supported(subject) ||
        !preview_compute_albedos(collector->runner, subject, params, &albedos[0], collector->error))
        return;
    albedos[1] = albedos[0];
    const float *failure_params = find_energy_failure(subject_result);
    size_t params_size = subject_result->params->len * sizeof(float);
    if (failure_params && params_size > 0) {
        subject_result->furnace_params = g_memdup2(failure_params, params_size);
        memcpy(params, failure_params, params_size);
        preview_compute_albedos(collector->runner, subject, params, &albedos[1], collector->error);
    }
    const unsigned light_masks[] = {PREVIEW_DEFAULT_LIGHTS, LIGHT_BIT(LIGHT_FURNACE)};
    GBytes **images[] = {&subject_result->lit_png, &subject_result->furnace_png};
    for (size_t i = 0; i < G_N_ELEMENTS(images) && !*collector->error; i++) {
        preview_scene_t scene = {PREVIEW_SIZE_PIXELS, PREVIEW_DEFAULT_SEGMENT_COUNT, SHADING_PHONG,
                                 light_masks[i], albedos[i]};
        g_autofree float *rgb =
            preview_render_image(collector->runner, subject, &scene, collector->error);
        *images[i] =
            rgb ? png_encode_radiance(rgb, PREVIEW_SIZE_PIXELS, PREVIEW_SIZE_PIXELS) : nullptr;
    }
}

void plot_data_collect(const subject_t *subject, const plot_options_t *options,
                       unsigned worker_count, result_subject_t *subject_result) {
    const result_check_t *runs_result = result_find_check(subject_result, check_runs.id);
    if ((!options->should_collect_grids && !options->should_render_previews) ||
        (runs_result && runs_result->status > STATUS_PASS))
        return;
    g_autoptr(GError) error = nullptr;
    g_autoptr(subject_runner_t) runner = grid_job_create_runner(subject, worker_count);
    plot_collector_t collector = {runner, options->axes, subject_result->grids, &error};
    if (options->should_collect_grids)
        collect_grids(&collector, subject, subject_result);
    if (options->should_render_previews)
        render_previews(&collector, subject, subject_result);
    // The note omits the failing call, which depends on the scheduling of the workers.
    if (error)
        g_ptr_array_add(subject_result->notes,
                        g_strdup("the subject crashed, hung or exited while it was evaluated for "
                                 "the plots, so some are missing"));
}
