// The text and the axes of a gnuplot script.
#ifndef SC_REPORTS_PLOTS_PLOT_AXES_H
#define SC_REPORTS_PLOTS_PLOT_AXES_H

#include "reports/plots/plot_range.h"

// Appends `text` for use between double quotes, truncated to `max_length` characters. `text` must
// have passed through escape_sanitize_text. All text must enter a script through this function.
void script_append_escaped(GString *script, const char *text, glong max_length);

// Appends `prefix`, then `text` escaped and quoted, then `suffix`.
void script_append_label(GString *script, const char *prefix, const char *text, const char *suffix);

// Appends the label, ticks and range of the axis `axis_name` ("x", "y" or "cb"). For a heatmap
// (`cell_count` > 0), also defines AXIS_at(value), which maps a value to its axis position.
void script_append_axis(GString *script, const char *axis_name, const plot_axis_t *axis,
                        plot_range_t range, size_t cell_count);

// Appends the axis commands of a polar plot.
void script_append_polar_axes(GString *script, const plot_t *plot);

#endif
