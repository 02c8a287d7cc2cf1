// Paired timing of whole commands with hyperfine.
#ifndef SC_BENCH_TIMING_COMMAND_TIMING_H
#define SC_BENCH_TIMING_COMMAND_TIMING_H

#include "bench/timing/ratio.h"

// An empirical choice: process startup and file I/O make a command noisier than a kernel, so a
// lower threshold would leave more comparisons inconclusive.
constexpr double COMMAND_TIMING_DEFAULT_THRESHOLD = 0.05;

// Times the command `after_argv` against `before_argv`, alternating which runs
// first. Times in `ratio` are in milliseconds. Fails if either exits with a nonzero status.
bool command_timing_measure(char *const *before_argv, char *const *after_argv, double threshold,
                            timing_ratio_t *ratio, GError **error);

#endif
