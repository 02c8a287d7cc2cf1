// Anisotropic GGX with ratios up to 1000:1, through the alternative eval and sampler entry points.
#include "../lobes.h"

// shadecheck: param ax 0.001 1 log
// shadecheck: param ay 0.001 1 log
float ax, ay;

sc_rgb sc_eval_cos(sc_vec3 wo, sc_vec3 wi) {
    return grey(ggx_f(wo, wi, ax, ay) * wi.z);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return ggx_pdf(wo, wi, ax, ay);
}

sc_vec3 sc_direction(sc_vec3 wo, sc_vec3 u) {
    return ggx_direction(wo, u.x, u.y, ax, ay);
}
