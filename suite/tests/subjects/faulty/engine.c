// A GGX model with separate terms, and one bug that is common in engines, selected by `define
// FAULT=...`.
#include "../lobes.h"

// shadecheck: param roughness 0.04 1 default=0.5
// shadecheck: param metal 0 1
// shadecheck: expect brdf_ggx_correlated alpha=roughness^2 r0=0.04 where metal = 0
// shadecheck: claim linear metal
// shadecheck: claim one-sided
float roughness, metal;

enum {
    NONE,
    NO_PI,
    WITH_COSINE,
    FRESNEL_TWICE,
    EPSILON,
    CANCELLATION,
    Y_UP,
    NO_JACOBIAN,
    SAMPLER_SQUARES,
    SAMPLER_WIDER,
    SQUARED_BLEND,
    OTHER_ALPHA_IN_G1,
    LEAKS_BEHIND,
};
#ifndef FAULT
#define FAULT NONE
#endif

static sc_vec3 local(sc_vec3 w) {
    return FAULT == Y_UP ? vec(w.x, w.z, w.y) : w;
}

float sc_ndf(sc_vec3 m) {
    float a2 = powf(roughness, 4);
    float d =
        FAULT == CANCELLATION ? 1 + (a2 - 1) * m.z * m.z : m.x * m.x + m.y * m.y + a2 * m.z * m.z;
    return a2 / ((FAULT == NO_PI ? 1 : PI) * d * d + (FAULT == EPSILON ? 1e-7f : 0));
}

static float smith(sc_vec3 w) {
    return ggx_smith(w, roughness * roughness, roughness * roughness);
}

float sc_g1(sc_vec3 w, sc_vec3 m) {
    return dot(w, m) > 0
               ? 2 * w.z /
                     (w.z +
                      (FAULT == OTHER_ALPHA_IN_G1 ? ggx_smith(w, roughness, roughness) : smith(w)))
               : 0;
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    wo = local(FAULT == LEAKS_BEHIND ? vec(wo.x, wo.y, fabsf(wo.z)) : wo);
    wi = local(wi);
    if (!above(wo, wi))
        return grey(0);
    sc_vec3 sum = add(wo, wi);
    float r0 = 0.04f + 0.9f * (FAULT == SQUARED_BLEND ? metal * metal : metal);
    float fresnel = r0 + (1 - r0) * powf(fmaxf(1 - sqrtf(dot(sum, sum)) / 2, 0), 5);
    float f = fresnel * sc_ndf(unit(sum)) / (2 * (wi.z * smith(wo) + wo.z * smith(wi)));
    return grey(FAULT == WITH_COSINE ? f * wi.z : FAULT == FRESNEL_TWICE ? f * fresnel : f);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    if (!above(wo, wi))
        return 0;
    sc_vec3 h = unit(add(wo, wi));
    return sc_ndf(h) / (2 * (wo.z + smith(wo))) *
           (FAULT == NO_JACOBIAN ? 4 * fabsf(dot(wo, h)) : 1);
}

sc_vec3 sc_direction(sc_vec3 wo, sc_vec3 u) {
    float alpha =
        powf(roughness, FAULT == SAMPLER_SQUARES ? 4 : 2) * (FAULT == SAMPLER_WIDER ? 1.21f : 1);
    return wo.z > 0 ? ggx_direction(wo, u.x, u.y, alpha, alpha) : vec(0, 0, 0);
}

#ifdef WITH_TABLE
// This is exact only at alpha = 1 with a Fresnel term of 1.
sc_rgb sc_albedo(sc_vec3 wo) {
    return grey(wo.z > 0 ? 1 - wo.z * logf(1 + 1 / wo.z) : 1);
}
#endif
