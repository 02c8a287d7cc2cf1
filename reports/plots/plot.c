// Constructs plots, copying and sanitizing all of their text and data.
#include "reports/plots/plot.h"

#include "reports/formats/escape.h"

#include <math.h>
#include <string.h>

enum { MAX_NAME_BYTES = 160 }; // file systems allow 255; the rest is left for suffixes

static void *take_ownership(plot_t *plot, void *memory) {
    g_ptr_array_add(plot->allocations, memory);
    return memory;
}

static char *copy_text(plot_t *plot, const char *text) {
    return text ? take_ownership(plot, escape_sanitize_text(text, false)) : nullptr;
}

static const double *copy_values(plot_t *plot, const double *values, size_t count) {
    return values ? take_ownership(plot, g_memdup2(values, count * sizeof *values)) : nullptr;
}

static plot_axis_t copy_axis(plot_t *plot, plot_axis_t axis) {
    axis.label = copy_text(plot, axis.label ? axis.label : "");
    axis.coordinates = copy_values(plot, axis.coordinates, axis.coordinate_count);
    if (axis.tick_labels) {
        guint label_count = g_strv_length((char **)axis.tick_labels);
        const char **tick_labels = take_ownership(plot, g_new0(const char *, label_count + 1));
        for (guint i = 0; i < label_count; i++)
            tick_labels[i] = copy_text(plot, axis.tick_labels[i]);
        axis = (plot_axis_t){axis.label, false, 0, label_count - 1.0, tick_labels};
    }
    return axis;
}

// Replaces characters that are unsafe in a file name. A long name is truncated at the start,
// because its end identifies the plot.
static char *sanitize_file_name(const char *requested_name) {
    g_autofree char *sanitized = escape_sanitize_text(requested_name, false);
    const char *cursor = sanitized;
    while (strlen(cursor) > MAX_NAME_BYTES)
        cursor = g_utf8_next_char(cursor);
    GString *name = g_string_new(nullptr);
    for (; *cursor; cursor = g_utf8_next_char(cursor)) {
        gunichar c = g_utf8_get_char(cursor);
        bool is_allowed = g_unichar_isalnum(c) || (name->len > 0 && (c == '.' || c == '-'));
        g_string_append_unichar(name, is_allowed ? c : '_');
    }
    return g_string_free(name, FALSE);
}

plot_t *plot_create(const char *name, const char *title, const char *subtitle, plot_axis_t x_axis,
                    plot_axis_t y_axis) {
    plot_t *plot = g_new0(plot_t, 1);
    plot->allocations = g_ptr_array_new_with_free_func(g_free);
    plot->name = sanitize_file_name(name);
    plot->title = copy_text(plot, title);
    plot->subtitle = copy_text(plot, subtitle);
    plot->x = copy_axis(plot, x_axis);
    plot->y = copy_axis(plot, y_axis);
    plot->curves = g_array_new(FALSE, FALSE, sizeof(plot_curve_t));
    plot->reference_lines = g_array_new(FALSE, FALSE, sizeof(plot_reference_line_t));
    return plot;
}

void plot_free(plot_t *plot) {
    g_array_unref(plot->curves);
    g_array_unref(plot->reference_lines);
    g_ptr_array_unref(plot->allocations);
    g_free(plot->name);
    g_free(plot->svg);
    g_free(plot);
}

GPtrArray *plot_list_create(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)plot_free);
}

void plot_add_curve(plot_t *plot, plot_curve_t curve) {
    if (curve.point_count == 0)
        return;
    curve.label = copy_text(plot, curve.label);
    curve.color = curve.color ? curve.color : plot->curves->len + 1;
    const double **columns[] = {&curve.x, &curve.y, &curve.error_low, &curve.error_high};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        *columns[i] = copy_values(plot, *columns[i], curve.point_count);
    g_array_append_val(plot->curves, curve);
}

void plot_add_marker(plot_t *plot, const char *label, double x, double y) {
    plot_add_curve(plot, (plot_curve_t){label, PLOT_MARKER, .point_count = 1, .x = &x, .y = &y});
}

void plot_add_reference_line(plot_t *plot, const char *label, double y) {
    plot_reference_line_t line = {copy_text(plot, label), y};
    if (isfinite(y))
        g_array_append_val(plot->reference_lines, line);
}

void plot_set_heatmap(plot_t *plot, plot_heatmap_t heatmap) {
    heatmap.color_axis = copy_axis(plot, heatmap.color_axis);
    heatmap.values = copy_values(plot, heatmap.values, heatmap.column_count * heatmap.row_count);
    plot->heatmap = heatmap;
}

double plot_axis_get_coordinate(const plot_axis_t *axis, size_t index, size_t cell_count) {
    if (axis->coordinates)
        return axis->coordinates[index];
    double fraction = cell_count > 1 ? (double)index / (double)(cell_count - 1) : 0;
    return axis->is_logarithmic ? axis->minimum * pow(axis->maximum / axis->minimum, fraction)
                                : axis->minimum + (axis->maximum - axis->minimum) * fraction;
}

// Names are compared case-insensitively, because the file system may ignore case.
void plot_deduplicate_names(GPtrArray *plots, GHashTable *used_names) {
    for (guint i = 0; i < plots->len; i++) {
        plot_t *plot = plots->pdata[i];
        g_autofree char *requested_name = g_strdup(plot->name);
        for (unsigned suffix_number = 2;
             !g_hash_table_add(used_names, g_utf8_casefold(plot->name, -1)); suffix_number++) {
            g_free(plot->name);
            plot->name = g_strdup_printf("%s-%u", requested_name, suffix_number);
        }
    }
}
