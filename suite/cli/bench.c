// `shadecheck bench`: measures the throughput of subjects.
#include "bench/timing/throughput_report.h"
#include "suite/cli/cli.h"
#include "suite/platform/atomic_file.h"
#include "suite/runner/subject_runner.h"
#include "suite/subjects/builtin/builtin_registry.h"

static char *batch_text, *jobs_text, *json_path, *plots_directory, *format_name;

static const GOptionEntry OPTIONS[] = {
    OPTION_TEXT("batch", &batch_text, "Time only batches of this size, on one core", "N"),
    OPTION_TEXT("jobs", &jobs_text, "Number of cores for the multicore sweep (default: all)", "N"),
    OPTION_TEXT("json", &json_path, "Write the times as JSON; - is standard output", "FILE"),
    OPTION_TEXT("plots", &plots_directory, "Plot throughput against batch size and against error",
                "DIR"),
    OPTION_PLOT_FORMAT(&format_name),
    {0},
};

static bool parse_config(throughput_config_t *config, subject_options_t *options, GError **error) {
    uint32_t seed;
    guint64 batch_size = THROUGHPUT_DEFAULT_BATCH_SIZE,
            core_count = subject_runner_get_core_count();
    if (!cli_parse_subject_options(options, &seed, error) ||
        !cli_parse_integer("--batch", batch_text, 1, THROUGHPUT_MAX_BATCH_SIZE, &batch_size,
                           error) ||
        !cli_parse_integer("--jobs", jobs_text, 1, core_count, &core_count, error))
        return false;
    const char *requested_isa = g_getenv("SHADECHECK_ISA");
    *config = (throughput_config_t){.batch_size = batch_size,
                                    .should_sweep = !batch_text,
                                    .should_time_all_isas = !requested_isa || !*requested_isa,
                                    .core_count = (unsigned)core_count,
                                    .seed = seed,
                                    .on_progress = cli_print_progress};
    return true;
}

static bool time_subject(const char *spec, const subject_options_t *options,
                         const throughput_config_t *config, GArray *results) {
    g_autoptr(GError) error = nullptr;
    g_autoptr(subject_t) subject = subject_open(spec, options, &error);
    guint first_index = results->len;
    bool ok = subject && throughput_measure_subject(subject, config, results, &error);
    cli_clear_progress();
    if (ok)
        throughput_print_table(results, first_index, cli_get_text_stream(&json_path, 1));
    else
        cli_print_error(error);
    return ok;
}

static int run_bench_command(char **specs, GError **error) {
    subject_options_t options;
    throughput_config_t config;
    plot_format_t format;
    if (!cli_parse_plot_format(format_name, &format, error) ||
        !parse_config(&config, &options, error) ||
        !cli_validate_writable_output("--json", json_path, error) ||
        (plots_directory && !atomic_file_create_directory(plots_directory, error)))
        return EXIT_USAGE;

    g_auto(GStrv) builtin_names = builtin_list_simd_names();
    g_autoptr(GArray) results = throughput_create_results();
    bool all_succeeded = true;
    for (char **spec = *specs ? specs : builtin_names; *spec; spec++)
        all_succeeded &= time_subject(*spec, &options, &config, results);
    if (json_path &&
        !cli_write_output(json_path, throughput_format_json(results, config.seed), error))
        return EXIT_USAGE;
    if (plots_directory) {
        g_autoptr(GPtrArray) plots = throughput_create_plots(results);
        gnuplot_save_plots(plots, format, plots_directory, error);
    }
    return all_succeeded ? EXIT_OK : EXIT_USAGE;
}

const command_t command_bench = {
    "bench",
    "[SUBJECT...]",
    "Time each entry point of the subjects, or of every built-in SIMD model",
    "See also 'bench compare', 'bench nightly' and 'bench accept'.",
    {OPTIONS, SUBJECT_OPTIONS},
    run_bench_command,
};
