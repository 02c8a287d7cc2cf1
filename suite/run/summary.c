#include "suite/run/summary.h"

#include "suite/run/baseline_properties.h"
#include "suite/run/rerun.h"
#include "suite/subjects/defines.h"

#include <math.h>

static_assert((int)TEST_CASE_VIEW == CASE_VIEW && (int)TEST_CASE_RANDOM == CASE_RANDOM &&
              (int)TEST_CASE_EDGE_INPUTS == CASE_EDGES);

// A shrunk failure with this fraction of the worst value has the same figure in a report, which
// prints three digits, so the worst case is not reported separately.
constexpr double MIN_EQUIVALENT_FRACTION = 0.999;

static status_t convert_verdict(verdict_t verdict) {
    static const status_t STATUSES[] = {[VERDICT_PASS] = STATUS_PASS,
                                        [VERDICT_ALLOWED] = STATUS_ALLOWED,
                                        [VERDICT_ABORTED] = STATUS_INCONCLUSIVE,
                                        [VERDICT_UNDECIDED] = STATUS_INCONCLUSIVE,
                                        [VERDICT_FAIL] = STATUS_FAIL};
    return STATUSES[verdict];
}

static result_vector_t get_view_vector(const task_t *task) {
    vec3_t wo = task_get_view_direction(task);
    return (result_vector_t){task->kind == TEST_CASE_VIEW, {wo.v[0], wo.v[1], wo.v[2]}};
}

static float *copy_parameters(const check_run_t *run, const task_t *task) {
    // Allocates at least one element, since NULL marks an absent location.
    return g_memdup2(task->params,
                     (size_t)MAX(run->subject->contract.param_count, 1) * sizeof(float));
}

static char *build_rerun_command(const check_run_t *run, const finding_t *finding,
                                 result_location_t location) {
    // Stale state shows only when parameters vary, so the command must not fix them.
    location.params = finding->task.kind == TEST_CASE_FINGERPRINT ? nullptr : location.params;
    GString *command =
        rerun_build_command(location.wo.is_set || finding->outcome.has_call ? "eval" : "check",
                            run->subject, &location);
    if (finding->outcome.has_call && finding->outcome.call.used_random)
        g_string_append_printf(command, " --stream %" G_GUINT64_FORMAT,
                               finding->outcome.call.stream);
    if (!finding->outcome.has_call && run->settings->seed != 1)
        g_string_append_printf(command, " --seed %u", run->settings->seed);
    return g_string_free(command, FALSE);
}

result_location_t summary_build_location(const check_run_t *run, const finding_t *finding) {
    const outcome_t *outcome = &finding->outcome;
    result_location_t location = outcome->has_call
                                     ? rerun_get_location(&outcome->call)
                                     : (result_location_t){.wo = get_view_vector(&finding->task)};
    location.params = copy_parameters(run, &finding->task);
    location.value = outcome->value;
    location.description = g_strdup(outcome->description);
    location.rerun_command = build_rerun_command(run, finding, location);
    return location;
}

static void add_series(const check_run_t *run, check_index_t check_index,
                       result_check_t *check_result) {
    double sum = 0;
    check_result->case_count = run->log.records[check_index]->len;
    for (size_t i = 0; i < check_result->case_count; i++) {
        const outcome_record_t *record = outcome_log_get_record(&run->log, check_index, i);
        result_point_t point = {record->task_index, convert_verdict(record->score.verdict),
                                record->score.value, record->score.error};
        sum += point.value;
        // Omit the test cases in which a passive check found no violation.
        if (point.status != STATUS_PASS || point.value != 0 ||
            CHECKS[check_index]->run_case[outcome_log_get_task(&run->log, record)->kind])
            g_array_append_val(check_result->series, point);
    }
    if (CHECKS[check_index]->is_additive)
        check_result->worst_value = sum;
}

// For a task without an outcome of the check, returns whether a replay must know that: an active
// check is replayed only where it ran, and a passive one everywhere else.
static bool is_inapplicable(const task_t *task, check_index_t check_index) {
    return CHECKS[check_index]->finalize_case && !CHECKS[check_index]->run_case[task->kind]
               ? !check_set_contains(task->checks, check_index)
               : check_set_contains(task_get_active_checks(task->checks, task->kind), check_index);
}

// A baseline needs these test cases to tell that a declaration has made the check apply to more.
static void add_inapplicable_cases(const check_run_t *run, check_index_t check_index,
                                   result_check_t *check_result) {
    for (guint i = 0, record_index = 0; i < run->log.tasks->len; i++) {
        const task_t *task = &g_array_index(run->log.tasks, task_t, i);
        if (record_index < run->log.records[check_index]->len &&
            outcome_log_get_record(&run->log, check_index, record_index)->task_index == i)
            record_index++;
        else if (!task->is_filtered && is_inapplicable(task, check_index))
            g_array_append_val(check_result->inapplicable_cases, i);
    }
}

