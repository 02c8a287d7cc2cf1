// The SIMD loop that computes relative differences between two batches.
#include "suite/numerics/lanes.h"
#include "suite/probes/compare.h"

void SC_ISA_SYMBOL(compare_compute_raw_errors)(size_t count, const color_batch_t *a,
                                               const color_batch_t *b, const float *floor,
                                               float *error) {
    for (size_t i = 0; i < count; i += VF_LANES) {
        vf max_error = {};
        for (int c = 0; c < CHANNEL_COUNT; c++) {
            vf x = vf_load(a->row[c] + i), y = vf_load(b->row[c] + i);
            vf scale = vf_max(vf_max(vf_abs(x), vf_abs(y)), vf_load(floor + i));
            max_error = vf_max(max_error, vf_abs(x - y) / scale);
        }
        vi is_finite =
            lanes_is_finite(lanes_load_color(a, i)) & lanes_is_finite(lanes_load_color(b, i));
        vf_store(vf_keep(is_finite, max_error), error + i);
    }
}
