#include "suite/run/executor.h"

#include "suite/checks/common/outcome.h"
#include "suite/run/task_causes.h"

#include <string.h>

// Entry points are disabled only between chunks, so that the result does not depend on --jobs.
// Chunks have this size at the start and after a failure, so that the limit takes effect early.
enum { SMALL_CHUNK_SIZE = 4 };

constexpr entry_set_t ALL_ENTRIES_DISABLED = ~(entry_set_t)0;

// The failures of one task in the current chunk.
typedef struct {
    entry_set_t disabled_entries;
    bool has_failed;
    bool is_timeout; // of the first failure
    GArray *causes;  // of cause_t; NULL until the task fails
} task_state_t;

struct executor {
    const subject_t *subject;
    const run_settings_t *settings;
    subject_runner_t *runner;

    // By kind of task and entry point. Index ENTRY_COUNT is for failures between calls.
    unsigned timeout_counts[TEST_CASE_KIND_COUNT][ENTRY_COUNT + 1];
    unsigned consecutive_failures[TEST_CASE_KIND_COUNT][ENTRY_COUNT + 1];
    GArray *crash_causes; // of cause_t: the crashes of edge cases in earlier chunks
    bool had_failure;     // in any chunk
    bool last_chunk_succeeded;
    test_case_kind_t last_kind; // of the previous chunk

    // The current chunk. A task with all entry points disabled has a state but no job.
    task_state_t states[POOL_CAPACITY];
    task_state_t *job_states[POOL_CAPACITY];
    task_t jobs[POOL_CAPACITY];
    task_result_t job_results[POOL_CAPACITY];
};

static void execute_task(worker_context_t *worker, void *context, const void *job, void *result) {
    task_execute(worker, ((const executor_t *)context)->settings, job, result);
}

// A failure in the setup or between calls cannot be attributed to one entry point.
static entry_set_t get_entries_to_disable(entry_t failed_entry) {
    return failed_entry < ENTRY_SETUP ? ENTRY_BIT(failed_entry) : ALL_ENTRIES_DISABLED;
}

// Records `failure`, and returns its cause.
static cause_t record_failure(const executor_t *executor, const task_t *task,
                              const job_failure_t *failure, task_state_t *state) {
    if (!state->has_failed) {
        state->is_timeout = failure->cause.kind == WORKER_TIMED_OUT;
        state->causes = g_array_new(FALSE, FALSE, sizeof(cause_t));
    }
    state->has_failed = true;
    cause_t cause = task_causes_describe_failure(executor->subject, task, failure);
    if (task->kind == TEST_CASE_EDGE_INPUTS)
        task_causes_generalize_crash(executor->crash_causes, &cause);
    cause_list_add(&cause, state->causes);
    return cause;
}

// The failure policy.
static failure_action_t disable_failed_entry(void *context, size_t job_index,
                                             const job_failure_t *failure, void *job) {
    // This is not a fault of the subject, and would recur in every task.
    if (failure->cause.kind == WORKER_COMPILE_TIMED_OUT)
        return FAILURE_ABORT;
    executor_t *executor = context;
    task_t *task = job;
    task_state_t *state = executor->job_states[job_index];
    executor->timeout_counts[task->kind][failure->entry] += failure->cause.kind == WORKER_TIMED_OUT;
    cause_t cause = record_failure(executor, task, failure, state);
    if (task_causes_exclude_crash(&cause, task))
        return FAILURE_RETRY;
    state->disabled_entries |= get_entries_to_disable(failure->entry);
    if (state->disabled_entries == task->disabled_entries ||
        state->disabled_entries == ALL_ENTRIES_DISABLED)
        return FAILURE_SKIP;
    task->disabled_entries = state->disabled_entries;
    return FAILURE_RETRY;
}

