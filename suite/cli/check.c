// `shadecheck check`: parses the options, runs the pipeline, and prints and writes its result.
#include "reports/formats/json.h"
#include "suite/cli/cli.h"
#include "suite/cli/outputs.h"
#include "suite/pipeline/baseline_match.h"
#include "suite/pipeline/pipeline.h"
#include "suite/platform/atomic_file.h"
#include "suite/platform/error.h"

static char **selected_check_ids;
static char *effort_name, *jobs_text, *baseline_path, *shard_text;

static const GOptionEntry OPTIONS[] = {
    OPTION_LIST("only", &selected_check_ids,
                "Run only these checks; 'shadecheck list' shows their ids", "ID,..."),
    OPTION_TEXT("effort", &effort_name, "Number of test cases (default normal)",
                "quick|normal|thorough"),
    OPTION_JOBS(&jobs_text),
    OPTION_TEXT("shard", &shard_text, "Split the subjects into N shards, and check only shard K",
                "K/N"),
    OPTION_TEXT("baseline", &baseline_path,
                "Accept the faults of a saved result; fail on new or worse ones", "FILE"),
    {0},
};

static bool parse_check_selection(check_set_t *checks, GError **error) {
    *checks = selected_check_ids ? (check_set_t){} : check_set_get_all();
    g_autofree char *joined_ids =
        selected_check_ids ? g_strjoinv(",", selected_check_ids) : g_strdup("");
    g_auto(GStrv) ids = g_strsplit_set(joined_ids, ", ", -1);
    for (char **id = ids; *id; id++) {
        if (!**id)
            continue;
        int index = parse_find_keyword(*id, check_get_ids(), "check", error);
        if (index < 0)
            return false;
        check_set_add(checks, index);
    }
    return !check_set_is_empty(*checks) ||
           error_set(error, ERROR_USAGE, "--only needs at least one check id");
}

static bool parse_settings(run_settings_t *settings, GError **error) {
    int effort_index = effort_name ? parse_find_keyword(effort_name, EFFORT_NAMES, "effort", error)
                                   : EFFORT_NORMAL;
    if (effort_index < 0 || !cli_parse_jobs(jobs_text, &settings->job_count, error))
        return false;
    settings->effort = (effort_t)effort_index;
    settings->report_progress = cli_print_progress;
    return parse_check_selection(&settings->selected_checks, error);
}

static bool parse_shard(guint subject_count, shard_t *shard, GError **error) {
    g_auto(GStrv) parts = g_strsplit(shard_text ? shard_text : "1/1", "/", -1);
    guint64 shard_number = 0, shard_count = 0;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, G_MAXINT, &shard_count, nullptr) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, shard_count, &shard_number, nullptr))
        return error_set(error, ERROR_USAGE, "--shard takes K/N, with K from 1 to N, not '%s'",
                         shard_text);
    *shard = shard_select((guint)shard_number, (guint)shard_count, subject_count);
    return true;
}

static void print_subject(void *writer, guint index, const result_subject_t *subject_result,
                          const GError *error) {
    cli_clear_progress();
    if (error) {
        cli_print_error(error);
        return;
    }
    if (index > 0)
        fputc('\n', ((const text_writer_t *)writer)->stream);
    text_write_subject(subject_result, writer);
}

// The result of a partial run lacks some of what the baseline holds, so it must not replace it.
static bool protect_baseline(const pipeline_config_t *config, GError **error) {
    if (shard_is_partial(config->shard))
        atomic_file_protect_input(baseline_path, nullptr);
    g_autofree char *omission =
        outputs_is_json_path(baseline_path)
            ? baseline_match_describe_omission(config->baseline, config->settings.selected_checks)
            : nullptr;
    return !omission || error_set(error, ERROR_USAGE,
                                  "--json %s would replace the baseline with a run that omits %s; "
                                  "to do that, leave out --baseline",
                                  baseline_path, omission);
}

static int run_check_command(char **specs, GError **error) {
    pipeline_config_t config = {.specs = specs, .on_subject = print_subject};
    if (!*specs)
        error_set(error, ERROR_USAGE, "check needs a subject, such as my_brdf.c or ggx");
    if (*error ||
        !cli_parse_subject_options(&config.subject_options, &config.settings.seed, error) ||
        !parse_settings(&config.settings, error) ||
        !parse_shard(g_strv_length(specs), &config.shard, error))
        return EXIT_USAGE;

    g_autoptr(result_t) baseline = baseline_path ? result_read_json(baseline_path, error) : nullptr;
    g_autoptr(baseline_match_t) match =
        baseline ? baseline_match_create(baseline, specs, &config.subject_options) : nullptr;
    config.baseline = match;
    if (*error || (match && !protect_baseline(&config, error)) || !outputs_prepare(error))
        return EXIT_USAGE;

    text_writer_t writer = outputs_get_text_writer();
    writer.show_skipped |= selected_check_ids != nullptr;
    config.plot_options = outputs_get_plot_options();
    config.context = &writer;
    g_autoptr(result_t) result = pipeline_check_subjects(&config);
    text_write_summary(result, &writer);
    g_autofree char *absent_entries = match ? baseline_match_list_absent(match) : nullptr;
    if (absent_entries)
        fprintf(stderr, "shadecheck: in the baseline %s, but not in this run: %s\n", baseline_path,
                absent_entries);
    // Do not overwrite `baseline_path` after a failed run: the next run would accept its failures.
    if (result_get_verdict(result) > STATUS_ALLOWED)
        outputs_exclude_path(baseline_path);
    return outputs_write_reports(result);
}

const command_t command_check = {
    "check",
    "SUBJECT...",
    "Check a BRDF: C, C++, a shader, Python, a measurement, a plugin or a built-in model",
    "Checking a subject runs its code.\n\n"
    "Exit status: 0 nothing failed; 1 a check failed; 2 invalid usage, or a subject could not be\n"
    "built or read; 3 nothing failed, but something was inconclusive.",
    {OPTIONS, OUTPUT_OPTIONS, SUBJECT_OPTIONS},
    run_check_command,
};
