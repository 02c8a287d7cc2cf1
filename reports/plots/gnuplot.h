// Rendering of plots with gnuplot. Each plot is drawn from a script and a data table.
#ifndef SC_REPORTS_PLOTS_GNUPLOT_H
#define SC_REPORTS_PLOTS_GNUPLOT_H

#include "reports/plots/plot.h"

typedef enum { PLOT_SVG, PLOT_PNG, PLOT_PDF } plot_format_t;

// "svg", "png", "pdf", NULL
extern const char *const PLOT_FORMAT_NAMES[];

// Sets the `svg` field of each plot. Pass many plots per call: starting gnuplot costs more than
// rendering one plot.
bool gnuplot_render_svg(GPtrArray *plots, GError **error);

// Writes NAME.gp, NAME.tsv and the image of each plot to `output_directory`, which is created if
// needed. Each file is replaced atomically, and none is replaced if gnuplot fails. Duplicate names
// get a numeric suffix. With PLOT_SVG, also sets the `svg` fields.
bool gnuplot_save_plots(GPtrArray *plots, plot_format_t format, const char *output_directory,
                        GError **error);

#endif
