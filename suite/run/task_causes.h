// Completes the causes of a task in the main process, which alone sees crashes and timeouts.
#ifndef SC_RUN_TASK_CAUSES_H
#define SC_RUN_TASK_CAUSES_H

#include "suite/run/task.h"
#include "suite/runner/subject_runner.h"

// Returns the cause of `runs` for a crash, exit or timeout in `task`.
cause_t task_causes_describe_failure(const subject_t *subject, const task_t *task,
                                     const job_failure_t *failure);

// If an element of `earlier_causes` explains `cause`, gives `cause` its conditions. One retry then
// omits all of the edge cases that several retries have identified in an earlier task.
void task_causes_generalize_crash(const GArray *earlier_causes, cause_t *cause);

// Modifies `task` for a retry that omits the edge cases of `cause`, or that identifies its call.
// Returns false if the retry must omit the whole entry point.
bool task_causes_exclude_crash(const cause_t *cause, task_t *task);

// Removes the causes of `result` that are invalid: the subject may have overwritten shared memory.
void task_causes_validate(const contract_t *contract, task_result_t *result);

// Adds `failures`, the cause_t of the failed attempts at a task, to `result` and its outcome of
// `runs`.
void task_causes_add_failures(GArray *failures, task_result_t *result);

// Returns an `allow` line of the check's causes in `result` if each has one, and otherwise NULL.
const allow_declaration_t *task_causes_find_allow_line(const contract_t *contract,
                                                       const task_result_t *result,
                                                       check_index_t check_index);

#endif
