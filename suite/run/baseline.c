#include "suite/run/baseline.h"

#include "suite/run/baseline_projection.h"
#include "suite/run/baseline_properties.h"
#include "suite/run/baseline_region.h"
#include "suite/run/baseline_replay.h"
#include "suite/run/known_causes.h"
#include "suite/run/refine_cases.h"
#include "suite/subjects/defines.h"

#include <math.h>

// How far a new test case may exceed the baseline's worst value. If the worst case was replayed, a
// larger value elsewhere is a maximum that the baseline's search missed, which in many dimensions
// is often tens of percent higher. Otherwise this bound is the only test of the fault's size. Both
// are empirical.
constexpr double MAX_FACTOR_OVER_REPLAYED_WORST = 2;
constexpr double MAX_FACTOR_OVER_STORED_WORST = 1.05;
// Beyond the sweep's most grazing view, a result omits a fault that has grown by less than this.
constexpr double GRAZING_GROWTH_FACTOR = 2;
// A view at the sweep's limit has that cosine only to within rounding.
constexpr float GRAZING_COSINE_FRACTION = 0.99f;

// A declaration can add calls to a test case, and so raise the count of a known cause. Testing
// below the surface doubles the edge directions, which gives 4 times the pairs; the rest is a
// margin.
constexpr double MAX_COUNT_FACTOR = 8;

// Each round accepts known faults, and refines the worst remaining test cases. The limit only
// bounds the time: what remains after it is reported.
enum { MAX_ROUND_COUNT = 32 };

typedef enum { RECORD_NOT_COMPARED, RECORD_COMPARED, RECORD_COMPARED_REFINED } record_state_t;

// The comparison of one check with the baseline.
typedef struct {
    check_run_t *run;
    const baseline_cases_t *baseline;
    const GPtrArray *repeated_cases; // of baseline_case_t, by task index
    check_index_t check_index;
    bool *is_comparable;    // by the baseline's case index
    record_state_t *states; // by record index
    bool has_fault, has_inconclusive_case;
    bool is_worst_replayed;
    bool has_regions;                        // the baseline stores the region of each cause
    double worst_value, worst_grazing_value; // within the sweep's views, and at any view
} comparison_t;

const result_check_t *baseline_find_check(const result_subject_t *baseline,
                                          check_index_t check_index) {
    const result_check_t *check_result =
        baseline ? result_find_check(baseline, CHECKS[check_index]->id) : nullptr;
    return check_result && check_result->case_count > 0 ? check_result : nullptr;
}

static outcome_record_t *get_record(const comparison_t *comparison, guint record_index) {
    return outcome_log_get_record(&comparison->run->log, comparison->check_index, record_index);
}

static guint count_records(const comparison_t *comparison) {
    return comparison->run->log.records[comparison->check_index]->len;
}

// Returns the baseline's test case that bounds `record`, or NULL if `record` is of a new one.
static const baseline_case_t *find_repeated_case(const comparison_t *comparison,
                                                 const outcome_record_t *record) {
    const baseline_case_t *test_case = comparison->repeated_cases->pdata[record->task_index];
    return test_case && comparison
                            ->is_comparable[test_case - baseline_cases_get(comparison->baseline, 0)]
               ? test_case
               : nullptr;
}

static bool is_grazing(const comparison_t *comparison, double cosine) {
    return fabs(cosine) < GRAZING_COSINE_FRACTION * comparison->baseline->subject->min_cosine;
}

static bool has_grazing_view(const comparison_t *comparison, const task_t *task) {
    return task->kind == TEST_CASE_VIEW && is_grazing(comparison, task->view.wo.v[2]);
}

