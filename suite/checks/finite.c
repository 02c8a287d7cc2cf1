// Reports the NaN and Inf outputs that the output validator found during any check.
#include "suite/checks/check.h"
#include "suite/checks/common/outcome.h"

static violation_t *get_violation(probe_t *probe) {
    return &probe->non_finite;
}

const check_t check_finite = {
    .id = "finite",
    .summary = "no NaN or Inf, even at poles, the horizon and the ends of u",
    .unit = "count",
    .order = 20,
    .finalize_case = outcome_report_causes,
    .is_additive = true,
    .get_violation = get_violation,
};
