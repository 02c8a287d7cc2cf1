// A history directory: runs/ has one file per run, and builds/ has the builds that recent runs
// refer to. Files are added atomically and never modified, so the current state is that of the
// latest readable run.
#ifndef SC_BENCH_HISTORY_HISTORY_STORE_H
#define SC_BENCH_HISTORY_HISTORY_STORE_H

#include "bench/history/benchmark_run.h"

typedef struct {
    char *directory;
    int lock_fd;
    GPtrArray *runs;        // oldest first; holds only each benchmark's recent records
    GHashTable *trends;     // accumulated over all runs
    GPtrArray *read_errors; // one message per run file that was skipped
    unsigned latest_run_number, latest_corrupt_run_number;
    guint compaction_threshold; // the length of `runs` at which old records are next dropped
} history_store_t;

// Opens `directory`, creating it if necessary, and locks it exclusively. If another process holds
// the lock, calls `on_lock_wait` and blocks.
history_store_t *history_store_open(const char *directory,
                                    void (*on_lock_wait)(const char *directory), GError **error);

// Releases the lock and frees `store`.
void history_store_free(history_store_t *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(history_store_t, history_store_free)

// Returns the latest record of `name` without an error in the series of `series_run`, or NULL.
const benchmark_record_t *history_store_find_latest_record(const history_store_t *store,
                                                           const benchmark_run_t *series_run,
                                                           const char *name);

// Takes ownership of `run`, writes it, and deletes the builds that no recent run refers to.
bool history_store_add_run(history_store_t *store, benchmark_run_t *run, GError **error);

// Stores `contents` as a build. Returns its interned digest, or NULL on an error.
const char *history_store_add_build(const history_store_t *store, GBytes *contents, GError **error);

// Returns the path of the build `digest`, or of builds/ if `digest` is NULL. The caller frees it.
char *history_store_get_build_path(const history_store_t *store, const char *digest);

// Like history_store_get_build_path, but also restores the file's execute permission, which
// archives and CI artifacts often drop.
char *history_store_prepare_executable(const history_store_t *store, const char *digest);

// Returns whether the build `digest` exists and its contents match that digest.
bool history_store_has_build(const history_store_t *store, const char *digest);

#endif
