// Converts result grids to the axes, curves and heatmaps of plots.
#include "reports/plots/plot_builder.h"

#include <math.h>
#include <string.h>

enum { MAX_LISTED_PARAMS = 3 };

static const struct {
    const char *name, *label, *short_label;
} ANGLE_AXES[] = {{AXIS_VIEW, "view angle θo (degrees)", "view"},
                  {AXIS_VIEW_AZIMUTH, "view azimuth φo (degrees)", "azimuth"},
                  {AXIS_LIGHT, "light angle θi (degrees)", "light"},
                  {AXIS_LIGHT_AZIMUTH, "light azimuth φi − φo (degrees)", "light azimuth"},
                  {AXIS_HALF_AZIMUTH, "half-vector azimuth φh − φo (degrees)", "half azimuth"},
                  {AXIS_HALF_TILT, "half-vector tilt (0: specular, 1: horizon)", "half tilt"}};

static bool has_axis(const result_grid_t *grid, const char *name) {
    return strcmp(grid->x.name, name) == 0 || strcmp(grid->y.name, name) == 0;
}

static char *format_fixed_inputs(const result_subject_t *subject, const result_grid_t *grid) {
    g_autoptr(GString) text = g_string_new(nullptr);
    const float *wo = grid->wo;
    double azimuth = atan2f(wo[1], wo[0]) * 180 / M_PI;
    if (!has_axis(grid, AXIS_VIEW) && !has_axis(grid, AXIS_CHANNEL))
        g_string_append_printf(text, ", view %.3g°",
                               atan2f(hypotf(wo[0], wo[1]), fabsf(wo[2])) * 180 / M_PI);
    if (!has_axis(grid, AXIS_VIEW_AZIMUTH) && !has_axis(grid, AXIS_CHANNEL) && fabs(azimuth) >= 0.5)
        g_string_append_printf(text, ", azimuth %.0f°", azimuth);
    g_string_append(text, wo[2] < 0 ? ", from below" : "");
    for (guint i = 0; i < subject->params->len; i++) {
        const result_param_t *param = &g_array_index(subject->params, result_param_t, i);
        if (!has_axis(grid, param->name) &&
            (subject->params->len <= MAX_LISTED_PARAMS || grid->params[i] != param->default_value))
            g_string_append_printf(text, ", %s=%.3g", param->name, grid->params[i]);
    }
    return text->len ? g_strdup(text->str + strlen(", ")) : nullptr;
}

plot_t *plot_builder_add_plot(const plot_builder_t *builder, const char *suffix, const char *title,
                              const result_grid_t *grid, plot_axis_t x_axis, plot_axis_t y_axis) {
    bool is_skipped = builder->check->status == STATUS_SKIPPED;
    g_autofree char *name =
        g_strjoin("-", builder->subject_label, is_skipped ? suffix : builder->check->id,
                  builder->plots->len > 0 ? suffix : nullptr, nullptr);
    g_autofree char *heading = g_strconcat(builder->subject_label, ": ", title, nullptr);
    g_autofree char *subtitle = grid ? format_fixed_inputs(builder->subject, grid) : nullptr;
    plot_t *plot = plot_create(name, heading, subtitle, x_axis, y_axis);
    g_ptr_array_add(builder->plots, plot);
    return plot;
}

const result_grid_t *plot_builder_find_grid(const plot_builder_t *builder, const char *quantity) {
    return result_find_grid(builder->subject, builder->check->id, quantity);
}

static void convert_to_doubles(const float *input, size_t count, double *output) {
    for (size_t i = 0; i < count; i++)
        output[i] = input[i];
}

plot_values_t plot_builder_get_coordinates(const result_axis_t *axis) {
    plot_values_t coordinates = {};
    convert_to_doubles(axis->coordinates, axis->count, coordinates.values);
    return coordinates;
}

plot_values_t plot_builder_get_row(const result_grid_t *grid, size_t row) {
    plot_values_t values = {};
    convert_to_doubles(grid->values + row * grid->x.count, grid->x.count, values.values);
    return values;
}

double *plot_builder_copy_values(const result_grid_t *grid) {
    double *values = g_new0(double, result_grid_get_cell_count(grid));
    convert_to_doubles(grid->values, result_grid_get_cell_count(grid), values);
    return values;
}

plot_axis_t plot_builder_make_axis(const result_subject_t *subject, const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(ANGLE_AXES); i++)
        if (strcmp(name, ANGLE_AXES[i].name) == 0)
            return (plot_axis_t){ANGLE_AXES[i].label};
    int param_index = result_find_param(subject, name);
    return (plot_axis_t){
        name, param_index >= 0 &&
                  g_array_index(subject->params, result_param_t, param_index).is_logarithmic};
}

plot_t *plot_builder_add_heatmap(const plot_builder_t *builder, const char *suffix,
                                 const char *title, const result_grid_t *grid,
                                 plot_heatmap_t heatmap) {
    plot_values_t x_coordinates = plot_builder_get_coordinates(&grid->x),
                  y_coordinates = plot_builder_get_coordinates(&grid->y);
    heatmap.column_count = grid->x.count;
    heatmap.row_count = grid->y.count;
    plot_axis_t x_axis = {plot_builder_make_axis(builder->subject, grid->x.name).label,
                          .coordinates = x_coordinates.values, heatmap.column_count};
    plot_axis_t y_axis = {plot_builder_make_axis(builder->subject, grid->y.name).label,
                          .coordinates = y_coordinates.values, heatmap.row_count};
    plot_t *plot = plot_builder_add_plot(builder, suffix, title, grid, x_axis, y_axis);
    plot_set_heatmap(plot, heatmap);
    return plot;
}

static char *format_coordinate_label(const result_axis_t *axis, size_t index) {
    for (size_t i = 0; i < G_N_ELEMENTS(ANGLE_AXES); i++)
        if (strcmp(axis->name, ANGLE_AXES[i].name) == 0)
            return g_strdup_printf("%s %.3g°", ANGLE_AXES[i].short_label, axis->coordinates[index]);
    return g_strdup_printf("%s=%.3g", axis->name, axis->coordinates[index]);
}

void plot_builder_add_row_curves(plot_t *plot, const result_grid_t *grid, plot_style_t style) {
    plot_values_t x = plot_builder_get_coordinates(&grid->x);
    for (size_t row = 0; row < grid->y.count; row++) {
        g_autofree char *label = format_coordinate_label(&grid->y, row);
        plot_values_t y = plot_builder_get_row(grid, row);
        plot_add_curve(plot, (plot_curve_t){label, style, (unsigned)row + 1, grid->x.count,
                                            x.values, y.values});
    }
}
