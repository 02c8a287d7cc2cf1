// Plots the errors of an LTC table: heat maps over the cells, and slices through the worst lobes.
#include "suite/analysis/tables/ltc_error.h"
#include "suite/numerics/direction.h"

#include <math.h>

enum { SLICE_POINT_COUNT = 400 };
#define DEGREES_PER_RADIAN (180 / M_PI)

static void add_heat_map(const ltc_error_stats_t *stats, int field, plot_heatmap_t heat_map,
                         const char *name, const char *title, const char *subtitle,
                         GPtrArray *plots) {
    const table_t *error_table = stats->error_table;
    size_t size = error_table->view_count, first_column = 0, end_column = size;
    while (first_column < end_column && error_table->is_clamped[first_column])
        first_column++;
    while (first_column < end_column && error_table->is_clamped[end_column - 1])
        end_column--;
    size_t width = end_column - first_column;
    if (width < 2)
        return;
    g_autofree double *values = g_malloc_n(width * size, sizeof *values);
    for (size_t i = 0; i < width * size; i++)
        values[i] = table_get_cell(error_table, first_column + i % width, i / width)[field];
    const double *coordinates = error_table->roughness; // of both axes
    plot_t *plot = plot_create(
        name, title, subtitle,
        (plot_axis_t){"√alpha", false, coordinates[first_column], coordinates[end_column - 1]},
        (plot_axis_t){"√(1 − cos θ) of the view", false, coordinates[0], coordinates[size - 1]});
    heat_map.column_count = width;
    heat_map.row_count = size;
    heat_map.values = values;
    plot_set_heatmap(plot, heat_map);
    g_ptr_array_add(plots, plot);
}

// A slice through a lobe, in the plane of incidence.
typedef struct {
    double roughness, cos_o;
    plot_axis_t angle_axis; // of the light, in degrees from the mirror direction towards the normal
} lobe_slice_t;

static ref_vec3 get_slice_direction(const lobe_slice_t *slice, size_t i) {
    double angle =
        plot_axis_get_coordinate(&slice->angle_axis, i, SLICE_POINT_COUNT) / DEGREES_PER_RADIAN -
        acos(slice->cos_o);
    return (ref_vec3){sin(angle), 0, cos(angle)};
}

static void evaluate_subject_slice(worker_context_t *worker, void *context, const void *job,
                                   void *result) {
    probe_t *probe = worker->probe;
    SCRATCH(worker->scratch, input_batch_t, inputs);
    SCRATCH(worker->scratch, color_batch_t, values);
    input_batch_init(SLICE_POINT_COUNT, inputs);
    const lobe_slice_t *slice = job;
    axis_point_t point = roughness_axis_get_point(context, slice->roughness);
    worker_context_set_params(worker, point.params);
    vec3_batch_fill(direction_from_spherical(acos(slice->cos_o), 0), SLICE_POINT_COUNT,
                    &inputs->wo);
    for (size_t i = 0; i < SLICE_POINT_COUNT; i++) {
        ref_vec3 w = get_slice_direction(slice, i);
        vec3_batch_set(direction_normalize(w.x, 0, fabs(w.z)), i, &inputs->arg);
    }
    probe_evaluate_value_cos(probe, inputs, values);
    for (size_t i = 0; i < SLICE_POINT_COUNT; i++)
        ((double *)result)[i] =
            get_slice_direction(slice, i).z > 0 ? color_batch_get_mean(values, i) : 0;
}

// Returns an axis that covers 6 alpha around the mirror direction, and the LTC's image of the
// directions within 45 degrees of its axis. It extends below the horizon by a tenth of its length.
static plot_axis_t make_angle_axis(ltc_matrix_t inverse, const float *cell) {
    ref_matrix forward = ltc_expand_matrix(ltc_invert_matrix(inverse));
    double mirror_angle = -acosf(cell[FIELD_COS_O]), margin = 6 * cell[FIELD_ALPHA];
    double low = mirror_angle - margin, high = mirror_angle + margin;
    for (int side = -1; side <= 1; side += 2) {
        ref_vec3 edge = ref_transform(&forward, (ref_vec3){side * 0.7, 0, 0.7});
        low = fmin(low, atan2(edge.x, edge.z));
        high = fmax(high, atan2(edge.x, edge.z));
    }
    double limit = M_PI_2 + 0.1 * fmin(high - low, M_PI);
    return (plot_axis_t){"light, from the mirror direction towards the normal (°)", false,
                         DEGREES_PER_RADIAN * (fmax(low, -limit) - mirror_angle),
                         DEGREES_PER_RADIAN * (fmin(high, limit) - mirror_angle)};
}

