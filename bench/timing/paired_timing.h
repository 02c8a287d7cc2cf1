// Paired timing of two subjects, which alternate on one core and use the same memory.
#ifndef SC_BENCH_TIMING_PAIRED_TIMING_H
#define SC_BENCH_TIMING_PAIRED_TIMING_H

#include "bench/timing/ratio.h"
#include "bench/timing/timing_settings.h"
#include "suite/subjects/subject.h"

#include <stdint.h>

// An empirical choice: a lower threshold needs more pairs, and leaves more comparisons
// inconclusive. `make soak-timing` measures the false positives and false negatives at this value.
constexpr double PAIRED_TIMING_DEFAULT_THRESHOLD = 0.01;

typedef struct {
    const GArray *settings; // from timing_settings_plan
    double threshold;       // the smallest significant change, as a fraction
    uint64_t seed;
    // By entry point: a setting that is timed in full, as the first one always is.
    unsigned required_settings[ENTRY_COUNT];
    bool skip_screening; // other settings are then used only to compare outputs
} paired_timing_config_t;

// Each array is indexed by entry point.
typedef struct {
    entry_set_t entries;                     // the timed entry points that both subjects have
    timing_ratio_t ratios[RATIO_MAX_SERIES]; // at the worst setting; times are in ns per item
    // The largest fraction of inputs whose outputs differ, or 0 if only isolated inputs do.
    double mismatch_fractions[ENTRY_COUNT];
    unsigned ratio_settings[ENTRY_COUNT], mismatch_settings[ENTRY_COUNT]; // where those occur
} paired_timing_t;

// Times `after_subject` against `before_subject` into `timing`. Screens every setting with a few
// pairs, and times the slowest one in full. A parameter of `before_subject` gets the value of the
// parameter with the same name in `after_subject`, if there is one.
bool paired_timing_measure(const subject_t *before_subject, const subject_t *after_subject,
                           const paired_timing_config_t *config, paired_timing_t *timing,
                           GError **error);

// Returns the worst verdict among the entry points of `timing`.
timing_verdict_t paired_timing_get_verdict(const paired_timing_t *timing);

#endif
