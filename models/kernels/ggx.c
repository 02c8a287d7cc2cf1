// ggx: anisotropic GGX reflection with height-correlated Smith masking and Schlick's Fresnel,
// sampled by its visible normals. Single scattering, so rough surfaces lose energy.
//
//   alpha_x, alpha_y   slope widths along X and Y, 0.001 to 1, default 0.3
//   r0                 reflectance at normal incidence, 0 to 1, default 1
//
// Sources: Walter et al. 2007 (D), Heitz 2014 (masking), Dupuy and Benyoub 2023 (sampling).
#include "models/terms/ggx.h"
#include "models/kernels/kernel.h"
#include "models/terms/fresnel.h"

#define REFERENCE_MODEL "brdf_ggx_correlated"
static const char MANIFEST[] = "param alpha_x 0.001 1 default=0.3 log\n"
                               "param alpha_y 0.001 1 default=0.3 log\n"
                               "param r0 0 1 default=1\n"
                               "expect " REFERENCE_MODEL " alpha_x=alpha_x alpha_y=alpha_y r0=r0\n";

typedef struct {
    ggx_surface surface;
    float half_peak, r0;
    bool is_highly_anisotropic; // the wo.h of ggx_sample_visible_facet is too inaccurate
} kernel_constants;

VF_INLINE kernel_constants prepare_constants(const sc_microfacet *parameters) {
    ggx_surface surface = ggx_make_surface(parameters->alpha_x, parameters->alpha_y);
    return (kernel_constants){surface, ggx_peak(surface) / 2, parameters->r0,
                              parameters->alpha_x > 2 * parameters->alpha_y ||
                                  parameters->alpha_y > 2 * parameters->alpha_x};
}

// For unit vectors, wi.h = |wo + wi| / 2, which is exactly symmetric in wo and wi. G / (4 wo.z
// wi.z) = 1 / (2 (wi.z extent(wo) + wo.z extent(wi))).
VF_INLINE vf eval_bsdf(const kernel_constants *constants, vf3 wo, vf3 wi) {
    ggx_half_vector h = ggx_make_half_vector(constants->surface, vf3_add(wo, wi));
    vf fresnel = schlick_half_vector(constants->half_peak / constants->surface.extent_unit,
                                     constants->r0, h.length2);
    vf masking = wi.z * ggx_scaled_extent(constants->surface, wo) +
                 wo.z * ggx_scaled_extent(constants->surface, wi);
    return vf_keep(are_above_horizon(wo, wi), ggx_scale_ndf(h, fresnel, masking));
}

VF_INLINE vf eval_pdf(const kernel_constants *constants, vf3 wo, vf3 wi) {
    ggx_half_vector h = ggx_make_half_vector(constants->surface, vf3_add(wo, wi));
    return vf_keep(
        are_above_horizon(wo, wi),
        ggx_scale_ndf(h, vf_set(constants->half_peak), wo.z + ggx_extent(constants->surface, wo)));
}

VF_INLINE ggx_facet prepare_sample(const kernel_constants *constants, vf3 wo, vf3 u) {
    return ggx_sample_visible_facet(constants->surface, wo, u);
}

// The weight is F G / G1(wo).
VF_INLINE bsdf_sample sample_bsdf(const kernel_constants *constants, vf3 wo, vf3 u,
                                  ggx_facet facet) {
    (void)u;
    vf twice_wo_dot_h = facet.twice_wo_dot_h, reflection_scale = facet.reflection_scale;
    if (constants->is_highly_anisotropic) {
        twice_wo_dot_h = vf_twice(vf3_dot(wo, facet.h));
        reflection_scale = twice_wo_dot_h / vf3_dot(facet.h, facet.h);
    }
    vf3 wi = vf3_subtract(vf3_scale(facet.h, reflection_scale), wo);
    vf fresnel = schlick_half_vector(1, constants->r0, twice_wo_dot_h * reflection_scale);
    vf view_masking_term = vf_unfused(wi.z * facet.projected_area);
    vf light_shadowing_term =
        constants->surface.extent_unit * ggx_scaled_extent(constants->surface, wi) - wi.z;
    return (bsdf_sample){
        are_above_horizon(wo, wi), wi,
        fresnel * view_masking_term / (view_masking_term + wo.z * light_shadowing_term),
        constants->half_peak /
            (facet.reflection_scale * facet.reflection_scale * facet.projected_area)};
}

// Testing these conditions inside the loop would slow eval and sample by about 6%.
#define PAIR_LOOP(...)                                                                             \
    UNSWITCH_LOOP(constants.surface.is_x_wider, FOR_EACH_SPAN_PREFETCHED(__VA_ARGS__))
#define SAMPLE_LOOP(...)                                                                           \
    UNSWITCH_LOOP(constants.is_highly_anisotropic, FOR_EACH_SPAN_PIPELINED(__VA_ARGS__))
#define PAIR_STAGES(...) SINGLE_STAGE_WITH_LOOP(PAIR_LOOP, __VA_ARGS__)
#define SAMPLE_STAGES(...) TWO_STAGE_WITH_LOOP(SAMPLE_LOOP, __VA_ARGS__)

TUNED_BSDF_MODEL(ggx, sc_microfacet, PAIR_STAGES, BY_REGISTER_COUNT(5, 2), BY_REGISTER_COUNT(5, 3),
                 SAMPLE_STAGES, 1);
