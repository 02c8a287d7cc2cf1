// coated_diffuse: a Lambertian base under a smooth, clear coat, including all interreflections. The
// reflection from the coat is a delta lobe, which the sampler selects with the probability F.
//
//   rho   albedo of the base, 0 to 1, default 0.5
//   eta   index of refraction of the coat, 1.1 to 2.5, default 1.5
//
// Source: Fresnel's equations and a geometric series.
#include "models/kernels/kernel.h"
#include "models/terms/cosine.h"
#include "models/terms/fresnel.h"

#define REFERENCE_MODEL "brdf_coated"
static const char MANIFEST[] = "param rho 0 1 default=0.5\n"
                               "param eta 1.1 2.5 default=1.5\n"
                               "claim isotropic\n"
                               "claim lossless where rho = 1\n"
                               "expect " REFERENCE_MODEL " rho=rho eta=eta\n";

typedef struct {
    dielectric_interface coat;
    // The sum of all bounces, divided by eta^2 for the change in radiance on leaving the coat.
    float base_albedo;
} kernel_constants;

VF_INLINE kernel_constants prepare_constants(const sc_coated_diffuse *parameters) {
    float bounce_sum =
        parameters->rho /
        (1 - parameters->rho + parameters->rho * dielectric_diffuse_transmittance(parameters->eta));
    return (kernel_constants){make_outer_interface(parameters->eta),
                              bounce_sum / (parameters->eta * parameters->eta)};
}

VF_INLINE fresnel_fractions eval_coat_fresnel(const kernel_constants *constants, vf3 w) {
    return dielectric_fractions(constants->coat, vf_unfused(w.z * w.z));
}

VF_INLINE vf eval_bsdf(const kernel_constants *constants, vf3 wo, vf3 wi) {
    fresnel_fractions fresnel_o = eval_coat_fresnel(constants, wo),
                      fresnel_i = eval_coat_fresnel(constants, wi);
    return vf_keep(are_above_horizon(wo, wi),
                   constants->base_albedo / VF_PI *
                       (fresnel_o.transmitted_numerator * fresnel_i.transmitted_numerator) /
                       (fresnel_o.denominator * fresnel_i.denominator));
}

VF_INLINE vf eval_pdf(const kernel_constants *constants, vf3 wo, vf3 wi) {
    return vf_keep(are_above_horizon(wo, wi),
                   fresnel_get_transmittance(eval_coat_fresnel(constants, wo)) *
                       (wi.z * (1 / VF_PI)));
}

VF_INLINE bsdf_sample sample_bsdf(const kernel_constants *constants, vf3 wo, vf3 u) {
    vf coat_reflectance = fresnel_get_reflectance(eval_coat_fresnel(constants, wo));
    vi is_delta = u.z < coat_reflectance;
    vf3 wi = sample_cosine_hemisphere(u);
    return (bsdf_sample){
        are_above_horizon(wo, wi), vf3_select(is_delta, (vf3){-wo.x, -wo.y, wo.z}, wi),
        vf_select(is_delta, vf_set(1),
                  constants->base_albedo *
                      fresnel_get_transmittance(eval_coat_fresnel(constants, wi))),
        vf_select(is_delta, coat_reflectance, eval_pdf(constants, wo, wi)), is_delta};
}

BSDF_MODEL(coated_diffuse, sc_coated_diffuse);
