// Computes axis ranges. Autoscaling is never used, because gnuplot aborts on an empty range or one
// without a valid point.
#include "reports/plots/plot_range.h"

#include <math.h>

#define EMPTY_RANGE ((plot_range_t){INFINITY, -INFINITY})

// Limits that keep gnuplot's own double arithmetic from overflowing.
static const double MAX_MAGNITUDE = 1e100, MIN_MAGNITUDE = 1e-100;

static void expand_range(plot_range_t *range, const plot_axis_t *axis, const double *values,
                         size_t count) {
    for (size_t i = 0; values && i < count; i++) {
        if (isfinite(values[i]) && (!axis->is_logarithmic || values[i] > 0)) {
            double x = CLAMP(values[i], axis->is_logarithmic ? MIN_MAGNITUDE : -MAX_MAGNITUDE,
                             MAX_MAGNITUDE);
            *range = (plot_range_t){fmin(range->minimum, x), fmax(range->maximum, x)};
        }
    }
}

// Returns the axis's explicit range, or else `data_range` extended at each end by the fraction
// `margin`.
static plot_range_t resolve_range(plot_range_t data_range, const plot_axis_t *axis, double margin) {
    if (axis->tick_labels)
        return (plot_range_t){-0.5, fmax(axis->maximum, 0) + 0.5};
    plot_range_t explicit_range = EMPTY_RANGE;
    expand_range(&explicit_range, axis, (double[]){axis->minimum, axis->maximum}, 2);
    if (explicit_range.minimum < explicit_range.maximum) {
        data_range = explicit_range;
        margin = 0;
    } else if (data_range.minimum > data_range.maximum) {
        data_range = (plot_range_t){axis->is_logarithmic ? 0.1 : 0, 1};
    }
    double low = axis->is_logarithmic ? log(data_range.minimum) : data_range.minimum,
           high = axis->is_logarithmic ? log(data_range.maximum) : data_range.maximum;
    bool is_degenerate = high - low <= 1e-9 * fabs(high) + MIN_MAGNITUDE;
    double padding = is_degenerate ? (high == 0 || axis->is_logarithmic ? 1 : fabs(high) / 10)
                                   : (high - low) * margin;
    return axis->is_logarithmic ? (plot_range_t){exp(low - padding), exp(high + padding)}
                                : (plot_range_t){low == 0 ? 0 : low - padding, high + padding};
}

plot_range_t plot_get_x_range(const plot_t *plot) {
    plot_range_t data_range = EMPTY_RANGE;
    double margin = 0;
    for (guint k = 0; k < plot->curves->len; k++) {
        const plot_curve_t *curve = &g_array_index(plot->curves, plot_curve_t, k);
        expand_range(&data_range, &plot->x, curve->x, curve->point_count);
        margin = curve->style > PLOT_DASHED ? 0.04 : margin;
        if (curve->style == PLOT_BARS)
            expand_range(&data_range, &plot->x,
                         (double[]){plot->x.is_logarithmic ? data_range.minimum / 1.5 : 0}, 1);
    }
    return resolve_range(data_range, &plot->x, margin);
}

plot_range_t plot_get_y_range(const plot_t *plot) {
    plot_range_t data_range = EMPTY_RANGE;
    for (guint k = 0; k < plot->curves->len; k++) {
        const plot_curve_t *curve = &g_array_index(plot->curves, plot_curve_t, k);
        expand_range(&data_range, &plot->y, curve->y, curve->point_count);
        expand_range(&data_range, &plot->y, curve->error_low, curve->point_count);
        expand_range(&data_range, &plot->y, curve->error_high, curve->point_count);
    }
    for (guint k = 0; k < plot->reference_lines->len; k++)
        expand_range(&data_range, &plot->y,
                     &g_array_index(plot->reference_lines, plot_reference_line_t, k).y, 1);
    return resolve_range(data_range, &plot->y, 0.05);
}

plot_range_t plot_get_color_range(const plot_t *plot) {
    const plot_heatmap_t *heatmap = &plot->heatmap;
    plot_range_t data_range = EMPTY_RANGE;
    expand_range(&data_range, &heatmap->color_axis, heatmap->values,
                 heatmap->row_count * heatmap->column_count);
    expand_range(&data_range, &heatmap->color_axis, &heatmap->limit, heatmap->limit != 0);
    plot_range_t range = resolve_range(data_range, &heatmap->color_axis, 0);
    double max_magnitude = fmax(fabs(range.minimum), fabs(range.maximum));
    return heatmap->is_diverging ? (plot_range_t){-max_magnitude, max_magnitude} : range;
}
