// The kernel_accuracy program: exits with 1 if an error exceeds its bound on any instruction set.
#include "suite/tests/kernels/accuracy.h"

#include <stdio.h>

int main(void) {
    int failure_count = 0;
    for (sc_isa isa = 0; isa < SC_ISA_COUNT; isa++) {
        if (!sc_isa_use(sc_isa_name(isa)))
            continue;
        double max_elementary_error = SC_ISA_SELECT_CURRENT(elementary_error)();
        double max_plugin_error = measure_plugin_error(),
               max_library_error = measure_library_error();
        printf("%s: elementary functions use %.2f of their error bounds, plugins %.2f, other "
               "kernels %.2f\n",
               sc_isa_name(isa), max_elementary_error, max_plugin_error, max_library_error);
        failure_count += max_elementary_error > 1 || max_plugin_error > 1 || max_library_error > 1;
    }
    return failure_count > 0;
}
