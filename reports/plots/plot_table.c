// Generates the TSV data table of a plot.
#include "reports/plots/plot_script.h"

#include <math.h>
#include <string.h>

// Escapes `text` so that spreadsheets and CSV readers see neither a formula nor an unclosed quote.
static void append_text_field(GString *table, const char *text, char terminator) {
    g_autoptr(GString) field = g_string_new(text);
    if (field->len > 0 && strchr("=+-@", *field->str))
        g_string_prepend_c(field, '\'');
    const char *quote = g_string_replace(field, "\"", "\"\"", 0) > 0 ? "\"" : "";
    g_string_append_printf(table, "%s%s%s%c", quote, field->str, quote, terminator);
}

static void append_number_field(GString *table, double x) {
    if (isfinite(x))
        g_string_append_printf(table, "%.7g\t", x);
    else
        g_string_append(table, isnan(x) ? "NaN\t" : x > 0 ? "Inf\t" : "-Inf\t");
}

static bool has_error_bars(const plot_t *plot) {
    for (guint i = 0; i < plot->curves->len; i++)
        if (g_array_index(plot->curves, plot_curve_t, i).error_low)
            return true;
    return false;
}

char *plot_format_table(const plot_t *plot) {
    GString *table = g_string_new(nullptr);
    const plot_heatmap_t *heatmap = &plot->heatmap;
    bool has_error_columns = has_error_bars(plot);
    append_text_field(table, *plot->x.label ? plot->x.label : "x", '\t');
    append_text_field(table, *plot->y.label ? plot->y.label : "y", '\t');
    if (heatmap->values)
        append_text_field(table, heatmap->color_axis.label, '\t');
    g_string_append(table, has_error_columns ? "low\thigh\tseries\n" : "series\n");
    for (size_t i = 0; heatmap->values && i < heatmap->row_count * heatmap->column_count; i++) {
        append_number_field(table, plot_axis_get_coordinate(&plot->x, i % heatmap->column_count,
                                                            heatmap->column_count));
        append_number_field(table, plot_axis_get_coordinate(&plot->y, i / heatmap->column_count,
                                                            heatmap->row_count));
        append_number_field(table, heatmap->values[i]);
        g_string_append(table, has_error_columns ? "\t\tmap\n" : "map\n");
    }
    for (guint k = 0; k < plot->curves->len; k++) {
        const plot_curve_t *curve = &g_array_index(plot->curves, plot_curve_t, k);
        for (size_t i = 0; i < curve->point_count; i++) {
            append_number_field(table, curve->x[i]);
            append_number_field(table, curve->y[i]);
            g_string_append(table, heatmap->values ? "\t" : "");
            if (has_error_columns) {
                append_number_field(table, curve->error_low ? curve->error_low[i] : curve->y[i]);
                append_number_field(table, curve->error_high ? curve->error_high[i] : curve->y[i]);
            }
            append_text_field(table, curve->label, '\n');
        }
    }
    return g_string_free(table, FALSE);
}
