// The test cases of a baseline, translated to the current parameters of its subject.
#ifndef SC_RUN_BASELINE_CASES_H
#define SC_RUN_BASELINE_CASES_H

#include "suite/run/check_run.h"

typedef struct {
    task_t task; // with those of the run's checks that the baseline ran on it
    const result_point_t *points[CHECK_COUNT]; // NULL where the baseline stored none
    const float *stored_params;                // in the baseline's order
} baseline_case_t;

typedef struct {
    const result_subject_t *subject;
    // For each current parameter, its index in `subject`, or -1 if it was added.
    int param_indices[MAX_PARAMS];
    // For each added parameter, the value at which the subject behaves as it did without it.
    float neutral_values[MAX_PARAMS];
    GArray *cases; // of baseline_case_t, in the order of `subject->cases`
} baseline_cases_t;

// Translates the test cases of `subject`, which is borrowed. Parameters are matched by name. A
// parameter with a new name is either a renamed one or an added one; a few failed test cases are
// rerun to decide that, and to find its neutral value.
void baseline_cases_init(const check_run_t *run, const result_subject_t *subject,
                         baseline_cases_t *baseline);

// Frees the contents of `baseline`.
void baseline_cases_clear(baseline_cases_t *baseline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(baseline_cases_t, baseline_cases_clear)

// Returns test case `case_index`.
static inline baseline_case_t *baseline_cases_get(const baseline_cases_t *baseline,
                                                  guint case_index) {
    return &g_array_index(baseline->cases, baseline_case_t, case_index);
}

// Returns whether the subject's parameters can take the values of `task`, and its kind can be
// replayed.
bool baseline_cases_is_replayable(const check_run_t *run, const task_t *task);

// Returns whether `value` is in [`min`, `max`] and, if `parameter` lists its values, is listed.
bool baseline_cases_is_valid_value(const parameter_t *parameter, float value, float min, float max);

// Returns whether `point`, which may be NULL, is a failure or is inconclusive.
static inline bool baseline_point_is_fault(const result_point_t *point) {
    return point && point->status > STATUS_PASS;
}

// A repeated test case repeats its value, except for rounding and the refinement of an integral.
// Empirical: it trades false alarms against the smallest detected regression.
constexpr double MAX_REPLAY_GROWTH_FACTOR = 1.01;

// Returns whether the lower end of `score` exceeds `growth_factor` times the upper end of
// `earlier_score`, by more than a tenth of the check's tolerance. A score without a finite error
// gives no bound: it exceeds nothing, and counts as 0 when it is the earlier one.
bool baseline_score_exceeds(const check_run_t *run, check_index_t check_index, score_t score,
                            score_t earlier_score, double growth_factor);

// Returns the value and error of `point` as a score; zero if `point` is NULL.
static inline score_t baseline_point_get_score(const result_point_t *point) {
    return point ? (score_t){.value = point->value, .error = point->error} : (score_t){};
}

// Returns -1, 0 or 1 if `score` is smaller than, the same as or larger than that of `point`.
int baseline_score_compare(const check_run_t *run, check_index_t check_index, score_t score,
                           const result_point_t *point);

#endif
