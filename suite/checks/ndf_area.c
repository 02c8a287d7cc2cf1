// Checks the normalization of the microfacet distribution: D m.z integrates to 1.
#include "suite/checks/common/facet_area.h"

static const char *get_skip_reason(const contract_t *contract, entry_set_t entries) {
    (void)contract;
    return entries & ENTRY_BIT(ENTRY_NDF) ? nullptr : "define sc_ndf";
}

static void run_view_case(const test_case_t *test_case, outcome_t *outcome) {
    facet_area_test_projection(test_case, false, outcome);
}

const check_t check_ndf_area = {
    .id = "ndf-area",
    .summary = "the microfacets' projected area is 1",
    .unit = "relative error",
    .order = 150,
    // Empirical: several times the error of the cubature, and well below a visible change.
    .tolerance = 1e-3,
    .get_skip_reason = get_skip_reason,
    .has_custom_integrand = true,
    .is_expensive = true,
    .is_view_independent = true,
    .run_case[TEST_CASE_VIEW] = run_view_case,
    .hint_mask = HINTS_NORMALIZATION,
    .tested_term = TERM_NDF,
    .is_fraction = true,
};
