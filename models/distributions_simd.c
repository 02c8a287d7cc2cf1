// sc_uniform_sphere_* and sc_cosine_power_*: densities on the sphere, transformed by a matrix M. A
// direction v maps to M v / |M v|, and its density is multiplied by |M v|^3 / |det M|.
//
//   matrix   M in row-major order, invertible
//   n        exponent of the cosine, 0 to 10,000
//
// Source: Heitz, Dupuy, Hill and Neubelt 2016.
#include "models/batch.h"
#include "models/terms/cosine.h"

typedef struct {
    float matrix[9], inverse[9];
    float n;
    float peak; // the maximum of the original density, divided by |det M|
} distribution_constants;

// Computes the inverse in double precision, because the cofactors can cancel.
VF_INLINE distribution_constants prepare_transform(const float matrix[9], float n, float peak) {
    distribution_constants constants = {.n = n};
    double cofactors[9], determinant = 0;
    for (int i = 0; i < 9; i++) {
        int row = (i / 3 + 1) % 3 * 3, next_row = (row + 3) % 9, a = (i + 1) % 3, b = (i + 2) % 3;
        cofactors[i] = (double)matrix[row + a] * matrix[next_row + b] -
                       (double)matrix[row + b] * matrix[next_row + a];
        determinant += matrix[i] * cofactors[i] / 3;
    }
    for (int i = 0; i < 9; i++) {
        constants.matrix[i] = matrix[i];
        constants.inverse[i % 3 * 3 + i / 3] = (float)(cofactors[i] / determinant);
    }
    constants.peak = (float)(peak / __builtin_fabs(determinant));
    return constants;
}

VF_INLINE vf3 transform_vector(const float matrix[9], vf3 v) {
    return (vf3){matrix[0] * v.x + matrix[1] * v.y + matrix[2] * v.z,
                 matrix[3] * v.x + matrix[4] * v.y + matrix[5] * v.z,
                 matrix[6] * v.x + matrix[7] * v.y + matrix[8] * v.z};
}

// Here and in transform_sample, `shape` is the original density divided by its maximum.
VF_INLINE vf transform_density(const distribution_constants *constants, vf3 preimage, vf shape) {
    vf length2 = vf3_dot(preimage, preimage), inverse_length = vf_rsqrt(length2);
    return vf_keep(length2 > 0,
                   constants->peak * shape * inverse_length * inverse_length * inverse_length);
}

typedef struct {
    vf3 direction;
    vf pdf;
} direction_sample;

VF_INLINE direction_sample transform_sample(const distribution_constants *constants, vf3 original,
                                            vf shape) {
    vf3 image = transform_vector(constants->matrix, original);
    vf length2 = vf3_dot(image, image), inverse_length = vf_rsqrt(length2);
    return (direction_sample){vf3_scale(image, inverse_length),
                              constants->peak * shape * length2 * (length2 * inverse_length)};
}

VF_INLINE void store_sample(span items, direction_sample sample, const sc_batch *batch) {
    span_store_direction(items, sample.direction, batch);
    span_store_pdf(items, sample.pdf, batch);
}

VF_INLINE distribution_constants prepare_sphere(const sc_uniform_sphere *parameters) {
    return prepare_transform(parameters->matrix, 0, 1 / (4 * VF_PI));
}

VF_INLINE vf eval_sphere_pdf_span(const distribution_constants *constants, const sc_batch *batch,
                                  span items) {
    vf3 preimage = transform_vector(constants->inverse, span_load3(items, batch->wi));
    return transform_density(constants, preimage, vf_set(1));
}

// By Archimedes' hat-box theorem, z is uniformly distributed on a sphere.
VF_INLINE direction_sample sample_sphere_span(const distribution_constants *constants,
                                              const sc_batch *batch, span items) {
    vf3 u = span_load3(items, batch->u);
    vf3 original = vf_on_circle(u.x, 2 * vf_sqrt(u.y * (1 - u.y)), 1 - 2 * u.y);
    return transform_sample(constants, original, vf_set(1));
}

VF_INLINE distribution_constants prepare_power(const sc_cosine_power *parameters) {
    return prepare_transform(parameters->matrix, parameters->n, (parameters->n + 1) / (2 * VF_PI));
}

VF_INLINE vf eval_power_pdf_span(const distribution_constants *constants, const sc_batch *batch,
                                 span items) {
    vf3 v = transform_vector(constants->inverse, span_load3(items, batch->wi));
    vi is_above_horizon = v.z > 1e-9f * (vf_abs(v.x) + vf_abs(v.y));
    return transform_density(
        constants, v, vf_keep(is_above_horizon, cosine_power(1, constants->n, reduced_secant2(v))));
}

VF_INLINE direction_sample sample_power_span(const distribution_constants *constants,
                                             const sc_batch *batch, span items) {
    vf3 u = span_load3(items, batch->u);
    vf3 original = sample_cosine_power(vf_set(1 / (constants->n + 1)), u);
    return transform_sample(constants, original, (1 - u.y) / original.z);
}

BATCH_FUNCTION(sc_uniform_sphere_pdf, sc_uniform_sphere, prepare_sphere, FOR_EACH_SPAN,
               UNROLL_FACTOR, span_store_pdf, eval_sphere_pdf_span)
BATCH_FUNCTION(sc_uniform_sphere_sample, sc_uniform_sphere, prepare_sphere, FOR_EACH_SPAN,
               UNROLL_FACTOR, store_sample, sample_sphere_span)
BATCH_FUNCTION(sc_cosine_power_pdf, sc_cosine_power, prepare_power, FOR_EACH_SPAN, UNROLL_FACTOR,
               span_store_pdf, eval_power_pdf_span)
BATCH_FUNCTION(sc_cosine_power_sample, sc_cosine_power, prepare_power, FOR_EACH_SPAN, UNROLL_FACTOR,
               store_sample, sample_power_span)
