// Screening selects the setting that is timed beside the defaults. Its verdict comes from new
// pairs, so the number of settings does not multiply the rate of false positives.
#include "bench/timing/paired_timing.h"

#include "bench/timing/trial_pair.h"
#include "bench/timing/workload.h"

#include <gsl/gsl_statistics_double.h>

static_assert((int)ENTRY_COUNT <= (int)RATIO_MAX_SERIES);

// An empirical choice that trades precision against total run time.
enum { INITIAL_PAIR_COUNT = 16 };
// The smallest count whose median discards an outlier.
enum { SCREENING_PAIR_COUNT = 3 };

typedef struct {
    trial_pair_t pair;
    const paired_timing_config_t *config;
    paired_timing_t *timing;
    const unsigned *setting_indices; // by entry point, of the series in progress
} measurement_t;

// Returns one trial for each entry point at each setting from `first_setting` on.
static GArray *list_trials(const measurement_t *measurement, unsigned first_setting) {
    GArray *trials = g_array_new(FALSE, FALSE, sizeof(trial_t));
    for (unsigned index = first_setting; index < measurement->config->settings->len; index++)
        for (entry_t e = 0; e < ENTRY_COUNT; e++)
            if (measurement->timing->entries & ENTRY_BIT(e))
                g_array_append_vals(trials, &(trial_t){e, index}, 1);
    return trials;
}

static bool find_output_mismatches(measurement_t *measurement, GError **error) {
    paired_timing_t *timing = measurement->timing;
    g_autoptr(GArray) trials = list_trials(measurement, 0);
    if (!trial_pair_run(&measurement->pair, TRIAL_COMPARE_OUTPUTS, trials, error))
        return false;
    for (guint i = 0; i < trials->len; i++) {
        const trial_t *trial = &g_array_index(trials, trial_t, i);
        if (trial->mismatch_fraction > timing->mismatch_fractions[trial->entry]) {
            timing->mismatch_fractions[trial->entry] = trial->mismatch_fraction;
            timing->mismatch_settings[trial->entry] = trial->setting_index;
        }
    }
    return true;
}

// Sets each entry point's item of `setting_indices` to the setting with the largest ratio, unless
// that is below half of the threshold, which is a quarter of the change that `same` excludes.
static bool screen_settings(measurement_t *measurement, unsigned setting_indices[ENTRY_COUNT],
                            GError **error) {
    g_autoptr(GArray) trials = list_trials(measurement, 1);
    g_autofree double *ratios = g_new(double, (size_t)trials->len *SCREENING_PAIR_COUNT);
    for (size_t k = 0; k < SCREENING_PAIR_COUNT; k++) {
        if (!trial_pair_run(&measurement->pair, TRIAL_TIME, trials, error))
            return false;
        for (size_t i = 0; i < trials->len; i++) {
            timing_pair_t times = g_array_index(trials, trial_t, i).times;
            ratios[i * SCREENING_PAIR_COUNT + k] = times.after / times.before;
        }
    }
    double max_ratios[ENTRY_COUNT] = {};
    for (size_t i = 0; i < trials->len; i++) {
        const trial_t *trial = &g_array_index(trials, trial_t, i);
        double ratio = gsl_stats_median(ratios + i * SCREENING_PAIR_COUNT, 1, SCREENING_PAIR_COUNT);
        if (ratio > MAX(max_ratios[trial->entry], 1 + measurement->config->threshold / 2)) {
            max_ratios[trial->entry] = ratio;
            setting_indices[trial->entry] = trial->setting_index;
        }
    }
    return true;
}

static bool time_pair(void *context, unsigned series_mask, timing_pair_t pairs[RATIO_MAX_SERIES],
                      GError **error) {
    measurement_t *measurement = context;
    g_autoptr(GArray) trials = g_array_new(FALSE, FALSE, sizeof(trial_t));
    for (entry_t e = 0; e < ENTRY_COUNT; e++)
        if (series_mask & ENTRY_BIT(e))
            g_array_append_vals(trials, &(trial_t){e, measurement->setting_indices[e]}, 1);
    bool is_ok = trial_pair_run(&measurement->pair, TRIAL_TIME, trials, error);
    for (guint i = 0; i < trials->len; i++)
        pairs[g_array_index(trials, trial_t, i).entry] = g_array_index(trials, trial_t, i).times;
    return is_ok;
}

// An unchanged or faster setting never replaces the defaults, so that a trend follows one setting.
static bool is_worse_ratio(const timing_ratio_t *ratio, const timing_ratio_t *other,
                           double threshold) {
    if (ratio->verdict != other->verdict &&
        MAX(ratio->verdict, other->verdict) >= TIMING_INCONCLUSIVE)
        return ratio->verdict > other->verdict;
    return ratio_is_measurably_slower(ratio, threshold) && ratio->value > other->value;
}

// Times each of `entries` at its item of `setting_indices`, and keeps the worst ratio so far.
static bool time_settings(measurement_t *measurement, entry_set_t entries,
                          const unsigned setting_indices[ENTRY_COUNT], GError **error) {
    paired_timing_t *timing = measurement->timing;
    double threshold = measurement->config->threshold;
    timing_ratio_t ratios[RATIO_MAX_SERIES];
    measurement->setting_indices = setting_indices;
    bool is_ok = ratio_measure_series(&(ratio_config_t){threshold, INITIAL_PAIR_COUNT}, entries,
                                      time_pair, measurement, ratios, error);
    measurement->setting_indices = nullptr;
    for (entry_t e = 0; e < ENTRY_COUNT && is_ok; e++) {
        if ((entries & ENTRY_BIT(e)) &&
            (timing->ratios[e].pair_count == 0 ||
             is_worse_ratio(&ratios[e], &timing->ratios[e], threshold))) {
            timing->ratios[e] = ratios[e];
            timing->ratio_settings[e] = setting_indices[e];
        }
    }
    return is_ok;
}

bool paired_timing_measure(const subject_t *before_subject, const subject_t *after_subject,
                           const paired_timing_config_t *config, paired_timing_t *timing,
                           GError **error) {
    *timing = (paired_timing_t){workload_get_timed_entries(before_subject) &
                                workload_get_timed_entries(after_subject)};
    measurement_t measurement = {
        {{before_subject, after_subject}, config->settings, config->seed}, config, timing};
    unsigned screened_settings[ENTRY_COUNT] = {};
    if (!find_output_mismatches(&measurement, error) ||
        (!config->skip_screening && !screen_settings(&measurement, screened_settings, error)))
        return false;
    entry_set_t required_entries = 0, screened_entries = 0;
    for (entry_t e = 0; e < ENTRY_COUNT; e++) {
        if (config->required_settings[e] > 0)
            required_entries |= ENTRY_BIT(e) & timing->entries;
        if (screened_settings[e] > 0 && screened_settings[e] != config->required_settings[e])
            screened_entries |= ENTRY_BIT(e);
    }
    return time_settings(&measurement, timing->entries, (unsigned[ENTRY_COUNT]){}, error) &&
           time_settings(&measurement, required_entries, config->required_settings, error) &&
           time_settings(&measurement, screened_entries, screened_settings, error);
}

timing_verdict_t paired_timing_get_verdict(const paired_timing_t *timing) {
    timing_verdict_t worst_verdict = TIMING_SAME;
    for (entry_t e = 0; e < ENTRY_COUNT; e++)
        if (timing->entries & ENTRY_BIT(e))
            worst_verdict = MAX(worst_verdict, timing->ratios[e].verdict);
    return worst_verdict;
}
