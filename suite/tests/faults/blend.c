// A blend of Lambert and a GGX metal. The sampler selects a lobe with a Fresnel-weighted
// probability.
#include "engine.h"

// shadecheck: param blend 0 1
// shadecheck: param alpha 0.05 1 log
float blend, alpha;

static float specular_chance(float cosine) {
    float metal = blend * schlick(cosine, 0.5f);
    return metal / (metal + (1 - blend) * 0.8f);
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(above(wo, wi) ? mix(0.8f / PI, specular(wo, wi, alpha, 0.5f), blend) : 0);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
#ifdef CHANCE_BY_HALF_VECTOR
    float chance = specular_chance(half_cosine(wo, wi));
#else
    float chance = specular_chance(wo.z);
#endif
    return mix(cosine_pdf(wo, wi), ggx_pdf(wo, wi, alpha, alpha), chance);
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    int metal = u.z < specular_chance(wo.z);
    sc_vec3 wi = metal ? ggx_direction(wo, u.x, u.y, alpha, alpha) : cosine_direction(u.x, u.y);
    sc_scatter sample = make_sample(wo, wi);
#ifdef CHILD_PDF
    sample.pdf = metal ? ggx_pdf(wo, wi, alpha, alpha) : cosine_pdf(wo, wi);
#endif
    return sample;
}
