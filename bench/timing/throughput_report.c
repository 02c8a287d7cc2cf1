// Formats throughput results as a table, as JSON and as plots.
#include "bench/timing/throughput_report.h"

#include "bench/timing/machine.h"
#include "reports/formats/json_value.h"
#include "reports/plots/plot.h"

#include <math.h>

enum { FORMAT_VERSION = 1, MAX_POINTS = 32 };

// Smaller errors are plotted at this value, which is below float rounding error (2^-24 = 6e-8).
constexpr double MIN_PLOTTED_ERROR = 1e-8;
#define GET_RESULT(results, i) (&g_array_index(results, throughput_result_t, i))

static double get_relative_iqr(const throughput_point_t *point) {
    return (point->upper_quartile - point->lower_quartile) / point->ns_per_item;
}

// Returns the ns per item at `batch_size`, or at the largest size if that is 0. Returns NaN if the
// sweep has no such point.
static double find_sweep_time(const throughput_result_t *result, size_t batch_size,
                              bool is_multicore) {
    double ns_per_item = NAN;
    for (guint i = 0; i < result->sweep_points->len; i++) {
        const throughput_point_t *point =
            &g_array_index(result->sweep_points, throughput_point_t, i);
        if ((point->core_count > 1) == is_multicore &&
            (batch_size == 0 || point->batch_size == batch_size))
            ns_per_item = point->ns_per_item;
    }
    return ns_per_item;
}

static void print_cell(double value, int width, FILE *stream) {
    if (isnan(value))
        fprintf(stream, " %*s", width, "-");
    else
        fprintf(stream, " %*.*g", width, value < 1000 ? 3 : 8, value < 1000 ? value : round(value));
}

void throughput_print_table(const GArray *results, guint first_index, FILE *stream) {
    fprintf(stream, "%s: ns per item, in batches of %zu\n", GET_RESULT(results, first_index)->path,
            GET_RESULT(results, first_index)->single_core_point.batch_size);
    fputs("  entry      isa     one core  spread all cores  batch 16   largest     error"
          " variance*ns\n",
          stream);
    for (guint i = first_index; i < results->len; i++) {
        const throughput_result_t *result = GET_RESULT(results, i);
        fprintf(stream, "  %-10s %-6s", result->entry_name, result->isa ? result->isa : "-");
        print_cell(result->single_core_point.ns_per_item, 9, stream);
        fprintf(stream, " %6.1f%%", 100 * get_relative_iqr(&result->single_core_point));
        print_cell(find_sweep_time(result, result->single_core_point.batch_size, true), 9, stream);
        print_cell(find_sweep_time(result, THROUGHPUT_MIN_BATCH_SIZE, false), 9, stream);
        print_cell(find_sweep_time(result, 0, false), 9, stream);
        print_cell(result->max_error, 9, stream);
        print_cell(result->weight_variance * result->single_core_point.ns_per_item, 11, stream);
        fputc('\n', stream);
    }
}

static json_t *encode_point(const throughput_point_t *point) {
    return json_pack("{s:I, s:i, s:f, s:f, s:f, s:f}", "batch", (json_int_t)point->batch_size,
                     "cores", (int)point->core_count, "ns_per_item", point->ns_per_item, "low",
                     point->lower_quartile, "high", point->upper_quartile, "spread",
                     get_relative_iqr(point));
}

static json_t *encode_optional_number(double value) {
    return isnan(value) ? nullptr : report_encode_number(value);
}

char *throughput_format_json(const GArray *results, uint64_t seed) {
    json_t *results_json = json_array();
    for (guint i = 0; i < results->len; i++) {
        const throughput_result_t *result = GET_RESULT(results, i);
        json_t *sweep_json = json_array();
        for (guint k = 0; k < result->sweep_points->len; k++)
            json_array_append_new(sweep_json, encode_point(&g_array_index(result->sweep_points,
                                                                          throughput_point_t, k)));
        json_t *result_json =
            json_pack("{s:o, s:o, s:s, s:s*, s:o*, s:o*, s:o*}", "subject",
                      report_encode_string(result->subject_name), "path",
                      report_encode_string(result->path), "entry", result->entry_name, "isa",
                      result->isa, "error", encode_optional_number(result->max_error), "variance",
                      encode_optional_number(result->weight_variance), "variance_times_ns",
                      encode_optional_number(result->weight_variance *
                                             result->single_core_point.ns_per_item));
        json_object_update_new(result_json, encode_point(&result->single_core_point));
        json_object_set_new(result_json, "sweep", sweep_json);
        json_array_append_new(results_json, result_json);
    }
    return report_serialize_document(
        json_pack("{s:i, s:I, s:o, s:o}", "format", FORMAT_VERSION, "seed", (json_int_t)seed, "cpu",
                  report_encode_string(machine_get_cpu_name()), "results", results_json));
}

