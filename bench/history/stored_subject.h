// Times the current build of a subject against a stored one, at the settings of a nightly run.
#ifndef SC_BENCH_HISTORY_STORED_SUBJECT_H
#define SC_BENCH_HISTORY_STORED_SUBJECT_H

#include "bench/history/history_store.h"
#include "bench/timing/paired_timing.h"

typedef struct {
    const history_store_t *history;
    const subject_t *subject;
    const benchmark_record_t *record; // gives the current build and the threshold
    // The settings of this record's alarms are measured again, whatever --set selects. May be NULL.
    const benchmark_record_t *previous_record;
    uint64_t seed;
} stored_subject_t;

// The result of a timing against one stored build.
typedef struct {
    paired_timing_t timing;
    // By entry point, as in entry_timing_t.
    const char *ratio_settings[ENTRY_COUNT], *mismatch_settings[ENTRY_COUNT];
} build_timing_t;

// Times the current build against `baseline_build`. If that points to the current build of the
// record, this is the control, which is timed only at the defaults.
bool stored_subject_measure(const stored_subject_t *stored, const build_info_t *baseline_build,
                            build_timing_t *result, GError **error);

#endif
