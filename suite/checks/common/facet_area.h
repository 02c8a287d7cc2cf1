// The projected-area test that `ndf-area` and `masking` share.
#ifndef SC_CHECKS_COMMON_FACET_AREA_H
#define SC_CHECKS_COMMON_FACET_AREA_H

#include "suite/checks/check.h"

// Tests that the projected area of the microfacets is 1. With `is_visible_only`, it counts only
// those visible from the view, projected along the view and divided by wo.z.
void facet_area_test_projection(const test_case_t *test_case, bool is_visible_only,
                                outcome_t *outcome);

#endif
