// Plots of lobes and of Fresnel curves.
#include "reports/plots/plot_builder.h"

#include <math.h>
#include <string.h>

void plot_build_lobes(const plot_builder_t *builder) {
    const result_grid_t *lobe_grid = plot_builder_find_grid(builder, GRID_VALUE);
    const result_grid_t *expected_grid = plot_builder_find_grid(builder, GRID_EXPECTED);
    if (!lobe_grid)
        return;
    plot_t *plot = plot_builder_add_plot(
        builder, "lobes", "lobes, seen from the upper left", lobe_grid,
        (plot_axis_t){"light angle θi (spokes every 30°)"}, (plot_axis_t){"f cos θi (1/sr)"});
    plot->is_polar = true;
    plot_builder_add_row_curves(plot, lobe_grid, PLOT_LINE);
    for (size_t row = 0; expected_grid && row < expected_grid->y.count; row++) {
        plot_values_t x = plot_builder_get_coordinates(&expected_grid->x),
                      y = plot_builder_get_row(expected_grid, row);
        plot_add_curve(plot, (plot_curve_t){row == 0 ? "expected" : nullptr, PLOT_DASHED,
                                            PLOT_FOREGROUND_COLOR, expected_grid->x.count, x.values,
                                            y.values});
    }
}

// Adds one row of `grid` as two curves. An angle above 90° denotes incidence from inside, and is
// plotted as 180° minus that angle.
static void add_reflectance(plot_t *plot, const result_grid_t *grid, size_t row,
                            plot_curve_t curve) {
    plot_values_t x = plot_builder_get_coordinates(&grid->x), y = plot_builder_get_row(grid, row);
    size_t outside_count = 0;
    for (size_t i = 0; i < grid->x.count; i++) {
        outside_count += x.values[i] <= 90;
        x.values[i] = MIN(x.values[i], 180 - x.values[i]);
    }
    bool is_foreground = curve.color == PLOT_FOREGROUND_COLOR;
    g_autofree char *inside_label =
        is_foreground ? nullptr : g_strconcat(curve.label, ", from inside", nullptr);
    plot_add_curve(plot, (plot_curve_t){curve.label, curve.style, curve.color, outside_count,
                                        x.values, y.values});
    plot_add_curve(plot,
                   (plot_curve_t){inside_label, curve.style, curve.color + (is_foreground ? 0 : 3),
                                  grid->x.count - outside_count, x.values + outside_count,
                                  y.values + outside_count});
}

// Returns whether all channels are equal. Format 1 also allows a grid with a single row.
static bool is_achromatic(const result_grid_t *grid) {
    return grid->y.count != GRID_CHANNEL_COUNT || memcmp(grid->values, grid->values + grid->x.count,
                                                         2 * grid->x.count * sizeof(float)) == 0;
}

void plot_build_fresnel(const plot_builder_t *builder) {
    static const plot_curve_t CHANNELS[] = {
        {"red", .color = 2}, {"green", .color = 3}, {"blue", .color = 1}};
    const result_grid_t *rgb_grid = plot_builder_find_grid(builder, GRID_VALUE),
                        *expected_grid = plot_builder_find_grid(builder, GRID_EXPECTED);
    if (!rgb_grid || rgb_grid->y.count != GRID_CHANNEL_COUNT)
        return;
    plot_t *plot =
        plot_builder_add_plot(builder, "curves", "Fresnel reflectance", rgb_grid,
                              (plot_axis_t){"angle of incidence (degrees)", false, 0, 90},
                              (plot_axis_t){"share of the power reflected"});
    if (is_achromatic(rgb_grid) && (!expected_grid || is_achromatic(expected_grid))) {
        add_reflectance(plot, rgb_grid, 0, (plot_curve_t){"F", .color = 1});
    } else {
        for (size_t c = 0; c < GRID_CHANNEL_COUNT; c++)
            add_reflectance(plot, rgb_grid, c, CHANNELS[c]);
    }
    if (expected_grid && is_achromatic(expected_grid)) {
        add_reflectance(plot, expected_grid, 0,
                        (plot_curve_t){"expected", PLOT_DASHED, PLOT_FOREGROUND_COLOR});
    } else if (expected_grid) {
        for (size_t c = 0; c < GRID_CHANNEL_COUNT; c++) {
            g_autofree char *label = g_strconcat("expected ", CHANNELS[c].label, nullptr);
            add_reflectance(plot, expected_grid, c,
                            (plot_curve_t){label, PLOT_DASHED, CHANNELS[c].color});
        }
    }
}
