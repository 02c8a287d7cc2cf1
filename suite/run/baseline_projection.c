#include "suite/run/baseline_projection.h"

#include <math.h>

// The smallest sweep gives a range its two ends and 12 stratified values. A parameter that took
// fewer distinct values was a list, and the baseline covers nothing between them.
enum { MIN_VALUES_PER_RANGE = 14 };

// The fraction of a range by which a fault may extend beyond the test cases that found it. Those 12
// strata leave gaps of up to a sixth.
constexpr float MAX_RELATIVE_GAP = 0.25f;

// Another value of a parameter changes the inputs that a check generates, and so its value, by
// more than a replay does. Empirical.
constexpr double MAX_PROJECTION_GROWTH_FACTOR = 1.05;

// Stores the covered values of the parameter `index` that are nearest to `value`, from below and
// from above. A side without one takes that of the other side. Both are `value` if it is covered
// itself, or if the subject's declarations no longer permit any covered value.
static void find_covered_values(const check_run_t *run, const baseline_cases_t *baseline, int index,
                                float value, float *lower_value, float *upper_value) {
    const parameter_t *parameter = &run->subject->contract.params[index];
    float distinct_values[MIN_VALUES_PER_RANGE], lower = -INFINITY, upper = INFINITY;
    bool has_smaller = false, has_larger = false;
    int distinct_count = 0;
    for (guint k = 0; k < baseline->cases->len; k++) {
        float covered_value = baseline_cases_get(baseline, k)->task.params[index];
        int position = 0;
        while (position < distinct_count && distinct_values[position] != covered_value)
            position++;
        if (position == distinct_count && distinct_count < MIN_VALUES_PER_RANGE)
            distinct_values[distinct_count++] = covered_value;
        has_smaller |= covered_value <= value;
        has_larger |= covered_value >= value;
        if (!baseline_cases_is_valid_value(parameter, covered_value, parameter->declared_range[0],
                                           parameter->declared_range[1]))
            continue;
        lower = covered_value <= value ? fmaxf(lower, covered_value) : lower;
        upper = covered_value >= value ? fminf(upper, covered_value) : upper;
    }
    bool is_covered = distinct_count == MIN_VALUES_PER_RANGE && has_smaller && has_larger;
    if (is_covered || (isinf(lower) && isinf(upper)))
        lower = upper = value;
    *lower_value = isinf(lower) ? upper : lower;
    *upper_value = isinf(upper) ? lower : upper;
}

// Returns whether the range of the parameter `index` was narrowed, as --set does, to values that
// the baseline covered and that lie far from all of its failures. No path could show that gap.
static bool is_range_clear_of_faults(const check_run_t *run, const baseline_cases_t *baseline,
                                     check_index_t check_index, int index) {
    const parameter_t *parameter = &run->subject->contract.params[index];
    if (baseline->param_indices[index] < 0)
        return false;
    const result_param_t *stored_parameter =
        &g_array_index(baseline->subject->params, result_param_t, baseline->param_indices[index]);
    if (parameter->min < stored_parameter->minimum || parameter->max > stored_parameter->maximum)
        return false;
    float margin = MAX_RELATIVE_GAP * (stored_parameter->maximum - stored_parameter->minimum);
    bool has_smaller = false, has_larger = false;
    for (guint k = 0; k < baseline->cases->len; k++) {
        const baseline_case_t *test_case = baseline_cases_get(baseline, k);
        if (baseline_point_is_fault(test_case->points[check_index])) {
            has_smaller |= test_case->task.params[index] - margin <= parameter->max;
            has_larger |= test_case->task.params[index] + margin >= parameter->min;
        }
    }
    return !has_smaller || !has_larger;
}

static bool has_same_parameters(const task_t *task, const task_t *other) {
    for (int i = 0; i < MAX_PARAMS; i++)
        if (task->params[i] != other->params[i])
            return false;
    return true;
}

static bool is_failure_repeated(const check_run_t *run, check_index_t check_index, score_t score,
                                const task_t *task) {
    task_result_t result;
    // The run's executor may have disabled the entry point that crashed.
    if (CHECKS[check_index] == &check_runs)
        executor_collect_in_new_process(run->executor, task, 1, -1, &result);
    else
        executor_collect_results(run->executor, task, 1, &result);
    score_t projected_score = result.outcomes[check_index].score;
    if (projected_score.verdict == VERDICT_NONE)
        return false;
    // An inconclusive outcome has no size to compare, nor has a count among adaptively chosen
    // calls.
    bool has_adaptive_calls =
        CHECKS[check_index]->is_additive && task->kind != TEST_CASE_EDGE_INPUTS;
    if (score.verdict != VERDICT_FAIL || has_adaptive_calls ||
        projected_score.verdict == VERDICT_ABORTED || !isfinite(projected_score.error))
        return projected_score.verdict > VERDICT_PASS;
    return !baseline_score_exceeds(run, check_index, score, projected_score,
                                   MAX_PROJECTION_GROWTH_FACTOR);
}

bool baseline_project_failure(const check_run_t *run, const baseline_cases_t *baseline,
                              check_index_t check_index, finding_t *failure) {
    for (int i = 0; i < run->subject->contract.param_count; i++)
        if (is_range_clear_of_faults(run, baseline, check_index, i))
            return false;
    failure->task.seed = task_get_seed(&failure->task, run->subject, run->settings);
    // A passive check counts the calls of the other checks, and an active one needs none of them.
    if (!CHECKS[check_index]->finalize_case)
        failure->task.checks = check_set_from_index(check_index);
    task_t projections[2] = {failure->task, failure->task};
    for (int i = 0; i < run->subject->contract.param_count; i++)
        find_covered_values(run, baseline, i, failure->task.params[i], &projections[0].params[i],
                            &projections[1].params[i]);
    if (has_same_parameters(&projections[0], &failure->task))
        return true;
    for (int k = 0; k < (has_same_parameters(&projections[0], &projections[1]) ? 1 : 2); k++) {
        if (is_failure_repeated(run, check_index, failure->outcome.score, &projections[k])) {
            failure->task = projections[k];
            return true;
        }
    }
    return false;
}
