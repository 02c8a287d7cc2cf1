// Perfectly smooth surfaces, and a mixture that includes a mirror. A delta lobe has no finite value
// or pdf, so only the sampler returns it.
#include "reference/fresnel.h"
#include "reference/lobes.h"

static double eval_zero(const double *p, ref_vec3 wo, ref_vec3 wi) {
    (void)p, (void)wo, (void)wi;
    return 0;
}

static ref_scatter sample_mirror(const double *p, ref_vec3 wo, ref_vec3 u) {
    (void)u;
    if (wo.z <= 0)
        return (ref_scatter){};
    return (ref_scatter){ref_reflect(wo, REF_NORMAL), ref_reflectance(p, wo.z), 1, true};
}

REF_DECLARE(brdf_mirror, "a perfect mirror; all of it is a delta lobe", "1/sr",
            "Fresnel's equations", REF_BRDF, REF_PLAUSIBLE | REF_ISOTROPIC | REF_DELTA,
            .parameters = {REF_R0, REF_OR_ETA_AND_K}, .at = eval_zero, .pdf = eval_zero,
            .scatter = sample_mirror);

static ref_scatter sample_glass(const double *p, ref_vec3 wo, ref_vec3 u) {
    double eta = p[0], reflectance = ref_fresnel_dielectric(wo.z, eta);
    if (u.z < reflectance)
        return (ref_scatter){ref_reflect(wo, REF_NORMAL), 1, reflectance, true};
    ref_vec3 wi = ref_refract(wo, REF_NORMAL, eta);
    return (ref_scatter){wi, ref_compression(wo, wi, eta), 1 - reflectance, true};
}

REF_DECLARE(bsdf_glass, "a smooth dielectric; all of it is two delta lobes", "1/sr",
            "Fresnel's equations", REF_BTDF,
            REF_PLAUSIBLE | REF_LOSSLESS | REF_ISOTROPIC | REF_TRANSMITS | REF_DELTA,
            .parameters = {REF_ETA}, .at = eval_zero, .pdf = eval_zero, .scatter = sample_glass);

// ---- kd diffuse + kg glossy + ks specular. Lobes are sampled in proportion to their weights. ----

enum { KD, KS, KG, ALPHA };

// The glossy lobe has r0 = 1, so its Fresnel term is 1.
static double eval_mixture(const double *p, ref_vec3 wo, ref_vec3 wi) {
    return ref_eval_lambert_lobe(p[KD], wo, wi) +
           p[KG] * ref_eval_microfacet_lobe(ref_make_ggx_lobe(p[ALPHA], 1), wo, wi);
}

static double eval_mixture_pdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    double non_delta_probability = ref_share(p[KD] + p[KG], p[KS]),
           diffuse_probability = ref_share(p[KD], p[KG]);
    return non_delta_probability *
           (diffuse_probability * ref_cosine_pdf(p, wo, wi) +
            (1 - diffuse_probability) *
                ref_eval_microfacet_pdf(ref_make_isotropic_surface(REF_GGX, p[ALPHA]), wo, wi));
}

static ref_scatter sample_mixture(const double *p, ref_vec3 wo, ref_vec3 u) {
    double non_delta_probability = ref_share(p[KD] + p[KG], p[KS]);
    if (wo.z > 0 && u.z >= non_delta_probability)
        return (ref_scatter){ref_reflect(wo, REF_NORMAL), p[KS] / (1 - non_delta_probability),
                             1 - non_delta_probability, true};
    ref_vec3 wi =
        u.z < non_delta_probability * ref_share(p[KD], p[KG])
            ? ref_cosine_direction(p, wo, u)
            : ref_sample_microfacet_lobe(ref_make_isotropic_surface(REF_GGX, p[ALPHA]), wo, u);
    return ref_weigh(REF(brdf_mixture), p, wo, wi);
}

REF_DECLARE(brdf_mixture, "kd Lambert + kg GGX + ks mirror; the value leaves out the mirror",
            "1/sr", "linearity", REF_BRDF, REF_PLAUSIBLE | REF_ISOTROPIC | REF_DELTA,
            .parameters = {REF_KD_KS(0.3), REF_PARAMETER("kg", 0, 1, 0, 0.4, 0.25), REF_ALPHA},
            .at = eval_mixture, .pdf = eval_mixture_pdf, .scatter = sample_mixture);
