// Reruns a failed task with a correction.
#include "suite/diagnosis/hint_context.h"

outcome_t hint_run_with_correction(const hint_context_t *context, const task_t *failed_task,
                                   correction_t correction) {
    task_t task = *failed_task;
    task.checks = check_set_from_index(context->check_index);
    task.high_budget = false;
    task.correction = correction;
    task_result_t result;
    executor_collect_results(context->run->executor, &task, 1, &result);
    outcome_t *outcome = &result.outcomes[context->check_index];
    // Any sufficiently large factor satisfies a lower limit, so the corrected albedo must also not
    // exceed the limit.
    if (context->check->albedo_limit == ALBEDO_LIMIT_LOWER && outcome->verdict == VERDICT_PASS &&
        outcome->value < -CORRECTED_ALBEDO_TOLERANCE)
        outcome->verdict = VERDICT_FAIL;
    return *outcome;
}

bool hint_passes_with_correction(const hint_context_t *context, const task_t *failed_task,
                                 correction_t correction) {
    return hint_run_with_correction(context, failed_task, correction).verdict == VERDICT_PASS;
}
