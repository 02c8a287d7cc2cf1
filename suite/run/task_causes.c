#include "suite/run/task_causes.h"

cause_t task_causes_describe_failure(const subject_t *subject, const task_t *task,
                                     const job_failure_t *failure) {
    g_autofree char *description =
        pool_describe_failure(failure->cause, subject->options.timeout_seconds);
    cause_t cause = cause_create(
        check_get_index(&check_runs),
        failure->cause.kind == WORKER_TIMED_OUT ? CAUSE_TIMEOUT : CAUSE_CRASH, failure->entry,
        failure->has_call ? &failure->call : nullptr, &subject->contract, task->params);
    if (failure->entry < ENTRY_COUNT)
        g_snprintf(cause.description, sizeof cause.description, "%s %s",
                   ENTRIES[failure->entry].symbol, description);
    else
        g_snprintf(cause.description, sizeof cause.description,
                   "the worker %s between calls: the subject may write outside its memory",
                   description);
    return cause;
}

void task_causes_generalize_crash(const GArray *earlier_causes, cause_t *cause) {
    for (guint i = 0; i < earlier_causes->len; i++) {
        const cause_t *earlier_cause = &g_array_index(earlier_causes, cause_t, i);
        if (cause_has_same_symptom(earlier_cause, cause) &&
            !(earlier_cause->condition_mask & ~cause->condition_mask))
            cause->condition_mask = earlier_cause->condition_mask;
    }
}

bool task_causes_exclude_crash(const cause_t *cause, task_t *task) {
    // Each retry of a hang would take the whole timeout.
    if (task->kind != TEST_CASE_EDGE_INPUTS || cause->kind != CAUSE_CRASH ||
        cause->entry >= ENTRY_SETUP)
        return false;
    if (!cause->has_call && !task->is_unbatched)
        return task->is_unbatched = true;
    call_exclusions_t *exclusions = &task->exclusions;
    if (!cause->condition_mask || exclusions->count == MAX_CALL_EXCLUSIONS)
        return false;
    exclusions->items[exclusions->count].entry = cause->entry;
    exclusions->items[exclusions->count++].condition_mask = cause->condition_mask;
    return true;
}

void task_causes_validate(const contract_t *contract, task_result_t *result) {
    guint valid_count = 0;
    for (guint i = 0; i < MIN(result->cause_count, MAX_TASK_CAUSES); i++) {
        cause_t *cause = &result->causes[i];
        cause->description[sizeof cause->description - 1] = '\0';
        if ((unsigned)cause->check_index < CHECK_COUNT && cause->kind < CAUSE_KIND_COUNT &&
            cause->entry < ENTRY_COUNT && cause->call.entry < ENTRY_COUNT &&
            cause->allow_index >= -1 && cause->allow_index < (int)contract->allowances->len)
            result->causes[valid_count++] = *cause;
    }
    result->cause_count = valid_count;
}

// Returns whether a retry has identified the call of `cause`, a failure of a whole batch.
static bool is_superseded(const GArray *failures, const cause_t *cause) {
    for (guint i = 0; i < failures->len && !cause->has_call; i++) {
        const cause_t *other = &g_array_index(failures, cause_t, i);
        if (other->has_call && cause_has_same_symptom(cause, other))
            return true;
    }
    return false;
}

void task_causes_add_failures(GArray *failures, task_result_t *result) {
    for (guint i = failures->len; i-- > 0;)
        if (is_superseded(failures, &g_array_index(failures, cause_t, i)))
            g_array_remove_index(failures, i);
    cause_list_reduce(MAX_TASK_CAUSES, failures);
    // The number of retries depends on the earlier tasks, so each cause counts once.
    for (guint i = 0; i < failures->len; i++)
        g_array_index(failures, cause_t, i).count = 1;
    const cause_t *first_cause = &g_array_index(failures, cause_t, 0);
    outcome_t *outcome = &result->outcomes[first_cause->check_index];
    *outcome = (outcome_t){.verdict = VERDICT_FAIL,
                           .value = outcome->value + failures->len,
                           .has_call = first_cause->has_call,
                           .is_timeout = first_cause->kind == CAUSE_TIMEOUT,
                           .call = first_cause->call};
    g_strlcpy(outcome->description, first_cause->description, sizeof outcome->description);
    g_array_append_vals(failures, result->causes, result->cause_count);
    task_result_set_causes(failures, result);
}

const allow_declaration_t *task_causes_find_allow_line(const contract_t *contract,
                                                       const task_result_t *result,
                                                       check_index_t check_index) {
    const allow_declaration_t *allow_line = nullptr;
    for (guint i = 0; i < result->cause_count; i++) {
        const cause_t *cause = &result->causes[i];
        if (cause->check_index != check_index)
            continue;
        if (cause->allow_index < 0)
            return nullptr;
        allow_line = &g_array_index(contract->allowances, allow_declaration_t, cause->allow_index);
    }
    return allow_line;
}