static void summarize_baseline(comparison_t *comparison) {
    const baseline_case_t *worst_case = nullptr;
    for (guint k = 0; k < comparison->baseline->cases->len; k++) {
        const baseline_case_t *test_case = baseline_cases_get(comparison->baseline, k);
        const result_point_t *point = test_case->points[comparison->check_index];
        if (!baseline_point_is_fault(point))
            continue;
        comparison->has_fault = true;
        comparison->has_inconclusive_case |=
            point->status == STATUS_INCONCLUSIVE || !isfinite(point->error) || point->value == 0;
        double value = isfinite(point->error) ? point->value + point->error : 0;
        comparison->worst_grazing_value = fmax(comparison->worst_grazing_value, value);
        if (value > comparison->worst_value && !has_grazing_view(comparison, &test_case->task)) {
            comparison->worst_value = value;
            worst_case = test_case;
        }
    }
    for (guint k = 0; worst_case && k < count_records(comparison); k++)
        comparison->is_worst_replayed |=
            find_repeated_case(comparison, get_record(comparison, k)) == worst_case;
}

// Returns whether a larger count in `task` means more failed inputs, and not only more calls.
// Without regions, the count is the only evidence, and is taken to mean that.
static bool has_fixed_inputs(const comparison_t *comparison, const task_t *task) {
    resolved_properties_t properties =
        properties_resolve(&comparison->run->subject->contract, task->params, NAN);
    return !comparison->has_regions ||
           (task->kind == TEST_CASE_EDGE_INPUTS && !properties_should_test_below(&properties));
}

// Returns whether the baseline's outcome of the same test case accepts `record`.
static bool is_no_worse(const comparison_t *comparison, const outcome_record_t *record,
                        const baseline_case_t *test_case) {
    const result_point_t *point = test_case->points[comparison->check_index];
    if (!baseline_point_is_fault(point))
        return false;
    if (record->score.verdict == VERDICT_UNDECIDED && !isfinite(record->score.error))
        return !isfinite(point->error);
    // A count has no rounding error.
    if (CHECKS[comparison->check_index]->is_additive)
        return record->score.value <=
               point->value *
                   (has_fixed_inputs(comparison, &test_case->task) ? 1 : MAX_COUNT_FACTOR);
    return !baseline_score_exceeds(comparison->run, comparison->check_index, record->score,
                                   baseline_point_get_score(point), MAX_REPLAY_GROWTH_FACTOR);
}

static bool is_within_worst_value(const comparison_t *comparison, const finding_t *failure) {
    const outcome_t *outcome = &failure->outcome;
    // The counts of different test cases are not comparable.
    if (CHECKS[comparison->check_index]->is_additive)
        return true;
    double factor = comparison->is_worst_replayed ? MAX_FACTOR_OVER_REPLAYED_WORST
                                                  : MAX_FACTOR_OVER_STORED_WORST,
           bound = comparison->worst_value;
    bool is_generated_call = outcome->has_call && failure->task.kind != TEST_CASE_EDGE_INPUTS;
    bool has_wider_inputs =
        is_grazing(comparison, task_get_min_cosine(&failure->task, comparison->run->settings));
    if (is_generated_call && has_wider_inputs &&
        (is_grazing(comparison, outcome->call.wo.v[2]) ||
         is_grazing(comparison, outcome->call.cos_i)))
        return true;
    if (failure->task.is_filtered || has_grazing_view(comparison, &failure->task))
        bound = fmax(GRAZING_GROWTH_FACTOR * bound, comparison->worst_grazing_value);
    return !baseline_score_exceeds(comparison->run, comparison->check_index, outcome->score,
                                   (score_t){.value = bound}, factor);
}

// Returns whether a new test case passes every test but that of its region. Stores it in `failure`,
// at the parameters that the baseline covered.
static bool resembles_known_fault(const comparison_t *comparison, const outcome_record_t *record,
                                  finding_t *failure) {
    *failure = (finding_t){*outcome_log_get_task(&comparison->run->log, record),
                           outcome_log_get_outcome(record)};
    failure->task.high_budget = record->is_refined;
    return is_within_worst_value(comparison, failure) &&
           baseline_project_failure(comparison->run, comparison->baseline, comparison->check_index,
                                    failure);
}

