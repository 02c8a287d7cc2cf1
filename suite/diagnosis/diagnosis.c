// Runs the test cases of a subject, then shrinks, explains and reports each failure.
#include "suite/diagnosis/diagnosis.h"

#include "suite/diagnosis/allow_suggestion.h"
#include "suite/diagnosis/findings.h"
#include "suite/diagnosis/hints.h"
#include "suite/diagnosis/parameter_sensitivity.h"
#include "suite/diagnosis/shrink.h"
#include "suite/diagnosis/unchecked.h"
#include "suite/run/allow_lines.h"
#include "suite/run/baseline.h"
#include "suite/run/run.h"
#include "suite/run/summary.h"

static result_check_t *add_check_result(const check_run_t *run, check_index_t check_index,
                                        const finding_t *shrunk_finding,
                                        result_subject_t *subject_result) {
    result_check_t *check_result =
        summary_add_check(run, check_index, shrunk_finding, subject_result);
    if (check_result->status > STATUS_ALLOWED)
        allow_suggestion_add_line(run, check_index, check_result, subject_result);
    return check_result;
}

static void report_check(check_run_t *run, check_index_t check_index,
                         const result_subject_t *baseline, result_subject_t *subject_result) {
    const outcome_record_t *worst_record = outcome_log_find_worst(&run->log, check_index);
    // A crash is reported even if `runs` is not selected, since it explains the aborted test cases.
    if (!worst_record && !check_set_contains(run->settings->selected_checks, check_index))
        return;
    if (run->log.causes[check_index]->len > 0) {
        result_check_t *check_result = summary_add_check(run, check_index, nullptr, subject_result);
        if (check_result->status == STATUS_INCONCLUSIVE)
            allow_suggestion_add_line(run, check_index, check_result, subject_result);
        // Shrinking could turn a new failure into one that the baseline already has.
        findings_add_causes(run, check_index, !baseline, check_result, subject_result);
        return;
    }
    if (!worst_record || worst_record->score.verdict != VERDICT_FAIL) {
        result_check_t *check_result = add_check_result(run, check_index, nullptr, subject_result);
        if (!worst_record && baseline_find_check(baseline, check_index)) {
            g_autofree char *skip_reason = check_result->hint;
            check_result->status = STATUS_FAIL;
            check_result->hint = g_strconcat(
                "the baseline ran this check, and now it is skipped: ", skip_reason, nullptr);
        }
        return;
    }
    executor_begin_stage(run->executor, "explaining", CHECKS[check_index]->id, 0);
    const finding_t worst_finding = {*outcome_log_get_task(&run->log, worst_record),
                                     outcome_log_get_outcome(worst_record)};
    finding_t failure = worst_finding;
    // Shrinking could turn a new failure into one that the baseline already has.
    if (!baseline)
        failure = shrink_failure(run, check_index, failure);
    result_check_t *check_result = add_check_result(run, check_index, &failure, subject_result);
    check_result->hint = hint_find_cause(run, check_index, &worst_finding, &failure);
}

static void add_notes(check_run_t *run, result_subject_t *subject_result) {
    for (guint i = 0; i < run->subject->notes->len; i++)
        g_ptr_array_add(subject_result->notes, g_strdup(run->subject->notes->pdata[i]));
    if (contract_has_claim(&run->subject->contract, CLAIM_STOCHASTIC))
        g_ptr_array_add(subject_result->notes,
                        g_strdup("where the subject is stochastic, a pass rules out errors of a "
                                 "few percent, but not errors as small as the tolerance"));
    sensitivity_warn_unused_parameters(run, subject_result);
    allow_lines_warn_unused(run, subject_result);
}

bool diagnosis_check_subject(const subject_t *subject, const run_settings_t *settings,
                             const result_subject_t *baseline, result_subject_t *subject_result,
                             GError **error) {
    g_auto(check_run_t) run;
    run_init(subject, settings, &run);
    run_test_cases(&run, baseline);
    sensitivity_check_stale_state(&run, baseline);
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        allow_lines_apply_to_totals(&run, i);
        report_check(&run, i, baseline, subject_result);
    }
    summary_add_cases(&run, subject_result);
    add_notes(&run, subject_result);
    unchecked_mark_inconclusive(&run, subject_result);
    findings_add_single_causes(subject_result);
    return executor_check_error(run.executor, error);
}
