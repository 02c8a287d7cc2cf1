// Tests the registry of checks, and that each descriptor is complete.
#include "suite/checks/check.h"
#include "suite/tests/harness.h"

TestSuite(check_registry, .timeout = SUITE_TIMEOUT_SECONDS);

Test(check_registry, descriptors_are_complete_and_unique) {
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        const check_t *check = CHECKS[i];
        cr_assert(check->id && check->summary && check->unit, "index %d", i);
        bool has_callback = check->finalize_case;
        for (test_case_kind_t kind = 0; kind < TEST_CASE_KIND_COUNT; kind++)
            has_callback |= check->run_case[kind] != nullptr;
        cr_expect(has_callback, "%s", check->id);
        cr_expect_eq(check_get_index(check), i);
        cr_expect_str_eq(check_get_ids()[i], check->id);
        for (check_index_t k = 0; k < i; k++)
            cr_expect_str_neq(CHECKS[k]->id, check->id);
    }
    cr_expect_null(check_get_ids()[CHECK_COUNT]);
}

Test(check_registry, checks_are_sorted_by_order) {
    cr_expect_eq(CHECKS[0], &check_runs);
    for (check_index_t i = 1; i < CHECK_COUNT; i++) {
        unsigned previous_order = CHECKS[i - 1]->order, order = CHECKS[i]->order;
        cr_expect(order == 0 || (previous_order != 0 && previous_order <= order), "%s",
                  CHECKS[i]->id);
    }
}
