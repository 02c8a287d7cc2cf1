// A group of new worker processes that run concurrently, each with a subject and pinned to a core.
#ifndef SC_BENCH_TIMING_WORKER_GROUP_H
#define SC_BENCH_TIMING_WORKER_GROUP_H

#include "suite/platform/scratch.h"
#include "suite/subjects/instance.h"

enum { WORKER_GROUP_MAX_SIZE = POOL_CAPACITY };

typedef struct worker_group worker_group_t;

typedef struct {
    worker_group_t *group;
    unsigned index;
    instance_t *instance; // at its default parameters
    scratch_t *scratch;
} group_worker_t;

typedef struct {
    unsigned worker_count;
    const subject_t *subjects[WORKER_GROUP_MAX_SIZE];
    int cores[WORKER_GROUP_MAX_SIZE];
    uint64_t layout_seed; // randomizes the subjects' load addresses
    // Runs in each worker, and stores its results in memory that `context` shares with the parent.
    void (*run_worker)(group_worker_t *worker, void *context);
    void *context;
} worker_group_config_t;

// Starts the workers of `config`, and waits for them. Fails if a subject crashes, times out or
// exits.
bool worker_group_run(const worker_group_config_t *config, GError **error);

// Blocks until another worker signals `worker`. Exits the process if the group has been aborted.
void worker_group_wait_signal(group_worker_t *worker);

// Wakes the worker `peer_index` from its current or next worker_group_wait_signal.
void worker_group_signal_peer(const group_worker_t *worker, unsigned peer_index);

// Blocks until every worker of the group has called this function.
void worker_group_wait_barrier(group_worker_t *worker);

#endif
