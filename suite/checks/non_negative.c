// Reports the lowest negative output that the output validator found during any check.
#include "suite/checks/check.h"
#include "suite/checks/common/outcome.h"

static violation_t *get_violation(probe_t *probe) {
    return &probe->negative;
}

static void report_violation(const test_case_t *test_case, outcome_t *outcome) {
    const violation_t *violation = get_violation(test_case->probe);
    outcome_update_worst(test_case, violation->magnitude, &violation->call, outcome,
                         "%s gave %.6g for %s", ENTRIES[violation->call.entry].symbol,
                         violation->value, violation->description);
}

const check_t check_non_negative = {
    .id = "non-negative",
    .summary = "no value, pdf or weight is below zero",
    .unit = "below zero",
    .order = 30,
    // About 8 ulps of 1, so that rounding in an expression such as 1 - x passes.
    .tolerance = 1e-6,
    .finalize_case = report_violation,
    .get_violation = get_violation,
};
