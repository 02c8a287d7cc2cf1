// GGX sampled by D cos.
#include "engine.h"

// shadecheck: param alpha 0.02 1 log
float alpha;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(ggx_f(wo, wi, alpha, alpha));
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    if (!above(wo, wi))
        return 0;
    sc_vec3 h = half_vector(wo, wi);
    float density = ggx_d(h, alpha, alpha) * h.z;
#ifdef POLAR_DENSITY
    density *= 2 * PI * sqrtf(sin2_theta(h));
#endif
#ifdef INVERTED_JACOBIAN
    return density * (4 * half_cosine(wo, wi));
#else
    return density / (4 * half_cosine(wo, wi));
#endif
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
#ifdef ALPHA_SQUARED_AGAIN
    float width = alpha * alpha;
#else
    float width = alpha;
#endif
    sc_vec3 h = unit(around(NORMAL, width * sqrtf(u.x), sqrtf(1 - u.x), u.y));
    return make_sample(wo, reflected(wo, h));
}
