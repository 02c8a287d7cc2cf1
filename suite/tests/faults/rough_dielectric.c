// Walter et al.'s rough glass under radiance transport, sampled by visible normals.
#include "engine.h"

// shadecheck: param eta 1 2.4 default=1.5
// shadecheck: param alpha 0.05 1 log
// shadecheck: transmits eta=eta
float eta, alpha;

static int passes_through(void) {
#ifdef ZERO_HALF_VECTOR
    return 0;
#else
    return eta == 1;
#endif
}

// The Jacobian: the density of wi divided by that of the microfacet normal m.
static float jacobian(sc_vec3 wo, sc_vec3 wi, sc_vec3 m, float ratio) {
#if defined(SAME_ETA_INSIDE)
    ratio = wo.z * wi.z > 0 ? 1 : eta;
#endif
    float stretch = fabsf(dot(wi, m)) / square(dot(wo, m) + ratio * dot(wi, m));
#ifdef NO_ETA_SQUARED
    return stretch;
#else
    return ratio * ratio * stretch;
#endif
}

static glass_terms terms(sc_vec3 wo, sc_vec3 wi) {
    const glass_terms none = {0, 0};
    if (wo.z * wi.z == 0 || passes_through())
        return none;
    int reflects = wo.z * wi.z > 0;
    float ratio = reflects ? 1 : index_ratio(wo.z, eta);
    sc_vec3 m = unit(add(wo, scaled(wi, ratio)));
    m = scaled(m, copysignf(1, m.z));
#ifndef NO_ETA_SQUARED
    if (dot(wo, m) * wo.z <= 0 || dot(wi, m) * wi.z <= 0)
        return none;
#endif
    float f = fresnel_dielectric(dot(wo, m), eta), share = reflects ? f : 1 - f;
    float density = ggx_g1(wo, alpha) * fabsf(dot(wo, m) / wo.z) * ggx_d(m, alpha, alpha) *
                    jacobian(wo, wi, m, ratio);
    float pdf = share * density;
#ifdef ALWAYS_OUTSIDE
    share = reflects ? fresnel_dielectric(fabsf(dot(wo, m)), eta) : share;
#endif
    return (glass_terms){share * density * ggx_g1(wi, alpha) / fabsf(wi.z) / (ratio * ratio), pdf};
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(terms(wo, wi).value);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return terms(wo, wi).pdf;
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    if (passes_through())
        return (sc_scatter){scaled(wo, -1), grey(1), 1, 1};
    return make_sample(wo, rough_glass_direction(wo, u, alpha, eta));
}
