// Measures each subject and command of a nightly run against its stored builds.
#include "bench/history/nightly.h"

#include "bench/history/build_artifact.h"
#include "bench/history/regression_policy.h"
#include "bench/history/stored_command.h"
#include "bench/history/stored_subject.h"
#include "bench/timing/command_capture.h"
#include "bench/timing/command_timing.h"
#include "bench/timing/machine.h"
#include "suite/platform/atomic_file.h"
#include "suite/platform/error.h"
#include "suite/runner/subject_open.h"

// The state of one benchmark during its measurement.
typedef struct {
    const nightly_config_t *config;
    const history_store_t *history;
    benchmark_record_t *record;
    const benchmark_record_t *previous_record; // the latest without an error, or NULL
    subject_t *subject;                        // NULL for a command
    char **argv;                               // NULL for a subject
} benchmark_context_t;

// Times the current build against `baseline_build`. A command's single ratio is stored at index 0.
static bool time_against_build(const benchmark_context_t *context,
                               const build_info_t *baseline_build, build_timing_t *result,
                               GError **error) {
    const benchmark_record_t *record = context->record;
    *result = (build_timing_t){.timing.entries = 1};
    if (context->argv)
        return stored_command_measure(context->history, context->argv, baseline_build,
                                      &record->current_build, record->threshold,
                                      result->timing.ratios, error);
    return stored_subject_measure(&(stored_subject_t){context->history, context->subject, record,
                                                      context->previous_record,
                                                      context->config->seed},
                                  baseline_build, result, error);
}

// Returns the compiler versions in the ELF .comment section of `path`, or NULL. The list may
// include the compiler of the C library's startup files.
static const char *read_compiler_names(const char *path) {
    g_autofree char *stdout_text = command_capture_stdout(
        (const char *const[]){"readelf", "-p", ".comment", path, nullptr}, nullptr);
    g_auto(GStrv) names = g_regex_split_simple("(?:^[^\\[]*|\\s*)\\[ *\\w+\\] +",
                                               stdout_text ? stdout_text : "", G_REGEX_RAW, 0);
    g_autofree char *joined_names = names[0] && names[1] ? g_strjoinv("; ", names + 1) : nullptr;
    return joined_names ? benchmark_intern_string(g_strchomp(joined_names)) : nullptr;
}

static bool archive_build(const benchmark_context_t *context, GBytes *contents, GError **error) {
    benchmark_record_t *record = context->record;
    record->current_build.digest = history_store_add_build(context->history, contents, error);
    if (!record->current_build.digest)
        return false;
    g_autofree char *path =
        history_store_get_build_path(context->history, record->current_build.digest);
    record->compiler = read_compiler_names(path);
    return true;
}

// Returns the digest of a file of `build` that is missing or corrupt, or NULL.
static const char *find_lost_file(const history_store_t *history, const build_info_t *build) {
    if (!history_store_has_build(history, build->digest))
        return build->digest;
    return build->script_digest && !history_store_has_build(history, build->script_digest)
               ? build->script_digest
               : nullptr;
}

// Copies the baselines of the previous record. A baseline whose file is missing or corrupt is
// replaced by the other. Returns whether no baseline was lost.
static bool inherit_baselines(const benchmark_context_t *context) {
    benchmark_record_t *record = context->record;
    const benchmark_record_t *previous_record = context->previous_record;
    if (!previous_record) {
        if (context->history->read_errors->len > 0)
            record->note = benchmark_intern_string(
                "no readable run has its baselines, which an unreadable run may have had");
        return context->history->read_errors->len == 0;
    }
    const char *lost_last_good =
                   find_lost_file(context->history, &previous_record->last_good_build),
               *lost_pinned = find_lost_file(context->history, &previous_record->pinned_build);
    if (!lost_last_good || !lost_pinned) {
        record->last_good_build =
            lost_last_good ? previous_record->pinned_build : previous_record->last_good_build;
        record->pinned_build =
            lost_pinned ? previous_record->last_good_build : previous_record->pinned_build;
        // A baseline that was stored without its script runs with the current one from now on.
        if (!record->last_good_build.script_digest)
            record->last_good_build.script_digest = record->current_build.script_digest;
        if (!record->pinned_build.script_digest)
            record->pinned_build.script_digest = record->current_build.script_digest;
    }
    if (!lost_last_good && !lost_pinned)
        return true;
    g_autofree char *path = history_store_get_build_path(
        context->history, lost_last_good ? lost_last_good : lost_pinned);
    g_autofree char *note = g_strdup_printf("the stored build %s is missing or corrupt", path);
    record->note = benchmark_intern_string(note);
    return false;
}

