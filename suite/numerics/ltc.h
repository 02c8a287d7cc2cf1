// Linearly transformed cosines (LTCs; Heitz, Dupuy, Hill and Neubelt 2016) that are symmetric about
// the plane y = 0, and their fit to a lobe.
#ifndef SC_NUMERICS_LTC_H
#define SC_NUMERICS_LTC_H

#include "reference/distributions.h"
#include "suite/numerics/lobe_quadrature.h"

// The variable elements of M^-1, by row and column. The matrix is scaled so that element 11 is 1.
enum { LTC_00, LTC_02, LTC_20, LTC_22, LTC_ELEMENT_COUNT };

typedef struct {
    double elements[LTC_ELEMENT_COUNT];
} ltc_matrix_t;

// Returns the determinant of `m`.
static inline double ltc_compute_determinant(ltc_matrix_t m) {
    return m.elements[LTC_00] * m.elements[LTC_22] - m.elements[LTC_02] * m.elements[LTC_20];
}

// Returns the inverse of `m`.
static inline ltc_matrix_t ltc_invert_matrix(ltc_matrix_t m) {
    double s = 1 / ltc_compute_determinant(m);
    return (ltc_matrix_t){{s * m.elements[LTC_22], -s * m.elements[LTC_02], -s * m.elements[LTC_20],
                           s * m.elements[LTC_00]}};
}

// Returns the product `a` `b`.
static inline ltc_matrix_t ltc_multiply_matrices(ltc_matrix_t a, ltc_matrix_t b) {
    const double *x = a.elements, *y = b.elements;
    return (ltc_matrix_t){{x[0] * y[0] + x[1] * y[2], x[0] * y[1] + x[1] * y[3],
                           x[2] * y[0] + x[3] * y[2], x[2] * y[1] + x[3] * y[3]}};
}

// Returns `m` as a full 3x3 matrix.
static inline ref_matrix ltc_expand_matrix(ltc_matrix_t m) {
    return (ref_matrix){{{m.elements[LTC_00], 0, m.elements[LTC_02]},
                         {0, 1, 0},
                         {m.elements[LTC_20], 0, m.elements[LTC_22]}}};
}

// The functions below use the mean of a lobe's channels.

typedef struct {
    ltc_matrix_t inverse;
    // Half of the integral of |lobe - LTC|, with both normalized to 1.
    double total_variation;
} ltc_fit_result_t;

// Returns the LTC of the least total variation distance from `lobe`. `is_axisymmetric` constrains
// it to be symmetric about Z. For a lobe without energy, returns the clamped cosine.
ltc_fit_result_t ltc_fit_lobe(const lobe_quadrature_t *lobe, bool is_axisymmetric);

// Returns whether `lobe` is exactly a multiple of an LTC near `*inverse`, clipped at the horizon.
// On entry, `*magnitude` is the lobe's albedo. On success, sets both to the values of that LTC, to
// full precision.
bool ltc_match_exact_lobe(const lobe_quadrature_t *lobe, ltc_matrix_t *inverse, double *magnitude);

// ---- SIMD loops ----

// The sums over a lobe's points w of the energy times w.x, w.z, |w.y| and |dot(in_plane_axis, w)|.
typedef struct {
    double x, z, off_plane, in_plane;
} ltc_moments_t;

// Returns the moments of `lobe`. Negative energies count as 0.
typedef ltc_moments_t ltc_compute_moments_fn_t(const lobe_quadrature_t *lobe, vec3_t in_plane_axis);
SC_ISA_DECLARE(ltc_compute_moments_fn_t, ltc_compute_moments);
#define ltc_compute_moments SC_ISA_SELECT_CURRENT(ltc_compute_moments)

// Returns the integral of max(0, lobe / `energy` - LTC). The corner of max is rounded over a
// relative difference of `smoothing`. Sets `gradient` to the derivative with respect to E, where
// M^-1 is replaced by (I + E) M^-1.
typedef double ltc_compute_deficit_fn_t(const lobe_quadrature_t *lobe, double energy,
                                        ltc_matrix_t inverse, float smoothing,
                                        ltc_matrix_t *gradient);
SC_ISA_DECLARE(ltc_compute_deficit_fn_t, ltc_compute_deficit);
#define ltc_compute_deficit SC_ISA_SELECT_CURRENT(ltc_compute_deficit)

// Maps `count` random points `u` to samples `wi` of the LTC, with their `density`. A sample below
// the horizon is replaced by +Z, with an infinite density.
typedef void ltc_sample_directions_fn_t(ltc_matrix_t inverse, size_t count, const vec3_batch_t *u,
                                        vec3_batch_t *wi, float *density);
SC_ISA_DECLARE(ltc_sample_directions_fn_t, ltc_sample_directions);
#define ltc_sample_directions SC_ISA_SELECT_CURRENT(ltc_sample_directions)

// Returns the mean of max(0, 1 - value / (magnitude * density)) over `count` samples of
// ltc_sample_directions, where `value` is f cos.
typedef double ltc_compute_excess_fn_t(size_t count, const color_batch_t *value,
                                       const float *density, float magnitude);
SC_ISA_DECLARE(ltc_compute_excess_fn_t, ltc_compute_excess);
#define ltc_compute_excess SC_ISA_SELECT_CURRENT(ltc_compute_excess)

#endif
