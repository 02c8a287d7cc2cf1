// The statistics of paired timings: a ratio, its confidence interval and a verdict.
#ifndef SC_BENCH_TIMING_RATIO_H
#define SC_BENCH_TIMING_RATIO_H

#include <glib.h>
#include <jansson.h>

// A series is the sequence of timing pairs of one entry point or command. Each has one bit of a
// mask.
enum { RATIO_MAX_SERIES = 32 };

// An empirical choice: a higher level gives fewer false positives, and needs more pairs.
enum { RATIO_CONFIDENCE_PERCENT = 99 };

// Ordered so that the verdict on several series is the maximum.
typedef enum {
    TIMING_SAME,
    TIMING_FASTER,
    TIMING_INCONCLUSIVE,
    TIMING_SLOWER,
    TIMING_VERDICT_COUNT
} timing_verdict_t;

extern const char *const TIMING_VERDICT_NAMES[TIMING_VERDICT_COUNT + 1];

typedef struct {
    double before, after;
} timing_pair_t;

typedef struct {
    timing_verdict_t verdict;
    double value, low, high;     // after / before, and its confidence interval
    timing_pair_t typical_times; // the median time before, and that time multiplied by `value`
    size_t pair_count;
} timing_ratio_t;

typedef struct {
    double threshold;          // the smallest significant change, as a fraction
    size_t initial_pair_count; // at least 5; the total is at most eight times this
} ratio_config_t;

// Measures one pair into pairs[k] for each bit k of `series_mask`.
typedef bool pair_timer_fn_t(void *context, unsigned series_mask,
                             timing_pair_t pairs[RATIO_MAX_SERIES], GError **error);

// Returns the ratio and verdict of `pairs`, which must be independent. `pair_count` is at least 5.
timing_ratio_t ratio_estimate_from_pairs(const timing_pair_t *pairs, size_t pair_count,
                                         double threshold);

// Calls `time_pairs` until each series in `series_mask` has a final verdict in `ratios`, or the
// pair limit is reached. A change is reported only if a further set of pairs confirms it.
bool ratio_measure_series(const ratio_config_t *config, unsigned series_mask,
                          pair_timer_fn_t *time_pairs, void *context,
                          timing_ratio_t ratios[RATIO_MAX_SERIES], GError **error);

// Returns whether `ratio` is significantly above 1, and above half of `threshold`. The factor is an
// empirical choice of hysteresis: a regression starts at `threshold` and ends below half of it.
bool ratio_is_measurably_slower(const timing_ratio_t *ratio, double threshold);

// Returns the change and its interval, such as "+2.1% (+1.8% to +2.4%)". The caller frees the text.
char *ratio_format_change(const timing_ratio_t *ratio);

// Returns `ratio` as a JSON object, or NULL if it has no pairs.
json_t *ratio_encode_json(const timing_ratio_t *ratio);

// Decodes `object` into `ratio`; NULL gives a ratio of no pairs. Returns false if it is invalid.
bool ratio_decode_json(json_t *object, timing_ratio_t *ratio);

#endif
