// Fuzz targets that read a result or a benchmark run, and write every report from an accepted one.
#include "suite/tests/fuzz/fuzz.h"

#include "bench/history/benchmark_run_json.h"
#include "bench/history/benchmark_summary.h"
#include "bench/history/dashboard.h"
#include "bench/history/regression_policy.h"
#include "bench/history/trend.h"
#include "reports/formats/html.h"
#include "reports/formats/json.h"
#include "reports/formats/junit.h"
#include "reports/formats/text.h"
#include "reports/merge.h"
#include "reports/plots/gnuplot.h"
#include "reports/plots/plot_script.h"

// Stubs that replace gnuplot.c: they generate the scripts without running them.
bool gnuplot_render_svg(GPtrArray *plots, GError **error) {
    (void)error;
    for (guint i = 0; i < plots->len; i++) {
        g_free(plot_format_script(plots->pdata[i], "svg"));
        g_free(plot_format_table(plots->pdata[i]));
    }
    return true;
}

bool gnuplot_save_plots(GPtrArray *plots, plot_format_t format, const char *output_directory,
                        GError **error) {
    (void)format, (void)output_directory;
    return gnuplot_render_svg(plots, error);
}

void fuzz_result(fuzz_input_t input) {
    GError *error = nullptr;
    g_autoptr(result_t) parsed_result = result_read_json(fuzz_write_file("a.json", input), &error);
    if (!fuzz_assert_error_state(parsed_result, &error))
        return;
    result_join_shards(parsed_result);
    text_writer_t style = {stdout, true, "shadecheck"};
    for (guint i = 0; i < parsed_result->subjects->len; i++)
        text_write_subject(parsed_result->subjects->pdata[i], &style);
    text_write_summary(parsed_result, &style);
    g_free(junit_format_result(parsed_result));
    g_free(html_format_result(parsed_result, (grid_axes_t){}, nullptr));
    plot_collection_save_all(parsed_result, (grid_axes_t){"roughness", AXIS_VIEW}, PLOT_SVG, "",
                             nullptr);

    const char *path = fuzz_write_file("a.json", input);
    g_autoptr(result_t) reloaded_result =
        result_write_json(parsed_result, path, &error) ? result_read_json(path, &error) : nullptr;
    g_assert_no_error(error);
    g_assert(reloaded_result && reloaded_result->subjects->len == parsed_result->subjects->len);
    reloaded_result->seed += reloaded_result->seed % 2;
    result_merge(parsed_result, reloaded_result);
    result_join_shards(parsed_result);
}

// Applies the regression policy to the run against itself, and renders a dashboard of both runs.
void fuzz_history(fuzz_input_t input) {
    GError *error = nullptr;
    g_autoptr(benchmark_run_t) parsed_run =
        benchmark_run_read_file(fuzz_write_file("1.json", input), &error);
    if (!fuzz_assert_error_state(parsed_run, &error))
        return;
    g_autoptr(benchmark_run_t) next_run =
        benchmark_run_create(parsed_run->revision, parsed_run->cpu, parsed_run->isa);
    for (guint i = 0; i < parsed_run->records->len; i++) {
        const benchmark_record_t *record = parsed_run->records->pdata[i];
        benchmark_summary_print_record(record, stdout);
        if (regression_policy_needs_acceptance(record))
            regression_policy_accept_build(benchmark_run_add_record(next_run, record));
        else if (record->status != BENCHMARK_ERROR)
            regression_policy_apply(benchmark_run_add_record(next_run, record), record);
    }
    g_autoptr(GPtrArray) runs = g_ptr_array_new(), corrupt_files = g_ptr_array_new();
    g_autoptr(GHashTable) trends = trend_create_table();
    benchmark_run_t *const run_sequence[] = {parsed_run, next_run, parsed_run};
    for (size_t i = 0; i < G_N_ELEMENTS(run_sequence); i++) {
        g_ptr_array_add(runs, run_sequence[i]);
        trend_add_run(trends, runs->pdata[i]);
    }
    g_free(dashboard_render_page(
        &(history_store_t){.runs = runs, .trends = trends, .read_errors = corrupt_files}, nullptr));
    g_free(benchmark_summary_format_markdown(parsed_run));
    g_free(benchmark_summary_format_junit(parsed_run));
    g_free(benchmark_summary_format_action_json(parsed_run));
    g_free(benchmark_run_format_json(next_run));
}
