// `shadecheck bench compare`: paired timing of two subjects.
#include "bench/timing/paired_timing_report.h"
#include "suite/cli/bench_options.h"

enum { EXIT_BISECT_SKIP = 125 };

static char *threshold_text, *json_path;
static gboolean is_bisecting;

static const GOptionEntry OPTIONS[] = {
    OPTION_TEXT("threshold", &threshold_text, "The smallest change to report (default 1)",
                "PERCENT"),
    OPTION_TEXT("json", &json_path, "Write the result as JSON; - is standard output", "FILE"),
    {"bisect", 0, 0, G_OPTION_ARG_NONE, &is_bisecting,
     "For 'git bisect run': exit 125 if NEW_SUBJECT fails or the verdict is inconclusive", nullptr},
    {0},
};

static int run_bench_compare_command(char **specs, GError **error) {
    subject_options_t options;
    uint32_t seed;
    double threshold = PAIRED_TIMING_DEFAULT_THRESHOLD;
    if (g_strv_length(specs) != 2)
        error_set(error, ERROR_USAGE,
                  "bench compare needs two subjects, the old and the new; got %u",
                  g_strv_length(specs));
    if (*error || !cli_parse_subject_options(&options, &seed, error) ||
        !bench_parse_threshold(threshold_text, &threshold, error) ||
        !cli_validate_writable_output("--json", json_path, error))
        return EXIT_USAGE;
    g_autoptr(subject_t) old_subject = subject_open(specs[0], &options, error);
    if (!old_subject)
        return EXIT_USAGE;

    paired_timing_t timing;
    g_autoptr(GError) timing_error = nullptr;
    g_autoptr(subject_t) new_subject = subject_open(specs[1], &options, &timing_error);
    g_autoptr(GArray) settings =
        new_subject ? timing_settings_plan(&old_subject->contract, &new_subject->contract)
                    : nullptr;
    paired_timing_config_t config = {settings, threshold, seed};
    if (!new_subject ||
        !paired_timing_measure(old_subject, new_subject, &config, &timing, &timing_error)) {
        cli_print_error(timing_error);
        return is_bisecting ? EXIT_BISECT_SKIP : EXIT_USAGE;
    }
    if (!timing.entries) {
        error_set(error, ERROR_SUBJECT, "%s and %s have no entry point in common",
                  old_subject->spec, new_subject->spec);
        return EXIT_USAGE;
    }
    paired_timing_print_report(old_subject, new_subject, settings, &timing,
                               cli_get_text_stream(&json_path, 1));
    if (json_path)
        cli_write_output(json_path,
                         paired_timing_format_json(old_subject, new_subject, &config, &timing),
                         error);
    if (paired_timing_get_verdict(&timing) == TIMING_INCONCLUSIVE)
        return is_bisecting ? EXIT_BISECT_SKIP : EXIT_INCONCLUSIVE;
    return paired_timing_get_verdict(&timing) == TIMING_SLOWER ? EXIT_FAILED : EXIT_OK;
}

const command_t command_bench_compare = {
    "bench compare",
    "OLD_SUBJECT NEW_SUBJECT",
    "Test whether one subject is slower than another, by paired timing",
    "Exit status: 0 the same or faster; 1 slower; 2 invalid usage, or a subject could not be "
    "built\n"
    "or run; 3 the timings were too noisy for a verdict.",
    {OPTIONS, SUBJECT_OPTIONS},
    run_bench_compare_command,
};
