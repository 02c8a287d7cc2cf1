// ward: Ward's anisotropic Gaussian lobe as published. It loses energy at most angles, but its
// albedo grows as 1 / sqrt(wo.z) within one degree of the horizon.
//
//   alpha_x, alpha_y   slope widths along X and Y, 0.001 to 1, default 0.3
//
// Source: Ward 1992.
#include "models/kernels/ward.h"

#define REFERENCE_MODEL "brdf_ward"
static const char MANIFEST[] =
    WARD_MANIFEST "allow energy-gain up-to 12 where cos_o < 0.02 because "
                  "the albedo of the published model grows as 1 / sqrt(cos_o)\n";

VF_INLINE vf eval_lobe_factor(const kernel_constants *constants, direction_pair pair) {
    (void)constants;
    return vf_twice_rsqrt(pair.wo.z * pair.wi.z);
}

GAUSSIAN_MODEL(ward, sc_ward, 0.5f, SINGLE_STAGE_PREFETCHED);
