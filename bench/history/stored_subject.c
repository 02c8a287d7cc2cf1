// Opens two stored builds of a subject, and selects the settings at which they are timed.
#include "bench/history/stored_subject.h"

#include "bench/history/build_artifact.h"

static subject_t *open_build(const stored_subject_t *stored, const build_info_t *build,
                             GError **error) {
    g_autofree char *path = history_store_get_build_path(stored->history, build->digest);
    subject_t *subject = build_artifact_open(stored->subject, path, build->params, error);
    if (subject)
        build_artifact_restore_ranges(subject, build->ranges);
    return subject;
}

// Adds the settings at which the previous run was slower or had different outputs.
static void add_alarm_settings(const stored_subject_t *stored, GArray *settings,
                               unsigned required_settings[ENTRY_COUNT]) {
    const benchmark_record_t *record = stored->previous_record;
    const contract_t *contract = &stored->subject->contract;
    for (entry_t e = 0; e < ENTRY_SETUP && record && record->current_build.params; e++) {
        const char *defaults = record->current_build.params;
        const entry_timing_t *timing =
            benchmark_record_find_timing(record, benchmark_intern_string(entry_get_name(e)));
        if (timing && timing->status == BENCHMARK_SLOWER)
            required_settings[e] = timing_settings_add_text(
                settings, contract, timing->ratio_setting ? timing->ratio_setting : defaults);
        if (timing && timing->mismatch_fraction > 0)
            timing_settings_add_text(
                settings, contract, timing->mismatch_setting ? timing->mismatch_setting : defaults);
    }
}

static const char *intern_setting(const stored_subject_t *stored, const GArray *settings,
                                  unsigned index) {
    g_autofree char *text =
        index > 0 ? timing_setting_format(settings, index, &stored->subject->contract) : nullptr;
    return benchmark_intern_string(text);
}

bool stored_subject_measure(const stored_subject_t *stored, const build_info_t *baseline_build,
                            build_timing_t *result, GError **error) {
    const build_info_t *current_build = &stored->record->current_build;
    g_autoptr(subject_t) baseline_subject = open_build(stored, baseline_build, error);
    g_autoptr(subject_t) current_subject =
        baseline_subject ? open_build(stored, current_build, error) : nullptr;
    if (!current_subject)
        return false;
    g_autoptr(GArray) settings =
        timing_settings_plan(&baseline_subject->contract, &stored->subject->contract);
    bool is_control = baseline_build == current_build;
    paired_timing_config_t config = {settings, stored->record->threshold, stored->seed,
                                     .skip_screening = is_control};
    if (!is_control)
        add_alarm_settings(stored, settings, config.required_settings);
    if (!paired_timing_measure(baseline_subject, current_subject, &config, &result->timing, error))
        return false;
    for (entry_t e = 0; e < ENTRY_COUNT; e++) {
        result->ratio_settings[e] =
            intern_setting(stored, settings, result->timing.ratio_settings[e]);
        result->mismatch_settings[e] =
            intern_setting(stored, settings, result->timing.mismatch_settings[e]);
    }
    return true;
}
