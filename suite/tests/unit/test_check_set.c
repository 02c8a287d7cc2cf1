// Tests check_set_t with 70 checks, so that a set spans three words. The test therefore must not
// use the registry, which has the real count.
#undef SC_CHECKS
#define FIVE_CHECKS CHECK(runs) CHECK(runs) CHECK(runs) CHECK(runs) CHECK(runs)
#define TEN_CHECKS FIVE_CHECKS FIVE_CHECKS
#define SC_CHECKS TEN_CHECKS TEN_CHECKS TEN_CHECKS TEN_CHECKS TEN_CHECKS TEN_CHECKS TEN_CHECKS

#include "suite/checks/check_set.h"
#include "suite/tests/harness.h"

static_assert(CHECK_COUNT == 70);

TestSuite(check_set, .timeout = SUITE_TIMEOUT_SECONDS);

static check_set_t make_set_of_multiples(int divisor) {
    check_set_t set = {};
    for (check_index_t i = 0; i < CHECK_COUNT; i += divisor)
        check_set_add(&set, i);
    return set;
}

Test(check_set, operations_match_set_algebra) {
    check_set_t twos = make_set_of_multiples(2), threes = make_set_of_multiples(3);
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        cr_expect(check_set_contains(check_set_get_all(), i));
        cr_expect_eq(check_set_contains(check_set_unite(twos, threes), i),
                     i % 2 == 0 || i % 3 == 0);
        cr_expect_eq(check_set_contains(check_set_intersect(twos, threes), i), i % 6 == 0);
        cr_expect_eq(check_set_contains(check_set_subtract(twos, threes), i),
                     i % 2 == 0 && i % 3 != 0);
    }
}

Test(check_set, removing_only_member_empties_set) {
    for (check_index_t i = 0; i < CHECK_COUNT; i++) {
        check_set_t set = check_set_from_index(i);
        cr_expect(!check_set_is_empty(set), "index %d", i);
        check_set_remove(&set, i);
        cr_expect(check_set_is_empty(set), "index %d", i);
    }
}
