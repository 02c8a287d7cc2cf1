// The rules that classify a benchmark's timings and update its baselines.
#ifndef SC_BENCH_HISTORY_REGRESSION_POLICY_H
#define SC_BENCH_HISTORY_REGRESSION_POLICY_H

#include "bench/history/benchmark_run.h"

// Sets the statuses of `record` from its ratios, and updates its baselines. `previous_record` is
// the benchmark's latest record without an error, or NULL.
void regression_policy_apply(benchmark_record_t *record, const benchmark_record_t *previous_record);

// Returns whether the build of `record` is slower, has different outputs, or has a baseline that no
// longer runs.
bool regression_policy_needs_acceptance(const benchmark_record_t *record);

// Returns whether any record of `run` needs acceptance.
bool regression_policy_run_needs_acceptance(const benchmark_run_t *run);

// Makes the current build of `record` both of its baselines, and clears its regression.
void regression_policy_accept_build(benchmark_record_t *record);

#endif
