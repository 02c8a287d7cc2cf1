// rough_dielectric: GGX glass with separable Smith masking, from either side, under radiance
// transport. The sampler selects a visible normal, and reflects with the probability F. Single
// scattering, so rough surfaces lose energy.
//
//   alpha   slope width, 0.001 to 1, default 0.3
//   eta     n_inside / n_outside, 1.1 to 2.5, default 1.5
//
// Source: Walter, Marschner, Li and Torrance 2007.
#include "models/kernels/kernel.h"
#include "models/terms/fresnel.h"
#include "models/terms/ggx.h"

#define REFERENCE_MODEL "bsdf_ggx"
static const char MANIFEST[] = "param alpha 0.001 1 default=0.3 log\n"
                               "param eta 1.1 2.5 default=1.5\n"
                               "transmits eta=eta\n"
                               "claim isotropic\n"
                               "expect " REFERENCE_MODEL " alpha=alpha eta=eta\n";

typedef struct {
    ggx_surface surface;
    float eta;
} kernel_constants;

VF_INLINE kernel_constants prepare_constants(const sc_rough_dielectric *parameters) {
    return (kernel_constants){ggx_make_surface(parameters->alpha, parameters->alpha),
                              parameters->eta};
}

// Returns 2 |w.z| / G1(w).
VF_INLINE vf projected_area(const kernel_constants *constants, vf3 w) {
    return vf_abs(w.z) + ggx_isotropic_extent(constants->surface.alpha_x, w.z);
}

// Returns `factor` times the relative index of refraction as seen from the side of `z`.
VF_INLINE vf relative_ior(float factor, float eta, vf z) {
    return vf_select_by_sign(z, vf_set(factor / eta), vf_set(factor * eta));
}

VF_INLINE vm is_same_hemisphere(vf3 wo, vf3 wi) {
    return vm_positive(vf_flip(wi.z, wo.z));
}

// The microfacet that reflects or refracts wo into wi.
typedef struct {
    ggx_half_vector h;
    vf c2, twice_cg;
    // For refraction: c g / (4 |h|^2), or zero unless the microfacet faces both directions.
    vf refraction_jacobian;
} scattering_facet;

// Reflection is refraction with eta_ratio = 1, so one unnormalized half vector, h = wo + eta_ratio
// wi, serves both. For unit vectors, |h| determines both cosines: in refraction, c |h| and g |h|
// are (eta2_minus_1 -+ |h|^2) / 2, up to a common sign.
VF_INLINE scattering_facet prepare_pair(const kernel_constants *constants, vf3 wo, vf3 wi) {
    vf eta2_minus_1 = make_interface(constants->eta, wo.z).eta2_minus_1;
    vm is_reflection = is_same_hemisphere(wo, wi);
    vf eta_ratio = vm_select(is_reflection, vf_set(1), relative_ior(1, constants->eta, wo.z));
    vf3 sum = vf3_add(wo, vf3_scale(wi, eta_ratio));
    ggx_half_vector h = ggx_make_isotropic_half_vector(constants->surface.alpha_x, sum);
    vf mirror_c2 = vf_unfused(0.25f * h.length2), inverse = 0.25f / h.length2;
    vf scaled_cosine = eta2_minus_1 - h.length2, normalized_cosine = scaled_cosine * inverse;
    vf cg = vm_select(is_reflection, vf_sqrt(mirror_c2 * (mirror_c2 + eta2_minus_1)),
                      normalized_cosine * (eta2_minus_1 + h.length2));
    vi is_front_facing = vf_min(cg, sum.z * (1 - constants->eta)) > 1e-12f;
    return (scattering_facet){
        h, vm_select(is_reflection, mirror_c2, normalized_cosine * scaled_cosine), vf_twice(cg),
        vf_keep(is_front_facing, cg * inverse)};
}

