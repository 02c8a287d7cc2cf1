// Linearly transformed distributions: Heitz, Dupuy, Hill and Neubelt 2016.
#include "reference/distributions.h"
#include "reference/parameters.h"

ref_matrix ref_matrix_from(const double *nine_by_rows) {
    const double *m = nine_by_rows;
    return (ref_matrix){{{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}}};
}

ref_vec3 ref_transform(const ref_matrix *m, ref_vec3 v) {
    return (ref_vec3){ref_dot(m->rows[0], v), ref_dot(m->rows[1], v), ref_dot(m->rows[2], v)};
}

double ref_determinant(const ref_matrix *m) {
    return ref_dot(m->rows[0], ref_cross(m->rows[1], m->rows[2]));
}

ref_matrix ref_inverse(const ref_matrix *m) {
    double scale = 1 / ref_determinant(m);
    ref_vec3 a = ref_scale(scale, ref_cross(m->rows[1], m->rows[2]));
    ref_vec3 b = ref_scale(scale, ref_cross(m->rows[2], m->rows[0]));
    ref_vec3 c = ref_scale(scale, ref_cross(m->rows[0], m->rows[1]));
    return (ref_matrix){{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}}};
}

ref_preimage ref_preimage_of(const ref_matrix *inverse, ref_vec3 w) {
    ref_vec3 v = ref_transform(inverse, w);
    double length = ref_length(v);
    return (ref_preimage){ref_scale(1 / length, v),
                          fabs(ref_determinant(inverse)) / (length * length * length)};
}

double ref_ltc_density(const ref_matrix *inverse, ref_vec3 w) {
    ref_preimage preimage = ref_preimage_of(inverse, w);
    return fmax(0, preimage.original.z) / M_PI * preimage.jacobian;
}

ref_vec3 ref_ltc_sample(const ref_matrix *m, double u1, double u2) {
    return ref_normalize(ref_transform(m, ref_cosine_power_sample(1, u1, u2)));
}

// The integral of the lobe over a polygon P equals the integral of the clamped cosine over M^-1 P.
double ref_ltc_polygon(const ref_matrix *inverse, const ref_polygon *polygon) {
    ref_polygon preimage_polygon = *polygon;
    for (int i = 0; i < polygon->count; i++)
        preimage_polygon.vertices[i] = ref_transform(inverse, polygon->vertices[i]);
    return ref_irradiance_polygon(&preimage_polygon) / M_PI;
}

#define ROW_PARAMETERS(i, a, b, c)                                                                 \
    REF_COORDINATE("m" #i "0", a), REF_COORDINATE("m" #i "1", b), REF_COORDINATE("m" #i "2", c)
#define MATRIX_PARAMETERS                                                                          \
    ROW_PARAMETERS(0, 1, 0, 0), ROW_PARAMETERS(1, 0, 1, 0), ROW_PARAMETERS(2, 0, 0, 1)
#define CITATION "Heitz, Dupuy, Hill and Neubelt 2016"
enum { MATRIX_ENTRY_COUNT = 9 };

static const char *validate_matrix(const double *p) {
    ref_matrix m = ref_matrix_from(p);
    // |det M| is at most the product of the row lengths. Below 1e-14 of that bound, about 50
    // DBL_EPSILON, the determinant is mostly rounding error.
    double hadamard_bound = ref_length(m.rows[0]) * ref_length(m.rows[1]) * ref_length(m.rows[2]);
    return fabs(ref_determinant(&m)) > 1e-14 * hadamard_bound ? nullptr : "the matrix is singular";
}

static const char *validate_matrix_and_polygon(const double *p) {
    return validate_matrix(p) ? validate_matrix(p) : ref_polygon_objection(p + MATRIX_ENTRY_COUNT);
}

static ref_matrix make_inverse(const double *p) {
    ref_matrix m = ref_matrix_from(p);
    return ref_inverse(&m);
}

static double eval_density(const double *p) {
    ref_matrix inverse = make_inverse(p);
    return ref_ltc_density(&inverse,
                           ref_spherical(p[MATRIX_ENTRY_COUNT], p[MATRIX_ENTRY_COUNT + 1]));
}

REF_DECLARE(ltc_density, "the clamped cosine, transformed by M", "1/sr", CITATION,
            .parameters = {MATRIX_PARAMETERS, REF_POLAR("theta"), REF_AZIMUTH("phi")},
            .objection = validate_matrix, .value = eval_density);

static double eval_transformed_cosine_power(const double *p) {
    const double *lobe_parameters = p + MATRIX_ENTRY_COUNT;
    ref_matrix inverse = make_inverse(p);
    ref_preimage preimage =
        ref_preimage_of(&inverse, ref_spherical(lobe_parameters[0], lobe_parameters[1]));
    return ref_cosine_power_density(lobe_parameters[2], preimage.original.z) * preimage.jacobian;
}

REF_DECLARE(density_transformed_cosine_power, "density_cosine_power, transformed by M", "1/sr",
            CITATION,
            .parameters = {MATRIX_PARAMETERS, REF_POLAR("theta"), REF_AZIMUTH("phi"), REF_EXPONENT},
            .objection = validate_matrix, .value = eval_transformed_cosine_power);

static double eval_transformed_sphere(const double *p) {
    ref_matrix inverse = make_inverse(p);
    ref_vec3 w = ref_spherical(p[MATRIX_ENTRY_COUNT], p[MATRIX_ENTRY_COUNT + 1]);
    return REF_UNIFORM_SPHERE_DENSITY * ref_preimage_of(&inverse, w).jacobian;
}

REF_DECLARE(density_transformed_sphere, "the uniform sphere, transformed by M", "1/sr", CITATION,
            .parameters = {MATRIX_PARAMETERS, REF_POLAR("theta"), REF_AZIMUTH("phi")},
            .objection = validate_matrix, .value = eval_transformed_sphere);

static double integrate_polygon(const double *p) {
    ref_matrix inverse = make_inverse(p);
    ref_polygon polygon = ref_polygon_from(p + MATRIX_ENTRY_COUNT);
    return ref_ltc_polygon(&inverse, &polygon);
}

REF_DECLARE(ltc_polygon, "the mass of an LTC inside a polygon", "1", CITATION,
            .parameters = {MATRIX_PARAMETERS, REF_POLYGON},
            .objection = validate_matrix_and_polygon, .value = integrate_polygon);

static double integrate_clipped_polygon(const double *p) {
    ref_matrix inverse = make_inverse(p);
    ref_polygon polygon = ref_polygon_from(p + MATRIX_ENTRY_COUNT),
                clipped_polygon = ref_polygon_clip(&polygon);
    return ref_ltc_polygon(&inverse, &clipped_polygon);
}

REF_DECLARE(ltc_polygon_horizon, "ltc_polygon, over the part above the horizon", "1", CITATION,
            .parameters = {MATRIX_PARAMETERS, REF_POLYGON},
            .objection = validate_matrix_and_polygon, .value = integrate_clipped_polygon);
