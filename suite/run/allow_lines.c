#include "suite/run/allow_lines.h"

static score_t *get_score(const check_run_t *run, const cause_record_t *record) {
    return &outcome_log_get_record(&run->log, record->cause.check_index, record->record_index)
                ->score;
}

// A bound is for the test cases of one run, and a baseline adds those of another.
static GPtrArray *collect_counted_causes(const check_run_t *run, check_index_t check_index) {
    GPtrArray *records = g_ptr_array_new();
    for (guint i = 0; i < run->log.causes[check_index]->len; i++) {
        cause_record_t *record = outcome_log_get_cause(&run->log, check_index, i);
        if (!g_array_index(run->log.tasks, task_t, record->task_index).is_replay)
            g_ptr_array_add(records, record);
    }
    return records;
}

void allow_lines_apply_to_totals(check_run_t *run, check_index_t check_index) {
    const contract_t *contract = &run->subject->contract;
    g_autoptr(GPtrArray) records = collect_counted_causes(run, check_index);
    // One total for the failures that match no line, then one for each `allow` line.
    g_autofree double *totals = g_new0(double, contract->allowances->len + 1);
    for (guint i = 0; i < records->len; i++) {
        const cause_record_t *record = records->pdata[i];
        if (record->cause.allow_index >= 0 || get_score(run, record)->verdict == VERDICT_FAIL)
            totals[record->cause.allow_index + 1] += (double)record->cause.count;
    }
    bool is_tolerated = totals[0] <= check_get_tolerance(check_index, contract);
    for (guint i = 0; i < records->len && is_tolerated; i++) {
        cause_record_t *record = records->pdata[i];
        record->is_tolerated = true;
        if (get_score(run, record)->verdict == VERDICT_FAIL)
            get_score(run, record)->verdict = VERDICT_PASS;
    }
    for (guint i = 0; i < records->len; i++) {
        cause_record_t *record = records->pdata[i];
        int allow_index = record->cause.allow_index;
        record->exceeds_allowance =
            allow_index >= 0 &&
            totals[allow_index + 1] >
                g_array_index(contract->allowances, allow_declaration_t, allow_index).max_deviation;
        if (record->exceeds_allowance)
            get_score(run, record)->verdict = VERDICT_FAIL;
    }
}

void allow_lines_warn_unused(const check_run_t *run, result_subject_t *subject_result) {
    const GArray *allow_lines = run->subject->contract.allowances;
    for (guint k = 0; k < allow_lines->len; k++) {
        const allow_declaration_t *allow_line = &g_array_index(allow_lines, allow_declaration_t, k);
        bool is_used = !check_set_contains(run->settings->selected_checks, allow_line->check_index);
        for (size_t i = 0; i < run->log.records[allow_line->check_index]->len; i++)
            is_used |= outcome_log_get_record(&run->log, (check_index_t)allow_line->check_index, i)
                           ->score.allow_line == allow_line;
        for (size_t i = 0; i < run->log.causes[allow_line->check_index]->len; i++)
            is_used |=
                outcome_log_get_cause(&run->log, allow_line->check_index, i)->cause.allow_index ==
                (int)k;
        if (!is_used)
            g_ptr_array_add(subject_result->notes,
                            g_strdup_printf("%s: this 'allow %s' line is unused",
                                            allow_line->origin,
                                            CHECKS[allow_line->check_index]->id));
    }
}
