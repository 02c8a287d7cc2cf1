// Generates the gnuplot script of a plot.
#include "reports/plots/plot_script.h"

#include "reports/plots/plot_axes.h"

#include <math.h>
#include <string.h>

enum { PLOT_WIDTH = 560, PLOT_HEIGHT = 400, LINE_HEIGHT = 18, MAX_TITLE_LENGTH = 68 };

// Okabe and Ito's colorblind-safe palette, with gray replacing its yellow and black.
static const char *const CURVE_COLORS[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                           "#e69f00", "#56b4e9", "#777777"};
// Five samples of viridis.
#define SEQUENTIAL_PALETTE "0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725'"
#define DIVERGING_PALETTE "0 '#2166ac', 1 '#92c5de', 2 '#f7f7f7', 3 '#f4a582', 4 '#b2182b'"
#define NON_FINITE_COLOR "#ff00ff"

static void append_preamble(GString *script, const plot_t *plot, const char *extension) {
    guint tick_label_count = plot->y.tick_labels ? g_strv_length((char **)plot->y.tick_labels) : 0;
    guint height = MAX(PLOT_HEIGHT, 140 + LINE_HEIGHT * tick_label_count) +
                   LINE_HEIGHT * (plot->curves->len / 3);
    bool is_full_circle = plot->is_polar && plot_get_x_range(plot).maximum > 90;
    height += is_full_circle ? PLOT_HEIGHT / 3 : 0;
    g_string_append(script, "# To redraw the plot, run gnuplot on this file in its directory.\n"
                            "reset\nset encoding utf8\nset terminal ");
    if (strcmp(extension, "svg") == 0)
        g_string_append_printf(script, "svg size %d,%u dynamic font 'sans-serif,13'", PLOT_WIDTH,
                               height);
    else if (strcmp(extension, "png") == 0)
        g_string_append_printf(script, "pngcairo size %d,%u font 'sans,9' fontscale 2 linewidth 2",
                               2 * PLOT_WIDTH, 2 * height);
    else
        g_string_append_printf(script, "pdfcairo size %gin,%gin font 'sans,12'", PLOT_WIDTH / 100.0,
                               height / 100.0);
    g_string_append(script, " dashlength 0.6 noenhanced background '#ffffff'\n");
    g_string_append(script, "name = \"");
    script_append_escaped(script, plot->name, G_MAXINT);
    g_string_append_printf(script, "\"\nset output name.'.%s'\ndata = name.'.tsv'\nset title \"",
                           extension);
    script_append_escaped(script, plot->title, MAX_TITLE_LENGTH);
    if (plot->subtitle && *plot->subtitle) {
        g_string_append(script, "\\n");
        script_append_escaped(script, plot->subtitle, MAX_TITLE_LENGTH);
    }
    g_string_append(script, "\"\nset datafile separator tab\nset datafile commentschars ''\n"
                            "set key below horizontal Left reverse samplen 2 height 1\n"
                            "set tics out nomirror scale 0.6\nset format '%g'\n");
}

static void append_color_bar(GString *script, const plot_t *plot) {
    const plot_heatmap_t *heatmap = &plot->heatmap;
    plot_range_t range = plot_get_color_range(plot);
    script_append_axis(script, "cb", &heatmap->color_axis, range, 0);
    g_string_append(script, "set rmargin at screen 0.78\n");
    if (heatmap->limit != 0 && heatmap->limit > range.minimum && heatmap->limit < range.maximum)
        g_string_append_printf(script, "set cbtics add ('◄ limit' %.9g)\n", heatmap->limit);
    g_string_append_printf(
        script,
        "set palette defined (%s)\nlow = %.9e\nhigh = %.9e\n"
        "shade(v) = abs(v) < 1e300 ? (v < low ? low : v > high ? high : v) : NaN\n",
        heatmap->is_diverging ? DIVERGING_PALETTE : SEQUENTIAL_PALETTE, range.minimum,
        range.maximum);
}

static void append_heatmap(GString *script, const plot_t *plot, const char *column_spec) {
    size_t cell_count = plot->heatmap.row_count * plot->heatmap.column_count;
    bool has_non_finite = false;
    for (size_t i = 0; i < cell_count; i++)
        has_non_finite |= !isfinite(plot->heatmap.values[i]);
    // Non-finite cells are transparent, so a background rectangle gives them their color.
    if (has_non_finite)
        g_string_append(
            script, "set object rectangle from graph 0,0 to graph 1,1 back fc '" NON_FINITE_COLOR
                    "' fs solid\n");
    g_string_append_printf(
        script, "plot data skip 1 every ::0::%zu using %s:(shade($3)) notitle with image",
        cell_count - 1, column_spec);
    if (has_non_finite)
        g_string_append(
            script,
            ", \\\n  keyentry title 'no finite value' with boxes fs solid fc '" NON_FINITE_COLOR
            "'");
}

