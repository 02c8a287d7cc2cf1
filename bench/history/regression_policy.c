// Decides when a run reports a regression, and when the baselines are replaced.
#include "bench/history/regression_policy.h"

#include <math.h>

// Returns the ratio that a slowdown must exceed. If the control is noisy, the slowdown must lie
// beyond the control's whole confidence interval.
static double get_noise_bound(const timing_ratio_t *control_ratio) {
    return control_ratio->verdict == TIMING_SAME
               ? 1
               : fmax(control_ratio->high, 1 / control_ratio->low);
}

static benchmark_status_t classify_ratio(const timing_ratio_t *ratio,
                                         const timing_ratio_t *control_ratio, double threshold,
                                         bool was_slower) {
    if (ratio->pair_count == 0)
        return BENCHMARK_NEW;
    if (ratio->verdict == TIMING_SLOWER && ratio->low > get_noise_bound(control_ratio))
        return BENCHMARK_SLOWER;
    bool is_inconclusive =
        control_ratio->verdict != TIMING_SAME || ratio->verdict == TIMING_INCONCLUSIVE;
    // An existing regression persists until a low-noise run shows that it is gone.
    if (was_slower && (is_inconclusive || ratio_is_measurably_slower(ratio, threshold)))
        return BENCHMARK_SLOWER;
    return is_inconclusive                   ? BENCHMARK_INCONCLUSIVE
           : ratio->verdict == TIMING_FASTER ? BENCHMARK_FASTER
                                             : BENCHMARK_SAME;
}

static benchmark_status_t classify_timing(const entry_timing_t *timing, double threshold,
                                          const benchmark_record_t *previous_record) {
    const entry_timing_t *previous_timing =
        previous_record ? benchmark_record_find_timing(previous_record, timing->name) : nullptr;
    bool was_slower = previous_timing && previous_timing->status == BENCHMARK_SLOWER;
    benchmark_status_t last_good_status =
        classify_ratio(&timing->last_good_ratio, &timing->control_ratio, threshold, was_slower);
    benchmark_status_t pinned_status =
        classify_ratio(&timing->pinned_ratio, &timing->control_ratio, threshold, was_slower);
    benchmark_status_t status = pinned_status >= BENCHMARK_INCONCLUSIVE
                                    ? MAX(last_good_status, pinned_status)
                                    : last_good_status;
    return timing->mismatch_fraction > 0 ? MAX(status, BENCHMARK_DIFFERENT) : status;
}

// A pinned build that predates a speedup, or lacks an entry point, would hide a later gradual
// slowdown. Replacing it must not hide a gradual slowdown that another entry point already has.
static bool should_update_pinned_build(const benchmark_record_t *record) {
    bool has_speedup = false, has_slowdown = false;
    for (size_t i = 0; i < record->timing_count; i++) {
        const timing_ratio_t *pinned_ratio = &record->timings[i].pinned_ratio;
        has_speedup |= pinned_ratio->pair_count == 0 || pinned_ratio->verdict == TIMING_FASTER;
        has_slowdown |= ratio_is_measurably_slower(pinned_ratio, record->threshold);
    }
    return has_speedup && !has_slowdown;
}

// A run with --set leaves out settings at which the last good build may have been measured.
static bool covers_baseline_settings(const benchmark_record_t *record) {
    const char *overrides = record->current_build.overrides,
               *baseline_overrides = record->last_good_build.overrides;
    return !overrides || !*overrides || !baseline_overrides || overrides == baseline_overrides;
}

void regression_policy_apply(benchmark_record_t *record,
                             const benchmark_record_t *previous_record) {
    record->status = BENCHMARK_NEW;
    for (size_t i = 0; i < record->timing_count; i++) {
        record->timings[i].status =
            classify_timing(&record->timings[i], record->threshold, previous_record);
        record->status = MAX(record->status, record->timings[i].status);
    }
    if (record->status == BENCHMARK_SLOWER)
        record->first_slow_revision = previous_record && previous_record->first_slow_revision
                                          ? previous_record->first_slow_revision
                                          : record->current_build.revision;
    if (record->status >= BENCHMARK_INCONCLUSIVE || !covers_baseline_settings(record))
        return;
    record->last_good_build = record->current_build;
    if (should_update_pinned_build(record))
        record->pinned_build = record->current_build;
}

void regression_policy_accept_build(benchmark_record_t *record) {
    record->status = BENCHMARK_ACCEPTED;
    record->first_slow_revision = record->note = nullptr;
    record->last_good_build = record->pinned_build = record->current_build;
    for (size_t i = 0; i < record->timing_count; i++) {
        record->timings[i].status = BENCHMARK_ACCEPTED;
        record->timings[i].mismatch_fraction = 0;
        record->timings[i].mismatch_setting = nullptr;
    }
}

// An error in a record that has timings came from a baseline, since the current build ran.
bool regression_policy_needs_acceptance(const benchmark_record_t *record) {
    return record->status == BENCHMARK_SLOWER || benchmark_record_has_output_mismatch(record) ||
           (record->status == BENCHMARK_ERROR && record->timing_count > 0);
}

bool regression_policy_run_needs_acceptance(const benchmark_run_t *run) {
    for (guint i = 0; i < run->records->len; i++)
        if (regression_policy_needs_acceptance(run->records->pdata[i]))
            return true;
    return false;
}
