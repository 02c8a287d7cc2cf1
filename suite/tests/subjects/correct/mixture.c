// Lambert and a sharp GGX, with the lobe chosen by u.z.
#include "../lobes.h"

// shadecheck: param alpha 0.001 0.1 log
// shadecheck: param share 0 1 default=0.3
float alpha, share;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(above(wo, wi) ? (1 - share) / PI + share * ggx_f(wo, wi, alpha, alpha) : 0);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return 0.6f * cosine_pdf(wo, wi) + 0.4f * ggx_pdf(wo, wi, alpha, alpha);
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    sc_vec3 wi =
        u.z < 0.6f ? cosine_direction(u.x, u.y) : ggx_direction(wo, u.x, u.y, alpha, alpha);
    return scatter(wi, sc_eval(wo, wi).r, sc_pdf(wo, wi));
}
