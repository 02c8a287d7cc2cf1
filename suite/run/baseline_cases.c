#include "suite/run/baseline_cases.h"

#include <math.h>
#include <string.h>

// A value may grow by the check's tolerance divided by this, since a relative limit alone would
// reject rounding in values near zero.
constexpr double TOLERANCE_DIVISOR = 10;

// The failed test cases that are rerun for each candidate mapping of a parameter. A wrong mapping
// changes most failures, so a few are enough.
enum { MAX_SAMPLE_COUNT = 12 };

typedef struct {
    guint case_index;
    check_index_t check_index;
} failure_sample_t;

bool baseline_score_exceeds(const check_run_t *run, check_index_t check_index, score_t score,
                            score_t earlier_score, double growth_factor) {
    double bound = isfinite(earlier_score.error) ? earlier_score.value + earlier_score.error : 0;
    double margin =
        CHECKS[check_index]->is_additive
            ? 0
            : check_get_tolerance(check_index, &run->subject->contract) / TOLERANCE_DIVISOR;
    return score.value - score.error > growth_factor * fmax(bound, 0) + margin;
}

int baseline_score_compare(const check_run_t *run, check_index_t check_index, score_t score,
                           const result_point_t *point) {
    score_t stored_score = baseline_point_get_score(point);
    return baseline_score_exceeds(run, check_index, score, stored_score, MAX_REPLAY_GROWTH_FACTOR) -
           baseline_score_exceeds(run, check_index, stored_score, score, MAX_REPLAY_GROWTH_FACTOR);
}

bool baseline_cases_is_valid_value(const parameter_t *parameter, float value, float min,
                                   float max) {
    bool is_listed = parameter->value_count == 0;
    for (int i = 0; i < parameter->value_count; i++)
        is_listed |= parameter->values[i] == value;
    return value >= min && value <= max && (is_listed || min == max);
}

bool baseline_cases_is_replayable(const check_run_t *run, const task_t *task) {
    bool is_replayable = task->kind < (test_case_kind_t)CASE_OTHER;
    for (int i = 0; i < run->subject->contract.param_count; i++) {
        const parameter_t *parameter = &run->subject->contract.params[i];
        is_replayable &= baseline_cases_is_valid_value(parameter, task->params[i], parameter->min,
                                                       parameter->max);
    }
    return is_replayable;
}

static void translate_parameters(const check_run_t *run, const baseline_cases_t *baseline,
                                 baseline_case_t *test_case) {
    for (int i = 0; i < run->subject->contract.param_count; i++)
        test_case->task.params[i] = baseline->param_indices[i] < 0
                                        ? baseline->neutral_values[i]
                                        : test_case->stored_params[baseline->param_indices[i]];
}

static void read_cases(const check_run_t *run, baseline_cases_t *baseline) {
    const result_subject_t *subject = baseline->subject;
    float run_min_cosine = task_get_min_cosine(&(task_t){}, run->settings);
    g_array_set_size(baseline->cases, subject->cases->len);
    for (guint k = 0; k < subject->cases->len; k++) {
        const result_case_t *stored_case = &g_array_index(subject->cases, result_case_t, k);
        float min_cosine =
            stored_case->min_cosine > 0 ? stored_case->min_cosine : subject->min_cosine;
        baseline_case_t *test_case = baseline_cases_get(baseline, k);
        test_case->stored_params = stored_case->params;
        test_case->task = (task_t){.kind = (test_case_kind_t)stored_case->kind,
                                   .seed = stored_case->seed,
                                   .min_cosine = min_cosine == run_min_cosine ? 0 : min_cosine,
                                   .is_filtered = stored_case->is_filtered,
                                   .is_replay = true};
        if (!stored_case->is_filtered)
            test_case->task.checks = task_get_passive_checks(run->checks);
        memcpy(test_case->task.view.wo.v, stored_case->wo.components, sizeof(float[VEC3_SIZE]));
    }
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        const result_check_t *check_result = result_find_check(subject, CHECKS[i]->id);
        check_set_t selected_check = check_set_intersect(check_set_from_index(i), run->checks);
        for (guint k = 0; check_result && k < check_result->series->len; k++) {
            const result_point_t *point = &g_array_index(check_result->series, result_point_t, k);
            baseline_case_t *test_case = baseline_cases_get(baseline, point->case_index);
            test_case->points[i] = point;
            test_case->task.checks = check_set_unite(test_case->task.checks, selected_check);
        }
        for (guint k = 0; check_result && k < check_result->inapplicable_cases->len; k++) {
            guint case_index = g_array_index(check_result->inapplicable_cases, guint, k);
            task_t *task = &baseline_cases_get(baseline, case_index)->task;
            // A passive check lists the test cases that it did not observe.
            task->checks = CHECKS[i]->run_case[task->kind]
                               ? check_set_unite(task->checks, selected_check)
                               : check_set_subtract(task->checks, selected_check);
        }
    }
}

// Returns failures that are spread evenly over the baseline. Those of `runs` are left out, since a
// timeout is slow to repeat.
static GArray *select_failure_samples(const check_run_t *run, const baseline_cases_t *baseline) {
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(failure_sample_t));
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        for (guint k = 0; k < baseline->cases->len; k++) {
            const result_point_t *point = baseline_cases_get(baseline, k)->points[i];
            if (baseline_point_is_fault(point) && point->value > point->error &&
                check_set_contains(run->checks, i) && CHECKS[i] != &check_runs)
                g_array_append_vals(samples, &(failure_sample_t){k, i}, 1);
        }
    }
    guint sample_count = MIN(samples->len, MAX_SAMPLE_COUNT);
    for (guint64 k = 0; k < sample_count; k++)
        g_array_index(samples, failure_sample_t, k) =
            g_array_index(samples, failure_sample_t, k * samples->len / sample_count);
    return g_array_set_size(samples, sample_count);
}

