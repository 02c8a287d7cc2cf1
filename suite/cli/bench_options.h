// The options that several `bench` commands share.
#ifndef SC_CLI_BENCH_OPTIONS_H
#define SC_CLI_BENCH_OPTIONS_H

#include "bench/history/history_store.h"
#include "suite/cli/cli.h"

// Parses `text`, the value of --threshold in percent, into the fraction `threshold`. Leaves
// `threshold` unchanged if `text` is NULL.
bool bench_parse_threshold(const char *text, double *threshold, GError **error);

// Opens the history at `path`, the value of --history, and prints a warning for each unreadable
// run. Fails if `path` is NULL or empty.
history_store_t *bench_open_history(const char *path, GError **error);

#endif
