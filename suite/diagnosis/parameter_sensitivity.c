// Uses output fingerprints to detect unused parameters, state that is kept from earlier parameter
// values, and subjects that scatter no light.
#include "suite/diagnosis/parameter_sensitivity.h"

#include "suite/checks/common/outcome.h"
#include "suite/numerics/random.h"
#include "suite/run/baseline.h"
#include "suite/run/task_causes.h"

#include <math.h>

// A parameter is varied at several base points, because the other parameters may disable it. Point
// 0 is the defaults, those before FIRST_CORNER_INDEX are random, and the rest are random corners.
enum { FIRST_CORNER_INDEX = 4, BASE_POINT_COUNT = 16 };

// 2 minus the golden ratio: its multiples are evenly spread modulo 1.
constexpr double GOLDEN_FRACTION = 0.382;

static task_t create_base_task(const check_run_t *run, int base_index) {
    const contract_t *contract = &run->subject->contract;
    task_t task = {.kind = TEST_CASE_FINGERPRINT};
    uint64_t random_state = (uint64_t)base_index;
    subject_get_default_params(run->subject, task.params);
    for (int i = 0; i < contract->param_count && base_index > 0; i++) {
        double fraction = random_next(&random_state);
        task.params[i] = parameter_from_fraction(
            &contract->params[i], base_index < FIRST_CORNER_INDEX ? fraction : round(fraction));
    }
    return task;
}

// Returns the digest of `result`, or 0 if the worker failed.
static uint64_t get_digest(const task_result_t *result) {
    return result->has_worker_failure ? 0 : result->fingerprint.digest;
}

static uint64_t compute_final_digest(const check_run_t *run, const task_t *tasks,
                                     size_t task_count) {
    task_result_t results[2];
    executor_collect_in_new_process(run->executor, tasks, task_count, -1, results);
    return get_digest(&results[task_count - 1]);
}

// Detects a subject that keeps its first parameter values, such as a material that is built once in
// a static variable.
static void detect_stale_state(check_run_t *run, bool is_in_baseline) {
    task_t tasks[2] = {create_base_task(run, 0), create_base_task(run, 0)};
    for (int i = 0; i < run->subject->contract.param_count; i++) {
        const parameter_t *parameter = &run->subject->contract.params[i];
        tasks[1].params[i] =
            parameter->default_value == parameter->max ? parameter->min : parameter->max;
    }
    uint64_t fresh_digest = compute_final_digest(run, tasks + 1, 1),
             reused_digest = compute_final_digest(run, tasks, 2);
    if (fresh_digest == reused_digest || fresh_digest == 0 || reused_digest == 0)
        return;
    task_result_t result = {};
    outcome_t *outcome = &result.outcomes[check_get_index(&check_runs)];
    *outcome = (outcome_t){.verdict = VERDICT_FAIL, .value = 1};
    outcome_set_description(
        outcome, "the outputs depend on earlier calls: whatever is derived from the parameters "
                 "must be derived again in sc_setup");
    cause_t *cause = &result.causes[result.cause_count++];
    *cause = cause_create(check_get_index(&check_runs), CAUSE_STALE_STATE, ENTRY_COUNT, nullptr,
                          &run->subject->contract, tasks[1].params);
    g_strlcpy(cause->description, outcome->description, sizeof cause->description);
    outcome->allow_line =
        task_causes_find_allow_line(&run->subject->contract, &result, cause->check_index);
    outcome->verdict = outcome->allow_line || is_in_baseline ? VERDICT_ALLOWED : VERDICT_FAIL;
    outcome_log_add_result(&run->log, 0, &tasks[1], &result);
}

static bool is_output_sensitive(check_run_t *run, int parameter_index) {
    const parameter_t *parameter = &run->subject->contract.params[parameter_index];
    for (int base_index = 0; base_index < BASE_POINT_COUNT; base_index++) {
        // An interior value is needed, because both ends are equal for an angle that spans a full
        // turn.
        task_t tasks[3] = {create_base_task(run, base_index), create_base_task(run, base_index),
                           create_base_task(run, base_index)};
        tasks[0].params[parameter_index] = parameter->min;
        tasks[1].params[parameter_index] = parameter->max;
        tasks[2].params[parameter_index] =
            parameter_from_fraction(parameter, fmod(GOLDEN_FRACTION * (base_index + 1), 1));
        task_result_t results[3];
        executor_collect_results(run->executor, tasks, 3, results);
        if (get_digest(results) != get_digest(results + 1) ||
            get_digest(results) != get_digest(results + 2))
            return true;
    }
    return false;
}

// Stale state is the only failure of `runs` that is stored with the kind CASE_OTHER.
static bool has_stale_state_finding(const result_subject_t *baseline) {
    const result_check_t *check_result =
        baseline_find_check(baseline, check_get_index(&check_runs));
    for (guint i = 0; check_result && i < check_result->series->len; i++) {
        guint case_index = g_array_index(check_result->series, result_point_t, i).case_index;
        if (g_array_index(baseline->cases, result_case_t, case_index).kind == CASE_OTHER)
            return true;
    }
    return false;
}

void sensitivity_check_stale_state(check_run_t *run, const result_subject_t *baseline) {
    const outcome_record_t *worst_record =
        outcome_log_find_worst(&run->log, check_get_index(&check_runs));
    if (worst_record && worst_record->score.verdict == VERDICT_PASS)
        detect_stale_state(run, has_stale_state_finding(baseline));
}

static bool is_required_by_failure(const result_subject_t *subject_result, int parameter_index) {
    for (guint i = 0; i < subject_result->checks->len; i++) {
        const result_check_t *check_result =
            &g_array_index(subject_result->checks, result_check_t, i);
        if (check_result->status == STATUS_FAIL && check_result->location.params &&
            check_result->location.params[parameter_index] !=
                g_array_index(subject_result->params, result_param_t, parameter_index)
                    .default_value)
            return true;
    }
    return false;
}

void sensitivity_warn_unused_parameters(check_run_t *run, result_subject_t *subject_result) {
    const outcome_record_t *worst_record =
        outcome_log_find_worst(&run->log, check_get_index(&check_runs));
    if (worst_record && worst_record->score.verdict != VERDICT_PASS)
        return; // the outputs are unreliable, so equal digests prove nothing
    const contract_t *contract = &run->subject->contract;
    for (int i = 0; i < contract->param_count; i++)
        if (parameter_is_variable(&contract->params[i]) &&
            !is_required_by_failure(subject_result, i) && !is_output_sensitive(run, i))
            g_ptr_array_add(
                subject_result->notes,
                g_strdup_printf("the parameter '%s' changed no output at the tested inputs",
                                contract->params[i].name));
}

output_summary_t sensitivity_summarize_outputs(check_run_t *run) {
    output_summary_t summary = {};
    entry_set_t entries = run->subject->entries & ~ENTRIES_AUXILIARY;
    for (int base_index = 0; base_index < BASE_POINT_COUNT; base_index++) {
        task_t task = create_base_task(run, base_index);
        task_result_t result;
        executor_collect_results(run->executor, &task, 1, &result);
        if (get_digest(&result) == 0)
            return summary;
        summary.nonzero_entries |= result.fingerprint.nonzero_entries;
        summary.reflects |= result.fingerprint.reflects;
        summary.transmits |= result.fingerprint.transmits;
        summary.should_transmit |=
            properties_resolve(&run->subject->contract, task.params, NAN).transmits;
        if (!(entries & ~summary.nonzero_entries) &&
            (run->subject->contract.transmissions->len ? summary.transmits : summary.reflects))
            break;
    }
    summary.is_complete = true;
    return summary;
}
