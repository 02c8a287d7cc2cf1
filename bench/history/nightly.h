// One nightly run: stores each benchmark's build, times it against its baselines, and classifies
// it.
#ifndef SC_BENCH_HISTORY_NIGHTLY_H
#define SC_BENCH_HISTORY_NIGHTLY_H

#include "bench/history/history_store.h"
#include "suite/subjects/subject.h"

#include <stdint.h>

typedef struct {
    char **specs, **commands; // NULL-terminated
    const char *revision;
    subject_options_t options;
    GBytes *models_library; // see build_artifact_read
    double threshold;       // a fraction; for commands, at least COMMAND_TIMING_DEFAULT_THRESHOLD
    uint64_t seed;
    void (*on_record_finished)(const benchmark_record_t *record); // may be NULL
} nightly_config_t;

// Measures the subjects and commands of `config` against their baselines in `history`. A benchmark
// that fails gets a record with BENCHMARK_ERROR, and the others still run.
benchmark_run_t *nightly_run_benchmarks(const nightly_config_t *config,
                                        const history_store_t *history);

// Returns the git revision of the checkout that holds `file_path`, or of the working directory if
// `file_path` is NULL. Returns "unknown" outside a checkout.
const char *nightly_get_revision(const char *file_path);

#endif
