// Renders each series of a history, latest first: every benchmark's status, its trend plot, and the
// steps in that trend.
#include "bench/history/dashboard.h"

#include "bench/history/benchmark_summary.h"
#include "bench/history/trend.h"
#include "reports/formats/html_page.h"
#include "reports/plots/gnuplot.h"

// Returns a run that holds the latest record of each benchmark in the series of `series_run`.
static benchmark_run_t *collect_latest_records(const history_store_t *history,
                                               const benchmark_run_t *series_run) {
    benchmark_run_t *latest_run =
        benchmark_run_create(series_run->revision, series_run->cpu, series_run->isa);
    latest_run->timestamp = series_run->timestamp;
    for (guint i = history->runs->len; i-- > 0;) {
        const benchmark_run_t *run = history->runs->pdata[i];
        for (guint k = 0; k < run->records->len && benchmark_run_is_same_series(run, series_run);
             k++) {
            const benchmark_record_t *record = run->records->pdata[k];
            if (!benchmark_run_find_record(latest_run, record->name))
                benchmark_run_add_record(latest_run, record);
        }
    }
    return latest_run;
}

static int compare_status_descending(const void *a, const void *b) {
    const benchmark_record_t *first_record = *(benchmark_record_t *const *)a,
                             *second_record = *(benchmark_record_t *const *)b;
    return (int)MAX(second_record->status, BENCHMARK_SAME) -
           (int)MAX(first_record->status, BENCHMARK_SAME);
}

// Adds the curve of `points` and its step markers to `plot`, and describes each step in
// `step_caption`.
static void add_trend_curves(plot_t *plot, const char *entry_point_name, const GArray *points,
                             GString *step_caption) {
    double x[TREND_MAX_POINTS], y[TREND_MAX_POINTS], low[TREND_MAX_POINTS], high[TREND_MAX_POINTS];
    double step_x[TREND_MAX_POINTS], step_y[TREND_MAX_POINTS];
    size_t point_count = points->len, step_count = 0;
    for (size_t i = 0; i < point_count; i++) {
        const trend_point_t *point = &g_array_index(points, trend_point_t, i);
        x[i] = point->run_number;
        y[i] = 100 * (point->relative_time - 1);
        low[i] = 100 * (point->low - 1);
        high[i] = 100 * (point->high - 1);
        if (point->step_ratio == 1)
            continue;
        step_x[step_count] = x[i];
        step_y[step_count++] = y[i];
        g_string_append_printf(step_caption, "Run %u: %s %+.1f%% at %s, after %s. ",
                               point->run_number, entry_point_name, 100 * (point->step_ratio - 1),
                               point->revision, point->previous_revision);
    }
    unsigned color_index = 1;
    for (guint i = 0; i < plot->curves->len; i++)
        color_index += g_array_index(plot->curves, plot_curve_t, i).style != PLOT_MARKER;
    plot_add_curve(plot, (plot_curve_t){entry_point_name, PLOT_LINE_POINTS, color_index,
                                        point_count, x, y, low, high});
    if (step_count > 0)
        plot_add_curve(
            plot, (plot_curve_t){nullptr, PLOT_MARKER, color_index, step_count, step_x, step_y});
}

static bool add_trend_plots(GString *page, const history_store_t *history,
                            const benchmark_run_t *latest_run, GError **error) {
    g_autoptr(GPtrArray) plots = plot_list_create();
    g_autoptr(GPtrArray) captions = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < latest_run->records->len; i++) {
        const benchmark_record_t *record = history_store_find_latest_record(
            history, latest_run, ((benchmark_record_t *)latest_run->records->pdata[i])->name);
        if (!record)
            continue;
        plot_t *plot = plot_create("trend", record->name, nullptr, (plot_axis_t){"run"},
                                   (plot_axis_t){"time against the first build (%)"});
        GString *step_caption = g_string_new(nullptr);
        for (size_t k = 0; k < record->timing_count; k++) {
            const char *entry_point_name = record->timings[k].name;
            add_trend_curves(
                plot, entry_point_name,
                trend_get_points(history->trends, latest_run, record->name, entry_point_name),
                step_caption);
        }
        g_ptr_array_add(plots, plot);
        g_ptr_array_add(captions, g_string_free(step_caption, step_caption->len == 0));
    }
    if (!gnuplot_render_svg(plots, error))
        return false;
    g_string_append(page, "<div class=\"plots\">\n");
    for (guint i = 0; i < plots->len; i++)
        html_page_add_plot(page, plots->pdata[i], captions->pdata[i]);
    g_string_append(page, "</div>\n");
    return true;
}

