// Typed lobes and sampling helpers that the models share. This header is not installed.
//
// The order of a quantity's parameter array is private to the file that declares the quantity. A
// model that builds on another calls the functions here, and never passes it an array.
#ifndef SC_REFERENCE_LOBES_H
#define SC_REFERENCE_LOBES_H

#include "reference/fresnel.h"
#include "reference/material.h"
#include "reference/microsurface.h"
#include "reference/parameters.h"

// ---- Diffuse lobe ----

// Returns the Lambertian BRDF of albedo `rho`: the cosine integrates to pi over the hemisphere.
static inline double ref_eval_lambert_lobe(double rho, ref_vec3 wo, ref_vec3 wi) {
    return ref_both_above(wo, wi) ? rho / M_PI : 0;
}

// Returns the pdf of cosine-weighted sampling. Has the type of ref_quantity.pdf, and ignores `p`.
ref_function ref_cosine_pdf;

// Samples a cosine-weighted direction. Has the type of ref_quantity.direction, and ignores `p`.
ref_vec3 ref_cosine_direction(const double *p, ref_vec3 wo, ref_vec3 u);

// ---- Fresnel term ----

// Schlick's approximation with `r0` if `eta` is 0; otherwise the exact reflectance for eta + ik.
typedef struct {
    double r0, eta, k;
} ref_fresnel_term;

// Reads the three consecutive parameters that REF_R0 and REF_OR_ETA_AND_K declare.
static inline ref_fresnel_term ref_read_fresnel_term(const double *r0_eta_k) {
    return (ref_fresnel_term){.r0 = r0_eta_k[0], .eta = r0_eta_k[1], .k = r0_eta_k[2]};
}

// Returns the reflectance of `term` at the cosine of incidence `cos_i`.
static inline double ref_eval_fresnel_term(ref_fresnel_term term, double cos_i) {
    return term.eta == 0 ? ref_schlick(cos_i, term.r0)
                         : ref_fresnel_conductor(cos_i, term.eta, term.k);
}

// Returns the cosine-weighted mean of Schlick's approximation. The mean of (1 - cos)^5 is 1 / 21.
static inline double ref_eval_schlick_average(double r0) {
    return (1 + 20 * r0) / 21;
}

// ---- Microfacet reflection lobe ----

typedef struct {
    ref_microsurface surface;
    ref_masking masking;
    ref_fresnel_term fresnel;
} ref_microfacet_lobe;

// Returns the microsurface whose slope width is `alpha` along both axes.
static inline ref_microsurface ref_make_isotropic_surface(ref_slopes slopes, double alpha) {
    return (ref_microsurface){.slopes = slopes, .alpha_x = alpha, .alpha_y = alpha};
}

// Returns the isotropic GGX lobe with height-correlated masking and Schlick's Fresnel term.
static inline ref_microfacet_lobe ref_make_ggx_lobe(double alpha, double r0) {
    return (ref_microfacet_lobe){.surface = ref_make_isotropic_surface(REF_GGX, alpha),
                                 .masking = REF_CORRELATED,
                                 .fresnel = {.r0 = r0}};
}

// Returns the BRDF of `lobe`, F D G / (4 wo.z wi.z).
static inline double ref_eval_microfacet_lobe(ref_microfacet_lobe lobe, ref_vec3 wo, ref_vec3 wi) {
    return ref_eval_fresnel_term(lobe.fresnel, ref_cos_difference(wo, wi)) *
           ref_facet_reflection(&lobe.surface, lobe.masking, wo, wi);
}

// Samples a normal of `surface` with u.x and u.y, and returns the reflection of `wo` about it.
static inline ref_vec3 ref_sample_microfacet_lobe(ref_microsurface surface, ref_vec3 wo,
                                                  ref_vec3 u) {
    return ref_reflect(wo, ref_normal_sample(&surface, wo, u.x, u.y));
}

// Returns the pdf of ref_sample_microfacet_lobe at `wi`.
static inline double ref_eval_microfacet_pdf(ref_microsurface surface, ref_vec3 wo, ref_vec3 wi) {
    return ref_facet_reflection_pdf(&surface, wo, wi);
}

// ---- Materials, for the code that layers, lights, tabulates or fits a model ----

// Returns brdf_lambert with the albedo `rho`.
ref_material ref_make_lambert_material(double rho);

// Returns brdf_phong with the lobe weights `kd` and `ks` and the exponent `n`.
ref_material ref_make_phong_material(double kd, double ks, double n);

// Returns brdf_phong_classic with the lobe weights `kd` and `ks` and the exponent `n`.
ref_material ref_make_classic_phong_material(double kd, double ks, double n);

// Returns the isotropic brdf_ggx_correlated with Schlick's Fresnel term.
ref_material ref_make_ggx_material(double alpha, double r0);

// Returns bsdf_ggx with the slope width `alpha` and the relative index of refraction `eta`.
ref_material ref_make_rough_dielectric_material(double alpha, double eta);

// ---- Sampling ----

// Returns weight / (weight + other_weight): the probability of sampling the first of two lobes, or
// the balance heuristic for two pdfs. Returns 1 if both weights are 0.
static inline double ref_share(double weight, double other_weight) {
    return weight + other_weight > 0 ? weight / (weight + other_weight) : 1;
}

// Returns 1 / (4 wo.h), which converts a pdf of half vectors to a pdf of reflected directions.
static inline double ref_reflection_jacobian(ref_vec3 wo, ref_vec3 wi) {
    return 1 / (4 * ref_cos_difference(wo, wi));
}

#endif
