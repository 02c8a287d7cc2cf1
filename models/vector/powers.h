// Base-2 exponentials and logarithms, and points on a circle, in the forms that lobes need. Their
// range reductions are exact and cheap, and the polynomials are minimax fits. The tests read the
// error bounds from this file.
#ifndef SC_VECTOR_POWERS_H
#define SC_VECTOR_POWERS_H

#include "models/vector/native.h"

constexpr double VF_EXP2_RELATIVE_ERROR = 3e-7;        // x in [-124, 127]
constexpr double VF_SCALED_EXP2_RELATIVE_ERROR = 3e-6; // x in [-124, 127]
constexpr double VF_EXP2M1_RELATIVE_ERROR = 8e-7;      // x in [-124, 0]
constexpr double VF_LOG2_1P_RELATIVE_ERROR = 7e-7;     // base and base + excess in [1e-37, 1e37]
constexpr double VF_ON_CIRCLE_ABSOLUTE_ERROR = 3e-7;   // radius 1, turns in [0, 1]

constexpr float VF_LOG2_E = 1.44269504f;

// Evaluates at `x` the polynomial with the given coefficients, lowest power first.
#define VF_POLYNOMIAL(x, ...)                                                                      \
    vf_horner(x, (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}) / sizeof(float))

// Evaluates at `x` the polynomial with `count` coefficients, lowest power first, by Horner's rule.
VF_INLINE vf vf_horner(vf x, const float *coefficients, size_t count) {
    vf sum = vf_set(coefficients[count - 1]);
#pragma GCC unroll 16
    for (size_t i = 2; i <= count; i++)
        sum = sum * x + coefficients[count - i];
    return sum;
}

// Returns (2^x - 1) / x for |x| <= 1/2.
VF_INLINE vf vf_exp2_slope(vf x) {
    return VF_POLYNOMIAL(x, 0.693147123f, 0.240223512f, 0.0555050038f, 0.00966624543f,
                         0.00133335381f);
}

// Returns 2^x. For a finite x below -124, the result is zero or nearly zero.
VF_INLINE vf vf_exp2(vf x) {
    vf fraction = vf_fraction(x);
    return vf_times_exp2(1 + fraction * vf_exp2_slope(fraction), x - fraction);
}

// Returns factor 2^x. It is faster and less accurate than vf_exp2, and sufficient for the value of
// a lobe.
VF_INLINE vf vf_scaled_exp2(float factor, vf x) {
    vf_parts parts = vf_split(x);
    return vf_times_integer_exp2(VF_POLYNOMIAL(parts.fraction, 1.00000262f * factor,
                                               0.693003833f * factor, 0.241442755f * factor,
                                               0.0520114601f * factor, 0.0135341669f * factor),
                                 parts);
}

// Returns 2^x - 1, without cancellation near x = 0.
VF_INLINE vf vf_exp2m1(vf x) {
    vf fraction = vf_fraction(x);
    vf integer_power = vf_times_exp2(vf_set(1), x - fraction);
    return integer_power * (fraction * vf_exp2_slope(fraction)) + (integer_power - 1);
}

// A number in the form 2^e (1 + s) / (1 - s) with |s| <= 0.2. Its logarithm is e ln 2 + 2 atanh s.
typedef struct {
    vf s;
    vu exponent_bits; // e, shifted to the exponent field of a float
} vf_reduced;

// Returns 1 + excess / base in reduced form, with one division. e comes from the difference of the
// floats' bit patterns, and s from `excess` itself, so the rounding of base + excess has no effect.
VF_INLINE vf_reduced vf_reduce_1p(vf excess, vf base) {
    vf total = base + excess;
    vu exponent_bits = ((vu)total - (vu)base + 0x400000u) & 0xff800000u;
    vf scaled_base = (vf)((vu)base + exponent_bits);
    return (vf_reduced){(excess + (base - scaled_base)) / (total + scaled_base), exponent_bits};
}

// Returns factor log2 x.
VF_INLINE vf vf_log2_reduced(vf factor, vf_reduced x) {
    vf s2 = x.s * x.s;
    vf slope = 2.885391f * factor + s2 * (0.961390555f * factor + s2 * (0.603281081f * factor));
    return vf_from_int((vi)x.exponent_bits) * (0x1p-23f * factor) + x.s * slope;
}

// Returns factor log2(1 + excess / base).
VF_INLINE vf vf_log2_1p(vf factor, vf excess, vf base) {
    return vf_log2_reduced(factor, vf_reduce_1p(excess, base));
}

// Returns the point at the angle 2 pi `turns` on the circle of `radius` about the Z axis, at the
// height `z`. The angle is reduced by half turns, each of which negates x and y.
VF_INLINE vf3 vf_on_circle(vf turns, vf radius, vf z) {
    vf half_turns = vf_unfused(turns + turns), biased_half_turns = half_turns + 0x1.8p23f;
    vf r = half_turns - (biased_half_turns - 0x1.8p23f), r2 = r * r;
    vf sine =
        r * VF_POLYNOMIAL(r2, 3.14159274f, -5.16770983f, 2.55006981f, -0.598242104f, 0.0775603876f);
    vf cosine = VF_POLYNOMIAL(r2, 1, -4.93479538f, 4.05845118f, -1.33209383f, 0.220080659f);
    vf signed_radius = vf_flip(radius, (vf)((vu)biased_half_turns << 31));
    return (vf3){signed_radius * cosine, signed_radius * sine, z};
}

#endif
