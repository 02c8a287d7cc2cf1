// The ideal diffuse reflector, with cosine-weighted sampling.
#include "reference/distributions.h"
#include "reference/lobes.h"

double ref_cosine_pdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    (void)p;
    return ref_both_above(wo, wi) ? wi.z / M_PI : 0;
}

ref_vec3 ref_cosine_direction(const double *p, ref_vec3 wo, ref_vec3 u) {
    (void)p, (void)wo;
    return ref_cosine_power_sample(1, u.x, u.y);
}

static double eval_lambert(const double *p, ref_vec3 wo, ref_vec3 wi) {
    return ref_eval_lambert_lobe(p[0], wo, wi);
}

REF_DECLARE(brdf_lambert, "ideal diffuse reflection of albedo rho", "1/sr", "Lambert 1760",
            REF_BRDF, REF_PLAUSIBLE | REF_ISOTROPIC, .parameters = {REF_RHO}, .at = eval_lambert,
            .pdf = ref_cosine_pdf, .direction = ref_cosine_direction);

ref_material ref_make_lambert_material(double rho) {
    return (ref_material){REF(brdf_lambert), {rho}};
}