// Compares the records that are new or refined since the last call. Returns whether it allowed any.
static bool allow_known_faults(const comparison_t *comparison) {
    g_autoptr(GArray) failures = g_array_new(FALSE, FALSE, sizeof(finding_t));
    g_autoptr(GPtrArray) failed_records = g_ptr_array_new();
    bool has_allowed = false;
    for (guint k = 0; k < count_records(comparison); k++) {
        outcome_record_t *record = get_record(comparison, k);
        record_state_t state = record->is_refined ? RECORD_COMPARED_REFINED : RECORD_COMPARED;
        if (record->score.verdict <= VERDICT_ALLOWED || comparison->states[k] == state)
            continue;
        comparison->states[k] = state;
        const baseline_case_t *test_case = find_repeated_case(comparison, record);
        finding_t failure;
        // The crash that aborted a test case is compared under `runs`.
        bool is_known = record->score.verdict == VERDICT_ABORTED ? comparison->has_inconclusive_case
                        : test_case ? is_no_worse(comparison, record, test_case)
                                    : resembles_known_fault(comparison, record, &failure);
        is_known &= !comparison->has_regions || record->score.verdict != VERDICT_FAIL ||
                    !known_causes_has_new_cause(comparison->run, comparison->check_index,
                                                record->task_index);
        if (is_known && !test_case && record->score.verdict == VERDICT_FAIL) {
            g_array_append_val(failures, failure);
            g_ptr_array_add(failed_records, record);
        }
        record->score.verdict = is_known ? VERDICT_ALLOWED : record->score.verdict;
        has_allowed |= is_known;
    }
    g_autofree bool *is_isolated = g_new0(bool, failures->len);
    baseline_find_isolated_failures(comparison->run, comparison->baseline, comparison->check_index,
                                    (const finding_t *)(void *)failures->data, failures->len,
                                    is_isolated);
    for (guint k = 0; k < failures->len; k++)
        if (is_isolated[k])
            ((outcome_record_t *)failed_records->pdata[k])->score.verdict = VERDICT_FAIL;
    return has_allowed;
}

// An entry for other defines holds this subject's faults only if their size is the same. A smaller
// failure would otherwise be free to grow to that of another permutation.
static bool is_other_permutation(const comparison_t *comparison) {
    g_auto(GStrv) defines = defines_list_macros(&comparison->run->subject->options);
    char **stored_defines = comparison->baseline->subject->defines;
    if (!stored_defines ||
        g_strv_equal((const char *const *)defines, (const char *const *)stored_defines))
        return false;
    for (guint k = 0; k < count_records(comparison); k++) {
        const outcome_record_t *record = get_record(comparison, k);
        const baseline_case_t *test_case = find_repeated_case(comparison, record);
        const result_point_t *point =
            test_case ? test_case->points[comparison->check_index] : nullptr;
        if (record->score.verdict == VERDICT_FAIL && baseline_point_is_fault(point) &&
            !CHECKS[comparison->check_index]->is_additive &&
            baseline_score_compare(comparison->run, comparison->check_index, record->score, point) <
                0)
            return true;
    }
    return false;
}

static bool has_completed_case(const check_run_t *run, check_index_t check_index) {
    for (guint k = 0; k < run->log.records[check_index]->len; k++)
        if (outcome_log_get_record(&run->log, check_index, k)->score.verdict != VERDICT_ABORTED)
            return true;
    return false;
}

// Returns whether no check has measured anything, and the subject failed in every test case that
// ran before the executor could disable an entry point.
static bool does_subject_never_run(const check_run_t *run) {
    check_index_t runs_index = check_get_index(&check_runs);
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        if (i != runs_index && has_completed_case(run, i))
            return false;
    guint case_counts[TEST_CASE_KIND_COUNT] = {};
    for (guint k = 0; k < run->log.records[runs_index]->len; k++) {
        const outcome_record_t *record = outcome_log_get_record(&run->log, runs_index, k);
        test_case_kind_t kind = outcome_log_get_task(&run->log, record)->kind;
        if (case_counts[kind]++ < MAX_FAILURE_COUNT / FAILURES_PER_TIMEOUT &&
            record->score.verdict == VERDICT_PASS)
            return false;
    }
    return true;
}

