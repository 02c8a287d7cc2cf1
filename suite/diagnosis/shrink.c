// Resets the parameters and the view of a failing test case for as long as it still fails.
#include "suite/diagnosis/shrink.h"

#include "suite/numerics/direction.h"
#include "suite/run/limit_cases.h"

// A simpler view is accepted if it retains this fraction of the failure. The value is empirical.
constexpr double MIN_VIEW_RETAINED_FRACTION = 0.99;

// Runs `task`, and stores it in `failure` if it fails with at least `min_value`.
static bool reproduce_failure(check_run_t *run, check_index_t check_index, const task_t *task,
                              double min_value, finding_t *failure) {
    task_result_t result;
    executor_collect_results(run->executor, task, 1, &result);
    const outcome_t *outcome = &result.outcomes[check_index];
    if (outcome->verdict != VERDICT_FAIL || outcome->value < min_value)
        return false;
    *failure = (finding_t){*task, *outcome};
    return true;
}

static finding_t simplify_failure(check_run_t *run, check_index_t check_index, finding_t failure) {
    // Near the horizon, a simpler task may fail from rounding alone. The limit cases are at the
    // defaults and the bounds of the parameters already.
    if (limit_cases_is_near_horizon(run, &failure.task))
        return failure;
    const contract_t *contract = &run->subject->contract;
    task_t task = failure.task;
    task.checks = check_set_from_index(check_index);
    // A violation may come from one call among millions, so try to reproduce it with that call
    // alone.
    task_result_t single_call_result;
    task_t single_call_task = task;
    single_call_task.kind = TEST_CASE_SINGLE_CALL;
    single_call_task.single_call = failure.outcome.call;
    if (CHECKS[check_index]->finalize_case && failure.outcome.has_call) {
        executor_collect_results(run->executor, &single_call_task, 1, &single_call_result);
        task = single_call_result.outcomes[check_index].verdict == VERDICT_FAIL ? single_call_task
                                                                                : task;
    }

    // Repeat, because resetting one parameter may allow another to be reset.
    for (bool has_progress = true; has_progress;) {
        int non_default_count = 0;
        for (int i = 0; i < contract->param_count; i++)
            non_default_count += task.params[i] != contract->params[i].default_value;
        has_progress = false;
        for (int i = contract->param_count - 1; i >= 0; i--) {
            task_t simplified_task = task;
            simplified_task.params[i] = contract->params[i].default_value;
            double min_value = non_default_count > 1 || CHECKS[check_index]->is_additive
                                   ? 0
                                   : MIN_RETAINED_FRACTION * failure.outcome.value;
            if (simplified_task.params[i] != task.params[i] &&
                reproduce_failure(run, check_index, &simplified_task, min_value, &failure)) {
                task = simplified_task;
                has_progress = --non_default_count > 0;
            }
        }
    }
    if (task.kind == TEST_CASE_VIEW && !failure.outcome.has_call) {
        double min_value = MIN_VIEW_RETAINED_FRACTION * failure.outcome.value;
        float side = task.view.wo.v[2] < 0 ? -1 : 1;
        task.view.wo = (vec3_t){{0, 0, side}};
        if (!reproduce_failure(run, check_index, &task, min_value, &failure)) {
            task.view.wo = direction_from_spherical(
                direction_get_theta(direction_fold_to_upper(failure.task.view.wo)), 0);
            task.view.wo.v[2] *= side;
            reproduce_failure(run, check_index, &task, min_value, &failure);
        }
    }
    return failure;
}

// Replaces the outcome of a failed integral with that of the task that its rerun command runs: the
// check alone, with the high budget. Returns false if that task does not fail.
static bool confirm_failure(check_run_t *run, check_index_t check_index, finding_t *failure) {
    if (!check_uses_integration(check_index) || failure->task.kind != TEST_CASE_VIEW ||
        failure->outcome.has_call)
        return true;
    finding_t confirmed_failure = *failure;
    task_t task = failure->task;
    task.checks = check_set_from_index(check_index);
    task.high_budget = true;
    bool has_failed = reproduce_failure(run, check_index, &task, 0, &confirmed_failure);
    failure->outcome = confirmed_failure.outcome;
    return has_failed;
}

finding_t shrink_failure(check_run_t *run, check_index_t check_index, finding_t failure) {
    finding_t simplified_failure = simplify_failure(run, check_index, failure);
    if (confirm_failure(run, check_index, &simplified_failure))
        return simplified_failure;
    confirm_failure(run, check_index, &failure);
    return failure;
}