static char *join_allow_reasons(const check_run_t *run, check_index_t check_index) {
    g_autoptr(GPtrArray) unique_reasons = g_ptr_array_new();
    for (size_t i = 0; i < run->log.records[check_index]->len; i++) {
        const score_t *score = &outcome_log_get_record(&run->log, check_index, i)->score;
        const char *reason =
            score->allow_line ? score->allow_line->reason : "it is no worse than in the baseline";
        if (score->verdict == VERDICT_ALLOWED &&
            !g_ptr_array_find_with_equal_func(unique_reasons, reason, g_str_equal, nullptr))
            g_ptr_array_add(unique_reasons, (char *)reason);
    }
    for (size_t i = 0; i < run->log.causes[check_index]->len; i++) {
        int allow_index = outcome_log_get_cause(&run->log, check_index, i)->cause.allow_index;
        char *reason = allow_index < 0 ? nullptr
                                       : g_array_index(run->subject->contract.allowances,
                                                       allow_declaration_t, allow_index)
                                             .reason;
        if (reason &&
            !g_ptr_array_find_with_equal_func(unique_reasons, reason, g_str_equal, nullptr))
            g_ptr_array_add(unique_reasons, reason);
    }
    g_ptr_array_add(unique_reasons, nullptr);
    return unique_reasons->len > 1 ? g_strjoinv("; ", (char **)unique_reasons->pdata) : nullptr;
}

result_check_t *summary_add_check(const check_run_t *run, check_index_t check_index,
                                  const finding_t *shrunk_finding,
                                  result_subject_t *subject_result) {
    const check_t *check = CHECKS[check_index];
    result_check_t *check_result = result_add_check(subject_result, check->id, check->unit);
    check_result->tolerance = check_get_tolerance(check_index, &run->subject->contract);
    add_inapplicable_cases(run, check_index, check_result);
    const outcome_record_t *worst_record = outcome_log_find_worst(&run->log, check_index);
    if (!worst_record) {
        const char *skip_reason =
            check_get_skip_reason(check_index, &run->subject->contract, run->subject->entries);
        check_result->status = STATUS_SKIPPED;
        check_result->hint = g_strdup(
            skip_reason                ? skip_reason
            : check->no_outcome_reason ? check->no_outcome_reason
                                       : "no test case satisfies the `where` condition; widen it");
        return check_result;
    }
    finding_t worst_finding = {*outcome_log_get_task(&run->log, worst_record),
                               outcome_log_get_outcome(worst_record)};
    check_result->status = convert_verdict(worst_record->score.verdict);
    check_result->worst_value = worst_record->score.value;
    check_result->tolerance =
        worst_record->score.tolerance > 0 ? worst_record->score.tolerance : check_result->tolerance;
    add_series(run, check_index, check_result);
    if (check_result->status != STATUS_PASS || *worst_record->description)
        check_result->location =
            summary_build_location(run, shrunk_finding ? shrunk_finding : &worst_finding);
    if (shrunk_finding && !check->is_additive)
        check_result->worst_value = fmax(check_result->worst_value, shrunk_finding->outcome.value);
    if (shrunk_finding && !check->is_additive &&
        shrunk_finding->outcome.value < MIN_EQUIVALENT_FRACTION * check_result->worst_value)
        check_result->worst_location = summary_build_location(run, &worst_finding);
    if (check_result->status == STATUS_ALLOWED)
        check_result->allow_reason = join_allow_reasons(run, check_index);
    return check_result;
}

void summary_add_cases(const check_run_t *run, result_subject_t *subject_result) {
    const contract_t *contract = &run->subject->contract;
    subject_result->defines = defines_list_macros(&run->subject->options);
    subject_result->properties = baseline_list_properties(contract);
    subject_result->min_cosine = task_get_min_cosine(&(task_t){}, run->settings);
    for (int i = 0; i < contract->param_count; i++) {
        const parameter_t *parameter = &contract->params[i];
        result_param_t result_parameter = {g_strdup(parameter->name), parameter->min,
                                           parameter->max, parameter->default_value,
                                           parameter->is_logarithmic};
        g_array_append_val(subject_result->params, result_parameter);
    }
    for (guint i = 0; i < run->log.tasks->len; i++) {
        const task_t *task = &g_array_index(run->log.tasks, task_t, i);
        result_case_t result_case = {(case_kind_t)MIN((int)task->kind, CASE_OTHER),
                                     task_get_seed(task, run->subject, run->settings),
                                     copy_parameters(run, task),
                                     get_view_vector(task),
                                     task->min_cosine,
                                     task->is_filtered};
        g_array_append_val(subject_result->cases, result_case);
    }
}
