// Probability densities on the sphere, and their linear transforms. Each sampler takes two random
// numbers, `u1` and `u2`, in [0, 1).
#ifndef SC_REFERENCE_DISTRIBUTIONS_H
#define SC_REFERENCE_DISTRIBUTIONS_H

#include "reference/polygon.h"

#define REF_UNIFORM_SPHERE_DENSITY (1 / (4 * 3.14159265358979323846)) // strict C has no M_PI

// Samples a direction uniformly on the sphere.
ref_vec3 ref_uniform_sphere_sample(double u1, double u2);

// Returns the density that is proportional to cos^n above the horizon. n = 0, 1 and 2 give the
// uniform hemisphere, the clamped cosine and the squared clamped cosine.
double ref_cosine_power_density(double n, double cos_theta);

// Samples a direction from ref_cosine_power_density with the exponent `n`.
ref_vec3 ref_cosine_power_sample(double n, double u1, double u2);

// A 3x3 matrix in row-major order, which multiplies column vectors.
typedef struct {
    ref_vec3 rows[3];
} ref_matrix;

// Returns the matrix of nine entries in row-major order.
ref_matrix ref_matrix_from(const double *nine_by_rows);

// Returns the product of `m` and `v`.
ref_vec3 ref_transform(const ref_matrix *m, ref_vec3 v);

// Returns the determinant of `m`.
double ref_determinant(const ref_matrix *m);

// Returns the inverse of `m`, which must not be singular.
ref_matrix ref_inverse(const ref_matrix *m);

// The direction `original` that a matrix M maps to w, and the ratio of the solid angle at
// `original` to that at w. A transformed density at w is the original density at `original` times
// `jacobian`.
typedef struct {
    ref_vec3 original;
    double jacobian;
} ref_preimage;

// Returns the preimage of the unit vector `w`. `inverse` is M^-1.
ref_preimage ref_preimage_of(const ref_matrix *inverse, ref_vec3 w);

// Returns the density at `w` of a linearly transformed cosine (LTC). The matrix M maps the clamped
// cosine to the lobe, and `inverse` is M^-1.
double ref_ltc_density(const ref_matrix *inverse, ref_vec3 w);

// Samples a direction from the LTC with the matrix `m`.
ref_vec3 ref_ltc_sample(const ref_matrix *m, double u1, double u2);

// Returns the integral of the LTC over `polygon`. A lobe can extend below the horizon: to exclude
// that part, call ref_polygon_clip first.
double ref_ltc_polygon(const ref_matrix *inverse, const ref_polygon *polygon);

#endif