static void add_sweep_curve(plot_t *plot, const throughput_result_t *result, bool is_multicore,
                            unsigned color_index) {
    double x[MAX_POINTS], y[MAX_POINTS], low[MAX_POINTS], high[MAX_POINTS];
    size_t point_count = 0;
    unsigned core_count = 1;
    for (guint i = 0; i < result->sweep_points->len; i++) {
        const throughput_point_t *point =
            &g_array_index(result->sweep_points, throughput_point_t, i);
        if ((point->core_count > 1) != is_multicore)
            continue;
        core_count = point->core_count;
        x[point_count] = (double)point->batch_size;
        y[point_count] = 1e3 / point->ns_per_item;
        low[point_count] = 1e3 / point->upper_quartile;
        high[point_count++] = 1e3 / point->lower_quartile;
    }
    g_autofree char *label =
        g_strdup_printf("%s%s%u %s", result->isa ? result->isa : "", result->isa ? ", " : "",
                        core_count, is_multicore ? "cores" : "core");
    if (point_count > 0)
        plot_add_curve(
            plot, is_multicore ? (plot_curve_t){label, PLOT_DASHED, color_index, point_count, x, y}
                               : (plot_curve_t){label, PLOT_LINE_POINTS, color_index, point_count,
                                                x, y, low, high});
}

static plot_t *create_batch_plot(const GArray *results, const throughput_result_t *result) {
    g_autofree char *name =
        g_strdup_printf("%s-%s-throughput", result->subject_name, result->entry_name);
    g_autofree char *title =
        g_strdup_printf("%s: throughput of %s", result->subject_name, result->entry_name);
    plot_t *plot =
        plot_create(name, title, machine_get_cpu_name(), (plot_axis_t){"items per batch", true},
                    (plot_axis_t){"million items per second"});
    unsigned color_index = 0;
    for (guint i = 0; i < results->len; i++) {
        if (strcmp(GET_RESULT(results, i)->path, result->path) == 0 &&
            GET_RESULT(results, i)->entry_name == result->entry_name) {
            add_sweep_curve(plot, GET_RESULT(results, i), false, ++color_index);
            add_sweep_curve(plot, GET_RESULT(results, i), true, color_index);
        }
    }
    return plot;
}

// Adds a curve with one point per instruction set.
static void add_error_curve(plot_t *plot, const GArray *results,
                            const throughput_result_t *result) {
    double x[MAX_POINTS], y[MAX_POINTS];
    size_t point_count = 0;
    for (guint i = 0; i < results->len && point_count < MAX_POINTS; i++) {
        if (strcmp(GET_RESULT(results, i)->path, result->path) == 0 &&
            GET_RESULT(results, i)->entry_name == result->entry_name) {
            x[point_count] = fmax(GET_RESULT(results, i)->max_error, MIN_PLOTTED_ERROR);
            y[point_count++] = 1e3 / GET_RESULT(results, i)->single_core_point.ns_per_item;
        }
    }
    g_autofree char *label = g_strdup_printf("%s %s", result->subject_name, result->entry_name);
    plot_add_curve(plot, (plot_curve_t){label, PLOT_LINE_POINTS, 0, point_count, x, y});
}

GPtrArray *throughput_create_plots(const GArray *results) {
    GPtrArray *plots = plot_list_create();
    double max_error = 1e3 * MIN_PLOTTED_ERROR;
    for (guint i = 0; i < results->len; i++)
        max_error = fmax(max_error, 2 * GET_RESULT(results, i)->max_error);
    g_autoptr(plot_t) error_plot = plot_create(
        "speed-error", "Speed against error", "a point per instruction set, on one core",
        (plot_axis_t){"largest relative error", true, MIN_PLOTTED_ERROR, max_error},
        (plot_axis_t){"million items per second", true});
    for (guint i = 0; i < results->len; i++) {
        const throughput_result_t *result = GET_RESULT(results, i);
        if (result->isa && strcmp(result->isa, machine_get_isa_name()) != 0)
            continue;
        if (result->sweep_points->len > 0)
            g_ptr_array_add(plots, create_batch_plot(results, result));
        if (!isnan(result->max_error))
            add_error_curve(error_plot, results, result);
    }
    if (error_plot->curves->len > 0)
        g_ptr_array_add(plots, g_steal_pointer(&error_plot));
    return plots;
}
