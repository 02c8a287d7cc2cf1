// Single-scattering microfacet reflection, F D G / (4 wo.z wi.z).
#include "reference/fresnel.h"
#include "reference/lobes.h"
#include "reference/microsurface.h"

// ---- Smith masking. The parameters are alpha_x, alpha_y, and r0 or eta and k. ----

#define SMITH_FIELDS(distribution)                                                                 \
    "1/sr", "Heitz 2014", REF_BRDF, REF_PLAUSIBLE,                                                 \
        .parameters = {REF_ALPHAS, REF_R0, REF_OR_ETA_AND_K}, .pdf = eval_##distribution##_pdf,    \
        .direction = sample_##distribution

static ref_microsurface read_surface(ref_slopes slopes, const double *p) {
    return (ref_microsurface){slopes, p[0], p[1]};
}

static double eval_smith_brdf(ref_slopes slopes, ref_masking masking, const double *p, ref_vec3 wo,
                              ref_vec3 wi) {
    ref_microfacet_lobe lobe = {read_surface(slopes, p), masking, ref_read_fresnel_term(p + 2)};
    return ref_eval_microfacet_lobe(lobe, wo, wi);
}

static double eval_ggx_pdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    return ref_eval_microfacet_pdf(read_surface(REF_GGX, p), wo, wi);
}

static ref_vec3 sample_ggx(const double *p, ref_vec3 wo, ref_vec3 u) {
    return ref_sample_microfacet_lobe(read_surface(REF_GGX, p), wo, u);
}

static double eval_beckmann_pdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    return ref_eval_microfacet_pdf(read_surface(REF_BECKMANN, p), wo, wi);
}

static ref_vec3 sample_beckmann(const double *p, ref_vec3 wo, ref_vec3 u) {
    return ref_sample_microfacet_lobe(read_surface(REF_BECKMANN, p), wo, u);
}

static double eval_ggx_separable(const double *p, ref_vec3 wo, ref_vec3 wi) {
    return eval_smith_brdf(REF_GGX, REF_SEPARABLE, p, wo, wi);
}

static double eval_ggx_correlated(const double *p, ref_vec3 wo, ref_vec3 wi) {
    return eval_smith_brdf(REF_GGX, REF_CORRELATED, p, wo, wi);
}

static double eval_beckmann_separable(const double *p, ref_vec3 wo, ref_vec3 wi) {
    return eval_smith_brdf(REF_BECKMANN, REF_SEPARABLE, p, wo, wi);
}

static double eval_beckmann_correlated(const double *p, ref_vec3 wo, ref_vec3 wi) {
    return eval_smith_brdf(REF_BECKMANN, REF_CORRELATED, p, wo, wi);
}

REF_DECLARE(brdf_ggx_separable, "GGX with separable Smith masking", SMITH_FIELDS(ggx),
            .at = eval_ggx_separable);
REF_DECLARE(brdf_ggx_correlated, "GGX with height-correlated Smith masking", SMITH_FIELDS(ggx),
            .at = eval_ggx_correlated);
REF_DECLARE(brdf_beckmann_separable, "Beckmann with separable Smith masking",
            SMITH_FIELDS(beckmann), .at = eval_beckmann_separable);
REF_DECLARE(brdf_beckmann_correlated, "Beckmann with height-correlated Smith masking",
            SMITH_FIELDS(beckmann), .at = eval_beckmann_correlated);

ref_material ref_make_ggx_material(double alpha, double r0) {
    return (ref_material){REF(brdf_ggx_correlated), {alpha, alpha, r0}};
}

// ---- Cook and Torrance. With a normalized D, the divisor is 4 instead of the paper's pi. ----

static double eval_cook_torrance(const double *p, ref_vec3 wo, ref_vec3 wi) {
    return ref_fresnel_conductor(ref_cos_difference(wo, wi), p[1], p[2]) *
           ref_facet_reflection(&(ref_microsurface){REF_BECKMANN, p[0], p[0]}, REF_V_CAVITY, wo,
                                wi);
}

static double eval_cook_torrance_pdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    return ref_eval_microfacet_pdf(ref_make_isotropic_surface(REF_BECKMANN, p[0]), wo, wi);
}

static ref_vec3 sample_cook_torrance(const double *p, ref_vec3 wo, ref_vec3 u) {
    return ref_sample_microfacet_lobe(ref_make_isotropic_surface(REF_BECKMANN, p[0]), wo, u);
}

REF_DECLARE(brdf_cook_torrance, "Beckmann with V-cavity masking and the exact Fresnel term", "1/sr",
            "Cook and Torrance 1982", REF_BRDF, REF_PLAUSIBLE | REF_ISOTROPIC,
            .parameters = {REF_ALPHA, REF_ETA, REF_OPTIONAL_K}, .at = eval_cook_torrance,
            .pdf = eval_cook_torrance_pdf, .direction = sample_cook_torrance);

// ---- The real-time model: kd Lambert + ks D F G / (4 wo.z wi.z) ----

enum { KD, KS, ALPHA, R0 };

// Approximates G1 of GGX. The result is exact at alpha = 1, and never exceeds G1 for a smaller
// alpha.
static double schlick_ggx_g1(double cosine, double alpha) {
    double k = alpha / 2;
    return cosine / (cosine * (1 - k) + k);
}

static double eval_real_time(const double *p, ref_vec3 wo, ref_vec3 wi) {
    if (!ref_both_above(wo, wi))
        return 0;
    double d = ref_ndf(&(ref_microsurface){REF_GGX, p[ALPHA], p[ALPHA]}, ref_half_vector(wo, wi));
    double f = ref_reflectance(p + R0, ref_cos_difference(wo, wi));
    double g = schlick_ggx_g1(wo.z, p[ALPHA]) * schlick_ggx_g1(wi.z, p[ALPHA]);
    return p[KD] / M_PI + p[KS] * d * f * g / (4 * wo.z * wi.z);
}

static double eval_real_time_pdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    double diffuse_probability = ref_share(p[KD], p[KS]);
    return diffuse_probability * ref_cosine_pdf(p, wo, wi) +
           (1 - diffuse_probability) *
               ref_eval_microfacet_pdf(ref_make_isotropic_surface(REF_GGX, p[ALPHA]), wo, wi);
}

static ref_vec3 sample_real_time(const double *p, ref_vec3 wo, ref_vec3 u) {
    return u.z < ref_share(p[KD], p[KS])
               ? ref_cosine_direction(p, wo, u)
               : ref_sample_microfacet_lobe(ref_make_isotropic_surface(REF_GGX, p[ALPHA]), wo, u);
}

REF_DECLARE(brdf_real_time, "Lambert plus GGX with Schlick-GGX masking, k = alpha / 2", "1/sr",
            "Karis 2013", REF_BRDF, REF_PLAUSIBLE | REF_ISOTROPIC,
            .parameters = {REF_KD_KS(0.5),
                           REF_PARAMETER("alpha", 1e-6, 1, 0.001, 1, 0.3, .log = true), REF_R0,
                           REF_OR_ETA_AND_K},
            .at = eval_real_time, .pdf = eval_real_time_pdf, .direction = sample_real_time);
