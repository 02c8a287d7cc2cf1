// Writes the text and axis commands of a gnuplot script.
#include "reports/plots/plot_axes.h"

#include <math.h>
#include <string.h>

enum { MAX_X_TICK_LABELS = 10, MAX_COORDINATE_TICKS = 14, MAX_LABEL_LENGTH = 60 };

// Inside double quotes, gnuplot runs backquoted text as a shell command, so only known-safe bytes
// are written literally. A digit after an octal escape is escaped too, or gnuplot would read it as
// part of that escape.
void script_append_escaped(GString *script, const char *text, glong max_length) {
    g_autoptr(GString) truncated = g_string_new(text);
    if (g_utf8_strlen(truncated->str, -1) > max_length) {
        g_string_truncate(
            truncated,
            (gsize)(g_utf8_offset_to_pointer(truncated->str, max_length - 1) - truncated->str));
        g_string_append(truncated, "…");
    }
    // XML forbids this sequence, and gnuplot's SVG terminal does not escape it.
    g_string_replace(truncated, "]]>", "]] >", 0);
    bool should_escape = false;
    for (const unsigned char *cursor = (const void *)truncated->str; *cursor; cursor++) {
        if (!g_ascii_isdigit(*cursor))
            should_escape =
                *cursor < 0x80 && !g_ascii_isalpha(*cursor) && !strchr(" .,:=()/+-_*", *cursor);
        g_string_append_printf(script, should_escape ? "\\%03o" : "%c", *cursor);
    }
}

void script_append_label(GString *script, const char *prefix, const char *text,
                         const char *suffix) {
    g_string_append_printf(script, "%s\"", prefix);
    script_append_escaped(script, text, MAX_LABEL_LENGTH);
    g_string_append_printf(script, "\"%s", suffix);
}

static void append_tick_labels(GString *script, const char *axis_name, const plot_axis_t *axis) {
    guint label_count = g_strv_length((char **)axis->tick_labels);
    guint step = *axis_name == 'x' ? label_count / (MAX_X_TICK_LABELS + 1) + 1 : 1;
    g_string_append_printf(script, "set %stics %s(", axis_name,
                           *axis_name == 'x' ? "right rotate by 35 " : "");
    for (guint i = 0; i < label_count; i += step) {
        // gnuplot interprets a tick label as a format string.
        g_autoptr(GString) tick_label = g_string_new(axis->tick_labels[i]);
        g_string_replace(tick_label, "%", "%%", 0);
        script_append_label(script, i ? ", " : "", tick_label->str, "");
        g_string_append_printf(script, " %u", i);
    }
    g_string_append(script, ")\n");
}

static void append_axis_label(GString *script, const char *axis_name, const plot_axis_t *axis) {
    g_string_append_printf(script, "set %slabel ", axis_name);
    script_append_label(script, "", axis->label, "\n");
    if (axis->tick_labels)
        append_tick_labels(script, axis_name, axis);
}

// Writes ticks at powers of 10, with intermediate ticks if the range has few decades; the cutoffs
// are chosen for legibility. `uses_exponents` means that axis positions are base-10 logarithms.
static void append_log_ticks(GString *script, const char *axis_name, plot_range_t range,
                             bool uses_exponents) {
    double decades = log10(range.maximum / range.minimum);
    int step = (int)(decades / 9) + 1;
    const char *digits = decades > 3 ? "1" : decades > 0.8 ? "125" : "123456789", *separator = "";
    if (decades < 0.35 && !uses_exponents) {
        g_string_append_printf(script, "set %stics nologscale autofreq\n", axis_name);
        return;
    }
    g_string_append_printf(script, "set %stics (", axis_name);
    for (int power = (int)floor(log10(range.minimum)); power <= log10(range.maximum) + 1e-9;
         power++) {
        for (const char *digit = digits; *digit && power % step == 0; digit++, separator = ", ") {
            double tick_value = (*digit - '0') * pow(10, power);
            g_string_append_printf(script, "%s'%g' %.9g", separator, tick_value,
                                   uses_exponents ? log10(tick_value) : tick_value);
        }
    }
    g_string_append(script, ")\n");
}

static void append_coordinate_ticks(GString *script, const char *axis_name,
                                    const plot_axis_t *axis) {
    // Minus signs make the labels wider.
    size_t max_tick_count = axis->coordinates[0] < 0 ? MAX_X_TICK_LABELS : MAX_COORDINATE_TICKS;
    size_t step = axis->coordinate_count / (max_tick_count + 1) + 1;
    g_string_append_printf(script, "set %srange [-0.5:%zu-0.5]\n%s_at(v) = 0", axis_name,
                           axis->coordinate_count, axis_name);
    for (size_t i = 1; i < axis->coordinate_count; i++)
        g_string_append_printf(script, " + (v > %.7e)",
                               (axis->coordinates[i - 1] + axis->coordinates[i]) / 2);
    g_string_append_printf(script, "\nset %stics (", axis_name);
    for (size_t i = 0; i < axis->coordinate_count; i += step)
        g_string_append_printf(script, "%s'%.3g' %zu", i ? ", " : "", axis->coordinates[i], i);
    g_string_append(script, ")\n");
}

// gnuplot's image style requires linear axes, so a heatmap's logarithmic axis holds logarithms.
void script_append_axis(GString *script, const char *axis_name, const plot_axis_t *axis,
                        plot_range_t range, size_t cell_count) {
    append_axis_label(script, axis_name, axis);
    if (axis->coordinates) {
        append_coordinate_ticks(script, axis_name, axis);
        return;
    }
    bool uses_exponents = axis->is_logarithmic && cell_count > 0;
    if (cell_count > 0)
        g_string_append_printf(script, "%s_at(v) = %s\n", axis_name,
                               uses_exponents ? "log10(v)" : "v");
    if (axis->is_logarithmic && !uses_exponents)
        g_string_append_printf(script, "set logscale %s\n", axis_name);
    if (axis->is_logarithmic)
        append_log_ticks(script, axis_name, range, uses_exponents);
    if (uses_exponents)
        range = (plot_range_t){log10(range.minimum), log10(range.maximum)};
    double half_cell = cell_count > 1 && !axis->tick_labels
                           ? (range.maximum - range.minimum) / (double)(cell_count - 1) / 2
                           : 0;
    g_string_append_printf(script, "set %srange [%.12e:%.12e]\n", axis_name,
                           range.minimum - half_cell, range.maximum + half_cell);
}

void script_append_polar_axes(GString *script, const plot_t *plot) {
    bool is_full_circle = plot_get_x_range(plot).maximum > 90;
    double radius = plot_get_y_range(plot).maximum;
    g_string_append_printf(
        script,
        "set polar\nset angles degrees\nset theta top clockwise\nset size ratio -1\n"
        "unset border\nunset xtics\nunset ytics\nunset raxis\nset grid polar 30 lt 1 lc '#cccccc'\n"
        "set rrange [0:%.6e]\nset rtics scale 0 offset 0,%s\nset xrange [%.6e:%.6e]\n"
        "set yrange [%.6e:%.6e]\n",
        radius, is_full_circle ? "0" : "-0.3", -radius, radius, is_full_circle ? -radius : 0,
        radius);
    g_autofree char *label = g_strdup_printf("%s; radius: %s", plot->x.label, plot->y.label);
    script_append_label(script, "set xlabel ", label, " offset 0,-1.2\n");
}
