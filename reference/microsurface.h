// Microfacet normal distributions, and their masking and shadowing terms.
#ifndef SC_REFERENCE_MICROSURFACE_H
#define SC_REFERENCE_MICROSURFACE_H

#include "reference/directions.h"

typedef enum { REF_GGX, REF_BECKMANN } ref_slopes;
typedef enum { REF_SEPARABLE, REF_CORRELATED, REF_V_CAVITY } ref_masking;

typedef struct {
    ref_slopes slopes;
    double alpha_x, alpha_y;
} ref_microsurface;

// Returns the normal distribution D at `m`, normalized so that D m.z integrates to 1.
double ref_ndf(const ref_microsurface *surface, ref_vec3 m);

// Returns Smith's Lambda for the direction `w`, which may lie on either side of the surface.
double ref_lambda(const ref_microsurface *surface, ref_vec3 w);

// Returns the masking term G1 = 1 / (1 + Lambda).
double ref_g1(const ref_microsurface *surface, ref_vec3 w);

// Returns the masking-shadowing term G for microfacets that face both directions. Only
// REF_SEPARABLE is also valid for transmission.
double ref_g2(const ref_microsurface *surface, ref_masking masking, ref_vec3 wo, ref_vec3 wi);

// Samples a microfacet normal: for GGX, from the normals visible from `wo` on either side of the
// surface; for Beckmann, in proportion to D m.z.
ref_vec3 ref_normal_sample(const ref_microsurface *surface, ref_vec3 wo, double u1, double u2);

// Returns the pdf of ref_normal_sample at the normal `m`, which must face `wo`.
double ref_normal_pdf(const ref_microsurface *surface, ref_vec3 wo, ref_vec3 m);

// Returns D G / (4 wo.z wi.z), the BRDF of perfect mirror microfacets, or 0 unless `wo` and `wi`
// lie above the surface.
double ref_facet_reflection(const ref_microsurface *surface, ref_masking masking, ref_vec3 wo,
                            ref_vec3 wi);

// Returns the pdf of `wi` as the reflection of `wo` about a normal from ref_normal_sample, or 0
// unless `wo` and `wi` lie above the surface.
double ref_facet_reflection_pdf(const ref_microsurface *surface, ref_vec3 wo, ref_vec3 wi);

#endif
