// `shadecheck bench nightly`: times subjects against the builds in a history, and adds the run to
// it.
#include "bench/history/benchmark_run_json.h"
#include "bench/history/benchmark_summary.h"
#include "bench/history/build_artifact.h"
#include "bench/history/dashboard.h"
#include "bench/history/nightly.h"
#include "bench/history/regression_policy.h"
#include "bench/timing/paired_timing.h"
#include "suite/cli/bench_options.h"
#include "suite/run/run.h"
#include "suite/subjects/builtin/builtin_registry.h"

enum { OUTPUT_JSON, OUTPUT_JUNIT, OUTPUT_MARKDOWN, OUTPUT_EXPORT, OUTPUT_HTML, OUTPUT_COUNT };

static const char *const PATH_OPTIONS[OUTPUT_COUNT] = {"--json", "--junit", "--markdown",
                                                       "--export", "--html"};

static char *history_directory, *revision, *threshold_text, *output_paths[OUTPUT_COUNT];
static char **command_lines;
static gboolean should_add_models;

static const GOptionEntry OPTIONS[] = {
    OPTION_TEXT("history", &history_directory, "The directory of earlier runs and their builds",
                "DIR"),
    OPTION_LIST("command", &command_lines,
                "Also store this command's program, and time it with hyperfine", "LINE"),
    {"models", 0, 0, G_OPTION_ARG_NONE, &should_add_models, "Also time every built-in SIMD model",
     nullptr},
    OPTION_TEXT("revision", &revision, "The name of this build (default: the git commit)", "TEXT"),
    OPTION_TEXT("threshold", &threshold_text,
                "The smallest change to report (default 1, and at least 5 for a command)",
                "PERCENT"),
    OPTION_TEXT("json", &output_paths[OUTPUT_JSON], "Write this run as JSON; - is standard output",
                "FILE"),
    OPTION_TEXT("junit", &output_paths[OUTPUT_JUNIT], "Write this run as JUnit XML", "FILE"),
    OPTION_TEXT("markdown", &output_paths[OUTPUT_MARKDOWN],
                "Write a Markdown summary for a pull request", "FILE"),
    OPTION_TEXT("export", &output_paths[OUTPUT_EXPORT],
                "Write the times in github-action-benchmark's format", "FILE"),
    OPTION_TEXT("html", &output_paths[OUTPUT_HTML], "Write the dashboard of the whole history",
                "FILE"),
    {0},
};

static FILE *get_text_stream(void) {
    return cli_get_text_stream(output_paths, OUTPUT_COUNT);
}

static void print_record(const benchmark_record_t *record) {
    benchmark_summary_print_record(record, get_text_stream());
    fflush(get_text_stream());
}

static bool write_outputs(const history_store_t *history, const benchmark_run_t *current_run,
                          GError **error) {
    static char *(*const WRITERS[OUTPUT_HTML])(const benchmark_run_t *) = {
        benchmark_run_format_json, benchmark_summary_format_junit,
        benchmark_summary_format_markdown, benchmark_summary_format_action_json};
    for (size_t i = 0; i < OUTPUT_HTML; i++)
        if (output_paths[i] && !cli_write_output(output_paths[i], WRITERS[i](current_run), error))
            return false;
    return !output_paths[OUTPUT_HTML] ||
           cli_write_output(output_paths[OUTPUT_HTML], dashboard_render_page(history, error),
                            error);
}

static void print_run_summary(const benchmark_run_t *current_run) {
    g_autofree char *status_counts = benchmark_summary_format_status_counts(current_run),
                    *quoted_directory = rerun_quote_argument(history_directory);
    fprintf(get_text_stream(), "\nRevision %s on %s, %s: %s.\n", current_run->revision,
            current_run->cpu, current_run->isa, status_counts);
    if (regression_policy_run_needs_acceptance(current_run))
        fprintf(get_text_stream(), "If the change is intended: %s bench accept --history %s\n",
                cli_program_name, quoted_directory);
}

static char **collect_specs(char **operands) {
    g_auto(GStrv) builtin_names = builtin_list_simd_names();
    g_autoptr(GStrvBuilder) specs = g_strv_builder_new();
    g_strv_builder_addv(specs, (const char **)operands);
    if (should_add_models || (!*operands && !command_lines))
        g_strv_builder_addv(specs, (const char **)builtin_names);
    return g_strv_builder_end(specs);
}

static int run_bench_nightly_command(char **operands, GError **error) {
    g_auto(GStrv) specs = collect_specs(operands);
    g_autoptr(GBytes) models_library = build_artifact_get_models();
    nightly_config_t config = {.specs = specs,
                               .commands = command_lines ? command_lines : (char *[]){nullptr},
                               .revision = revision ? revision : nightly_get_revision(*operands),
                               .models_library = models_library,
                               .threshold = PAIRED_TIMING_DEFAULT_THRESHOLD,
                               .on_record_finished = print_record};
    uint32_t seed;
    if (!cli_parse_subject_options(&config.options, &seed, error) ||
        !bench_parse_threshold(threshold_text, &config.threshold, error))
        return EXIT_USAGE;
    config.seed = seed;
    // Open the history first, because an output path may be inside its directory.
    g_autoptr(history_store_t) history = bench_open_history(history_directory, error);
    for (size_t i = 0; i < OUTPUT_COUNT && !*error; i++)
        cli_validate_writable_output(PATH_OPTIONS[i], output_paths[i], error);
    if (*error)
        return EXIT_USAGE;

    benchmark_run_t *current_run = nightly_run_benchmarks(&config, history);
    print_run_summary(current_run);
    if (!history_store_add_run(history, current_run, error) ||
        !write_outputs(history, current_run, error))
        return EXIT_USAGE;
    return cli_get_exit_status(
        benchmark_summary_get_report_status(benchmark_run_get_status(current_run)));
}

const command_t command_bench_nightly = {
    "bench nightly",
    "[SUBJECT...] --history DIR",
    "Time subjects against the builds stored in a history, and record the run",
    "With no subject or command, times every built-in SIMD model. Executes the builds stored in\n"
    "DIR, so use only a history that you trust.\n\n"
    "Exit status: 0 nothing is slower; 1 something is slower, or its outputs differ; 2 invalid\n"
    "usage, or something could not be built, run or written; 3 the timings were too noisy for a\n"
    "verdict, or the baselines are lost.",
    {OPTIONS, SUBJECT_OPTIONS},
    run_bench_nightly_command,
};
