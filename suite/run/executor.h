// Runs check tasks on a subject runner. A crash, exit or timeout of the subject is a failure of the
// `runs` check. The task is then retried without the edge cases or the entry point that failed, so
// that other causes are found and the other checks still get an outcome.
#ifndef SC_RUN_EXECUTOR_H
#define SC_RUN_EXECUTOR_H

#include "suite/run/task.h"

// Each failure costs a new worker, so an entry point that keeps failing is disabled for all later
// tasks of the same kind. The limit applies to its timeouts in total, and to its consecutive
// failures, among which a timeout counts as several because it takes so long. Both values are
// empirical: they trade the time spent on a broken subject against the test cases that it gets.
enum { MAX_FAILURE_COUNT = 24, FAILURES_PER_TIMEOUT = 6 };

typedef struct executor executor_t;

// Returns an executor that borrows `subject` and `settings`. `output_fd` receives what the subject
// prints; -1 discards it.
executor_t *executor_create(const subject_t *subject, const run_settings_t *settings,
                            int output_fd);

// Stops the workers, and frees the executor.
void executor_free(executor_t *executor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(executor_t, executor_free)

// Shows "`action` `object`" in the progress line. `planned_count` is the number of tasks in the
// stage, or 0 if it is unknown.
void executor_begin_stage(executor_t *executor, const char *action, const char *object,
                          size_t planned_count);

// Receives the result of one task.
typedef void executor_result_fn_t(void *context, size_t task_index, const task_t *task,
                                  const task_result_t *result);

// Runs `tasks`, and calls `on_result` for each, in order. Does nothing after an error.
void executor_run_tasks(executor_t *executor, const task_t *tasks, size_t task_count,
                        executor_result_fn_t *on_result, void *context);

// Runs `tasks`, and stores `task_count` results. After an error, the results are zero.
void executor_collect_results(executor_t *executor, const task_t *tasks, size_t task_count,
                              task_result_t *results);

// Runs `tasks` in order in one new worker, with the subject and settings of `parent`, and stores
// `task_count` results. `output_fd` is as for executor_create.
void executor_collect_in_new_process(const executor_t *parent, const task_t *tasks,
                                     size_t task_count, int output_fd, task_result_t *results);

// Returns false, and sets `error`, if no worker could be started or a shader compilation timed out.
bool executor_check_error(const executor_t *executor, GError **error);

#endif