// Returns D / area_product, times F for reflection, or times (1 - F) refraction_jacobian
// jacobian_scale for refraction. With jacobian_scale = 16 eta_ratio, the last two factors are the
// Jacobian of refraction divided by that of reflection. For radiance, divide jacobian_scale by
// eta_ratio^2.
VF_INLINE vf eval_scattering_term(const kernel_constants *constants, vf3 wo, vf3 wi,
                                  scattering_facet facet, vf jacobian_scale, vf area_product) {
    vm is_reflection = is_same_hemisphere(wo, wi);
    fresnel_fractions fractions = dielectric_fractions_from_cg(make_interface(constants->eta, wo.z),
                                                               facet.c2, facet.twice_cg);
    vf fresnel_factor =
        vm_select(is_reflection, fractions.reflected_numerator,
                  fractions.transmitted_numerator * (facet.refraction_jacobian * jacobian_scale)) /
        fractions.denominator;
    fresnel_factor = vm_select(is_reflection, vf_clamp_max(fresnel_factor, 1),
                               vf_keep(facet.refraction_jacobian > 0, fresnel_factor));
    return vf_keep(
        vf_min(vf_abs(wo.z), vf_abs(wi.z)) > MIN_COSINE,
        ggx_scale_ndf(facet.h, fresnel_factor * ggx_peak(constants->surface), area_product));
}

VF_INLINE vf eval_bsdf(const kernel_constants *constants, vf3 wo, vf3 wi, scattering_facet facet) {
    return eval_scattering_term(constants, wo, wi, facet,
                                relative_ior(16, 1 / constants->eta, wo.z),
                                projected_area(constants, wo) * projected_area(constants, wi));
}

VF_INLINE vf eval_pdf(const kernel_constants *constants, vf3 wo, vf3 wi, scattering_facet facet) {
    return eval_scattering_term(constants, wo, wi, facet, relative_ior(16, constants->eta, wo.z),
                                vf_twice(projected_area(constants, wo)));
}

VF_INLINE ggx_facet prepare_sample(const kernel_constants *constants, vf3 wo, vf3 u) {
    return ggx_sample_visible_facet(constants->surface, vf3_flip(wo, wo.z), u);
}

VF_INLINE bsdf_sample sample_bsdf(const kernel_constants *constants, vf3 wo, vf3 u,
                                  ggx_facet facet) {
    dielectric_interface interface = make_interface(constants->eta, wo.z);
    vf3 view = vf3_flip(wo, wo.z);
    vf scale = vf_rsqrt(vf3_dot(facet.h, facet.h));
    vf c = vf_unfused(vf3_dot(view, facet.h) * scale), g = vf_sqrt(c * c + interface.eta2_minus_1);
    fresnel_fractions fractions = dielectric_fractions_from_cg(interface, c * c, vf_twice(c) * g);
    vf reflectance = fresnel_get_reflectance(fractions);
    vi is_reflection = u.z < reflectance;
    // wo + eta_ratio wi = (c + signed_g) m, where signed_g is c for reflection and -g for
    // refraction.
    vf signed_g = vf_select(is_reflection, c, -g), length = c + signed_g;
    vf inverse_eta_ratio =
        vf_select(is_reflection, vf_set(1), relative_ior(1, 1 / constants->eta, wo.z));
    vf3 sum = vf3_scale(facet.h, length * scale);
    vf3 wi = vf3_scale(vf3_subtract(sum, view), inverse_eta_ratio);
    vf cos_i = vf_flip(wi.z, signed_g);
    // The pdf is the probability of the lobe, times D 2 c / facet.projected_area, times eta_ratio g
    // / length^2.
    vf lobe_factor =
        vf_select(is_reflection, reflectance * c,
                  fresnel_get_transmittance(fractions) * relative_ior(1, constants->eta, wo.z) * g);
    vf scaled_length = length * facet.reflection_scale;
    vf pdf = 2 * ggx_peak(constants->surface) * c * lobe_factor /
             (facet.projected_area * scaled_length * scaled_length);
    vi is_valid = (vf_min(vf_min(view.z, cos_i), c) > MIN_COSINE) & (pdf > 0);
    return (bsdf_sample){
        is_valid, vf3_flip(wi, wo.z),
        2 * cos_i * inverse_eta_ratio * inverse_eta_ratio / projected_area(constants, wi), pdf};
}

TUNED_BSDF_MODEL(rough_dielectric, sc_rough_dielectric, TWO_STAGE, BY_REGISTER_COUNT(2, 1),
                 BY_REGISTER_COUNT(2, 1), TWO_STAGE, 2);