// Returns whether the baseline can accept any fault of the check.
static bool init_comparison(comparison_t *comparison) {
    comparison->is_comparable = baseline_find_comparable_cases(
        comparison->run, comparison->baseline, comparison->repeated_cases, comparison->check_index);
    comparison->states = g_new0(record_state_t, count_records(comparison));
    summarize_baseline(comparison);
    const result_check_t *baseline_check =
        baseline_find_check(comparison->baseline->subject, comparison->check_index);
    comparison->has_regions = baseline_check && known_causes_are_stored(baseline_check);
    if (comparison->has_regions)
        known_causes_mark(comparison->run, comparison->baseline, comparison->check_index,
                          baseline_check);
    // Accepting a check that measured nothing would accept every value that it should have seen.
    return comparison->has_fault && has_completed_case(comparison->run, comparison->check_index) &&
           !is_other_permutation(comparison);
}

// A `tolerance` line applies to the total of a count, to which a replay must not add.
static void pass_tolerated_counts(const comparison_t *comparison) {
    for (guint k = 0; k < count_records(comparison); k++) {
        outcome_record_t *record = get_record(comparison, k);
        const baseline_case_t *test_case = find_repeated_case(comparison, record);
        const result_point_t *point =
            test_case ? test_case->points[comparison->check_index] : nullptr;
        if (point && point->status == STATUS_PASS && record->score.verdict == VERDICT_FAIL &&
            record->score.value <= point->value &&
            outcome_log_get_task(&comparison->run->log, record)->is_replay)
            record->score.verdict = VERDICT_PASS;
    }
}

static void mark_crashes_inconclusive(check_run_t *run) {
    check_index_t runs_index = check_get_index(&check_runs);
    for (guint k = 0; k < run->log.records[runs_index]->len; k++) {
        score_t *score = &outcome_log_get_record(&run->log, runs_index, k)->score;
        if (score->verdict == VERDICT_ALLOWED && !score->allow_line)
            score->verdict = VERDICT_ABORTED;
    }
}

void baseline_accept_faults(check_run_t *run, const result_subject_t *baseline_subject) {
    g_auto(baseline_cases_t) baseline;
    baseline_cases_init(run, baseline_subject, &baseline);
    g_autoptr(GPtrArray) repeated_cases = baseline_replay_cases(run, &baseline);
    comparison_t comparisons[CHECK_COUNT];
    check_set_t known_checks = {};
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        comparisons[i] = (comparison_t){run, &baseline, repeated_cases, i};
        if (init_comparison(&comparisons[i]))
            check_set_add(&known_checks, i);
        if (CHECKS[i]->is_additive)
            pass_tolerated_counts(&comparisons[i]);
    }
    // Refinement stops at the first confirmed failure, so it resumes once that one is accepted.
    bool has_allowed = true;
    for (int round = 0; has_allowed && round < MAX_ROUND_COUNT; round++) {
        has_allowed = false;
        for (check_index_t i = 0; i < CHECK_COUNT; i++) {
            if (round > 0)
                refine_cases(run, i);
            executor_begin_stage(run->executor, "comparing", CHECKS[i]->id, 0);
            has_allowed |=
                check_set_contains(known_checks, i) && allow_known_faults(&comparisons[i]);
        }
        has_allowed |= round == 0;
    }
    baseline_test_new_properties(run, &baseline, known_checks);
    if (does_subject_never_run(run))
        mark_crashes_inconclusive(run);
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        g_free(comparisons[i].is_comparable);
        g_free(comparisons[i].states);
    }
}
