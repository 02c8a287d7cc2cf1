// The outcome log: every task of a run so far, and the outcomes of each check on them.
#ifndef SC_RUN_OUTCOME_LOG_H
#define SC_RUN_OUTCOME_LOG_H

#include "suite/run/executor.h"

// One outcome of one check. It is smaller than an outcome_t, since a run keeps very many.
typedef struct {
    guint task_index; // in the log's `tasks`
    bool is_refined;  // the task was rerun with the high budget
    score_t score;
    const call_record_t *call; // NULL unless `score.has_call` is set
    const char *description;
    entry_set_t disabled_entries; // those that the task did not call because they had failed
} outcome_record_t;

// One cause of an additive check's outcome.
typedef struct {
    guint task_index;
    guint record_index; // of the outcome, in the log's `records` of the check
    cause_t cause;
    bool exceeds_allowance; // the total of its `allow` line is above the line's bound
    bool is_tolerated;      // it has no `allow` line, and the total of such is within the tolerance
    bool is_known;          // it lies in the region of a baseline's finding
} cause_record_t;

typedef struct {
    GStringChunk *descriptions;   // storage for the records
    GPtrArray *calls;             // storage for the records
    GArray *tasks;                // of task_t
    GArray *records[CHECK_COUNT]; // of outcome_record_t, by increasing task_index
    GArray *causes[CHECK_COUNT];  // of cause_record_t, by increasing task_index
} outcome_log_t;

// Initializes an empty log.
void outcome_log_init(outcome_log_t *outcome_log);

// Frees the contents of the log.
void outcome_log_clear(outcome_log_t *outcome_log);

// Appends a task, and a record for each of its outcomes. `context` is the outcome_log_t.
executor_result_fn_t outcome_log_add_result;

// Stores a copy of `outcome` in `record`.
void outcome_log_set_outcome(outcome_log_t *outcome_log, const outcome_t *outcome,
                             outcome_record_t *record);

// Returns the outcome that `record` stores.
outcome_t outcome_log_get_outcome(const outcome_record_t *record);

// Returns the task of `record`. The pointer is valid until a task is appended.
static inline const task_t *outcome_log_get_task(const outcome_log_t *outcome_log,
                                                 const outcome_record_t *record) {
    return &g_array_index(outcome_log->tasks, task_t, record->task_index);
}

// Returns cause `cause_index` of the check. The pointer is valid until a task is appended.
static inline cause_record_t *outcome_log_get_cause(const outcome_log_t *outcome_log,
                                                    check_index_t check_index, size_t cause_index) {
    return &g_array_index(outcome_log->causes[check_index], cause_record_t, cause_index);
}

// Returns record `record_index` of the check. The pointer is valid until a task is appended.
static inline outcome_record_t *outcome_log_get_record(const outcome_log_t *outcome_log,
                                                       check_index_t check_index,
                                                       size_t record_index) {
    return &g_array_index(outcome_log->records[check_index], outcome_record_t, record_index);
}

// Returns whether `score` has a worse verdict than `other`, or the same verdict and a larger value.
bool score_is_worse(const score_t *score, const score_t *other);

// Returns the check's worst record, or NULL if it has none. For an additive check, returns the
// first record with the worst verdict.
const outcome_record_t *outcome_log_find_worst(const outcome_log_t *outcome_log,
                                               check_index_t check_index);

#endif