executor_t *executor_create(const subject_t *subject, const run_settings_t *settings,
                            int output_fd) {
    executor_t *executor = g_new0(executor_t, 1);
    executor->subject = subject;
    executor->settings = settings;
    executor->crash_causes = g_array_new(FALSE, FALSE, sizeof(cause_t));
    executor->runner = subject_runner_create(
        &(subject_runner_config_t){.subject = subject,
                                   .worker_count = settings->job_count,
                                   .run_job = execute_task,
                                   .context = executor,
                                   .job_size = sizeof(task_t),
                                   .result_size = sizeof(task_result_t),
                                   .report_progress = settings->report_progress,
                                   .failure_policy = disable_failed_entry,
                                   .output_fd = output_fd,
                                   .defer_setup = true});
    return executor;
}

void executor_free(executor_t *executor) {
    subject_runner_free(executor->runner);
    g_array_unref(executor->crash_causes);
    for (size_t i = 0; i < POOL_CAPACITY; i++)
        g_clear_pointer(&executor->states[i].causes, g_array_unref);
    g_free(executor);
}

void executor_begin_stage(executor_t *executor, const char *action, const char *object,
                          size_t planned_count) {
    g_autofree char *stage = g_strjoin(" ", action, object, nullptr);
    subject_runner_begin_stage(executor->runner, stage, planned_count);
}

bool executor_check_error(const executor_t *executor, GError **error) {
    return subject_runner_check_error(executor->runner, error);
}

// Marks the checks that a disabled entry point left without an outcome, or with a partial pass.
static void mark_aborted_checks(const task_t *task, entry_set_t disabled_entries,
                                task_result_t *result) {
    check_set_t passive_checks = check_set_subtract(task_get_passive_checks(task->checks),
                                                    check_set_from_check(&check_runs));
    check_set_t expected_checks =
        check_set_unite(task_get_active_checks(task->checks, task->kind), passive_checks);
    for (check_index_t i = 0; i < CHECK_COUNT && disabled_entries; i++) {
        outcome_t *outcome = &result->outcomes[i];
        bool is_partial = check_set_contains(passive_checks, i) && outcome->verdict == VERDICT_PASS;
        if (check_set_contains(expected_checks, i) &&
            (outcome->verdict == VERDICT_NONE || is_partial)) {
            *outcome = (outcome_t){.verdict = VERDICT_ABORTED};
            outcome_set_description(
                outcome, "the subject crashed, exited or timed out in this test case; see `runs`");
        }
    }
}

static void apply_allow_lines(const executor_t *executor, const task_t *task,
                              task_result_t *result) {
    const contract_t *contract = &executor->subject->contract;
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        outcome_t *outcome = &result->outcomes[i];
        outcome->allow_line =
            CHECKS[i]->is_additive && outcome->verdict == VERDICT_FAIL
                ? task_causes_find_allow_line(contract, result, i)
                : outcome_find_allow_line(outcome, i, contract, task->params,
                                          task->kind == TEST_CASE_VIEW ? &task->view.wo : nullptr);
        outcome->verdict = outcome->allow_line ? VERDICT_ALLOWED : outcome->verdict;
    }
}

// Includes the entry points that have reached MAX_FAILURE_COUNT. A single call is exempt, since it
// reproduces a known failure.
static entry_set_t get_disabled_entries(const executor_t *executor, const task_t *task) {
    entry_set_t disabled_entries = task->disabled_entries;
    for (entry_t entry = 0; entry <= ENTRY_COUNT && task->kind != TEST_CASE_SINGLE_CALL; entry++)
        if (MAX(executor->timeout_counts[task->kind][entry],
                executor->consecutive_failures[task->kind][entry]) >= MAX_FAILURE_COUNT)
            disabled_entries |= get_entries_to_disable(entry);
    return disabled_entries;
}

static void count_consecutive_failures(executor_t *executor, test_case_kind_t kind,
                                       const task_state_t *state) {
    for (entry_t entry = 0; entry <= ENTRY_COUNT; entry++) {
        unsigned *failure_count = &executor->consecutive_failures[kind][entry];
        bool is_disabled = !(get_entries_to_disable(entry) & ~state->disabled_entries);
        *failure_count =
            is_disabled ? *failure_count + (state->is_timeout ? FAILURES_PER_TIMEOUT : 1) : 0;
    }
}

