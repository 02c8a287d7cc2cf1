// The relative time of each benchmark over the runs of one series. It is the product of the ratios
// to successive pinned builds, so it reflects changes in the code and not in the machine's speed.
#ifndef SC_BENCH_HISTORY_TREND_H
#define SC_BENCH_HISTORY_TREND_H

#include "bench/history/benchmark_run.h"

// Only the latest points are kept: four months of nightly runs.
enum { TREND_MAX_POINTS = 120 };

typedef struct {
    unsigned run_number;
    const char *revision;
    double relative_time, low, high; // relative to the first build, with its confidence interval
    double step_ratio;               // to the previous point; 1 if the change is not significant
    const char *previous_revision;   // of the previous point
} trend_point_t;

// Returns an empty table of trends, keyed by series, benchmark and entry point.
GHashTable *trend_create_table(void);

// Appends one point per timing of `run` to `trends`. Runs must be added oldest first.
void trend_add_run(GHashTable *trends, const benchmark_run_t *run);

// Returns the trend_point_t array, oldest first, of a timing that trend_add_run has added.
const GArray *trend_get_points(GHashTable *trends, const benchmark_run_t *series_run,
                               const char *record_name, const char *entry_name);

#endif
