#include "suite/runner/subject_runner.h"

#include "suite/platform/error.h"

#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { LOAD_ERROR_EXIT_STATUS = 2 };

// Shared memory that the parent reads after a worker has failed. The subject may have corrupted it.
typedef struct {
    call_trace_t call; // first, since it starts with the pool's heartbeat
    bool is_loading;
    char load_error[8192];
} worker_trace_t;

struct subject_runner {
    subject_runner_config_t config;
    pool_t *pool;
    GError *error;
    char stage[64];
    size_t completed_count, displayed_count, planned_count;

    // The jobs of the current chunk that have no result yet.
    char *pending_jobs;
    struct {
        size_t job_index;
        bool has_failed, should_retry;
    } pending[POOL_CAPACITY];

    worker_context_t *worker; // NULL in the parent
};

static const worker_placement_t *get_placement(const subject_runner_t *runner, const void *job) {
    return runner->config.placements ? &runner->config.placements[*(const unsigned *)job] : nullptr;
}

static const subject_t *get_subject(const subject_runner_t *runner, const void *job) {
    const worker_placement_t *placement = get_placement(runner, job);
    return placement ? placement->subject : runner->config.subject;
}

static void pin_to_core(int core) {
    cpu_set_t cpu_set;
    CPU_ZERO(&cpu_set);
    CPU_SET((size_t)core, &cpu_set);
    sched_setaffinity(0, sizeof cpu_set, &cpu_set);
}

static void start_worker(subject_runner_t *runner, const void *job, worker_trace_t *trace) {
    const worker_placement_t *placement = get_placement(runner, job);
    if (placement)
        pin_to_core(placement->core);
    if (runner->config.before_load)
        runner->config.before_load(runner->config.context, job);

    const subject_t *subject = get_subject(runner, job);
    GError *error = nullptr;
    trace->is_loading = true;
    trace->load_error[0] = '\0';
    runner->worker = worker_context_create(subject, &trace->call, &error);
    if (!runner->worker) {
        g_strlcpy(trace->load_error, error->message, sizeof trace->load_error);
        fprintf(stderr, "%s\n", error->message);
        _exit(LOAD_ERROR_EXIT_STATUS);
    }
    trace->is_loading = false;
    if (!runner->config.defer_setup) {
        subject_get_default_params(subject, runner->worker->params);
        worker_context_set_params(runner->worker, runner->worker->params);
    }
}

static void run_job(void *context, const void *job, void *result, void *trace) {
    subject_runner_t *runner = context;
    if (!runner->worker)
        start_worker(runner, job, trace);
    worker_context_reset_scratch(runner->worker);
    runner->config.run_job(runner->worker, runner->config.context, job, result);
}

static job_failure_t read_failure(worker_failure_t cause, const call_trace_t *trace) {
    job_failure_t failure = {.cause = cause, .entry = MIN((unsigned)trace->entry, ENTRY_COUNT)};
    long item_index = trace->item_index;
    failure.has_call = failure.entry == ENTRY_SETUP ||
                       (failure.entry < ENTRY_SETUP && item_index >= 0 && item_index < BATCH_MAX);
    if (failure.has_call)
        failure.call =
            input_batch_get_call(&trace->inputs, failure.entry,
                                 (size_t)CLAMP(item_index, 0, BATCH_MAX - 1), trace->used_random);
    return failure;
}

static void set_failure_error(subject_runner_t *runner, const subject_t *subject,
                              const job_failure_t *failure, const worker_trace_t *trace) {
    g_autofree char *description =
        pool_describe_failure(failure->cause, subject->options.timeout_seconds);
    if (!trace->is_loading) {
        // The compile time of a shader does not depend on the input.
        error_set(&runner->error, ERROR_SUBJECT, "%s: %s %s%s", subject->spec,
                  failure->entry < ENTRY_COUNT ? ENTRIES[failure->entry].symbol : "a worker",
                  description,
                  failure->cause.kind == WORKER_COMPILE_TIMED_OUT
                      ? ""
                      : "; 'shadecheck check' finds the input");
    } else if (*trace->load_error) {
        error_set(&runner->error, ERROR_BUILD, "cannot load %s: %.*s", subject->spec,
                  (int)sizeof trace->load_error, trace->load_error);
    } else {
        int output_fd = runner->config.output_fd;
        g_autofree char *last_line =
            output_fd > STDERR_FILENO ? output_capture_get_last_line(output_fd) : nullptr;
        error_set(&runner->error, ERROR_BUILD, "cannot load %s: it %s%s%s", subject->spec,
                  description, last_line ? ", after printing: " : "", last_line ? last_line : "");
    }
}

