// Burley's clear coat: the GTR1 distribution, with the masking term of GGX at alpha = 0.25.
#include "engine.h"

// shadecheck: param alpha 0.001 0.1 log
float alpha;

static float gtr1(sc_vec3 h) {
    float a2 = alpha * alpha;
    return (a2 - 1) / (PI * logf(a2) * (sin2_theta(h) + a2 * h.z * h.z));
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    if (!above(wo, wi))
        return grey(0);
    float visibility =
        1 / ((wo.z + ggx_smith(wo, 0.25f, 0.25f)) * (wi.z + ggx_smith(wi, 0.25f, 0.25f)));
#ifdef DIVIDED_TWICE
    visibility /= wo.z * wi.z;
#endif
    return grey(gtr1(half_vector(wo, wi)) * schlick(half_cosine(wo, wi), 0.04f) * visibility / 4);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    if (!above(wo, wi))
        return 0;
    sc_vec3 h = half_vector(wo, wi);
#ifdef FIXED_SAMPLER_ALPHA
    return gtr1(h) / (4 * half_cosine(wo, wi));
#else
    return gtr1(h) * h.z / (4 * half_cosine(wo, wi));
#endif
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
#ifdef FIXED_SAMPLER_ALPHA
    float a2 = square(0.25f);
#else
    float a2 = square(alpha);
#endif
    float sine = sqrtf(saturate(a2 * expm1f(-u.x * logf(a2)) / (1 - a2)));
    return make_sample(wo, reflected(wo, around(NORMAL, sine, complement(sine), u.y)));
}
