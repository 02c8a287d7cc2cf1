// phong: modified Phong, kd / pi + ks (n + 2) / (2 pi) cos^n of the angle from the mirror
// direction. The sampler chooses a lobe in proportion to kd and ks.
//
//   kd, ks   diffuse and specular albedo, 0 to 0.5, default 0.25
//   n        exponent, 1 to 10,000, default 20
//
// Source: Lafortune and Willems 1994.
#include "models/kernels/kernel.h"
#include "models/terms/cosine.h"

#define REFERENCE_MODEL "brdf_phong"
static const char MANIFEST[] = "param kd 0 0.5 default=0.25\n"
                               "param ks 0 0.5 default=0.25\n"
                               "param n 1 10000 default=20 log\n"
                               "claim isotropic\n"
                               "expect " REFERENCE_MODEL " kd=kd ks=ks n=n\n";

typedef struct {
    float n, diffuse_probability;
    float diffuse, peak;         // coefficients of the BRDF
    float diffuse_pdf, peak_pdf; // coefficients of the pdf
} kernel_constants;

VF_INLINE kernel_constants prepare_constants(const sc_phong *parameters) {
    float total_weight = parameters->kd + parameters->ks;
    float diffuse_probability = total_weight > 0 ? parameters->kd / total_weight : 1,
          specular_probability = total_weight > 0 ? parameters->ks / total_weight : 0;
    return (kernel_constants){parameters->n,
                              diffuse_probability,
                              parameters->kd / VF_PI,
                              parameters->ks * (parameters->n + 2) / (2 * VF_PI),
                              diffuse_probability / VF_PI,
                              specular_probability * (parameters->n + 1) / (2 * VF_PI)};
}

// Returns cos^n, using 1 / cos = 1 + chord^2 / (2 cos). The chord stays accurate where the cosine
// is nearly 1.
VF_INLINE vf eval_specular_lobe(const kernel_constants *constants, vf3 wo, vf3 wi) {
    vf3 chord = {wo.x + wi.x, wo.y + wi.y, wo.z - wi.z};
    vf cosine = wo.z * wi.z - wo.x * wi.x - wo.y * wi.y;
    vf power = vf_scaled_exp2(
        1, vf_log2_1p(vf_set(-constants->n), vf3_dot(chord, chord), cosine + cosine));
    return vf_keep(cosine > 1e-30f, power);
}

VF_INLINE vf eval_bsdf(const kernel_constants *constants, vf3 wo, vf3 wi) {
    return vf_keep(are_above_horizon(wo, wi),
                   constants->diffuse + constants->peak * eval_specular_lobe(constants, wo, wi));
}

VF_INLINE vf eval_pdf(const kernel_constants *constants, vf3 wo, vf3 wi) {
    return vf_keep(are_above_horizon(wo, wi),
                   constants->diffuse_pdf * wi.z +
                       constants->peak_pdf * eval_specular_lobe(constants, wo, wi));
}

// Rotates `local_direction` into the frame around the unit vector `z`. The tangent is derived from
// the axis, X or Y, that is less parallel to `z`.
VF_INLINE vf3 local_to_world(vf3 z, vf3 local_direction) {
    vi should_use_x_axis = vf_abs(z.x) <= vf_abs(z.y);
    vf3 y = vf3_select(should_use_x_axis, (vf3){vf_set(0), z.z, -z.y}, (vf3){-z.z, vf_set(0), z.x});
    vf3 x = {y.y * z.z - y.z * z.y, y.z * z.x - y.x * z.z, y.x * z.y - y.y * z.x};
    vf3 tangential_part = vf3_add(vf3_scale(x, local_direction.x), vf3_scale(y, local_direction.y));
    return vf3_add(vf3_scale(tangential_part, vf_rsqrt(vf3_dot(y, y))),
                   vf3_scale(z, local_direction.z));
}

// The diffuse lobe is the cosine power 1 about the normal, so both lobes use the same sampler.
VF_INLINE bsdf_sample sample_bsdf(const kernel_constants *constants, vf3 wo, vf3 u) {
    vi is_diffuse = u.z < constants->diffuse_probability;
    vf3 local_direction =
        sample_cosine_power(vf_select(is_diffuse, vf_set(0.5f), vf_set(1 / (constants->n + 1))), u);
    vf3 wi = vf3_select(is_diffuse, local_direction,
                        local_to_world((vf3){-wo.x, -wo.y, wo.z}, local_direction));
    vf power = eval_specular_lobe(constants, wo, wi),
       pdf = constants->diffuse_pdf * wi.z + constants->peak_pdf * power;
    return (bsdf_sample){are_above_horizon(wo, wi) & (pdf > 0), wi,
                         (constants->diffuse + constants->peak * power) * wi.z / pdf, pdf};
}

BSDF_MODEL(phong, sc_phong);
