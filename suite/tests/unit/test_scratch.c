// Tests the scratch allocator.
#include "suite/platform/scratch.h"
#include "suite/tests/harness.h"

#include <stdint.h>
#include <string.h>

TestSuite(scratch, .timeout = SUITE_TIMEOUT_SECONDS);

Test(scratch, buffers_are_aligned_and_disjoint) {
    g_autoptr(scratch_t) scratch = scratch_create();
    const size_t sizes[] = {1, 63, 64, 65, 100000};
    uintptr_t previous_end = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        void *buffer = memset(scratch_allocate(scratch, sizes[i]), 0, sizes[i]);
        cr_expect_eq((uintptr_t)buffer % 64, 0);
        cr_expect_geq((uintptr_t)buffer, previous_end);
        previous_end = (uintptr_t)buffer + sizes[i];
    }
}

Test(scratch, block_exit_releases_only_inner_buffers) {
    g_autoptr(scratch_t) scratch = scratch_create();
    SCRATCH(scratch, int, outer);
    *outer = 7;
    size_t used_size = scratch_get_mark(scratch).used_size;
    for (int i = 0; i < 3; i++) {
        SCRATCH(scratch, int, inner);
        *inner = i;
        cr_expect_gt(scratch_get_mark(scratch).used_size, used_size);
        if (i == 1)
            break;
    }
    cr_expect_eq(scratch_get_mark(scratch).used_size, used_size);
    cr_expect_eq(*outer, 7);
}
