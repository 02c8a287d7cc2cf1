// The dipole of Jensen, Marschner, Levoy and Hanrahan 2001, for a half space.
#include "reference/fresnel.h"
#include "reference/lobes.h"
#include "reference/subsurface.h"

// The boundary term A uses the exact internal reflectance instead of the usual polynomial fit.
ref_medium ref_medium_from(const double *sigma_a_sigma_s_eta) {
    const double *p = sigma_a_sigma_s_eta;
    double sigma_a = p[0], sigma_s = p[1], eta = p[2], sigma_t = sigma_a + sigma_s;
    double internal_reflectance = ref_fresnel_average(1 / eta),
           a = (1 + internal_reflectance) / (1 - internal_reflectance);
    return (ref_medium){sigma_s / sigma_t, 1 / sigma_t, sqrt(3 * sigma_a * sigma_t),
                        2 * a / (3 * sigma_t), eta};
}

double ref_pole(const ref_medium *medium, double z, double r) {
    double d = sqrt(r * r + z * z), optical_depth = medium->sigma_tr * d;
    return medium->albedo * z * (1 + optical_depth) * exp(-optical_depth) / (4 * M_PI * d * d * d);
}

double ref_entry_and_exit(const ref_medium *medium, double cos_i, double cos_o) {
    return (1 - ref_fresnel_dielectric(fabs(cos_i), medium->eta)) *
           (1 - ref_fresnel_dielectric(fabs(cos_o), medium->eta)) / M_PI;
}

// The negative image source lies on the opposite side of the surface, so its flux is added.
static double eval_profile(const double *p) {
    ref_medium medium = ref_medium_from(p + 1);
    return ref_pole(&medium, medium.mean_free_path, p[0]) +
           ref_pole(&medium, medium.mean_free_path + 2 * medium.extrapolation_distance, p[0]);
}

REF_DECLARE(dipole_profile, "diffuse reflectance Rd at distance r from where light enters", "1/m^2",
            "Jensen et al. 2001", .parameters = {REF_NON_NEGATIVE("r"), REF_MEDIUM},
            .value = eval_profile);

static double integrate_profile(const ref_medium *medium) {
    return medium->albedo / 2 * (1 + exp(-2 * medium->extrapolation_distance * medium->sigma_tr)) *
           exp(-medium->mean_free_path * medium->sigma_tr);
}

static double eval_total_reflectance(const double *p) {
    ref_medium medium = ref_medium_from(p);
    return integrate_profile(&medium);
}

REF_DECLARE(dipole_total, "Rd integrated over the plane", "1", "Jensen et al. 2001",
            .parameters = {REF_MEDIUM}, .value = eval_total_reflectance);

static double eval_bssrdf(const double *p) {
    ref_medium medium = ref_medium_from(p + 3);
    return ref_entry_and_exit(&medium, p[0], p[1]) * eval_profile(p + 2);
}

REF_DECLARE(bssrdf_dipole, "the dipole with its Fresnel factors", "1/m^2/sr", "Jensen et al. 2001",
            .parameters = {REF_FRACTION("cos_i", 1), REF_FRACTION("cos_o", 1),
                           REF_NON_NEGATIVE("r"), REF_MEDIUM},
            .value = eval_bssrdf);

static double eval_brdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    if (!ref_both_above(wo, wi))
        return 0;
    ref_medium medium = ref_medium_from(p);
    return ref_entry_and_exit(&medium, wi.z, wo.z) * integrate_profile(&medium);
}

REF_DECLARE(brdf_dipole, "bssrdf_dipole integrated over the plane", "1/sr", "Jensen et al. 2001",
            REF_BRDF, REF_PLAUSIBLE | REF_ISOTROPIC, .by_cosines = true, .parameters = {REF_MEDIUM},
            .at = eval_brdf, .pdf = ref_cosine_pdf, .direction = ref_cosine_direction);
