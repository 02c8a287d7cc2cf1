// Runs the test cases near the horizon and near an index of 1, and filters their outcomes.
// docs/methods.md states the rules.
#include "suite/run/limit_cases.h"

#include "suite/numerics/direction.h"
#include "suite/run/sweep.h"

#include <math.h>

// The view cosines that follow 89.9 degrees, at which only the upper limit of the albedo is tested.
// A subject that computes a cosine from an angle or in another frame has an absolute error of about
// 1e-7 in it, which is 5% of the last unconditional cosine. The smaller ones are therefore tested
// only while the albedo grows.
static const float HORIZON_COSINES[] = {1e-4f, 2e-6f, 1e-7f, 1e-8f, 1e-10f, 1e-12f};
enum { UNCONDITIONAL_COSINE_COUNT = 2 };

// The albedo is growing if it rises by this factor from one cosine to the next. Those differ by a
// factor of at least 10, so this includes every power from cos^-0.12.
constexpr double MIN_GROWTH_FACTOR = 1.3;
// Growing as 1 / cos, a smaller albedo would not reach 1 by the last cosine.
constexpr double MIN_GROWING_ALBEDO = 1e-6;

// An absolute error in a cosine, from rounding or from an epsilon, is a relative error that grows
// as 1 / cos. The tolerance is scaled likewise, so an error that passes at the sweep's last view
// also passes beyond it. The scale is limited, so that an albedo of 1.1 fails at any view.
constexpr double MAX_TOLERANCE_SCALE = 100;

// An outcome's error includes the effect of moving the view by one ulp. The light directions and
// the subject's own arithmetic add a few ulps each.
constexpr double ERROR_MARGIN_FACTOR = 8;

// A fault that the sweep has found may grow by this factor toward the limit, as the Fresnel term
// makes it do, and still be the same fault. Empirical.
constexpr double SAME_FAULT_FACTOR = 2;

typedef struct {
    check_run_t *run;
    double swept_values[CHECK_COUNT]; // the largest failure before the limit cases, or 0
} limit_state_t;

static bool has_failed(const score_t *score) {
    return score->verdict == VERDICT_FAIL || score->verdict == VERDICT_ALLOWED;
}

bool limit_cases_is_near_horizon(const check_run_t *run, const task_t *task) {
    // The factor is far above the rounding of the sweep's last view.
    return task->kind == TEST_CASE_VIEW &&
           fabsf(task->view.wo.v[2]) < cos(settings_get_max_view_angle(run->settings)) / 2;
}

// Returns `task` with the nearest view and index of refraction that the sweep covers.
static task_t clamp_to_sweep(const check_run_t *run, task_t task) {
    sweep_avoid_matched_ior(&run->subject->contract, &task);
    vec3_t wo = task.view.wo;
    double theta = fmin(direction_get_theta(direction_fold_to_upper(wo)),
                        settings_get_max_view_angle(run->settings));
    task.view.wo = direction_from_spherical(theta, direction_get_phi(wo));
    task.view.wo.v[2] = copysignf(task.view.wo.v[2], wo.v[2]);
    return task;
}

static bool is_swept_fault(const limit_state_t *state, const task_t *task,
                           check_index_t check_index, const outcome_t *outcome) {
    if (outcome->value > SAME_FAULT_FACTOR * state->swept_values[check_index])
        return false;
    task_t swept_task = clamp_to_sweep(state->run, *task);
    swept_task.checks = check_set_from_index(check_index);
    task_result_t result;
    executor_collect_results(state->run->executor, &swept_task, 1, &result);
    return result.outcomes[check_index].verdict > VERDICT_PASS;
}

static bool exceeds_rounding_margin(const check_run_t *run, const task_t *task,
                                    check_index_t check_index, const outcome_t *outcome) {
    double tolerance = outcome->tolerance > 0
                           ? outcome->tolerance
                           : check_get_tolerance(check_index, &run->subject->contract),
           scale = cos(settings_get_max_view_angle(run->settings)) / fabsf(task->view.wo.v[2]),
           default_tolerance = fmin(tolerance, CHECKS[check_index]->tolerance);
    // A tolerance that the subject has widened accepts a fault, as an `allow` line does.
    tolerance *= tolerance > default_tolerance ? SAME_FAULT_FACTOR : 1;
    return outcome->verdict > VERDICT_PASS &&
           outcome->value - ERROR_MARGIN_FACTOR * outcome->error >
               tolerance + (CLAMP(scale, 1, MAX_TOLERANCE_SCALE) - 1) * default_tolerance;
}

// Logs `task` for the checks that have a new failure in `result`, and returns those checks. The
// other outcomes are not logged, so that a baseline does not replay them without the margin.
static check_set_t log_new_failures(const limit_state_t *state, task_t task, task_result_t result) {
    check_set_t failed_checks = {};
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        outcome_t *outcome = &result.outcomes[i];
        if (CHECKS[i] == &check_runs ? result.has_worker_failure
                                     : exceeds_rounding_margin(state->run, &task, i, outcome) &&
                                           !is_swept_fault(state, &task, i, outcome))
            check_set_add(&failed_checks, i);
        else
            *outcome = (outcome_t){};
    }
    // A crash is reproduced by the checks that made the call.
    task.checks = result.has_worker_failure ? task.checks : failed_checks;
    task.is_filtered = true;
    if (!check_set_is_empty(failed_checks))
        outcome_log_add_result(&state->run->log, 0, &task, &result);
    return failed_checks;
}