// Adds to `result` what only the parent knows.
static void complete_result(executor_t *executor, const task_t *task, const task_state_t *state,
                            task_result_t *result) {
    mark_aborted_checks(task, state->disabled_entries, result);
    task_causes_validate(&executor->subject->contract, result);
    if (state->has_failed)
        task_causes_add_failures(state->causes, result);
    for (guint i = 0; i < result->cause_count && task->kind == TEST_CASE_EDGE_INPUTS; i++)
        if (result->causes[i].kind == CAUSE_CRASH && result->causes[i].condition_mask)
            cause_list_add(&result->causes[i], executor->crash_causes);
    result->disabled_entries = state->disabled_entries;
    result->has_worker_failure = state->has_failed;
    apply_allow_lines(executor, task, result);
}

// Fills `states` and `job_results`. Returns false after an error.
static bool run_chunk(executor_t *executor, const task_t *tasks, size_t task_count) {
    size_t job_count = 0;
    for (size_t i = 0; i < task_count; i++) {
        task_state_t *state = &executor->states[i];
        g_clear_pointer(&state->causes, g_array_unref);
        *state = (task_state_t){.disabled_entries = get_disabled_entries(executor, &tasks[i])};
        if (state->disabled_entries == ALL_ENTRIES_DISABLED)
            continue;
        executor->jobs[job_count] = tasks[i];
        executor->jobs[job_count].disabled_entries = state->disabled_entries;
        executor->job_states[job_count++] = state;
    }
    if (job_count < task_count)
        executor->job_states[job_count] = nullptr;
    return subject_runner_run_jobs(executor->runner, executor->jobs, job_count,
                                   executor->job_results, nullptr);
}

// After any failure, a chunk has one kind of task, and each kind starts with a small chunk: one
// kind may succeed only because its failing entry point has been disabled.
static size_t get_next_chunk_size(const executor_t *executor, const task_t *tasks,
                                  size_t task_count) {
    bool is_stable = executor->last_chunk_succeeded &&
                     (!executor->had_failure || tasks->kind == executor->last_kind);
    size_t max_size = MIN(is_stable ? POOL_CAPACITY : SMALL_CHUNK_SIZE, task_count), chunk_size = 1;
    while (chunk_size < max_size &&
           (!executor->had_failure || tasks[chunk_size].kind == tasks->kind))
        chunk_size++;
    return chunk_size;
}

void executor_run_tasks(executor_t *executor, const task_t *tasks, size_t task_count,
                        executor_result_fn_t *on_result, void *context) {
    for (size_t first_index = 0, chunk_size; first_index < task_count; first_index += chunk_size) {
        const task_t *chunk = tasks + first_index;
        chunk_size = get_next_chunk_size(executor, chunk, task_count - first_index);
        if (!run_chunk(executor, chunk, chunk_size))
            return;
        executor->last_chunk_succeeded = true;
        executor->last_kind = chunk->kind;
        for (size_t i = 0, job_index = 0; i < chunk_size; i++) {
            const task_state_t *state = &executor->states[i];
            executor->last_chunk_succeeded &= !state->has_failed;
            executor->had_failure |= state->has_failed;
            count_consecutive_failures(executor, chunk[i].kind, state);
            task_result_t *result = executor->job_states[job_index] == state
                                        ? &executor->job_results[job_index++]
                                        : &(task_result_t){};
            complete_result(executor, &chunk[i], state, result);
            on_result(context, first_index + i, &chunk[i], result);
        }
    }
}

static void copy_result(void *results, size_t task_index, const task_t *task,
                        const task_result_t *result) {
    (void)task;
    ((task_result_t *)results)[task_index] = *result;
}

void executor_collect_results(executor_t *executor, const task_t *tasks, size_t task_count,
                              task_result_t *results) {
    memset(results, 0, task_count * sizeof *results);
    executor_run_tasks(executor, tasks, task_count, copy_result, results);
}

void executor_collect_in_new_process(const executor_t *parent, const task_t *tasks,
                                     size_t task_count, int output_fd, task_result_t *results) {
    run_settings_t serial_settings = *parent->settings;
    serial_settings.job_count = 1;
    serial_settings.report_progress = nullptr;
    g_autoptr(executor_t) executor = executor_create(parent->subject, &serial_settings, output_fd);
    executor_collect_results(executor, tasks, task_count, results);
}
