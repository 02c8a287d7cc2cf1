// Computes atan2 over arrays, once for each instruction set.
#include "models/vector/elementary.h"
#include "suite/subjects/measured/measured.h"

void SC_ISA_SYMBOL(measured_compute_angles)(size_t count, const float *y, const float *x,
                                            float *angle) {
    for (size_t i = 0; i < count; i += VF_LANES)
        vf_store(vf_atan2(vf_load(y + i), vf_load(x + i)), angle + i);
}
