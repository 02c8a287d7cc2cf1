// Acceptance of builds that a history reports as slower or different.
#ifndef SC_BENCH_HISTORY_ACCEPT_H
#define SC_BENCH_HISTORY_ACCEPT_H

#include "bench/history/history_store.h"

// Makes the latest build of each benchmark in `names` both of its baselines, if its record needs
// acceptance. An empty `names` selects every benchmark. Calls `on_accepted` with each such record,
// and adds one run per series to `history`. Returns the number of records, or -1 on an error.
int accept_latest_builds(history_store_t *history, char **names,
                         void (*on_accepted)(const benchmark_record_t *), GError **error);

#endif
