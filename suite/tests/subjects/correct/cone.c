// A toon highlight: constant inside a cone around the mirror direction, and zero outside it.
#include "../lobes.h"

// shadecheck: param radius 0.02 1
float radius; // a chord length

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    int inside = above(wo, wi) && chord2(mirrored(wo), wi) < radius * radius;
    return inside ? 1 / (PI * radius * radius) : 0;
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(sc_pdf(wo, wi));
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    float drop = 0.5f * radius * radius * u.x;
    sc_vec3 wi = around(mirrored(wo), sqrtf(drop * (2 - drop)), 1 - drop, u.y);
    float pdf = above(wo, wi) ? 1 / (PI * radius * radius) : 0;
    return scatter(wi, pdf, pdf);
}
