// `shadecheck compare`: reports where two subjects differ.
#include "suite/analysis/compare/comparison.h"
#include "suite/analysis/compare/report.h"
#include "suite/cli/cli.h"
#include "suite/runner/subject_runner.h"

static char *tolerance_text, *json_path;

static const GOptionEntry OPTIONS[] = {
    OPTION_TEXT("tolerance", &tolerance_text,
                "The largest difference that counts as equal (default 0.001)", "X"),
    OPTION_TEXT("json", &json_path, "Write the result as JSON; - is standard output", "FILE"),
    {0},
};

static bool parse_options(char **specs, double *tolerance, GError **error) {
    if (g_strv_length(specs) != SIDE_COUNT)
        return error_set(error, ERROR_USAGE, "compare needs two subjects; got %u",
                         g_strv_length(specs));
    if (tolerance_text && (!parse_double(tolerance_text, tolerance, nullptr) || *tolerance < 0))
        return error_set(error, ERROR_USAGE,
                         "--tolerance takes a number of at least zero, not '%s'", tolerance_text);
    return cli_validate_writable_output("--json", json_path, error);
}

// Applies each --set to both subjects. It is an error only if neither has the parameter.
static bool apply_overrides(subject_t *const *subjects, char **overrides, GError **error) {
    for (; overrides && *overrides; overrides++) {
        bool is_in_first = contract_override_param(&subjects[0]->contract, *overrides, nullptr);
        if (!contract_override_param(&subjects[1]->contract, *overrides,
                                     is_in_first ? nullptr : error) &&
            !is_in_first) {
            g_prefix_error(error, "--set %s: ", *overrides);
            return false;
        }
    }
    return true;
}

static int run_compare_command(char **specs, GError **error) {
    subject_options_t options;
    run_settings_t settings = {.effort = EFFORT_NORMAL,
                               .job_count = subject_runner_get_core_count()};
    double tolerance = check_reference.tolerance;
    if (!parse_options(specs, &tolerance, error) ||
        !cli_parse_subject_options(&options, &settings.seed, error))
        return EXIT_USAGE;
    char **overrides = g_steal_pointer(&options.overrides);
    g_autoptr(subject_t) first_subject = subject_open(specs[0], &options, error);
    g_autoptr(subject_t) second_subject =
        first_subject ? subject_open(specs[1], &options, error) : nullptr;
    g_auto(subject_pair_t) pair = {{first_subject, second_subject}, &settings, tolerance};
    if (!second_subject || !apply_overrides(pair.subjects, overrides, error) ||
        !comparison_run(&pair, error))
        return EXIT_USAGE;

    text_writer_t style = cli_get_text_style(cli_get_text_stream(&json_path, 1));
    comparison_write_text(&pair, &style);
    if (json_path)
        cli_write_output(json_path, comparison_format_json(&pair), error);
    return cli_get_exit_status(subject_pair_get_status(&pair));
}

const command_t command_compare = {
    "compare",
    "SUBJECT_A SUBJECT_B",
    "Show where two subjects differ, and by how much",
    "Sweeps the parameters that have the same name in both subjects. Compares samplers by the\n"
    "distribution of their samples, not by their mapping from u. --declare applies to both.\n\n"
    "Exit status: 0 equal; 1 different; 2 invalid usage, or a subject could not be built or run;\n"
    "3 no difference was found, but stochastic values could not be compared, or a subject depends\n"
    "on a parameter that the other lacks.",
    {OPTIONS, SUBJECT_OPTIONS},
    run_compare_command,
};
