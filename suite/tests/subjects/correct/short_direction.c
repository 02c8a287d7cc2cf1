// A sampler whose wi is up to 1e-5 short of unit length, as with polynomial sin and cos. Its weight
// comes from eval at that wi, times WEIGHT_FACTOR. f is close to 0 for opposite grazing directions.
#include "../lobes.h"

#ifndef WEIGHT_FACTOR
#define WEIGHT_FACTOR 1
#endif

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(above(wo, wi) ? (1 + wo.x * wi.x + wo.y * wi.y) / PI : 0);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return cosine_pdf(wo, wi);
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    sc_vec3 wi = cosine_direction(u.x, u.y);
    wi = vec(wi.x * (1 - 1e-5f), wi.y * (1 - 1e-5f), wi.z);
    return scatter(wi, sc_eval(wo, wi).r * WEIGHT_FACTOR, sc_pdf(wo, wi));
}
