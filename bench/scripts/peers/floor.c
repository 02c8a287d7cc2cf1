// Kernels that only load and store, which give a lower bound on the time of a real kernel. There is
// one for each combination of input and output row counts.
#include "models/vector/vector.h"

VF_INLINE void copy_rows(int load_count, int store_count, const float *inputs, float *outputs,
                         int count, ptrdiff_t stride) {
    for (ptrdiff_t i = 0; i < count; i += VF_LANES) {
        vu bits = {};
#pragma GCC unroll 16
        for (int row = 0; row < load_count; row++)
            bits ^= (vu)vf_load(inputs + row * stride + i);
#pragma GCC unroll 16
        for (int row = 0; row < store_count; row++)
            vf_store((vf)bits, outputs + row * stride + i);
    }
}

#define FLOOR(loads, stores)                                                                       \
    void floor_##loads##_##stores(const float *p, const float *inputs, float *outputs, int count,  \
                                  int stride) {                                                    \
        (void)p;                                                                                   \
        copy_rows(loads, stores, inputs, outputs, count, stride);                                  \
    }

FLOOR(1, 1)
FLOOR(2, 1)
FLOOR(3, 3)
FLOOR(3, 5)
FLOOR(5, 5)
FLOOR(6, 1)
FLOOR(6, 5)
FLOOR(16, 1)
