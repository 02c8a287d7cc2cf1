// GGX in its textbook form, whose peak is quantized in steps of 0.25% here. Two nearby inputs may
// differ by one step, which is rounding and not anisotropy.
#include "../lobes.h"

// shadecheck: param alpha 0.01 0.012
// shadecheck: claim isotropic
float alpha;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    if (!above(wo, wi))
        return grey(0);
    sc_vec3 h = add(wo, wi);
    // The sum starts with z, so that its rounding depends on the azimuth.
    float z = h.z / sqrtf(h.z * h.z + h.y * h.y + h.x * h.x), d = z * z * (alpha * alpha - 1) + 1;
    return grey(0.4f * alpha * alpha / (PI * d * d) /
                (wi.z * ggx_smith(wo, alpha, alpha) + wo.z * ggx_smith(wi, alpha, alpha)));
}
