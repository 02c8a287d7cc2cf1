// A smooth, clear coat over a Lambertian base, including all interreflections between the two.
#include "reference/fresnel.h"
#include "reference/lobes.h"

enum { RHO, ETA };
#define COAT_PARAMETERS REF_RHO, REF_PARAMETER("eta", 1, 100, 1.1, 2.5, 1.5)

// The coat reflects the fraction `internal_reflectance` back to the base, so the bounces form a
// geometric series.
static double sum_bounces(const double *p, double internal_reflectance) {
    return p[RHO] / (1 - p[RHO] * internal_reflectance);
}

// Radiance is divided by eta^2 when it leaves the coat.
static double eval_brdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    if (!ref_both_above(wo, wi))
        return 0;
    double eta = p[ETA];
    return (1 - ref_fresnel_dielectric(wi.z, eta)) * (1 - ref_fresnel_dielectric(wo.z, eta)) *
           sum_bounces(p, ref_fresnel_average(1 / eta)) / (M_PI * eta * eta);
}

static double eval_pdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    return (1 - ref_fresnel_dielectric(wo.z, p[ETA])) * ref_cosine_pdf(p, wo, wi);
}

static ref_scatter sample_brdf(const double *p, ref_vec3 wo, ref_vec3 u) {
    double coat_reflectance = ref_fresnel_dielectric(wo.z, p[ETA]);
    if (wo.z > 0 && u.z < coat_reflectance)
        return (ref_scatter){ref_reflect(wo, REF_NORMAL), 1, coat_reflectance, true};
    return ref_weigh(REF(brdf_coated), p, wo, ref_cosine_direction(p, wo, u));
}

REF_DECLARE(brdf_coated, "Lambert under a smooth coat; the value leaves out the mirror lobe",
            "1/sr", "Fresnel's equations and a geometric series", REF_BRDF,
            REF_PLAUSIBLE | REF_ISOTROPIC | REF_DELTA, .by_cosines = true,
            .parameters = {COAT_PARAMETERS}, .at = eval_brdf, .pdf = eval_pdf,
            .scatter = sample_brdf);

static double eval_albedo(const double *p, ref_vec3 wo, ref_vec3 unused) {
    (void)unused;
    double coat_reflectance = ref_fresnel_dielectric(fabs(wo.z), p[ETA]);
    double internal_reflectance = ref_fresnel_average(1 / p[ETA]);
    return coat_reflectance + (1 - coat_reflectance) * sum_bounces(p, internal_reflectance) *
                                  (1 - internal_reflectance);
}

REF_DECLARE(albedo_coated, "of brdf_coated, with its mirror lobe", "1",
            "Fresnel's equations and a geometric series", REF_ALBEDO, .by_cosines = true,
            .parameters = {COAT_PARAMETERS}, .at = eval_albedo);
