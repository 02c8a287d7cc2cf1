// Runs trials in two new processes, one per subject, which alternate on one core and use the same
// memory.
#ifndef SC_BENCH_TIMING_TRIAL_PAIR_H
#define SC_BENCH_TIMING_TRIAL_PAIR_H

#include "bench/timing/ratio.h"
#include "bench/timing/timing_settings.h"
#include "suite/subjects/subject.h"

#include <stdint.h>

// One entry point at one setting.
typedef struct {
    entry_t entry;
    unsigned setting_index;
    timing_pair_t times; // the result of TRIAL_TIME, in ns per item
    double
        mismatch_fraction; // the result of TRIAL_COMPARE_OUTPUTS; 0 if only isolated inputs differ
} trial_t;

typedef enum { TRIAL_TIME, TRIAL_COMPARE_OUTPUTS } trial_kind_t;

typedef struct {
    const subject_t *subjects[2]; // before, after
    const GArray *settings;       // of timing_setting_t
    uint64_t seed;
    uint64_t pair_count; // so far; selects the address layout, and the subject that runs first
} trial_pair_t;

// Runs each trial_t of `trials` in one pair of processes, and stores its result in it.
bool trial_pair_run(trial_pair_t *pair, trial_kind_t kind, GArray *trials, GError **error);

#endif
