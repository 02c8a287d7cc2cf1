// Lambert under a smooth coat, without interreflection between the two.
#include "engine.h"

// shadecheck: param eta 1.1 2 default=1.5
float eta;

sc_rgb sc_eval_cos(sc_vec3 wo, sc_vec3 wi) {
    if (!above(wo, wi))
        return grey(0);
    float through = (1 - fresnel_dielectric(wo.z, eta)) * (1 - fresnel_dielectric(wi.z, eta));
#ifdef COSINE_RATIO
    through *= wi.z / -refracted(wi, NORMAL, eta).z;
#endif
    return grey(0.8f / PI * through / (eta * eta) * wi.z);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return (1 - fresnel_dielectric(wo.z, eta)) * cosine_pdf(wo, wi);
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    float mirror = fresnel_dielectric(wo.z, eta);
    if (u.z < mirror)
        return (sc_scatter){mirrored(wo), grey(1), mirror, 1};
    sc_vec3 wi = cosine_direction(u.x, u.y);
    return scatter(wi, sc_eval_cos(wo, wi).r / wi.z, sc_pdf(wo, wi));
}
