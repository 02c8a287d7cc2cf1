// The Phong and Blinn-Phong models. Phong's highlight is a power of r.wo, where r is the reflection
// of wi. Blinn's highlight is a power of h.z.
#include "reference/distributions.h"
#include "reference/lobes.h"

enum { KD, KS, N };

static double clamped_power(double cosine, double n) {
    return cosine > 0 ? pow(cosine, n) : 0;
}

static double mirror_cosine(ref_vec3 wo, ref_vec3 wi) {
    return ref_dot(ref_reflect(wi, REF_NORMAL), wo);
}

// ---- Sampling: a cosine power for the highlight, mixed with the diffuse lobe ----

static double mix_diffuse_pdf(const double *p, double specular_pdf, ref_vec3 wo, ref_vec3 wi) {
    double diffuse_probability = ref_share(p[KD], p[KS]);
    return diffuse_probability * ref_cosine_pdf(p, wo, wi) +
           (1 - diffuse_probability) * specular_pdf;
}

static double eval_phong_pdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    if (!ref_both_above(wo, wi))
        return 0;
    return mix_diffuse_pdf(p, ref_cosine_power_density(p[N], mirror_cosine(wo, wi)), wo, wi);
}

static ref_vec3 sample_phong(const double *p, ref_vec3 wo, ref_vec3 u) {
    if (u.z < ref_share(p[KD], p[KS]))
        return ref_cosine_direction(p, wo, u);
    ref_frame lobe_frame = ref_frame_around(ref_reflect(wo, REF_NORMAL));
    return ref_to_world(&lobe_frame, ref_cosine_power_sample(p[N], u.x, u.y));
}

static double eval_blinn_pdf(const double *n, ref_vec3 wo, ref_vec3 wi) {
    if (!ref_both_above(wo, wi))
        return 0;
    return ref_cosine_power_density(*n, ref_half_vector(wo, wi).z) *
           ref_reflection_jacobian(wo, wi);
}

static ref_vec3 sample_blinn(const double *n, ref_vec3 wo, ref_vec3 u) {
    return ref_reflect(wo, ref_cosine_power_sample(*n, u.x, u.y));
}

static double eval_mixed_blinn_pdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    return mix_diffuse_pdf(p, eval_blinn_pdf(&p[N], wo, wi), wo, wi);
}

static ref_vec3 sample_mixed_blinn(const double *p, ref_vec3 wo, ref_vec3 u) {
    return u.z < ref_share(p[KD], p[KS]) ? ref_cosine_direction(p, wo, u)
                                         : sample_blinn(&p[N], wo, u);
}

// ---- The classic lighting models, and the BRDFs that they imply ----

// A light of strength 1 gives the radiance kd cos + ks highlight. A BRDF is radiance divided by
// irradiance, so the highlight is divided by wi.z alone, and the diffuse albedo is pi kd.
static double eval_classic_brdf(const double *p, double highlight_cosine, ref_vec3 wo,
                                ref_vec3 wi) {
    return ref_both_above(wo, wi) ? p[KD] + p[KS] * clamped_power(highlight_cosine, p[N]) / wi.z
                                  : 0;
}

static double eval_classic_phong(const double *p, ref_vec3 wo, ref_vec3 wi) {
    return eval_classic_brdf(p, mirror_cosine(wo, wi), wo, wi);
}

static double eval_classic_blinn(const double *p, ref_vec3 wo, ref_vec3 wi) {
    return eval_classic_brdf(p, ref_half_vector(wo, wi).z, wo, wi);
}

#define CLASSIC_PARAMETERS REF_FRACTION("kd", 0.5), REF_FRACTION("ks", 0.5), REF_EXPONENT

REF_DECLARE(brdf_phong_classic, "what Phong lighting implies: kd + ks (r.wo)^n / wi.z", "1/sr",
            "Phong 1975", REF_BRDF, REF_ISOTROPIC, .parameters = {CLASSIC_PARAMETERS},
            .at = eval_classic_phong, .pdf = eval_phong_pdf, .direction = sample_phong);

