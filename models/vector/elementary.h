// Vector elementary functions: an exact range reduction, followed by a Taylor polynomial. Library
// versions are several times slower inside a kernel. Each error bound holds on the stated domain,
// and the tests read the bounds from this file.
#ifndef SC_VECTOR_ELEMENTARY_H
#define SC_VECTOR_ELEMENTARY_H

#include "models/vector/vector.h"

constexpr double VF_EXP_RELATIVE_ERROR = 2e-7;    // x in [-87, 88]
constexpr double VF_LOG_RELATIVE_ERROR = 3e-7;    // normal x > 0
constexpr double VF_SINCOS_ABSOLUTE_ERROR = 2e-7; // |x| <= 100
constexpr double VF_ATAN2_RELATIVE_ERROR = 4e-7;  // finite arguments

// ln 2 = HEAD + TAIL. HEAD has few significant bits, so its product with a small integer is exact.
constexpr float VF_LN2_HEAD = 0.693359375f;
constexpr float VF_LN2_TAIL = -2.12194440e-4f;

// Rounds `x` to the nearest integer, for |x| < 2^22. Adding 1.5 * 2^23 leaves that integer in the
// low bits.
VF_INLINE vi vf_nearest_int(vf x) {
    return (vi)((vu)(x + 0x1.8p23f) - 0x4b400000u);
}

// Returns e^x, or zero for x < -87, where the result would be denormal.
VF_INLINE vf vf_exp(vf x) {
    vi n = vf_nearest_int(x * 1.44269504f);
    vf r = x - vf_from_int(n) * VF_LN2_HEAD - vf_from_int(n) * VF_LN2_TAIL;
    vf high_order_terms = 1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720 + r * (1.0f / 5040)));
    vf p = 1 + r * (1 + r * (0.5f + r * (1.0f / 6 + r * high_order_terms)));
    return vf_keep(x >= -87, (vf)((vu)p + ((vu)n << 23)));
}

// Returns ln x. Writes x = 2^e m with m in [sqrt(1/2), sqrt(2)), and uses ln m = 2 atanh((m - 1) /
// (m + 1)).
VF_INLINE vf vf_log(vf x) {
    const uint32_t sqrt_half_bits = 0x3f3504f3;
    vi e = (vi)((vu)x - sqrt_half_bits) >> 23;
    vf m = (vf)((vu)x - ((vu)e << 23));
    vf s = (m - 1) / (m + 1);
    vf s2 = s * s;
    vf log_m = s * (2 + s2 * (2.0f / 3 + s2 * (2.0f / 5 + s2 * (2.0f / 7 + s2 * (2.0f / 9)))));
    return vf_from_int(e) * VF_LN2_HEAD + (log_m + vf_from_int(e) * VF_LN2_TAIL);
}

// Computes the `sine` and `cosine` of `x`.
VF_INLINE void vf_sincos(vf x, vf *sine, vf *cosine) {
    vi quadrant = vf_nearest_int(x * (2 / VF_PI));
    vf n = vf_from_int(quadrant);
    vf r = x - n * 1.5703125f - n * 4.83751297e-4f - n * 7.54978995e-8f; // pi/2 in three parts
    vf r2 = r * r;
    vf s =
        r + r * r2 * (-1.0f / 6 + r2 * (1.0f / 120 + r2 * (-1.0f / 5040 + r2 * (1.0f / 362880))));
    vf c = 1 + r2 * (-0.5f + r2 * (1.0f / 24 + r2 * (-1.0f / 720 + r2 * (1.0f / 40320))));
    vi is_swapped = (quadrant & 1) != 0;
    *sine = (vf)((vu)vf_select(is_swapped, c, s) ^ (((vu)quadrant & 2) << 30));
    *cosine = (vf)((vu)vf_select(is_swapped, s, c) ^ ((((vu)quadrant + 1) & 2) << 30));
}

// Returns atan2(y, x), or zero at the origin.
VF_INLINE vf vf_atan2(vf y, vf x) {
    vf min_magnitude = vf_min(vf_abs(x), vf_abs(y));
    vf max_magnitude = vf_max(vf_abs(x), vf_abs(y));
    // Above tan(pi/8), the angle is measured from pi/4.
    vi is_shifted = min_magnitude > 0.41421356f * max_magnitude;
    vf t = vf_select(is_shifted, min_magnitude - max_magnitude, min_magnitude) /
           vf_select(is_shifted, min_magnitude + max_magnitude, max_magnitude);
    vf t2 = t * t;
    vf tail = 1.0f / 9 + t2 * (-1.0f / 11 + t2 * (1.0f / 13 + t2 * (-1.0f / 15)));
    vf angle = t + t * t2 * (-1.0f / 3 + t2 * (1.0f / 5 + t2 * (-1.0f / 7 + t2 * tail)));
    angle = vf_keep(max_magnitude > 0, angle) + vf_keep(is_shifted, vf_set(VF_PI / 4));
    angle = vf_select(vf_abs(y) > vf_abs(x), VF_PI / 2 - angle, angle);
    angle = vf_select(x < 0, VF_PI - angle, angle);
    return (vf)((vu)angle | ((vu)y & 0x80000000u));
}

#endif