// Returns the setting of the worse baseline's ratio. While an alarm persists only because the
// timings are noisy, that remains the setting of the alarm.
static const char *select_ratio_setting(const benchmark_context_t *context,
                                        const entry_timing_t *timing, const char *last_good_setting,
                                        const char *pinned_setting) {
    const benchmark_record_t *previous_record = context->previous_record;
    const entry_timing_t *previous_timing =
        previous_record ? benchmark_record_find_timing(previous_record, timing->name) : nullptr;
    timing_verdict_t last_good_verdict = timing->last_good_ratio.verdict,
                     pinned_verdict = timing->pinned_ratio.verdict;
    if (MAX(last_good_verdict, pinned_verdict) != TIMING_SLOWER && previous_timing &&
        previous_timing->status == BENCHMARK_SLOWER)
        return previous_timing->ratio_setting ? previous_timing->ratio_setting
               : previous_record->current_build.params != context->record->current_build.params
                   ? previous_record->current_build.params
                   : nullptr;
    return pinned_verdict > MAX(last_good_verdict, TIMING_FASTER) ? pinned_setting
                                                                  : last_good_setting;
}

// Stores the results of entry point `e` against both baselines in `timing`.
static void set_baseline_results(const benchmark_context_t *context, entry_t e,
                                 const build_timing_t *control, const build_timing_t *last_good,
                                 const build_timing_t *pinned, entry_timing_t *timing) {
    timing->last_good_ratio = last_good->timing.ratios[e];
    timing->pinned_ratio = pinned->timing.ratios[e];
    timing->ratio_setting = select_ratio_setting(context, timing, last_good->ratio_settings[e],
                                                 pinned->ratio_settings[e]);
    if (control->timing.mismatch_fractions[e] == 0) {
        timing->mismatch_fraction = last_good->timing.mismatch_fractions[e];
        timing->mismatch_setting = last_good->mismatch_settings[e];
    } else if (!context->record->note) {
        context->record->note = benchmark_intern_string(
            "Outputs that differ between two processes of one build were not compared.");
    }
}

static bool measure_record(const benchmark_context_t *context, GError **error) {
    benchmark_record_t *record = context->record;
    bool has_intact_baselines = inherit_baselines(context);
    build_timing_t control, last_good = {}, pinned = {};
    if (!time_against_build(context, &record->current_build, &control, error))
        return false;
    bool is_same_baseline = build_info_is_same(&record->pinned_build, &record->last_good_build);
    bool has_baseline_timings =
        (!record->last_good_build.digest ||
         time_against_build(context, &record->last_good_build, &last_good, error)) &&
        (is_same_baseline || time_against_build(context, &record->pinned_build, &pinned, error));
    for (entry_t e = 0; e < ENTRY_COUNT; e++) {
        if (!(control.timing.entries & ENTRY_BIT(e)))
            continue;
        entry_timing_t *timing = &record->timings[record->timing_count++];
        *timing = (entry_timing_t){
            .name = benchmark_intern_string(context->argv ? "run" : entry_get_name(e)),
            .status = BENCHMARK_ERROR,
            .control_ratio = control.timing.ratios[e]};
        if (has_baseline_timings)
            set_baseline_results(context, e, &control, &last_good,
                                 is_same_baseline ? &last_good : &pinned, timing);
    }
    if (!has_baseline_timings) {
        g_prefix_error(error, "a baseline no longer runs; 'bench accept' replaces it: ");
        return false;
    }
    regression_policy_apply(record, context->previous_record);
    if (!has_intact_baselines)
        record->status = MAX(record->status, BENCHMARK_INCONCLUSIVE);
    return true;
}

static GBytes *open_subject(benchmark_context_t *context, const char *spec, GError **error) {
    context->subject = subject_open(spec, &context->config->options, error);
    if (!context->subject)
        return nullptr;
    g_autofree char *params = build_artifact_format_params(context->subject),
                    *flags = build_artifact_format_flags(context->subject);
    context->record->current_build.params = benchmark_intern_string(params);
    char **overrides = context->config->options.overrides;
    g_autofree char *ranges = build_artifact_format_ranges(context->subject),
                    *overrides_text = overrides ? g_strjoinv(" ", overrides) : g_strdup("");
    context->record->current_build.ranges = benchmark_intern_string(ranges);
    context->record->current_build.overrides = benchmark_intern_string(overrides_text);
    context->record->flags = benchmark_intern_string(flags);
    return build_artifact_read(context->subject, context->config->models_library, error);
}

