// Tests the subject runner's chunking, failure policies, worker context and CPU affinity.
#include "suite/checks/check.h"
#include "suite/platform/error.h"
#include "suite/runner/subject_open.h"
#include "suite/runner/subject_runner.h"
#include "suite/tests/harness.h"

#include <sched.h>
#include <signal.h>

TestSuite(subject_runner, .timeout = SUITE_TIMEOUT_SECONDS);

// More than two chunks, with a partial one at the end.
enum { JOB_COUNT = 2 * POOL_CAPACITY + 7 };

static subject_t *open_ggx(void) {
    subject_t *subject = subject_open(
        "ggx", &(subject_options_t){.timeout_seconds = 60, .check_ids = check_get_ids()}, nullptr);
    cr_assert(subject);
    return subject;
}

// Returns a runner whose jobs and results are of type int.
static subject_runner_t *create_runner(const subject_t *subject, unsigned worker_count,
                                       subject_runner_job_fn_t *run_job,
                                       failure_policy_fn_t *failure_policy) {
    return subject_runner_create(&(subject_runner_config_t){.subject = subject,
                                                            .worker_count = worker_count,
                                                            .run_job = run_job,
                                                            .job_size = sizeof(int),
                                                            .result_size = sizeof(int),
                                                            .failure_policy = failure_policy});
}

// Squares the job. A negative job crashes after it has written its result.
static void square_or_crash(worker_context_t *worker, void *context, const void *job,
                            void *result) {
    (void)worker, (void)context;
    int value = *(const int *)job;
    *(int *)result = value * value;
    if (value < 0)
        raise(SIGSEGV);
}

Test(subject_runner, results_keep_job_order_and_may_replace_jobs) {
    g_autoptr(subject_t) subject = open_ggx();
    g_autoptr(subject_runner_t) runner = create_runner(subject, 3, square_or_crash, nullptr);
    int values[JOB_COUNT];
    for (int i = 0; i < JOB_COUNT; i++)
        values[i] = i;
    cr_assert(subject_runner_run_jobs(runner, values, JOB_COUNT, values, nullptr));
    for (int i = 0; i < JOB_COUNT; i++)
        cr_expect_eq(values[i], i * i, "job %d", i);
}

Test(subject_runner, default_policy_aborts_and_later_calls_fail) {
    g_autoptr(subject_t) subject = open_ggx();
    g_autoptr(subject_runner_t) runner = create_runner(subject, 2, square_or_crash, nullptr);
    int results[3];
    g_autoptr(GError) error = nullptr;
    cr_assert_not(subject_runner_run_jobs(runner, (int[]){1, -2, 3}, 3, results, &error));
    cr_expect(g_error_matches(error, SHADECHECK_ERROR, ERROR_SUBJECT));
    expect_contains(error->message, "ggx: a worker crashed");
    cr_expect_not(subject_runner_run_jobs(runner, (int[]){1}, 1, results, nullptr));
    cr_expect_not(subject_runner_check_error(runner, nullptr));
}

// Skips the job -1. Retries -3 as -2, and -2 as its own index, which then succeeds.
static failure_action_t retry_or_skip(void *context, size_t job_index, const job_failure_t *failure,
                                      void *job) {
    (void)context;
    cr_expect(failure->cause.kind == WORKER_CRASHED && failure->cause.code == SIGSEGV);
    cr_expect(failure->entry == ENTRY_COUNT && !failure->has_call);
    int *value = job;
    if (*value == -1)
        return FAILURE_SKIP;
    *value = *value == -3 ? -2 : (int)job_index;
    return FAILURE_RETRY;
}

Test(subject_runner, policy_retries_modified_jobs_and_zeroes_skipped_results) {
    g_autoptr(subject_t) subject = open_ggx();
    g_autoptr(subject_runner_t) runner = create_runner(subject, 2, square_or_crash, retry_or_skip);
    int jobs[JOB_COUNT], results[JOB_COUNT];
    for (int i = 0; i < JOB_COUNT; i++)
        jobs[i] = i;
    jobs[5] = jobs[JOB_COUNT - 2] = -1;
    jobs[3] = jobs[POOL_CAPACITY + 1] = -2;
    jobs[9] = jobs[JOB_COUNT - 1] = -3;
    cr_assert(subject_runner_run_jobs(runner, jobs, JOB_COUNT, results, nullptr));
    for (int i = 0; i < JOB_COUNT; i++)
        cr_expect_eq(results[i], jobs[i] == -1 ? 0 : i * i, "job %d", i);
}

static failure_action_t skip_job(void *context, size_t job_index, const job_failure_t *failure,
                                 void *job) {
    (void)context, (void)job_index, (void)failure, (void)job;
    return FAILURE_SKIP;
}

// Returns 1 if the scratch allocator is empty. A nonzero job aborts with a buffer allocated.
static void check_scratch_is_empty(worker_context_t *worker, void *context, const void *job,
                                   void *result) {
    (void)context;
    *(int *)result = scratch_get_mark(worker->scratch).used_size == 0;
    SCRATCH(worker->scratch, input_batch_t, inputs);
    input_batch_init(0, inputs);
    if (*(const int *)job)
        pool_abort_task(&(worker_failure_t){.kind = WORKER_TASK_ABORTED});
}

Test(subject_runner, scratch_is_reset_after_aborted_job) {
    g_autoptr(subject_t) subject = open_ggx();
    g_autoptr(subject_runner_t) runner =
        create_runner(subject, 1, check_scratch_is_empty, skip_job);
    int results[3];
    cr_assert(subject_runner_run_jobs(runner, (int[]){0, 1, 0}, 3, results, nullptr));
    cr_expect_arr_eq(results, ((int[]){1, 0, 1}), sizeof results);
}

static void get_is_configured(worker_context_t *worker, void *context, const void *job,
                              void *result) {
    (void)context, (void)job;
    *(bool *)result = worker->instance.is_configured;
}

Test(subject_runner, setup_runs_before_first_job_unless_deferred) {
    g_autoptr(subject_t) subject = open_ggx();
    for (int defer_setup = 0; defer_setup < 2; defer_setup++) {
        g_autoptr(subject_runner_t) runner =
            subject_runner_create(&(subject_runner_config_t){.subject = subject,
                                                             .worker_count = 1,
                                                             .run_job = get_is_configured,
                                                             .job_size = 1,
                                                             .result_size = sizeof(bool),
                                                             .defer_setup = defer_setup});
        bool is_configured;
        cr_assert(subject_runner_run_jobs(runner, "", 1, &is_configured, nullptr));
        cr_expect_eq(is_configured, !defer_setup);
    }
}

// Returns the worker's core, or -1 if it may run on several.
static void get_pinned_core(worker_context_t *worker, void *context, const void *job,
                            void *result) {
    (void)worker, (void)context, (void)job;
    *(int *)result = subject_runner_get_core_count() == 1 ? sched_getcpu() : -1;
}

Test(subject_runner, placement_pins_worker_to_core) {
    g_autoptr(subject_t) subject = open_ggx();
    int expected_core = sched_getcpu(), core;
    const worker_placement_t placements[] = {{}, {subject, expected_core}};
    g_autoptr(subject_runner_t) runner =
        subject_runner_create(&(subject_runner_config_t){.subject = subject,
                                                         .worker_count = 1,
                                                         .run_job = get_pinned_core,
                                                         .job_size = sizeof(unsigned),
                                                         .result_size = sizeof core,
                                                         .placements = placements});
    cr_assert(subject_runner_run_jobs(runner, &(unsigned){1}, 1, &core, nullptr));
    cr_expect_eq(core, expected_core);
}
