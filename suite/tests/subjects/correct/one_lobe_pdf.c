// A sampler that returns only the selected lobe's weight and pdf. It is unbiased, but its pdf is
// not that of the mixture.
#include "../lobes.h"

// shadecheck: param alpha 0.01 1 log
// shadecheck: claim approximate-pdf
// shadecheck: claim one-sided
float alpha;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(above(wo, wi) ? 0.5f / PI + 0.5f * ggx_f(wo, wi, alpha, alpha) : 0);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return cosine_pdf(wo, wi);
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    sc_vec3 matte = cosine_direction(u.x, u.y), glossy = ggx_direction(wo, u.x, u.y, alpha, alpha);
    return u.z < 0.5f ? scatter(matte, 1 / PI, cosine_pdf(wo, matte))
                      : scatter(glossy, ggx_f(wo, glossy, alpha, alpha),
                                ggx_pdf(wo, glossy, alpha, alpha));
}
