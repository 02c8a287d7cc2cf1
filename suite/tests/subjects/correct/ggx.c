// Isotropic GGX, down to a width of one milliradian.
#include "../lobes.h"

// shadecheck: param alpha 0.001 1 log
// shadecheck: claim isotropic
float alpha;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(ggx_f(wo, wi, alpha, alpha));
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return ggx_pdf(wo, wi, alpha, alpha);
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    sc_vec3 wi = ggx_direction(wo, u.x, u.y, alpha, alpha);
    return scatter(wi, sc_eval(wo, wi).r, sc_pdf(wo, wi));
}
