// ward_duer: Ward's lobe under Duer's normalization. Its albedo grows as 1 / wo.z near the horizon.
//
//   alpha_x, alpha_y   slope widths along X and Y, 0.001 to 1, default 0.3
//
// Source: Duer 2006.
#include "models/kernels/ward.h"

#define REFERENCE_MODEL "brdf_ward_duer"
static const char MANIFEST[] =
    WARD_MANIFEST "allow energy-gain up-to 70 where cos_o > 0.001 because "
                  "the albedo of the published model grows as 1 / cos_o\n"
                  "allow energy-gain up-to 2000 where cos_o <= 0.001 because "
                  "the albedo of the published model grows as 1 / cos_o\n";

VF_INLINE vf eval_lobe_factor(const kernel_constants *constants, direction_pair pair) {
    (void)constants;
    return 1 / (pair.wo.z * pair.wi.z);
}

GAUSSIAN_MODEL(ward_duer, sc_ward, 1, SINGLE_STAGE_PREFETCHED);