static void append_curve(GString *script, const plot_t *plot, const plot_curve_t *curve,
                         size_t first_row, const char *column_spec) {
    static const int POINT_TYPES[] = {7, 5, 9, 13, 11};
    bool is_foreground = curve->color == PLOT_FOREGROUND_COLOR;
    unsigned color_index = is_foreground ? 0 : curve->color - 1;
    g_string_append_printf(script, "data skip 1 every ::%zu::%zu using %s", first_row,
                           first_row + curve->point_count - 1, column_spec);
    if (curve->style == PLOT_BARS)
        g_string_append_printf(script, ":(%.9e):1:($2-0.35):($2+0.35)",
                               plot_get_x_range(plot).minimum);
    else if (curve->error_low)
        g_string_append(script, plot->heatmap.values ? ":4:5" : ":3:4");
    script_append_label(script, " title ", curve->label, " with ");
    if (curve->style == PLOT_MARKER) {
        g_string_append_printf(script, "points pt 6 ps 1.8 lw 3 lc '%s'",
                               plot->heatmap.is_diverging ? CURVE_COLORS[4] : CURVE_COLORS[1]);
        return;
    }
    bool has_lines = curve->style != PLOT_POINTS, has_points = curve->style > PLOT_DASHED;
    if (curve->style == PLOT_BARS)
        g_string_append(script, "boxxyerror fs solid noborder");
    else if (curve->error_low || has_points)
        g_string_append_printf(script, "%s pt %d ps 0.7 lw 1.5",
                               curve->error_low ? (has_lines ? "yerrorlines" : "yerrorbars")
                                                : (has_lines ? "linespoints" : "points"),
                               POINT_TYPES[color_index % G_N_ELEMENTS(POINT_TYPES)]);
    else // after the last color, dash patterns distinguish the curves
        g_string_append_printf(script, "lines lw %g dt %zu", is_foreground ? 1.2 : 2.2,
                               curve->style == PLOT_DASHED ? 2
                               : color_index < G_N_ELEMENTS(CURVE_COLORS)
                                   ? 1
                                   : 3 + (color_index / G_N_ELEMENTS(CURVE_COLORS)) % 3);
    g_string_append_printf(script, " lc '%s'",
                           is_foreground ? "black"
                                         : CURVE_COLORS[color_index % G_N_ELEMENTS(CURVE_COLORS)]);
}

char *plot_format_script(const plot_t *plot, const char *extension) {
    GString *script = g_string_new(nullptr);
    const plot_heatmap_t *heatmap = &plot->heatmap;
    append_preamble(script, plot, extension);
    if (plot->is_polar) {
        script_append_polar_axes(script, plot);
    } else {
        script_append_axis(script, "x", &plot->x, plot_get_x_range(plot), heatmap->column_count);
        script_append_axis(script, "y", &plot->y, plot_get_y_range(plot), heatmap->row_count);
    }
    const char *column_spec = heatmap->values ? "(x_at($1)):(y_at($2))" : "1:2";
    if (heatmap->values) {
        append_color_bar(script, plot);
        append_heatmap(script, plot, column_spec);
    } else {
        // The plot command needs one element, even if there are no curves.
        g_string_append(script, plot->is_polar ? "" : "set grid lt 1 lc '#cccccc' lw 0.5\n");
        g_string_append(script, "plot NaN notitle");
    }
    size_t first_row = heatmap->row_count * heatmap->column_count;
    for (guint i = 0; i < plot->curves->len; i++) {
        const plot_curve_t *curve = &g_array_index(plot->curves, plot_curve_t, i);
        g_string_append(script, ", \\\n  ");
        append_curve(script, plot, curve, first_row, column_spec);
        first_row += curve->point_count;
    }
    for (guint i = 0; i < plot->reference_lines->len; i++) {
        const plot_reference_line_t *line =
            &g_array_index(plot->reference_lines, plot_reference_line_t, i);
        g_string_append_printf(script, ", \\\n  %.9e", line->y);
        script_append_label(script, " title ", line->label, " with lines dt 2 lw 1.5 lc 'black'");
    }
    return g_string_free(g_string_append(script, "\nunset output\n"), FALSE);
}