REF_DECLARE(brdf_blinn_phong_classic, "what Blinn-Phong lighting implies: kd + ks h.z^n / wi.z",
            "1/sr", "Blinn 1977", REF_BRDF, REF_ISOTROPIC, .parameters = {CLASSIC_PARAMETERS},
            .at = eval_classic_blinn, .pdf = eval_mixed_blinn_pdf, .direction = sample_mixed_blinn);

enum { KA = N + 1, AMBIENT, LIGHT, THETA_I, PHI_I, THETA_O, PHI_O };
#define LIGHTING_PARAMETERS                                                                        \
    CLASSIC_PARAMETERS, REF_FRACTION("ka", 0.1), REF_NON_NEGATIVE("ambient"),                      \
        REF_NON_NEGATIVE("light"), REF_LIGHT_AND_VIEW

static double eval_lighting(ref_function *brdf, const double *p) {
    ref_vec3 wi = ref_spherical(p[THETA_I], p[PHI_I]), wo = ref_spherical(p[THETA_O], p[PHI_O]);
    return p[KA] * p[AMBIENT] + p[LIGHT] * brdf(p, wo, wi) * fabs(wi.z);
}

static double eval_phong_lighting(const double *p) {
    return eval_lighting(eval_classic_phong, p);
}

static double eval_blinn_lighting(const double *p) {
    return eval_lighting(eval_classic_blinn, p);
}

REF_DECLARE(lighting_phong, "ka ambient + light (kd wi.z + ks (r.wo)^n)", "1", "Phong 1975",
            .parameters = {LIGHTING_PARAMETERS}, .value = eval_phong_lighting);

REF_DECLARE(lighting_blinn_phong, "ka ambient + light (kd wi.z + ks h.z^n)", "1", "Blinn 1977",
            .parameters = {LIGHTING_PARAMETERS}, .value = eval_blinn_lighting);

// ---- The energy-conserving forms, whose highlights have albedo 1 at normal incidence ----

static double eval_modified_phong(const double *p, ref_vec3 wo, ref_vec3 wi) {
    if (!ref_both_above(wo, wi))
        return 0;
    return p[KD] / M_PI +
           p[KS] * (p[N] + 2) / (2 * M_PI) * clamped_power(mirror_cosine(wo, wi), p[N]);
}

REF_DECLARE(brdf_phong, "modified Phong", "1/sr", "Lafortune and Willems 1994", REF_BRDF,
            REF_PLAUSIBLE | REF_ISOTROPIC, .parameters = {REF_KD_KS(0.5), REF_EXPONENT},
            .at = eval_modified_phong, .pdf = eval_phong_pdf, .direction = sample_phong);

// Uses the exact normalization. The common approximation (n + 8) / (8 pi) gains up to 7.5% energy.
static double eval_normalized_blinn(const double *p, ref_vec3 wo, ref_vec3 wi) {
    if (!ref_both_above(wo, wi))
        return 0;
    double n = p[0];
    return (n + 2) * (n + 4) / (8 * M_PI * (exp2(-n / 2) + n)) * pow(ref_half_vector(wo, wi).z, n);
}

REF_DECLARE(brdf_blinn_phong, "normalised Blinn-Phong", "1/sr", "Blinn 1977, normalised", REF_BRDF,
            REF_PLAUSIBLE | REF_ISOTROPIC, .parameters = {REF_EXPONENT},
            .at = eval_normalized_blinn, .pdf = eval_blinn_pdf, .direction = sample_blinn);

ref_material ref_make_phong_material(double kd, double ks, double n) {
    return (ref_material){REF(brdf_phong), {[KD] = kd, [KS] = ks, [N] = n}};
}

ref_material ref_make_classic_phong_material(double kd, double ks, double n) {
    return (ref_material){REF(brdf_phong_classic), {[KD] = kd, [KS] = ks, [N] = n}};
}