// Returns how many of `samples` do not repeat their stored value under the current mapping.
static guint count_changed_samples(const check_run_t *run, const baseline_cases_t *baseline,
                                   const GArray *samples) {
    guint changed_count = 0;
    for (guint k = 0; k < samples->len; k++) {
        failure_sample_t sample = g_array_index(samples, failure_sample_t, k);
        baseline_case_t test_case = *baseline_cases_get(baseline, sample.case_index);
        translate_parameters(run, baseline, &test_case);
        task_result_t result = {};
        if (baseline_cases_is_replayable(run, &test_case.task))
            executor_collect_results(run->executor, &test_case.task, 1, &result);
        changed_count += baseline_score_compare(run, sample.check_index,
                                                result.outcomes[sample.check_index].score,
                                                test_case.points[sample.check_index]) != 0;
    }
    return changed_count;
}

// Returns whether the baseline's parameter `stored_index` may be the former name of `parameter`.
static bool is_rename_candidate(const check_run_t *run, const baseline_cases_t *baseline,
                                const parameter_t *parameter, int stored_index) {
    const result_param_t *stored_parameter =
        &g_array_index(baseline->subject->params, result_param_t, stored_index);
    for (int i = 0; i < run->subject->contract.param_count; i++)
        if (baseline->param_indices[i] == stored_index)
            return false;
    return stored_parameter->minimum == parameter->min &&
           stored_parameter->maximum == parameter->max;
}

// Tries each other mapping of the parameter `index`, and keeps one that changes fewer samples than
// `changed_count`. It may take over the index of another parameter that is in `is_unmatched`, which
// then gets the former index of this one. Returns the new count.
static guint improve_mapping(const check_run_t *run, const GArray *samples, int index,
                             const bool is_unmatched[MAX_PARAMS], guint changed_count,
                             baseline_cases_t *baseline) {
    const parameter_t *parameter = &run->subject->contract.params[index];
    const float constants[] = {parameter->default_value, parameter->min, parameter->max, 0, 1};
    int param_count = run->subject->contract.param_count,
        stored_count = (int)baseline->subject->params->len;
    for (int k = 0;
         changed_count > 0 && k < param_count + stored_count + (int)G_N_ELEMENTS(constants); k++) {
        baseline_cases_t candidate = *baseline;
        int stored_index = k - param_count, constant_index = stored_index - stored_count;
        if (stored_index < 0 && is_unmatched[k] && k != index) {
            candidate.param_indices[index] = baseline->param_indices[k];
            candidate.param_indices[k] = baseline->param_indices[index];
        } else if (constant_index >= 0) {
            candidate.param_indices[index] = -1;
            candidate.neutral_values[index] = constants[constant_index];
        } else if (stored_index >= 0 && is_rename_candidate(run, baseline, parameter, stored_index))
            candidate.param_indices[index] = stored_index;
        if (candidate.param_indices[index] == baseline->param_indices[index] &&
            candidate.neutral_values[index] == baseline->neutral_values[index])
            continue;
        guint candidate_count = count_changed_samples(run, &candidate, samples);
        if (candidate_count < changed_count) {
            *baseline = candidate;
            changed_count = candidate_count;
        }
    }
    return changed_count;
}

static void map_parameters(const check_run_t *run, baseline_cases_t *baseline) {
    const contract_t *contract = &run->subject->contract;
    bool is_unmatched[MAX_PARAMS] = {}, has_unmatched = false;
    for (int i = 0; i < contract->param_count; i++) {
        baseline->param_indices[i] = result_find_param(baseline->subject, contract->params[i].name);
        baseline->neutral_values[i] = contract->params[i].default_value;
        has_unmatched |= is_unmatched[i] = baseline->param_indices[i] < 0;
    }
    if (!has_unmatched)
        return;
    // The first guess is that parameters with equal ranges were renamed, and kept their order.
    const baseline_cases_t mapping_by_name = *baseline;
    for (int i = 0; i < contract->param_count; i++)
        for (int k = 0; k < (int)baseline->subject->params->len; k++)
            if (baseline->param_indices[i] < 0 &&
                is_rename_candidate(run, baseline, &contract->params[i], k))
                baseline->param_indices[i] = k;
    g_autoptr(GArray) samples = select_failure_samples(run, baseline);
    guint changed_count = count_changed_samples(run, baseline, samples);
    for (int i = 0; i < contract->param_count; i++)
        if (is_unmatched[i])
            changed_count = improve_mapping(run, samples, i, is_unmatched, changed_count, baseline);
    // A mapping that repeats only a minority of the failures is a coincidence.
    if (2 * changed_count > samples->len)
        *baseline = mapping_by_name;
}

void baseline_cases_init(const check_run_t *run, const result_subject_t *subject,
                         baseline_cases_t *baseline) {
    *baseline =
        (baseline_cases_t){subject, .cases = g_array_new(FALSE, TRUE, sizeof(baseline_case_t))};
    read_cases(run, baseline);
    map_parameters(run, baseline);
    for (guint k = 0; k < baseline->cases->len; k++)
        translate_parameters(run, baseline, baseline_cases_get(baseline, k));
}

void baseline_cases_clear(baseline_cases_t *baseline) {
    g_array_unref(baseline->cases);
}
