// Rough glass under radiance transport, or under importance transport with IMPORTANCE. At eta = 1,
// light passes through undeflected. With ASYMMETRY, f(wo, wi) / f(wi, wo) is 1 + ASYMMETRY where
// wo.z > wi.z.
#include "../glass.h"

// shadecheck: param eta 1 2.4 default=1.5
// shadecheck: param alpha 0.01 1 log
// shadecheck: transmits eta=eta
// shadecheck: claim isotropic
// shadecheck: expect bsdf_ggx alpha=alpha eta=eta where eta > 1
float eta, alpha;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
#ifdef IMPORTANCE
    float ratio = 1;
#else
    float ratio = (wo.z < 0) == (wi.z < 0) ? 1 : index_ratio(wo.z, eta);
#endif
#ifdef ASYMMETRY
    ratio /= wo.z > wi.z ? sqrtf(1 + ASYMMETRY) : 1;
#endif
    return grey(rough_glass(wo, wi, alpha, eta).value / (ratio * ratio));
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return rough_glass(wo, wi, alpha, eta).pdf;
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    sc_scatter straight = {scaled(wo, -1), grey(1), 1, 1};
    if (eta == 1)
        return straight;
    sc_vec3 wi = rough_glass_direction(wo, u, alpha, eta);
    return scatter(wi, sc_eval(wo, wi).r, sc_pdf(wo, wi));
}
