// The axis ranges of a plot. A range is never empty, whatever the data.
#ifndef SC_REPORTS_PLOTS_PLOT_RANGE_H
#define SC_REPORTS_PLOTS_PLOT_RANGE_H

#include "reports/plots/plot.h"

typedef struct {
    double minimum, maximum;
} plot_range_t;

// Returns the range of the x axis.
plot_range_t plot_get_x_range(const plot_t *plot);

// Returns the range of the y axis, including error bars and reference lines.
plot_range_t plot_get_y_range(const plot_t *plot);

// Returns the range of the heatmap's color bar.
plot_range_t plot_get_color_range(const plot_t *plot);

#endif