static GBytes *read_input_file(const char *path, GError **error) {
    atomic_file_protect_input(path, nullptr);
    char *contents;
    size_t size;
    return g_file_get_contents(path, &contents, &size, error) ? g_bytes_new_take(contents, size)
                                                              : nullptr;
}

static bool archive_script(const benchmark_context_t *context, GError **error) {
    benchmark_record_t *record = context->record;
    size_t script_index = stored_command_find_script(context->argv);
    if (script_index == 0) {
        if (stored_command_has_interpreter(context->argv))
            record->note = benchmark_intern_string(
                "No script is among the arguments, so only the program is stored.");
        return true;
    }
    g_autoptr(GBytes) contents = read_input_file(context->argv[script_index], error);
    record->current_build.script_digest =
        contents ? history_store_add_build(context->history, contents, error) : nullptr;
    return record->current_build.script_digest != nullptr;
}

static GBytes *open_command(benchmark_context_t *context, const char *command_line,
                            GError **error) {
    if (!g_shell_parse_argv(command_line, nullptr, &context->argv, error))
        return nullptr;
    g_autofree char *program = g_find_program_in_path(context->argv[0]);
    if (!program)
        error_set(error, ERROR_USAGE, "--command: no program '%s' was found", context->argv[0]);
    return program && archive_script(context, error) ? read_input_file(program, error) : nullptr;
}

// Returns `spec` without the directory of its file or program, which may differ between checkouts.
// A command's arguments are unchanged.
static char *get_short_name(const char *spec, bool is_command) {
    g_auto(GStrv) arguments = nullptr;
    if (!is_command || !g_shell_parse_argv(spec, nullptr, &arguments, nullptr))
        return g_path_get_basename(spec);
    g_autofree char *program = arguments[0];
    arguments[0] = g_path_get_basename(program);
    return g_strjoinv(" ", arguments);
}

// Returns the short name of `spec`, or all of `spec` if another of `specs` has the same short name.
static const char *get_record_name(char **specs, const char *spec, bool is_command) {
    g_autofree char *name = get_short_name(spec, is_command);
    for (; *specs; specs++) {
        g_autofree char *other_name = get_short_name(*specs, is_command);
        if (strcmp(other_name, name) == 0 && strcmp(*specs, spec) != 0)
            return benchmark_intern_string(spec);
    }
    return benchmark_intern_string(name);
}

static void run_benchmark_list(const nightly_config_t *config, const history_store_t *history,
                               char **specs, bool is_command, benchmark_run_t *run) {
    for (char **spec = specs; *spec; spec++) {
        const char *name = get_record_name(specs, *spec, is_command);
        if (benchmark_run_find_record(run, name))
            continue;
        benchmark_record_t *record = benchmark_run_add_record(
            run,
            &(benchmark_record_t){
                .name = name,
                .unit = benchmark_intern_string(is_command ? "ms" : "ns"),
                .threshold = is_command ? MAX(config->threshold, COMMAND_TIMING_DEFAULT_THRESHOLD)
                                        : config->threshold,
                .current_build.revision = run->revision});
        benchmark_context_t context = {config, history, record,
                                       history_store_find_latest_record(history, run, name)};
        g_autoptr(GError) error = nullptr;
        g_autoptr(GBytes) contents =
            (is_command ? open_command : open_subject)(&context, *spec, &error);
        if (!contents || !archive_build(&context, contents, &error) ||
            !measure_record(&context, &error)) {
            record->status = BENCHMARK_ERROR;
            record->note = benchmark_intern_string(error->message);
        }
        g_clear_pointer(&context.subject, subject_free);
        g_strfreev(context.argv);
        if (config->on_record_finished)
            config->on_record_finished(record);
    }
}

benchmark_run_t *nightly_run_benchmarks(const nightly_config_t *config,
                                        const history_store_t *history) {
    benchmark_run_t *run =
        benchmark_run_create(config->revision, machine_get_cpu_name(), machine_get_isa_name());
    run_benchmark_list(config, history, config->specs, false, run);
    run_benchmark_list(config, history, config->commands, true, run);
    return run;
}

const char *nightly_get_revision(const char *file_path) {
    g_autofree char *directory = file_path ? g_path_get_dirname(file_path) : g_strdup(".");
    const char *const argv[] = {"git",     "-C",          directory,     "describe", "--always",
                                "--dirty", "--abbrev=12", "--exclude=*", nullptr};
    g_autofree char *stdout_text = command_capture_stdout(argv, nullptr);
    return benchmark_intern_string(stdout_text ? g_strchomp(stdout_text) : "unknown");
}
