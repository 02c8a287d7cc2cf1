// Dielectric interfaces for the test subjects, after Walter et al. 2007.
#ifndef SC_TESTS_GLASS_H
#define SC_TESTS_GLASS_H

#include "lobes.h"

// Returns the index of refraction across the surface, divided by that on the side of `cosine`.
static inline float index_ratio(float cosine, float eta) {
    return cosine < 0 ? 1 / eta : eta;
}

// Returns (ratio cos_t)^2, which is negative past the critical angle.
static inline float refracted_square(float cosine, float ratio) {
    return (ratio - 1) * (ratio + 1) + cosine * cosine;
}

static inline float fresnel_dielectric(float cosine, float eta) {
    float ratio = index_ratio(cosine, eta), c = fabsf(cosine), g2 = refracted_square(c, ratio);
    if (g2 <= 0)
        return eta == 1 ? 0 : 1;
    float g = sqrtf(g2), s = (c - g) / (c + g),
          p = (ratio * ratio * c - g) / (ratio * ratio * c + g);
    return (s * s + p * p) / 2;
}

// Refracts `w` through a microfacet with the outward normal `m`. Returns the zero vector on total
// internal reflection.
static inline sc_vec3 refracted(sc_vec3 w, sc_vec3 m, float eta) {
    float c = dot(w, m), ratio = index_ratio(c, eta), g2 = refracted_square(c, ratio);
    if (g2 < 0)
        return vec(0, 0, 0);
    return scaled(add(scaled(m, c - copysignf(sqrtf(g2), c)), scaled(w, -1)), 1 / ratio);
}

typedef struct {
    float value, pdf; // the value under importance transport
} glass_terms;

static inline float ggx_g1(sc_vec3 w, float alpha) {
    return 2 * fabsf(w.z) / (fabsf(w.z) + ggx_smith(w, alpha, alpha));
}

// Evaluates rough glass with separable masking. The pdf is that of sampling a visible normal, and
// then a lobe by its Fresnel term.
static inline glass_terms rough_glass(sc_vec3 wo, sc_vec3 wi, float alpha, float eta) {
    glass_terms none = {0, 0};
    int reflects = (wo.z < 0) == (wi.z < 0);
    float ratio = reflects ? 1 : index_ratio(wo.z, eta);
    sc_vec3 sum = add(wo, scaled(wi, ratio));
    if (wo.z == 0 || wi.z == 0 || eta == 1 || dot(sum, sum) < 1e-30f)
        return none;
    sc_vec3 m = unit(scaled(sum, sum.z < 0 ? -1 : 1));
    float om = dot(wo, m), im = dot(wi, m), f = fresnel_dielectric(om, eta);
    if (om * wo.z <= 0 || im * wi.z <= 0)
        return none;
    float visible = ggx_g1(wo, alpha) * fabsf(om / wo.z) * ggx_d(m, alpha, alpha);
    float pdf = visible * (reflects ? f : 1 - f) * ratio * ratio * fabsf(im) / dot(sum, sum);
    glass_terms terms = {pdf * 2 / (fabsf(wi.z) + ggx_smith(wi, alpha, alpha)), pdf};
    return terms;
}

// Samples a direction. Returns the zero vector if the ray would leave on the wrong side.
static inline sc_vec3 rough_glass_direction(sc_vec3 wo, sc_vec3 u, float alpha, float eta) {
    sc_vec3 m = ggx_visible_normal(scaled(wo, wo.z < 0 ? -1 : 1), u.x, u.y, alpha, alpha);
    int reflects = u.z < fresnel_dielectric(dot(wo, m), eta);
    sc_vec3 wi = reflects ? reflected(wo, m) : refracted(wo, m, eta);
    return ((wo.z < 0) == (wi.z < 0)) == reflects ? wi : vec(0, 0, 0);
}

#endif
