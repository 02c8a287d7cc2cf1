// A pool of worker processes that take tasks from shared memory. A worker that crashes or hangs
// fails only its current task, and is replaced.
#ifndef SC_PLATFORM_POOL_H
#define SC_PLATFORM_POOL_H

#include <glib.h>
#include <stdint.h>

enum { POOL_CAPACITY = 128 }; // the maximum task count of one pool_run_tasks call

// The first member of a worker's trace, which is shared memory that outlives the worker.
typedef struct {
    volatile uint64_t counter; // a worker times out if it stops incrementing this
    volatile int is_compiling; // the timeout is extended while this is set
} pool_heartbeat_t;

typedef struct {
    enum {
        WORKER_CRASHED,
        WORKER_EXITED,
        WORKER_TIMED_OUT,
        WORKER_TASK_ABORTED,
        WORKER_COMPILE_TIMED_OUT
    } kind;
    int code;          // the signal number or the exit status
    char message[160]; // set by a worker that aborted its task
} worker_failure_t;

typedef struct {
    size_t task_size, result_size, trace_size;
    unsigned worker_count;
    double timeout_seconds; // the longest time between two heartbeats
    int output_fd;          // receives the workers' stdout and stderr; -1 discards them
    void *context;
    // Runs one task in a worker, on the worker's copy of `context`. `result` starts as zeros.
    void (*run_task)(void *context, const void *task, void *result, void *trace);
    // Called in the parent with the index of a task that failed.
    void (*on_failure)(void *context, size_t task, worker_failure_t failure, const void *trace);
    // Called in the parent about 50 times per second. May be NULL.
    void (*on_progress)(void *context, size_t started_count);
} pool_config_t;

typedef struct pool pool_t;

// Creates a pool. Workers are forked on demand, by pool_run_tasks.
pool_t *pool_create(const pool_config_t *config);

// Kills the workers and frees `pool`.
void pool_free(pool_t *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pool_t, pool_free)

// Runs `task_count` tasks. Returns their results, which are valid until the next call, or NULL if
// no worker could be started.
void *pool_run_tasks(pool_t *pool, const void *tasks, size_t task_count, GError **error);

// Cancels the tasks that have not started. Call it from `on_failure`.
void pool_cancel_tasks(pool_t *pool);

// Reports `failure` for the current task and returns to the worker's loop. Call it in a worker;
// unlike a crash, it does not cost a new process.
G_NORETURN void pool_abort_task(const worker_failure_t *failure);

// Returns a descriptor for `output_fd` that stores the output in memory.
int output_capture_create(void);

// Returns the last line written to `capture_fd`, or NULL if there is none.
char *output_capture_get_last_line(int capture_fd);

// Returns the lines in the last 4 KiB written to `capture_fd`. Free them with g_strfreev.
char **output_capture_get_last_lines(int capture_fd);

// Returns a description of `failure`, such as "crashed (Segmentation fault)".
char *pool_describe_failure(worker_failure_t failure, double timeout_seconds);

#endif
