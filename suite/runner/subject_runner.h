// Runs jobs on worker processes that have loaded a subject. This is the only user of the pool: the
// checks, the analyses, the benchmarks and introspection all run their subjects through it.
#ifndef SC_RUNNER_SUBJECT_RUNNER_H
#define SC_RUNNER_SUBJECT_RUNNER_H

#include "suite/runner/worker_context.h"

// Runs one job in a worker. `result` is zeroed first. `context` points to the worker's copy of the
// memory, as it was when the worker was forked. Parameters set by one job stay for the next.
typedef void subject_runner_job_fn_t(worker_context_t *worker, void *context, const void *job,
                                     void *result);

// A crash, exit or timeout of the subject during a job.
typedef struct {
    worker_failure_t cause;
    entry_t entry; // the entry point that was running, or ENTRY_COUNT between calls
    bool has_call; // whether the call trace identifies one item of the batch
    call_record_t call;
} job_failure_t;

typedef enum {
    FAILURE_ABORT, // start no further job, and fail with an error that describes the failure
    FAILURE_RETRY, // run the job again after the other jobs of its chunk
    FAILURE_SKIP,  // continue; the result of the job is zero
} failure_action_t;

// Decides, in the parent, what follows a failure of job `job_index`. It may modify `job`, the
// runner's copy, for a retry. The order of calls for different jobs is not deterministic.
typedef failure_action_t failure_policy_fn_t(void *context, size_t job_index,
                                             const job_failure_t *failure, void *job);

// Reports that `started_count` jobs of `stage` have started. `planned_count` is 0 if unknown.
typedef void progress_fn_t(const char *subject_name, const char *stage, size_t started_count,
                           size_t planned_count);

// The subject that one worker loads, and the CPU core that it is pinned to.
typedef struct {
    const subject_t *subject;
    int core;
} worker_placement_t;

// The fields after `result_size` are optional.
typedef struct {
    const subject_t *subject;
    unsigned worker_count;
    subject_runner_job_fn_t *run_job;
    void *context; // passed to run_job, failure_policy and before_load
    size_t job_size, result_size;

    progress_fn_t *report_progress;
    failure_policy_fn_t *failure_policy; // if NULL, every failure is FAILURE_ABORT
    double min_timeout_seconds;          // a lower limit on the subject's timeout
    // Receives what the subject prints: STDERR_FILENO, or a descriptor from output_capture_create.
    // With 0 or -1, the output is discarded.
    int output_fd;
    // If set, the first job of a worker sets the parameters itself. Otherwise a new worker calls
    // the subject's setup with the default parameters.
    bool defer_setup;
    // If set, a job is an `unsigned` index into this array, and the first job of a worker selects
    // its subject and core. The client must ensure that no worker takes a second job.
    const worker_placement_t *placements;
    // Called in a new worker with its first job, before the subject is loaded.
    void (*before_load)(void *context, const void *job);
} subject_runner_config_t;

typedef struct subject_runner subject_runner_t;

// Returns a runner with a copy of `config`. Workers are forked when there are jobs for them.
subject_runner_t *subject_runner_create(const subject_runner_config_t *config);

// Stops the workers, and frees the runner.
void subject_runner_free(subject_runner_t *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(subject_runner_t, subject_runner_free)

// Names the stage that the following jobs belong to, and restarts the progress count.
void subject_runner_begin_stage(subject_runner_t *runner, const char *stage, size_t planned_count);

// Runs `job_count` jobs, and stores their results in `results`, which may be the array `jobs` if
// jobs and results have the same size. The workers stay for the next call. Returns false if a
// worker cannot be started or a failure aborts the run; every later call then fails with the same
// error.
bool subject_runner_run_jobs(subject_runner_t *runner, const void *jobs, size_t job_count,
                             void *results, GError **error);

// Returns false, and sets `error`, if a call of subject_runner_run_jobs has failed.
bool subject_runner_check_error(const subject_runner_t *runner, GError **error);

// Returns the number of cores that this process may run on.
unsigned subject_runner_get_core_count(void);

#endif
