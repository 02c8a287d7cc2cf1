// Integrates the projected area of the microfacets.
#include "suite/checks/common/facet_area.h"
#include "suite/checks/common/outcome.h"
#include "suite/checks/common/refine.h"

static estimate_t estimate_total_area_error(const test_case_t *test_case, int channel) {
    (void)channel;
    return estimate_compute_relative_error(view_estimate_facet_area(test_case->view, false), 1);
}

static estimate_t estimate_visible_area_error(const test_case_t *test_case, int channel) {
    (void)channel;
    return estimate_compute_relative_error(view_estimate_facet_area(test_case->view, true), 1);
}

void facet_area_test_projection(const test_case_t *test_case, bool is_visible_only,
                                outcome_t *outcome) {
    if (test_case->wo.v[2] < 0)
        return;
    estimator_t estimator = {is_visible_only ? estimate_visible_area_error
                                             : estimate_total_area_error,
                             1, COMPONENT_BIT(COMPONENT_ALBEDO + is_visible_only)};
    outcome_set_description(outcome,
                            is_visible_only
                                ? "the visible microfacets project to %.5f of the surface's area"
                                : "D cos integrates to %.5f",
                            refine_until_decided(test_case, &estimator, outcome).integrated);
}
