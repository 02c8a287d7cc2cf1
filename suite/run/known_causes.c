#include "suite/run/known_causes.h"

#include "suite/declarations/grammar.h"

bool known_causes_are_stored(const result_check_t *baseline_check) {
    for (guint i = 0; i < baseline_check->findings->len; i++)
        if (g_array_index(baseline_check->findings, result_finding_t, i).region)
            return true;
    return false;
}

// A region is a box, so it contains the calls if it contains two opposite corners of their bounds.
static bool is_in_region(const condition_list_t *region, const cause_t *cause,
                         const float *params) {
    call_variables_t lower_corner = cause_get_variables(cause, cause->bounds.lower),
                     upper_corner = cause_get_variables(cause, cause->bounds.upper);
    return (region->labels[CALL_LABEL_ENTRY] || cause->entry == ENTRY_COUNT) &&
           condition_list_matches_call(region, params, &lower_corner) &&
           condition_list_matches_call(region, params, &upper_corner);
}

// Parses `text`, which names the baseline's parameters, into conditions on the subject's. A renamed
// parameter keeps its conditions, and a removed one loses them.
static bool parse_region(const check_run_t *run, const baseline_cases_t *baseline, const char *text,
                         condition_list_t *region) {
    const GArray *stored_params = baseline->subject->params;
    contract_t stored_contract = {.param_count = (int)MIN(stored_params->len, MAX_PARAMS)};
    for (int i = 0; i < stored_contract.param_count; i++)
        stored_contract.params[i].name = g_array_index(stored_params, result_param_t, i).name;
    g_autofree char *clause = g_strconcat("where ", text, nullptr);
    g_auto(GStrv) tokens =
        grammar_tokenize_with_call_conditions(&stored_contract, clause, region, nullptr);
    for (int k = region->count - 1; tokens && k >= 0; k--) {
        int stored_index = region->items[k].variable_index,
            index = run->subject->contract.param_count - 1;
        if (stored_index < 0)
            continue;
        while (index >= 0 && baseline->param_indices[index] != stored_index)
            index--;
        region->items[k].variable_index = index;
        if (index < 0)
            region->items[k] = region->items[--region->count];
    }
    return tokens;
}

void known_causes_mark(check_run_t *run, const baseline_cases_t *baseline,
                       check_index_t check_index, const result_check_t *baseline_check) {
    for (guint i = 0; i < baseline_check->findings->len; i++) {
        const char *text = g_array_index(baseline_check->findings, result_finding_t, i).region;
        condition_list_t region;
        if (!text || !parse_region(run, baseline, text, &region))
            continue;
        for (guint k = 0; k < run->log.causes[check_index]->len; k++) {
            cause_record_t *record = outcome_log_get_cause(&run->log, check_index, k);
            record->is_known |=
                is_in_region(&region, &record->cause,
                             g_array_index(run->log.tasks, task_t, record->task_index).params);
        }
    }
}

bool known_causes_has_new_cause(const check_run_t *run, check_index_t check_index,
                                guint task_index) {
    for (guint k = 0; k < run->log.causes[check_index]->len; k++) {
        const cause_record_t *record = outcome_log_get_cause(&run->log, check_index, k);
        if (record->task_index == task_index && !record->is_known && record->cause.allow_index < 0)
            return true;
    }
    return false;
}
