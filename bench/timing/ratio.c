// Estimates the ratio of paired timings, and samples pairs until the verdict is decided.
#include "bench/timing/ratio.h"

#include "suite/platform/parse.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

// Each stage doubles the pair count. An empirical choice: more stages leave fewer comparisons
// inconclusive, and take longer on a noisy machine.
enum { STAGE_COUNT = 4 };

// The fraction trimmed from each end. The customary 20% tolerates one outlier in five pairs, and
// loses little efficiency on normally distributed data.
constexpr double TRIM_FRACTION = 0.2;

const char *const TIMING_VERDICT_NAMES[TIMING_VERDICT_COUNT + 1] = {"same", "faster",
                                                                    "inconclusive", "slower"};

// The verdict is `same` only if the interval excludes a change of twice `threshold` in both
// directions.
static timing_verdict_t classify_unchanged(const timing_ratio_t *ratio, double threshold) {
    double max_ratio = 1 + 2 * threshold;
    return ratio->high < max_ratio && ratio->low > 1 / max_ratio ? TIMING_SAME
                                                                 : TIMING_INCONCLUSIVE;
}

// Computes the trimmed mean of the log ratios, with the Tukey-McLaughlin interval: the standard
// error comes from the Winsorized sample, with retained_count - 1 degrees of freedom.
timing_ratio_t ratio_estimate_from_pairs(const timing_pair_t *pairs, size_t pair_count,
                                         double threshold) {
    g_autofree double *log_ratios = g_new(double, pair_count),
                      *before_times = g_new(double, pair_count);
    for (size_t i = 0; i < pair_count; i++) {
        log_ratios[i] = log(pairs[i].after / pairs[i].before);
        before_times[i] = pairs[i].before;
    }
    gsl_sort(log_ratios, 1, pair_count);
    size_t trim_count = (size_t)(TRIM_FRACTION * (double)pair_count),
           retained_count = pair_count - 2 * trim_count;
    double mean = gsl_stats_mean(log_ratios + trim_count, 1, retained_count),
           degrees_of_freedom = (double)retained_count - 1;
    for (size_t i = 0; i < trim_count; i++) {
        log_ratios[i] = log_ratios[trim_count];
        log_ratios[pair_count - 1 - i] = log_ratios[pair_count - 1 - trim_count];
    }
    double margin = gsl_cdf_tdist_Pinv(0.5 + RATIO_CONFIDENCE_PERCENT / 200.0, degrees_of_freedom) *
                    sqrt(gsl_stats_tss(log_ratios, 1, pair_count) /
                         ((double)retained_count * degrees_of_freedom));

    double median_before = gsl_stats_median(before_times, 1, pair_count);
    timing_ratio_t ratio = {.value = exp(mean),
                            .low = exp(mean - margin),
                            .high = exp(mean + margin),
                            .typical_times = {median_before, median_before * exp(mean)},
                            .pair_count = pair_count};
    bool has_changed = fabs(mean) > margin && fabs(mean) > log1p(threshold);
    ratio.verdict = !has_changed ? classify_unchanged(&ratio, threshold)
                    : mean > 0   ? TIMING_SLOWER
                                 : TIMING_FASTER;
    return ratio;
}

// Replaces `ratio`, the estimate from the first `previous_count` pairs, with the estimate from all
// `pair_count`. Returns whether the verdict is final. A change is final only if the previous stage
// found it and the new pairs alone confirm at least half of `threshold`.
static bool update_estimate(const timing_pair_t *pairs, size_t previous_count, size_t pair_count,
                            double threshold, timing_ratio_t *ratio) {
    timing_verdict_t previous_verdict = ratio->verdict;
    *ratio = ratio_estimate_from_pairs(pairs, pair_count, threshold);
    if (ratio->verdict == TIMING_SAME || ratio->verdict == TIMING_INCONCLUSIVE)
        return ratio->verdict == TIMING_SAME;
    timing_ratio_t confirmation_ratio = ratio_estimate_from_pairs(
        pairs + previous_count, pair_count - previous_count, threshold / 2);
    return ratio->verdict == previous_verdict && confirmation_ratio.verdict == previous_verdict;
}

bool ratio_measure_series(const ratio_config_t *config, unsigned series_mask,
                          pair_timer_fn_t *time_pairs, void *context,
                          timing_ratio_t ratios[RATIO_MAX_SERIES], GError **error) {
    size_t max_pair_count = config->initial_pair_count << (STAGE_COUNT - 1);
    g_autofree timing_pair_t *pairs = g_new0(timing_pair_t, RATIO_MAX_SERIES * max_pair_count);
    memset(ratios, 0, RATIO_MAX_SERIES * sizeof *ratios);
    for (size_t previous_count = 0, pair_count = config->initial_pair_count;
         series_mask && pair_count <= max_pair_count; pair_count *= 2) {
        for (size_t i = previous_count; i < pair_count; i++) {
            timing_pair_t new_pairs[RATIO_MAX_SERIES] = {};
            if (!time_pairs(context, series_mask, new_pairs, error))
                return false;
            for (size_t k = 0; k < RATIO_MAX_SERIES; k++)
                pairs[k * max_pair_count + i] = new_pairs[k];
        }
        for (size_t k = 0; k < RATIO_MAX_SERIES; k++) {
            if (!(series_mask >> k & 1u))
                continue;
            if (update_estimate(pairs + k * max_pair_count, previous_count, pair_count,
                                config->threshold, &ratios[k]))
                series_mask &= ~(1u << k);
            else if (pair_count == max_pair_count)
                ratios[k].verdict = classify_unchanged(&ratios[k], config->threshold);
        }
        previous_count = pair_count;
    }
    return true;
}

bool ratio_is_measurably_slower(const timing_ratio_t *ratio, double threshold) {
    return ratio->pair_count > 0 && ratio->low > 1 && ratio->value > 1 + threshold / 2;
}

char *ratio_format_change(const timing_ratio_t *ratio) {
    return g_strdup_printf("%+.1f%% (%+.1f%% to %+.1f%%)", 100 * (ratio->value - 1),
                           100 * (ratio->low - 1), 100 * (ratio->high - 1));
}

json_t *ratio_encode_json(const timing_ratio_t *ratio) {
    if (ratio->pair_count == 0)
        return nullptr;
    return json_pack("{s:s, s:f, s:f, s:f, s:f, s:f, s:I}", "verdict",
                     TIMING_VERDICT_NAMES[ratio->verdict], "ratio", ratio->value, "low", ratio->low,
                     "high", ratio->high, "old", ratio->typical_times.before, "new",
                     ratio->typical_times.after, "pairs", (json_int_t)ratio->pair_count);
}

bool ratio_decode_json(json_t *object, timing_ratio_t *ratio) {
    *ratio = (timing_ratio_t){};
    if (!object)
        return true;
    const char *verdict_name;
    int pair_count;
    if (json_unpack(object, "{s:s, s:F, s:F, s:F, s:F, s:F, s:i}", "verdict", &verdict_name,
                    "ratio", &ratio->value, "low", &ratio->low, "high", &ratio->high, "old",
                    &ratio->typical_times.before, "new", &ratio->typical_times.after, "pairs",
                    &pair_count) != 0)
        return false;
    int verdict_index = parse_find_keyword(verdict_name, TIMING_VERDICT_NAMES, "verdict", nullptr);
    ratio->verdict = (timing_verdict_t)MAX(verdict_index, 0);
    ratio->pair_count = (size_t)pair_count;
    return verdict_index >= 0 && pair_count > 0 && ratio->value > 0;
}