// Returns the results of `tasks`, which the caller frees.
static task_result_t *collect_results(const check_run_t *run, const GArray *tasks) {
    task_result_t *results = g_new(task_result_t, tasks->len + 1);
    executor_collect_results(run->executor, (const task_t *)(void *)tasks->data, tasks->len,
                             results);
    return results;
}

// The settings of the parameters whose albedo is followed toward the horizon.
typedef struct {
    GArray *tasks;    // of task_t, at the last view
    GArray *albedos;  // of double: the albedo of each task
    bool has_failure; // energy-gain has failed at some setting
} descent_t;

// Logs the `result` of `task`. Unless its albedo has failed, appends it to `descent`.
static void record_horizon_result(const limit_state_t *state, task_t task,
                                  const task_result_t *result, double min_albedo,
                                  descent_t *descent) {
    check_index_t check_index = check_get_index(&check_energy_gain);
    const outcome_t *outcome = &result->outcomes[check_index];
    double albedo = isfinite(outcome->error) ? 1 + outcome->value : 0;
    bool is_failure = check_set_contains(log_new_failures(state, task, *result), check_index);
    descent->has_failure |= is_failure;
    if (is_failure || outcome->verdict == VERDICT_NONE || outcome->verdict == VERDICT_ABORTED ||
        albedo < min_albedo)
        return;
    task.checks = check_set_from_index(check_index);
    g_array_append_val(descent->tasks, task);
    g_array_append_val(descent->albedos, albedo);
}

// Reruns the tasks of `descent` at HORIZON_COSINES[`step`], and retains those for the next step.
static void lower_views(const limit_state_t *state, size_t step, descent_t *descent) {
    g_autoptr(GArray) tasks = g_array_copy(descent->tasks);
    g_autoptr(GArray) albedos = g_array_copy(descent->albedos);
    g_array_set_size(descent->tasks, 0);
    g_array_set_size(descent->albedos, 0);
    for (guint i = 0; i < tasks->len; i++) {
        // The azimuth is that of an axis, so this is a unit vector to within the squared cosine.
        vec3_t *wo = &g_array_index(tasks, task_t, i).view.wo;
        *wo = (vec3_t){
            {roundf(wo->v[0]), roundf(wo->v[1]), copysignf(HORIZON_COSINES[step], wo->v[2])}};
    }
    g_autofree task_result_t *results = collect_results(state->run, tasks);
    for (guint i = 0; i < tasks->len; i++) {
        double grown_albedo =
            fmax(MIN_GROWTH_FACTOR * g_array_index(albedos, double, i), MIN_GROWING_ALBEDO);
        record_horizon_result(state, g_array_index(tasks, task_t, i), &results[i],
                              step + 1 < UNCONDITIONAL_COSINE_COUNT ? -INFINITY : grown_albedo,
                              descent);
    }
}

static check_set_t select_checks(const check_run_t *run, bool is_horizon) {
    check_set_t checks = task_get_active_checks(run->checks, TEST_CASE_VIEW);
    for (check_index_t i = 0; i < CHECK_COUNT; i++)
        if (CHECKS[i]->is_view_independent || (is_horizon && CHECKS[i]->tests_approximation))
            check_set_remove(&checks, i);
    return checks;
}

static void run_horizon_cases(const limit_state_t *state) {
    const check_run_t *run = state->run;
    g_autoptr(GArray) tasks =
        sweep_plan_horizon_tasks(run->subject, run->settings, select_checks(run, true));
    executor_begin_stage(run->executor, "approaching", "the horizon", 0);
    g_autofree task_result_t *results = collect_results(run, tasks);
    descent_t descent = {g_array_new(FALSE, FALSE, sizeof(task_t)),
                         g_array_new(FALSE, FALSE, sizeof(double))};
    for (guint i = 0; i < tasks->len; i++)
        record_horizon_result(state, g_array_index(tasks, task_t, i), &results[i], -INFINITY,
                              &descent);
    // Once the growth is known, a more extreme view would only be a less useful report of it.
    for (size_t step = 0; step < G_N_ELEMENTS(HORIZON_COSINES) &&
                          (step < UNCONDITIONAL_COSINE_COUNT || !descent.has_failure);
         step++)
        lower_views(state, step, &descent);
    g_array_unref(descent.tasks);
    g_array_unref(descent.albedos);
}

static void run_matched_ior_cases(const limit_state_t *state) {
    const check_run_t *run = state->run;
    g_autoptr(GArray) tasks =
        sweep_plan_matched_ior_tasks(run->subject, run->settings, select_checks(run, false));
    executor_begin_stage(run->executor, "approaching", "an index of 1", tasks->len);
    g_autofree task_result_t *results = collect_results(run, tasks);
    for (guint i = 0; i < tasks->len; i++)
        log_new_failures(state, g_array_index(tasks, task_t, i), results[i]);
}

void limit_cases_run(check_run_t *run) {
    limit_state_t state = {run};
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        for (size_t k = 0; k < run->log.records[i]->len; k++) {
            const score_t *score = &outcome_log_get_record(&run->log, i, k)->score;
            if (has_failed(score))
                state.swept_values[i] = fmax(state.swept_values[i], score->value);
        }
    }
    run_horizon_cases(&state);
    run_matched_ior_cases(&state);
}