static plot_t *create_lobe_plot(const char *name, const char *subtitle, const lobe_slice_t *slice,
                                const float *cell, ltc_lobe_t ltc_lobe,
                                const double *subject_values) {
    double angles[SLICE_POINT_COUNT], ltc_values[SLICE_POINT_COUNT];
    ref_matrix inverse = ltc_expand_matrix(ltc_lobe.inverse);
    for (size_t i = 0; i < SLICE_POINT_COUNT; i++) {
        angles[i] = plot_axis_get_coordinate(&slice->angle_axis, i, SLICE_POINT_COUNT);
        ltc_values[i] =
            ltc_lobe.magnitude * ref_ltc_density(&inverse, get_slice_direction(slice, i));
    }
    g_autofree char *title =
        g_strdup_printf("Error %.3f at alpha %.4g, cos θ %.4g", cell[LTC_FIELD_L1_ERROR],
                        cell[FIELD_ALPHA], slice->cos_o);
    plot_t *plot = plot_create(name, title, subtitle, slice->angle_axis,
                               (plot_axis_t){"f cos in the plane of incidence (1/sr)"});
    plot_add_curve(
        plot, (plot_curve_t){"subject", PLOT_LINE, 0, SLICE_POINT_COUNT, angles, subject_values});
    plot_add_curve(plot,
                   (plot_curve_t){"LTC", PLOT_DASHED, 0, SLICE_POINT_COUNT, angles, ltc_values});
    return plot;
}

static bool add_worst_lobe_plots(const table_source_t *source, const ltc_error_report_t *report,
                                 const char *prefix, const char *subtitle, GPtrArray *plots,
                                 GError **error) {
    const ltc_error_stats_t *stats = &report->cell_errors;
    double subject_values[SLICE_POINT_COUNT];
    g_autoptr(subject_runner_t) runner = subject_runner_create(&(subject_runner_config_t){
        source->axis.subject, 1, evaluate_subject_slice, (void *)&source->axis,
        sizeof(lobe_slice_t), sizeof subject_values});
    for (size_t k = 0; k < stats->worst_cell_count; k++) {
        size_t x = stats->worst_cells[k].roughness_index, y = stats->worst_cells[k].view_index;
        const float *cell = table_get_cell(stats->error_table, x, y);
        ltc_lobe_t ltc_lobe = ltc_table_get_lobe(report->ltc_table, x, y, false);
        lobe_slice_t slice = {stats->error_table->roughness[x], stats->error_table->cos_o[y],
                              make_angle_axis(ltc_lobe.inverse, cell)};
        if (!subject_runner_run_jobs(runner, &slice, 1, subject_values, error))
            return false;
        g_autofree char *name = g_strdup_printf("%s-worst-%zu", prefix, k + 1);
        g_ptr_array_add(plots,
                        create_lobe_plot(name, subtitle, &slice, cell, ltc_lobe, subject_values));
    }
    return true;
}

bool ltc_error_add_plots(const table_source_t *source, const ltc_error_report_t *report,
                         const char *prefix, const char *subtitle, GPtrArray *plots,
                         GError **error) {
    const plot_heatmap_t error_map = {{"∫ |f cos − LTC| dω / albedo", false, 0, 1}};
    double magnitude_limit = fmax(report->cell_errors.max_magnitude_error, 1e-3);
    const plot_heatmap_t magnitude_map = {
        {"magnitude − albedo", false, -magnitude_limit, magnitude_limit}, .is_diverging = true};
    g_autofree char *error_plot_name = g_strconcat(prefix, "-error", nullptr);
    g_autofree char *midpoint_plot_name = g_strconcat(prefix, "-halfway", nullptr);
    g_autofree char *magnitude_plot_name = g_strconcat(prefix, "-magnitude", nullptr);
    add_heat_map(&report->cell_errors, LTC_FIELD_L1_ERROR, error_map, error_plot_name,
                 "Error of each cell", subtitle, plots);
    add_heat_map(&report->midpoint_errors, LTC_FIELD_L1_ERROR, error_map, midpoint_plot_name,
                 "Error halfway between cells", subtitle, plots);
    add_heat_map(&report->cell_errors, LTC_FIELD_MAGNITUDE_ERROR, magnitude_map,
                 magnitude_plot_name, "Error of the magnitude", subtitle, plots);
    return add_worst_lobe_plots(source, report, prefix, subtitle, plots, error);
}
