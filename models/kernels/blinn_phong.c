// blinn_phong: h.z^n, with the exact normalization that gives albedo 1 at normal incidence. Half
// vectors are sampled in proportion to the same power.
//
//   n   exponent, 1 to 10,000, default 20
//
// Source: Blinn 1977, normalized.
#include "models/kernels/kernel.h"
#include "models/terms/cosine.h"

#define REFERENCE_MODEL "brdf_blinn_phong"
static const char MANIFEST[] = "param n 1 10000 default=20 log\n"
                               "claim isotropic\n"
                               "expect " REFERENCE_MODEL " n=n\n";

typedef struct {
    float n, peak;
    float peak_pdf; // the peak pdf of half vectors, divided by the 4 of the reflection Jacobian
} kernel_constants;

VF_INLINE kernel_constants prepare_constants(const sc_blinn_phong *parameters) {
    float n = parameters->n, lobe_at_45_degrees = vf_exp2(vf_set(-n / 2))[0];
    return (kernel_constants){n, (n + 2) * (n + 4) / (8 * VF_PI * (lobe_at_45_degrees + n)),
                              (n + 1) / (8 * VF_PI)};
}

VF_INLINE vf_reduced prepare_pair(const kernel_constants *constants, vf3 wo, vf3 wi) {
    (void)constants;
    return reduced_secant2(vf3_add(wo, wi));
}

VF_INLINE vf eval_bsdf(const kernel_constants *constants, vf3 wo, vf3 wi, vf_reduced secant2) {
    return vf_keep(are_above_horizon(wo, wi), cosine_power(constants->peak, constants->n, secant2));
}

// Uses wo.h = |wo + wi| / 2.
VF_INLINE vf eval_pdf(const kernel_constants *constants, vf3 wo, vf3 wi, vf_reduced secant2) {
    vf3 sum = vf3_add(wo, wi);
    return vf_keep(are_above_horizon(wo, wi),
                   vf_twice_rsqrt(vf3_dot(sum, sum)) *
                       cosine_power(constants->peak_pdf, constants->n, secant2));
}

// For a sampled h, h.z^n equals (1 - u.y) / h.z. That factor cancels in the weight.
VF_INLINE bsdf_sample sample_bsdf(const kernel_constants *constants, vf3 wo, vf3 u) {
    vf3 h = sample_cosine_power(vf_set(1 / (constants->n + 1)), u);
    vf wo_dot_h = vf3_dot(wo, h);
    vf3 wi = vf3_subtract(vf3_scale(h, wo_dot_h + wo_dot_h), wo);
    return (bsdf_sample){are_above_horizon(wo, wi), wi,
                         constants->peak / constants->peak_pdf * wo_dot_h * wi.z,
                         constants->peak_pdf * (1 - u.y) / (h.z * wo_dot_h)};
}

TUNED_BSDF_MODEL(blinn_phong, sc_blinn_phong, TWO_STAGE, 2, 2, SINGLE_STAGE, UNROLL_FACTOR);
