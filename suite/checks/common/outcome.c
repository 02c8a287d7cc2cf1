// Ranks outcomes, taking `allow` lines into account.
#include "suite/checks/common/outcome.h"

#include "suite/probes/cause.h"

#include <math.h>

const allow_declaration_t *outcome_find_allow_line(const outcome_t *outcome,
                                                   check_index_t check_index,
                                                   const contract_t *contract, const float *params,
                                                   const vec3_t *view_direction) {
    bool call_has_view = outcome->has_call && (ENTRIES[outcome->call.entry].input_mask & INPUT_WO);
    float cos_o = call_has_view                          ? outcome->call.wo.v[2]
                  : view_direction && !outcome->has_call ? view_direction->v[2]
                                                         : NAN;
    float cos_i = outcome->has_call ? outcome->call.cos_i : NAN;
    // A failure is accepted if the lower end of its error interval is within the line's bound. An
    // undecided outcome is accepted only if the upper end is.
    double magnitude = outcome->verdict == VERDICT_FAIL ? outcome->value - outcome->error
                                                        : outcome->value + outcome->error;
    const allow_declaration_t *allow_line = nullptr;
    if (outcome->verdict == VERDICT_FAIL || outcome->verdict == VERDICT_UNDECIDED)
        allow_line =
            contract_find_allowance(contract, check_index, magnitude, params, cos_o, cos_i);
    if (!allow_line && outcome->verdict == VERDICT_FAIL && CHECKS[check_index]->is_symmetric)
        allow_line =
            contract_find_allowance(contract, check_index, magnitude, params, cos_i, cos_o);
    // A magnitude of NaN selects the `allow ... inconclusive` lines.
    if (!allow_line &&
        (outcome->verdict == VERDICT_UNDECIDED || outcome->verdict == VERDICT_ABORTED))
        allow_line = contract_find_allowance(contract, check_index, NAN, params, cos_o, cos_i);
    return allow_line;
}

static verdict_t get_effective_verdict(const test_case_t *test_case, const outcome_t *outcome) {
    const resolved_properties_t *properties = &test_case->probe->properties;
    return outcome->verdict > VERDICT_PASS &&
                   outcome_find_allow_line(
                       outcome, test_case->check_index, properties->contract, properties->params,
                       test_case->kind == TEST_CASE_VIEW ? &test_case->wo : nullptr)
               ? VERDICT_ALLOWED
               : outcome->verdict;
}

static bool is_worse_outcome(const test_case_t *test_case, const outcome_t *candidate,
                             const outcome_t *current) {
    verdict_t candidate_verdict = get_effective_verdict(test_case, candidate),
              current_verdict = get_effective_verdict(test_case, current);
    return candidate_verdict != current_verdict ? candidate_verdict > current_verdict
                                                : candidate->value > current->value;
}

void outcome_merge(const test_case_t *test_case, const outcome_t *candidate, outcome_t *outcome) {
    if (is_worse_outcome(test_case, candidate, outcome))
        *outcome = *candidate;
}

void outcome_update_worst(const test_case_t *test_case, double value, const call_record_t *call,
                          outcome_t *outcome, const char *format, ...) {
    // For an additive check, the tolerance applies to the sum over all test cases.
    double tolerance = CHECKS[test_case->check_index]->is_additive ? 0 : test_case->tolerance;
    outcome_t candidate = {.verdict = value > tolerance ? VERDICT_FAIL : VERDICT_PASS,
                           .value = value,
                           .has_call = value > 0};
    if (candidate.has_call)
        candidate.call = *call;
    if (!is_worse_outcome(test_case, &candidate, outcome))
        return;
    *outcome = candidate;
    va_list arguments;
    va_start(arguments, format);
    if (outcome->has_call)
        g_vsnprintf(outcome->description, sizeof outcome->description, format, arguments);
    va_end(arguments);
}

void outcome_report_causes(const test_case_t *test_case, outcome_t *outcome) {
    const GArray *causes = test_case->probe->causes;
    const cause_t *first_cause = nullptr;
    size_t count = 0;
    for (guint i = 0; i < causes->len; i++) {
        const cause_t *cause = &g_array_index(causes, cause_t, i);
        if (cause->check_index == test_case->check_index) {
            first_cause = first_cause ? first_cause : cause;
            count += cause->count;
        }
    }
    outcome_update_worst(test_case, (double)count, first_cause ? &first_cause->call : nullptr,
                         outcome, "%s", first_cause ? first_cause->description : "");
}

void outcome_set_description(outcome_t *outcome, const char *format, ...) {
    if (*outcome->description || outcome->verdict == VERDICT_NONE)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(outcome->description, sizeof outcome->description, format, arguments);
    va_end(arguments);
}

const char *outcome_format_channel(const test_case_t *test_case, int channel) {
    return test_case->probe->has_color
               ? (const char *const[CHANNEL_COUNT]){", in red", ", in green", ", in blue"}[channel]
               : "";
}
