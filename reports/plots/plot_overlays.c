// Plots that compare subjects. Each subject's curve is the maximum over the rows of its grid.
#include "reports/plots/plot_builder.h"
#include "reports/result_spill.h"

#include <math.h>
#include <string.h>

enum { MAX_OVERLAY_CURVES = 14 }; // 7 colors, each in 2 dash patterns

typedef struct {
    const char *check_id, *quantity, *title, *unit;
    bool is_error_metric;
} overlay_spec_t;

static const overlay_spec_t OVERLAYS[] = {
    {"energy-gain", GRID_ALBEDO, "The largest albedo of each subject",
     "albedo (share of the incident power)"},
    {"reciprocity", GRID_ERROR, "The largest reciprocity error of each subject", "relative error",
     true},
    {"fresnel", GRID_VALUE, "Fresnel reflectance", "share of the power reflected"},
};

static void add_envelope(plot_t *plot, const char *label, const result_grid_t *grid,
                         double min_value) {
    plot_values_t x = plot_builder_get_coordinates(&grid->x), y = plot_builder_get_row(grid, 0);
    for (size_t i = 0; i < result_grid_get_cell_count(grid); i++) {
        double *maximum = &y.values[i % grid->x.count];
        *maximum = fmax(*maximum, MAX(min_value, grid->values[i]));
    }
    plot_add_curve(plot, (plot_curve_t){label, PLOT_LINE, 0, grid->x.count, x.values, y.values});
}

static plot_t *build_overlay(const result_t *result, char *const *labels,
                             const overlay_spec_t *spec) {
    g_autoptr(plot_t) plot = nullptr;
    g_autofree char *axis_name = nullptr;
    for (guint i = 0;
         i < result->subjects->len && (!plot || plot->curves->len <= MAX_OVERLAY_CURVES); i++) {
        const result_check_t *check = result_find_check(result->subjects->pdata[i], spec->check_id);
        if (!check || check->status == STATUS_SKIPPED)
            continue;
        g_autoptr(result_subject_t) subject = result_load_subject(result, i);
        const result_grid_t *grid = result_find_grid(subject, spec->check_id, spec->quantity);
        if (grid && !plot) {
            g_autofree char *name = g_strconcat("overlay-", spec->check_id, nullptr);
            axis_name = g_strdup(grid->x.name);
            plot =
                plot_create(name, spec->title, nullptr, plot_builder_make_axis(subject, axis_name),
                            (plot_axis_t){spec->unit, spec->is_error_metric});
            plot_add_reference_line(plot, "limit", spec->is_error_metric ? check->tolerance : 1);
        }
        if (grid && strcmp(grid->x.name, axis_name) == 0)
            add_envelope(plot, labels[i], grid,
                         spec->is_error_metric ? MIN_PLOTTED_ERROR : -INFINITY);
    }
    bool is_legible = plot && plot->curves->len > 1 && plot->curves->len <= MAX_OVERLAY_CURVES;
    return is_legible ? g_steal_pointer(&plot) : nullptr;
}

void plot_build_overlays(const result_t *result, char *const *labels, GPtrArray *plots) {
    for (size_t i = 0; i < G_N_ELEMENTS(OVERLAYS); i++) {
        plot_t *plot = build_overlay(result, labels, &OVERLAYS[i]);
        if (plot)
            g_ptr_array_add(plots, plot);
    }
}