static void add_table(GString *page, const benchmark_run_t *latest_run) {
    g_string_append(page, "<details><summary>Latest figures</summary>\n"
                          "<div class=\"scroll\"><table>\n<tr>");
    for (size_t c = 0; c < SUMMARY_COLUMN_COUNT; c++)
        escape_append_markup(page, "<th>%s</th>", BENCHMARK_SUMMARY_HEADINGS[c]);
    g_string_append(page, "</tr>\n");
    for (guint i = 0; i < latest_run->records->len; i++) {
        const benchmark_record_t *record = latest_run->records->pdata[i];
        for (size_t k = 0; k < record->timing_count; k++) {
            g_auto(GStrv) cells = benchmark_summary_format_row(record, &record->timings[k]);
            const char *css_class =
                status_get_name(benchmark_summary_get_report_status(record->timings[k].status));
            g_string_append(page, "<tr>");
            for (size_t c = 0; c < SUMMARY_COLUMN_COUNT; c++)
                escape_append_markup(page, "<td class=\"%s\">%s</td>",
                                     c == SUMMARY_COLUMN_VERDICT ? css_class : "", cells[c]);
            g_string_append(page, "</tr>\n");
        }
    }
    g_string_append(page, "</table></div></details>\n");
}

static void add_status_badge(GString *page, benchmark_status_t status) {
    escape_append_markup(page, "<p><span class=\"badge %s\">%s</span> ",
                         status_get_name(benchmark_summary_get_report_status(status)),
                         BENCHMARK_STATUS_NAMES[status]);
}

static bool add_series(GString *page, const history_store_t *history,
                       const benchmark_run_t *series_run, GError **error) {
    g_autoptr(benchmark_run_t) latest_run = collect_latest_records(history, series_run);
    g_ptr_array_sort(latest_run->records, compare_status_descending);
    escape_append_markup(page, "<h2>%s, %s</h2>\n", latest_run->cpu, latest_run->isa);
    add_status_badge(page, benchmark_run_get_status(latest_run));
    g_autofree char *status_counts = benchmark_summary_format_status_counts(latest_run);
    escape_append_markup(page, "%s. <span class=\"quiet\">Revision %s, %s.</span></p>\n",
                         status_counts, latest_run->revision, latest_run->timestamp);
    for (guint i = 0; i < latest_run->records->len; i++) {
        const benchmark_record_t *record = latest_run->records->pdata[i];
        g_autofree char *alert = benchmark_summary_format_alert(record);
        if (alert) {
            add_status_badge(page, record->status);
            escape_append_markup(page, "<b>%s</b>: %s</p>\n", record->name, alert);
        }
    }
    add_table(page, latest_run);
    return add_trend_plots(page, history, latest_run, error);
}

char *dashboard_render_page(const history_store_t *history, GError **error) {
    g_autoptr(GString) page = html_page_begin("Performance history");
    escape_append_markup(
        page,
        "<h1>Performance history</h1>\n<p class=\"quiet\">Each point is a paired "
        "comparison with the pinned build, with its %d%% interval. Lower is faster. "
        "A ring marks a step.</p>\n",
        RATIO_CONFIDENCE_PERCENT);
    for (guint i = 0; i < history->read_errors->len; i++)
        escape_append_markup(page, "<p class=\"error\">Skipped: %s</p>\n",
                             (char *)history->read_errors->pdata[i]);
    for (guint i = history->runs->len; i-- > 0;) {
        bool is_latest = true;
        for (guint later_index = i + 1; is_latest && later_index < history->runs->len;
             later_index++)
            is_latest = !benchmark_run_is_same_series(history->runs->pdata[later_index],
                                                      history->runs->pdata[i]);
        if (is_latest && !add_series(page, history, history->runs->pdata[i], error))
            return nullptr;
    }
    return html_page_end(g_steal_pointer(&page));
}
