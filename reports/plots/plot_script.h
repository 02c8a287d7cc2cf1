// Serialization of a plot as a gnuplot script and its data table.
#ifndef SC_REPORTS_PLOTS_PLOT_SCRIPT_H
#define SC_REPORTS_PLOTS_PLOT_SCRIPT_H

#include "reports/plots/plot.h"

// Returns a script that reads NAME.tsv and writes NAME.`extension` in the working directory.
char *plot_format_script(const plot_t *plot, const char *extension);

// Returns the TSV table: a header, one row per heatmap cell, then one row per curve point.
char *plot_format_table(const plot_t *plot);

#endif
