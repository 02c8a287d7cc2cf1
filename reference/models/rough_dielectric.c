// The rough dielectric of Walter, Marschner, Li and Torrance 2007: GGX microfacets with separable
// masking, for a view from either side. At eta = 1, transmission is a delta lobe, which the BSDF
// value does not include.
#include "reference/fresnel.h"
#include "reference/lobes.h"
#include "reference/microsurface.h"

enum { ALPHA, ETA };

static ref_microsurface make_microsurface(const double *p) {
    return ref_make_isotropic_surface(REF_GGX, p[ALPHA]);
}

// The unique microfacet that refracts wo into wi.
typedef struct {
    ref_vec3 m;
    double transmittance;
    double jacobian; // solid angle of m per solid angle of wi; 0 if there is no such facet
} refracting_facet;

static refracting_facet find_refracting_facet(double eta, ref_vec3 wo, ref_vec3 wi) {
    if (!ref_both_above(wo.z > 0 ? wo : wi, ref_scale(-1, wo.z > 0 ? wi : wo)))
        return (refracting_facet){};
    double n_o = ref_index_at(wo, eta), n_i = ref_index_at(wi, eta);
    ref_vec3 sum = ref_combine(n_o, wo, n_i, wi);
    ref_vec3 m = ref_normalize(ref_scale(sum.z < 0 ? -1 : 1, sum));
    double cos_o = ref_dot(wo, m), cos_i = ref_dot(wi, m);
    if (eta == 1 || cos_o * wo.z <= 0 || cos_i * wi.z <= 0)
        return (refracting_facet){};
    // |sum| equals the paper's |n_i wi.m + n_o wo.m|.
    return (refracting_facet){m, 1 - ref_fresnel_dielectric(cos_i, eta),
                              n_i * n_i * fabs(cos_i) / ref_dot(sum, sum)};
}

// Multiplies the visible area of the microfacet by the Jacobian from m to wi, and by the n^2 factor
// that converts power to radiance.
static double eval_btdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    refracting_facet facet = find_refracting_facet(p[ETA], wo, wi);
    if (facet.jacobian == 0)
        return 0;
    ref_microsurface surface = make_microsurface(p);
    return ref_compression(wo, wi, p[ETA]) * facet.transmittance * ref_ndf(&surface, facet.m) *
           ref_g2(&surface, REF_SEPARABLE, wo, wi) * fabs(ref_dot(wo, facet.m)) * facet.jacobian /
           fabs(wo.z * wi.z);
}

static double eval_facet_pdf(const double *p, ref_vec3 wo, refracting_facet facet) {
    ref_microsurface surface = make_microsurface(p);
    return ref_normal_pdf(&surface, wo, facet.m) * facet.jacobian;
}

static double eval_btdf_pdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    return eval_facet_pdf(p, wo, find_refracting_facet(p[ETA], wo, wi));
}

// A ray that leaves on the wrong side would hit another microfacet, so single scattering discards
// it.
static ref_vec3 reject_wrong_hemisphere(double expected_sign, ref_vec3 wi) {
    return expected_sign * wi.z > 0 ? wi : REF_NO_DIRECTION;
}

static ref_vec3 sample_btdf(const double *p, ref_vec3 wo, ref_vec3 u) {
    ref_microsurface surface = make_microsurface(p);
    return reject_wrong_hemisphere(
        -wo.z, ref_refract(wo, ref_normal_sample(&surface, wo, u.x, u.y), p[ETA]));
}

#define DIELECTRIC_FIELDS                                                                          \
    "1/sr", "Walter et al. 2007", REF_BTDF, REF_PLAUSIBLE | REF_ISOTROPIC | REF_TRANSMITS,         \
        .parameters = {REF_PARAMETER("alpha", 1e-6, 100, 0.01, 1, 0.3, .log = true), REF_ETA}

REF_DECLARE(btdf_ggx, "rough dielectric, transmission only", DIELECTRIC_FIELDS, .at = eval_btdf,
            .pdf = eval_btdf_pdf, .direction = sample_btdf);

// Reflection from inside uses the formula for the outside, with both directions negated.
static ref_vec3 flip_to_view_hemisphere(ref_vec3 wo, ref_vec3 w) {
    return ref_scale(wo.z < 0 ? -1 : 1, w);
}

static double eval_reflectance(const double *p, ref_vec3 wo, ref_vec3 wi) {
    return ref_fresnel_dielectric(copysign(ref_cos_difference(wo, wi), wo.z), p[ETA]);
}

static double eval_bsdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    if ((wo.z > 0) != (wi.z > 0))
        return eval_btdf(p, wo, wi);
    ref_microsurface surface = make_microsurface(p);
    return eval_reflectance(p, wo, wi) * ref_facet_reflection(&surface, REF_SEPARABLE,
                                                              flip_to_view_hemisphere(wo, wo),
                                                              flip_to_view_hemisphere(wo, wi));
}

static double eval_bsdf_pdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    if ((wo.z > 0) != (wi.z > 0)) {
        refracting_facet facet = find_refracting_facet(p[ETA], wo, wi);
        return facet.transmittance * eval_facet_pdf(p, wo, facet);
    }
    ref_microsurface surface = make_microsurface(p);
    return eval_reflectance(p, wo, wi) * ref_facet_reflection_pdf(&surface,
                                                                  flip_to_view_hemisphere(wo, wo),
                                                                  flip_to_view_hemisphere(wo, wi));
}

static ref_vec3 sample_bsdf(const double *p, ref_vec3 wo, ref_vec3 u) {
    ref_microsurface surface = make_microsurface(p);
    ref_vec3 m = ref_normal_sample(&surface, wo, u.x, u.y);
    if (u.z < ref_fresnel_dielectric(ref_dot(wo, m), p[ETA]))
        return reject_wrong_hemisphere(wo.z, ref_reflect(wo, m));
    return reject_wrong_hemisphere(-wo.z, ref_refract(wo, m, p[ETA]));
}

REF_DECLARE(bsdf_ggx, "rough dielectric, reflection and transmission", DIELECTRIC_FIELDS,
            .at = eval_bsdf, .pdf = eval_bsdf_pdf, .direction = sample_bsdf);

ref_material ref_make_rough_dielectric_material(double alpha, double eta) {
    return (ref_material){REF(bsdf_ggx), {[ALPHA] = alpha, [ETA] = eta}};
}
