// Common code of the models with Gaussian slopes: Ward, Beckmann and Cook-Torrance. Each is
//
//     exp(-(h.x^2 / alpha_x^2 + h.y^2 / alpha_y^2) / h.z^2) / (4 pi alpha_x alpha_y)
//
// times a model-specific factor, and samples half vectors in proportion to D h.z.
#ifndef SC_KERNELS_GAUSSIAN_H
#define SC_KERNELS_GAUSSIAN_H

#include "models/kernels/kernel.h"

typedef struct {
    float alpha_x, alpha_y;
    float decay_x, decay_y; // log2 of the lobe, per squared slope
    float peak;
} gaussian_lobe;

// Returns the constants of the lobe with the slope widths `alpha_x` and `alpha_y`.
VF_INLINE gaussian_lobe gaussian_make_lobe(float alpha_x, float alpha_y) {
    return (gaussian_lobe){alpha_x, alpha_y, -VF_LOG2_E / (alpha_x * alpha_x),
                           -VF_LOG2_E / (alpha_y * alpha_y), 1 / (4 * VF_PI * alpha_x * alpha_y)};
}

// Two directions, and the terms of their half vector h. The compiler removes the fields that a
// model does not read.
typedef struct {
    vf3 wo, wi;
    vf sum_length2; // |wo + wi|^2, which is 4 (wo.h)^2
    vf secant2;     // 1 / h.z^2
    vf exponent;    // log2(lobe / peak)
} direction_pair;

// Returns the half-vector terms of `wo` and `wi`.
VF_INLINE direction_pair gaussian_make_pair(const gaussian_lobe *gaussian, vf3 wo, vf3 wi) {
    vf3 sum = vf3_add(wo, wi);
    vf x2 = vf_unfused(sum.x * sum.x), y2 = vf_unfused(sum.y * sum.y),
       z2 = vf_unfused(sum.z * sum.z);
    // The clamp of secant2 keeps a model's factor from overflowing. The lobe is zero well before it
    // applies.
    return (direction_pair){wo, wi, x2 + y2 + z2, vf_min((x2 + y2 + z2) / z2, vf_set(1e6f)),
                            (gaussian->decay_x * x2 + gaussian->decay_y * y2) / z2};
}

// Returns the pdf of pair.wi, D h.z / (4 wo.h).
VF_INLINE vf gaussian_eval_pdf(const gaussian_lobe *gaussian, direction_pair pair) {
    vf lobe = vf_scaled_exp2(2 * gaussian->peak, pair.exponent);
    return vf_keep(are_above_horizon(pair.wo, pair.wi),
                   lobe * pair.secant2 / (pair.wo.z + pair.wi.z));
}

// Samples a direction, and fills `pair`. The caller must multiply the weight by the model's factor.
VF_INLINE bsdf_sample gaussian_sample(const gaussian_lobe *gaussian, vf3 wo, vf3 u,
                                      direction_pair *pair) {
    vf slope2 = vf_log2_1p(vf_set(1 / VF_LOG2_E), -u.y, vf_set(1));
    vf3 slope = vf_on_circle(u.x, vf_sqrt(vf_abs(slope2)), vf_set(1));
    vf3 h = {slope.x * gaussian->alpha_x, slope.y * gaussian->alpha_y, slope.z};
    vf secant2 = vf3_dot(h, h), twice_wo_dot_h = 2 * vf3_dot(wo, h),
       sum_z = twice_wo_dot_h / secant2;
    vf3 wi = vf3_subtract(vf3_scale(h, sum_z), wo);
    *pair = (direction_pair){wo, wi, twice_wo_dot_h * sum_z, secant2};
    vf pdf_over_lobe = 2 * secant2 / sum_z;
    return (bsdf_sample){are_above_horizon(wo, wi), wi, wi.z / pdf_over_lobe,
                         gaussian->peak * (1 - u.y) * pdf_over_lobe};
}

enum { PAIR_UNROLL_FACTOR = BY_REGISTER_COUNT(4, 5) };

// Defines a model. Its file must first define kernel_constants, with a gaussian_lobe member `lobe`,
// and eval_lobe_factor(constants, pair). `scale` is the constant part of that factor, which folds
// into the exponential at no cost. For PAIR_STAGES, see TUNED_BSDF_MODEL.
#define GAUSSIAN_MODEL(name, parameters, scale, PAIR_STAGES)                                       \
    VF_INLINE vf eval_bsdf(const kernel_constants *constants, vf3 wo, vf3 wi) {                    \
        direction_pair pair = gaussian_make_pair(&constants->lobe, wo, wi);                        \
        return vf_keep(are_above_horizon(wo, wi),                                                  \
                       vf_scaled_exp2((scale) * constants->lobe.peak, pair.exponent) *             \
                           eval_lobe_factor(constants, pair));                                     \
    }                                                                                              \
    VF_INLINE vf eval_pdf(const kernel_constants *constants, vf3 wo, vf3 wi) {                     \
        return gaussian_eval_pdf(&constants->lobe, gaussian_make_pair(&constants->lobe, wo, wi));  \
    }                                                                                              \
    VF_INLINE bsdf_sample sample_bsdf(const kernel_constants *constants, vf3 wo, vf3 u) {          \
        direction_pair pair;                                                                       \
        bsdf_sample result = gaussian_sample(&constants->lobe, wo, u, &pair);                      \
        result.weight *= (scale) * eval_lobe_factor(constants, pair);                              \
        return result;                                                                             \
    }                                                                                              \
    TUNED_BSDF_MODEL(name, parameters, PAIR_STAGES, PAIR_UNROLL_FACTOR, PAIR_UNROLL_FACTOR,        \
                     SINGLE_STAGE, UNROLL_FACTOR)

#endif
