// Reflection and refraction of unpolarized light at a smooth interface. A negative `cos_i` means
// that the light arrives from inside.
#ifndef SC_REFERENCE_FRESNEL_H
#define SC_REFERENCE_FRESNEL_H

#include "reference/directions.h"

// Returns the ratio of reflected to incident power, which is 1 under total internal reflection.
double ref_fresnel_dielectric(double cos_i, double eta);

// Returns the reflectance for the complex index of refraction eta + ik. Ignores the sign of
// `cos_i`.
double ref_fresnel_conductor(double cos_i, double eta, double k);

// Returns Schlick's approximation, r0 + (1 - r0) (1 - |cos_i|)^5.
double ref_schlick(double cos_i, double r0);

// Returns the reflectance of a dielectric at normal incidence.
double ref_fresnel_r0(double eta);

// Returns the cosine-weighted mean of ref_fresnel_dielectric. Pass 1 / eta for light from inside.
double ref_fresnel_average(double eta);

// Returns the reflectance for the three parameters r0, eta and k: Schlick's approximation if eta is
// 0, and otherwise the exact reflectance.
double ref_reflectance(const double *r0_eta_k, double cos_i);

// Returns `w` refracted by Snell's law, or the zero vector under total internal reflection.
// `normal` points outside, and `w` may lie on either side.
ref_vec3 ref_refract(ref_vec3 w, ref_vec3 normal, double eta);

// Returns the index of refraction on the side of `w`: 1 outside, and `eta` inside.
static inline double ref_index_at(ref_vec3 w, double eta) {
    return w.z > 0 ? 1 : eta;
}

// Returns n_o^2 / n_i^2, the factor by which refraction from `wi` to `wo` scales radiance.
static inline double ref_compression(ref_vec3 wo, ref_vec3 wi, double eta) {
    return ref_square(ref_index_at(wo, eta) / ref_index_at(wi, eta));
}

#endif
