#include "suite/run/outcome_log.h"

#include <string.h>

void outcome_log_init(outcome_log_t *outcome_log) {
    outcome_log->descriptions = g_string_chunk_new(1 << 14);
    outcome_log->calls = g_ptr_array_new_with_free_func(g_free);
    outcome_log->tasks = g_array_new(FALSE, FALSE, sizeof(task_t));
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        outcome_log->records[i] = g_array_new(FALSE, FALSE, sizeof(outcome_record_t));
        outcome_log->causes[i] = g_array_new(FALSE, FALSE, sizeof(cause_record_t));
    }
}

void outcome_log_clear(outcome_log_t *outcome_log) {
    g_string_chunk_free(outcome_log->descriptions);
    g_ptr_array_unref(outcome_log->calls);
    g_array_unref(outcome_log->tasks);
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        g_array_unref(outcome_log->records[i]);
        g_array_unref(outcome_log->causes[i]);
    }
}

void outcome_log_set_outcome(outcome_log_t *outcome_log, const outcome_t *outcome,
                             outcome_record_t *record) {
    record->score = outcome->score;
    // The subject may have overwritten the terminator in shared memory.
    gssize length = (gssize)strnlen(outcome->description, sizeof outcome->description - 1);
    record->description =
        length ? g_string_chunk_insert_len(outcome_log->descriptions, outcome->description, length)
               : "";
    record->call = outcome->has_call ? g_memdup2(&outcome->call, sizeof outcome->call) : nullptr;
    if (record->call)
        g_ptr_array_add(outcome_log->calls, (void *)record->call);
}

outcome_t outcome_log_get_outcome(const outcome_record_t *record) {
    outcome_t outcome = {.score = record->score,
                         .call = record->call ? *record->call : (call_record_t){}};
    g_strlcpy(outcome.description, record->description, sizeof outcome.description);
    return outcome;
}

void outcome_log_add_result(void *context, size_t task_index, const task_t *task,
                            const task_result_t *result) {
    (void)task_index;
    outcome_log_t *outcome_log = context;
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        if (result->outcomes[i].verdict != VERDICT_NONE) {
            outcome_record_t record = {outcome_log->tasks->len,
                                       .disabled_entries = result->disabled_entries};
            outcome_log_set_outcome(outcome_log, &result->outcomes[i], &record);
            g_array_append_val(outcome_log->records[i], record);
        }
    }
    for (guint k = 0; k < result->cause_count; k++) {
        check_index_t i = result->causes[k].check_index;
        if (result->outcomes[i].verdict == VERDICT_NONE)
            continue;
        cause_record_t record = {outcome_log->tasks->len, outcome_log->records[i]->len - 1,
                                 result->causes[k]};
        g_array_append_val(outcome_log->causes[i], record);
    }
    g_array_append_vals(outcome_log->tasks, task, 1);
}

bool score_is_worse(const score_t *score, const score_t *other) {
    return score->verdict != other->verdict ? score->verdict > other->verdict
                                            : score->value > other->value;
}

const outcome_record_t *outcome_log_find_worst(const outcome_log_t *outcome_log,
                                               check_index_t check_index) {
    const outcome_record_t *worst_record = nullptr;
    for (size_t i = 0; i < outcome_log->records[check_index]->len; i++) {
        const outcome_record_t *record = outcome_log_get_record(outcome_log, check_index, i);
        if (!worst_record || (CHECKS[check_index]->is_additive
                                  ? record->score.verdict > worst_record->score.verdict
                                  : score_is_worse(&record->score, &worst_record->score)))
            worst_record = record;
    }
    return worst_record;
}
