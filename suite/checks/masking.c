// Checks the weak white furnace condition (Heitz 2014): the visible microfacets have the same
// projected area as the surface.
#include "suite/checks/common/facet_area.h"

static const char *get_skip_reason(const contract_t *contract, entry_set_t entries) {
    (void)contract;
    entry_set_t required_entries = ENTRY_BIT(ENTRY_NDF) | ENTRY_BIT(ENTRY_G1);
    return (entries & required_entries) == required_entries ? nullptr : "define sc_ndf and sc_g1";
}

static void run_view_case(const test_case_t *test_case, outcome_t *outcome) {
    facet_area_test_projection(test_case, true, outcome);
}

const check_t check_masking = {
    .id = "masking",
    .summary = "D and G1 satisfy the weak white furnace condition at every view",
    .unit = "relative error",
    .order = 160,
    // Empirical: several times the error of the cubature, and well below a visible change.
    .tolerance = 1e-3,
    .get_skip_reason = get_skip_reason,
    .has_custom_integrand = true,
    .is_expensive = true,
    .run_case[TEST_CASE_VIEW] = run_view_case,
    .hint_mask = HINTS_NORMALIZATION,
    .tested_term = TERM_NDF,
    .is_fraction = true,
};
