// The JSON file of a benchmark run. docs/nightly.md specifies the format.
#ifndef SC_BENCH_HISTORY_BENCHMARK_RUN_JSON_H
#define SC_BENCH_HISTORY_BENCHMARK_RUN_JSON_H

#include "bench/history/benchmark_run.h"

// Returns `run` as a JSON document. The caller frees the text.
char *benchmark_run_format_json(const benchmark_run_t *run);

// Reads the run at `path`. Returns NULL if the file is unreadable, corrupt or of a later format.
benchmark_run_t *benchmark_run_read_file(const char *path, GError **error);

#endif
