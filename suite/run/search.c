#include "suite/run/search.h"

#include "suite/numerics/direction.h"
#include "suite/run/sweep.h"

#include <math.h>

// These constants are empirical: they trade run time against the chance of missing a local maximum.
enum { START_POINT_COUNT = 3, COARSE_ROUND_COUNT = 2 };

// The step of each round, as a fraction of the coordinate's range.
static const double STEP_SIZES[] = {0.5, 0.2, 0.08, 0.03, 0.01};

// A start point differs from each earlier one by more than this fraction of some coordinate's
// range.
constexpr double MIN_START_DISTANCE = 0.25;

// A polar step that clamping shortens to this fraction of the range only repeats the test case.
constexpr double MIN_POLAR_STEP = 1e-4;

// A move must increase the value by more than this fraction of its error estimate.
constexpr double MIN_GAIN_PER_ERROR = 0.25;

typedef struct {
    check_run_t *run;
    check_index_t check_index;
    finding_t best_finding;
    finding_t base_finding; // the best at the start of the round
    task_t combined_task;   // the base task with every move that improved on it
} search_state_t;

// The coordinates are the parameters, followed by the view's polar angle and azimuth.
static int count_coordinates(const check_run_t *run, check_index_t check_index,
                             const task_t *task) {
    bool has_view = task->kind == TEST_CASE_VIEW && !CHECKS[check_index]->is_view_independent;
    return run->subject->contract.param_count + (has_view ? 2 : 0);
}

// Returns coordinate `index` as a fraction of its range. The azimuth is in units of pi.
static double get_coordinate(const check_run_t *run, const task_t *task, int index) {
    const contract_t *contract = &run->subject->contract;
    if (index < contract->param_count)
        return parameter_is_variable(&contract->params[index])
                   ? parameter_to_fraction(&contract->params[index], task->params[index])
                   : 0;
    return index == contract->param_count
               ? direction_get_theta(direction_fold_to_upper(task->view.wo)) /
                     settings_get_max_view_angle(run->settings)
               : direction_get_phi(task->view.wo) / M_PI;
}

// Moves coordinate `index` of `task` by `step`. Returns whether the task changed.
static bool step_coordinate(const check_run_t *run, int index, double step, task_t *task) {
    const contract_t *contract = &run->subject->contract;
    double start_value = get_coordinate(run, task, index);
    if (index < contract->param_count) {
        float previous_value = task->params[index];
        task->params[index] = parameter_from_fraction(&contract->params[index], start_value + step);
        sweep_avoid_matched_ior(contract, task);
        return task->params[index] != previous_value;
    }
    bool is_below_surface = task->view.wo.v[2] < 0;
    double theta = direction_get_theta(direction_fold_to_upper(task->view.wo)),
           phi = direction_get_phi(task->view.wo);
    bool is_polar_angle = index == contract->param_count;
    double target_value = is_polar_angle ? CLAMP(start_value + step, 0, 1) : start_value + step;
    task->view.wo = is_polar_angle
                        ? direction_from_spherical(
                              target_value * settings_get_max_view_angle(run->settings), phi)
                        : direction_from_spherical(theta, target_value * M_PI);
    task->view.wo = is_below_surface ? direction_flip_z(task->view.wo) : task->view.wo;
    return is_polar_angle ? fabs(target_value - start_value) > MIN_POLAR_STEP : theta > 0;
}

static void record_search_result(void *context, size_t task_index, const task_t *task,
                                 const task_result_t *result) {
    search_state_t *state = context;
    const outcome_t *outcome = &result->outcomes[state->check_index];
    outcome_log_add_result(&state->run->log, task_index, task, result);
    outcome_t conservative_outcome = *outcome;
    conservative_outcome.value -= MIN_GAIN_PER_ERROR * outcome->error;
    if (outcome->verdict == VERDICT_ABORTED || outcome->verdict == VERDICT_UNDECIDED ||
        !score_is_worse(&conservative_outcome.score, &state->base_finding.outcome.score))
        return;
    if (score_is_worse(&outcome->score, &state->best_finding.outcome.score))
        state->best_finding = (finding_t){*task, *outcome};
    for (int i = 0; i < MAX_PARAMS; i++)
        if (task->params[i] != state->base_finding.task.params[i])
            state->combined_task.params[i] = task->params[i];
    for (int c = 0; c < VEC3_SIZE; c++)
        if (task->view.wo.v[c] != state->base_finding.task.view.wo.v[c])
            state->combined_task.view.wo = task->view.wo;
}

