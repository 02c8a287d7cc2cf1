// Cosine and cosine-power lobes.
#ifndef SC_TERMS_COSINE_H
#define SC_TERMS_COSINE_H

#include "models/vector/powers.h"

// Samples the clamped cosine by projecting a uniform point of the unit disk onto the hemisphere.
VF_INLINE vf3 sample_cosine_hemisphere(vf3 u) {
    return vf_on_circle(u.x, vf_sqrt(u.y), vf_sqrt(1 - u.y));
}

// Returns 1 + tan^2 of the angle between `v` and Z, in reduced form. v.z must exceed 1e-9 |v|.
VF_INLINE vf_reduced reduced_secant2(vf3 v) {
    return vf_reduce_1p(v.x * v.x + v.y * v.y, vf_unfused(v.z * v.z));
}

// Returns factor cos^n, from `secant2` = 1 / cos^2. Raising a rounded cosine to the power n would
// give an error of n ulp.
VF_INLINE vf cosine_power(float factor, float n, vf_reduced secant2) {
    return vf_scaled_exp2(factor, vf_log2_reduced(vf_set(-0.5f * n), secant2));
}

// Samples the lobe cos^n, where `inverse_exponent` is 1 / (n + 1): the cap of half-angle theta has
// the probability 1 - cos^(n + 1) theta. The sine is computed from cos - 1, which stays accurate in
// a narrow lobe.
VF_INLINE vf3 sample_cosine_power(vf inverse_exponent, vf3 u) {
    vf log_cosine = vf_log2_1p(inverse_exponent, -u.y, vf_set(1)), cosine = vf_exp2(log_cosine);
    return vf_on_circle(u.x, vf_sqrt(vf_abs(vf_exp2m1(log_cosine)) * (1 + cosine)), cosine);
}

#endif
