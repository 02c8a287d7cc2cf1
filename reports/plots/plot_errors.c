// Plots of energy conservation and reciprocity.
#include "reports/plots/plot_builder.h"

#include <math.h>
#include <string.h>

// Returns the grid of `quantity`, or NULL if a saved result has it over axes other than the
// requested ones.
static const result_grid_t *find_grid_for_axes(const plot_builder_t *builder,
                                               const char *quantity) {
    const result_grid_t *grid = plot_builder_find_grid(builder, quantity);
    const char *requested_axes[] = {builder->axes.x, builder->axes.y};
    for (int i = 0; i < 2 && grid; i++) {
        bool is_valid_axis =
            requested_axes[i] && (g_str_has_prefix(requested_axes[i], "view-") ||
                                  result_find_param(builder->subject, requested_axes[i]) >= 0);
        if (is_valid_axis && strcmp(requested_axes[i], i ? grid->y.name : grid->x.name) != 0)
            return nullptr;
    }
    return grid;
}

static bool is_two_dimensional(const result_grid_t *grid) {
    return grid->x.count > 1 && grid->y.count > 1;
}

// Marks the cell with the largest value, or the smallest if `sign` is -1.
static void mark_worst_cell(plot_t *plot, double sign) {
    const double *values = plot->heatmap.values;
    size_t worst_index = 0, column_count = plot->heatmap.column_count;
    for (size_t i = 0; i < column_count * plot->heatmap.row_count; i++)
        worst_index = sign * values[i] > sign * values[worst_index] || isnan(values[worst_index])
                          ? i
                          : worst_index;
    if (isnan(values[worst_index]) || values[worst_index] == 0)
        return;
    g_autofree char *label = g_strdup_printf("worst here: %.3g", values[worst_index]);
    plot_add_marker(plot, label, plot->x.coordinates[worst_index % column_count],
                    plot->y.coordinates[worst_index / column_count]);
}

void plot_build_albedo(const plot_builder_t *builder) {
    const result_grid_t *grid = find_grid_for_axes(builder, GRID_ALBEDO);
    if (!grid)
        return;
    bool is_loss = strcmp(builder->check->id, "energy-loss") == 0;
    plot_t *curve_plot =
        plot_builder_add_plot(builder, "albedo", "energy conservation", grid,
                              plot_builder_make_axis(builder->subject, grid->x.name),
                              (plot_axis_t){"albedo (share of the incident power)"});
    plot_builder_add_row_curves(curve_plot, grid, PLOT_LINE_POINTS);
    plot_add_reference_line(curve_plot, "limit", 1);
    if (!is_two_dimensional(grid))
        return;
    g_autofree double *excess = plot_builder_copy_values(grid);
    double max_gain = 0, max_loss = 0, tolerance = builder->check->tolerance;
    for (size_t i = 0; i < result_grid_get_cell_count(grid); i++) {
        excess[i] -= 1;
        max_gain = fmax(max_gain, excess[i]);
        max_loss = fmax(max_loss, -excess[i]);
    }
    // Scale the colors to the gain if there is one: a small gain is a failure, and must stay
    // visible beside a large loss, which is not.
    double color_limit = max_gain > tolerance && !is_loss
                             ? max_gain
                             : fmax(fmax(max_gain, max_loss), 10 * tolerance);
    plot_heatmap_t heatmap = {
        {"albedo − 1", false, -color_limit, color_limit}, .is_diverging = true, .values = excess};
    mark_worst_cell(plot_builder_add_heatmap(builder, "map", "energy gained (red) and lost (blue)",
                                             grid, heatmap),
                    is_loss ? -1 : 1);
}

static void add_error_plot(const plot_builder_t *builder, const result_grid_t *grid,
                           const char *suffix, const char *title) {
    double tolerance = builder->check->tolerance;
    g_autofree char *label = g_strdup_printf("relative error (tolerance %g)", tolerance);
    g_autofree double *errors = plot_builder_copy_values(grid);
    plot_axis_t error_axis = {label, true, MIN_PLOTTED_ERROR, 1};
    if (is_two_dimensional(grid)) {
        plot_heatmap_t heatmap = {error_axis, .limit = tolerance, .values = errors};
        mark_worst_cell(plot_builder_add_heatmap(builder, suffix, title, grid, heatmap), 1);
        return;
    }
    error_axis.maximum = 2;
    plot_t *curve_plot =
        plot_builder_add_plot(builder, suffix, title, grid,
                              plot_builder_make_axis(builder->subject, grid->x.name), error_axis);
    plot_values_t x = plot_builder_get_coordinates(&grid->x);
    for (size_t i = 0; i < grid->x.count; i++)
        errors[i] = MAX(MIN_PLOTTED_ERROR, errors[i]);
    plot_add_curve(curve_plot, (plot_curve_t){"worst light", PLOT_LINE_POINTS, 0, grid->x.count,
                                              x.values, errors});
    plot_add_reference_line(curve_plot, "tolerance", tolerance);
}

void plot_build_reciprocity(const plot_builder_t *builder) {
    const result_grid_t *pair_grid = plot_builder_find_grid(builder, GRID_PAIR_ERROR);
    const result_grid_t *view_grid = find_grid_for_axes(builder, GRID_ERROR);
    if (pair_grid)
        add_error_plot(builder, pair_grid, "pairs", "reciprocity, at the worst azimuth");
    if (view_grid)
        add_error_plot(builder, view_grid, "map", "reciprocity, at the worst light");
}