static void search_from_start(check_run_t *run, check_index_t check_index, finding_t start) {
    search_state_t state = {.run = run, .check_index = check_index, .best_finding = start};
    state.best_finding.task.checks =
        check_set_unite(check_set_from_index(check_index), task_get_passive_checks(run->checks));
    g_autoptr(GArray) neighbor_tasks = g_array_new(FALSE, FALSE, sizeof(task_t));
    // The noise of a sampling check hides the effect of small steps.
    bool is_coarse = run->settings->effort == EFFORT_QUICK || CHECKS[check_index]->is_expensive;
    size_t round_count = is_coarse ? COARSE_ROUND_COUNT : G_N_ELEMENTS(STEP_SIZES);
    for (size_t round = 0; round < round_count; round++) {
        state.base_finding = state.best_finding;
        state.combined_task = state.base_finding.task;
        g_array_set_size(neighbor_tasks, 0);
        for (int k = 0; k < 2 * count_coordinates(run, check_index, &start.task); k++) {
            task_t task = state.base_finding.task;
            if (step_coordinate(run, k / 2, k % 2 ? STEP_SIZES[round] : -STEP_SIZES[round], &task))
                g_array_append_val(neighbor_tasks, task);
        }
        executor_run_tasks(run->executor, (const task_t *)(void *)neighbor_tasks->data,
                           neighbor_tasks->len, record_search_result, &state);
        task_t combined_task = state.combined_task;
        if (state.best_finding.outcome.value != state.base_finding.outcome.value)
            executor_run_tasks(run->executor, &combined_task, 1, record_search_result, &state);
    }
}

static bool is_distant(const check_run_t *run, const task_t *a, const task_t *b) {
    // The azimuth is excluded, since most subjects do not depend on it.
    int coordinate_count = run->subject->contract.param_count +
                           (a->kind == TEST_CASE_VIEW && b->kind == TEST_CASE_VIEW);
    for (int i = 0; i < coordinate_count; i++)
        if (fabs(get_coordinate(run, a, i) - get_coordinate(run, b, i)) > MIN_START_DISTANCE)
            return true;
    return false;
}

// Returns the worst record that is distant from all of `starts`, or NULL.
static const outcome_record_t *find_next_start(const check_run_t *run, check_index_t check_index,
                                               const finding_t *starts, int start_count) {
    const outcome_record_t *best_record = nullptr;
    for (size_t i = 0; i < run->log.records[check_index]->len; i++) {
        const outcome_record_t *record = outcome_log_get_record(&run->log, check_index, i);
        const task_t *task = outcome_log_get_task(&run->log, record);
        bool is_eligible = record->score.verdict != VERDICT_ABORTED &&
                           record->score.verdict != VERDICT_UNDECIDED &&
                           CHECKS[check_index]->run_case[task->kind];
        if (!is_eligible || (best_record && !score_is_worse(&record->score, &best_record->score)))
            continue;
        for (int k = 0; k < start_count; k++)
            is_eligible = is_eligible && is_distant(run, task, &starts[k].task);
        best_record = is_eligible ? record : best_record;
    }
    return best_record;
}

void search_find_worst_case(check_run_t *run, check_index_t check_index) {
    const check_t *check = CHECKS[check_index];
    // A `tolerance` line that loosens the check must not shorten the search.
    double tolerance =
        fmin(check->tolerance, check_get_tolerance(check_index, &run->subject->contract));
    finding_t starts[START_POINT_COUNT];
    executor_begin_stage(run->executor, "searching", check->id, 0);
    for (int start_count = 0; start_count < START_POINT_COUNT && !check->is_additive;
         start_count++) {
        const outcome_record_t *start_record =
            find_next_start(run, check_index, starts, start_count);
        if (!start_record)
            return;
        starts[start_count] = (finding_t){*outcome_log_get_task(&run->log, start_record),
                                          outcome_log_get_outcome(start_record)};
        const outcome_t *outcome = &starts[start_count].outcome;
        // Unless the value is a smooth margin, search only from near the tolerance or beyond it.
        if (!check->is_searchable && outcome->verdict == VERDICT_PASS &&
            outcome->value - outcome->error < tolerance / 2)
            return;
        search_from_start(run, check_index, starts[start_count]);
        if (!check->is_searchable && outcome->verdict != VERDICT_PASS)
            return;
    }
}
