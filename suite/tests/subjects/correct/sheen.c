// Estevez and Kulla's sheen distribution with Neubelt's visibility, sampled uniformly.
#include "../lobes.h"

// shadecheck: param roughness 0.1 1
// shadecheck: claim isotropic
float roughness;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    if (!above(wo, wi))
        return grey(0);
    sc_vec3 h = unit(add(wo, wi));
    float d = (2 + 1 / roughness) * powf(h.x * h.x + h.y * h.y, 0.5f / roughness) / (2 * PI);
    return grey(0.5f * d / (4 * (wo.z + wi.z - wo.z * wi.z)));
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return above(wo, wi) ? 1 / (2 * PI) : 0;
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    sc_vec3 wi = around(vec(0, 0, 1), sqrtf((1 - u.x) * (1 + u.x)), u.x, u.y);
    return scatter(wi, sc_eval(wo, wi).r, sc_pdf(wo, wi));
}
