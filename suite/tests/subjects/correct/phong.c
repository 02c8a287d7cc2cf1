// Lafortune and Willems' Phong in its usual implementation: a rounded cosine to a high power.
#include "../lobes.h"

// shadecheck: param n 1 10000 log default=10000
// shadecheck: claim isotropic
float n;

static float lobe(sc_vec3 wo, sc_vec3 wi) {
    return above(wo, wi) ? powf(fmaxf(dot(mirrored(wo), wi), 0), n) / (2 * PI) : 0;
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey((n + 2) * lobe(wo, wi));
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return (n + 1) * lobe(wo, wi);
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    float cosine = powf(1 - u.x, 1 / (n + 1));
    sc_vec3 wi = around(mirrored(wo), sqrtf(1 - cosine * cosine), cosine, u.y);
    sc_scatter sample = {wi, grey(wi.z * (n + 2) / (n + 1)), (n + 1) * powf(cosine, n) / (2 * PI),
                         0};
    sc_scatter none = {{0, 0, 0}, {0, 0, 0}, 0, 0};
    return above(wo, wi) ? sample : none;
}