static void handle_failure(void *context, size_t pending_index, worker_failure_t cause,
                           const void *trace) {
    subject_runner_t *runner = context;
    const subject_runner_config_t *config = &runner->config;
    void *job = runner->pending_jobs + pending_index * config->job_size;
    const job_failure_t failure = read_failure(cause, trace);
    failure_action_t action =
        config->failure_policy
            ? config->failure_policy(config->context, runner->pending[pending_index].job_index,
                                     &failure, job)
            : FAILURE_ABORT;
    runner->pending[pending_index].has_failed = true;
    runner->pending[pending_index].should_retry = action == FAILURE_RETRY;
    if (action == FAILURE_ABORT && !runner->error) {
        set_failure_error(runner, get_subject(runner, job), &failure, trace);
        pool_cancel_tasks(runner->pool);
    }
}

static void report_progress(void *context, size_t started_count) {
    subject_runner_t *runner = context;
    // `started_count` restarts from 0 for the retries of a chunk.
    runner->displayed_count = MAX(runner->displayed_count, runner->completed_count + started_count);
    runner->config.report_progress(runner->config.subject->name, runner->stage,
                                   runner->displayed_count, runner->planned_count);
}

subject_runner_t *subject_runner_create(const subject_runner_config_t *config) {
    subject_runner_t *runner = g_new0(subject_runner_t, 1);
    runner->config = *config;
    runner->pending_jobs = g_aligned_alloc(POOL_CAPACITY, config->job_size, 64);
    runner->pool = pool_create(
        &(pool_config_t){.task_size = config->job_size,
                         .result_size = config->result_size,
                         .trace_size = sizeof(worker_trace_t),
                         .worker_count = config->worker_count,
                         .timeout_seconds = MAX(config->subject->options.timeout_seconds,
                                                config->min_timeout_seconds),
                         .output_fd = config->output_fd > 0 ? config->output_fd : -1,
                         .context = runner,
                         .run_task = run_job,
                         .on_failure = handle_failure,
                         .on_progress = config->report_progress ? report_progress : nullptr});
    return runner;
}

void subject_runner_free(subject_runner_t *runner) {
    pool_free(runner->pool);
    g_aligned_free(runner->pending_jobs);
    g_clear_error(&runner->error);
    g_free(runner);
}

void subject_runner_begin_stage(subject_runner_t *runner, const char *stage, size_t planned_count) {
    g_strlcpy(runner->stage, stage, sizeof runner->stage);
    runner->completed_count = runner->displayed_count = 0;
    runner->planned_count = planned_count;
}

// Runs each pending job once, and stores its result. Returns how many stay pending for a retry.
static size_t run_pending_jobs(subject_runner_t *runner, size_t pending_count, char *results) {
    size_t job_size = runner->config.job_size, result_size = runner->config.result_size;
    for (size_t i = 0; i < pending_count; i++)
        runner->pending[i].has_failed = runner->pending[i].should_retry = false;
    GError *pool_error = nullptr;
    const char *pool_results =
        pool_run_tasks(runner->pool, runner->pending_jobs, pending_count, &pool_error);
    if (pool_error)
        g_propagate_error(runner->error ? nullptr : &runner->error, pool_error);

    size_t retry_count = 0;
    for (size_t i = 0; i < pending_count && !runner->error; i++) {
        char *result = results + runner->pending[i].job_index * result_size;
        if (runner->pending[i].should_retry) {
            memmove(runner->pending_jobs + retry_count * job_size,
                    runner->pending_jobs + i * job_size, job_size);
            runner->pending[retry_count++] = runner->pending[i];
        } else if (runner->pending[i].has_failed) {
            memset(result, 0, result_size);
        } else {
            memcpy(result, pool_results + i * result_size, result_size);
        }
    }
    return retry_count;
}

bool subject_runner_run_jobs(subject_runner_t *runner, const void *jobs, size_t job_count,
                             void *results, GError **error) {
    size_t job_size = runner->config.job_size;
    for (size_t first_index = 0; first_index < job_count && !runner->error;
         first_index += POOL_CAPACITY) {
        size_t chunk_size = MIN(POOL_CAPACITY, job_count - first_index);
        memcpy(runner->pending_jobs, (const char *)jobs + first_index * job_size,
               chunk_size * job_size);
        for (size_t i = 0; i < chunk_size; i++)
            runner->pending[i].job_index = first_index + i;
        for (size_t pending_count = chunk_size; pending_count > 0;)
            pending_count = run_pending_jobs(runner, pending_count, results);
        runner->completed_count += chunk_size;
    }
    return subject_runner_check_error(runner, error);
}

bool subject_runner_check_error(const subject_runner_t *runner, GError **error) {
    if (runner->error)
        g_propagate_error(error, g_error_copy(runner->error));
    return !runner->error;
}

unsigned subject_runner_get_core_count(void) {
    cpu_set_t cpu_set;
    return sched_getaffinity(0, sizeof cpu_set, &cpu_set) == 0 ? (unsigned)CPU_COUNT(&cpu_set) : 1;
}
