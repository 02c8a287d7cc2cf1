// A sharp retro-reflective lobe: von Mises-Fisher around the view.
#include "../lobes.h"

// shadecheck: param width 0.002 0.2 log
float width;

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    float variance = width * width;
    return above(wo, wi) ? expf(-chord2(wo, wi) / (2 * variance)) / (2 * PI * variance) : 0;
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(above(wo, wi) ? sc_pdf(wo, wi) / fmaxf(wo.z, wi.z) : 0);
}

sc_vec3 sc_direction(sc_vec3 wo, sc_vec3 u) {
    float drop = -width * width * log1pf(-u.x);
    return around(wo, sqrtf(drop * (2 - drop)), 1 - drop, u.y);
}
