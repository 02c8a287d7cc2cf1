// Flat, Gouraud and Phong shading, and a test scene that exposes them as quantities.
#include "reference/interpolation.h"
#include "reference/lobes.h"

static ref_vec3 interpolate_barycentric(const ref_vec3 v[3], double b1, double b2) {
    return ref_combine(1 - b1 - b2, v[0], 1, ref_combine(b1, v[1], b2, v[2]));
}

double ref_shade_flat(const ref_triangle *triangle) {
    const ref_vec3 *v = triangle->positions;
    ref_vec3 face_normal =
        ref_normalize(ref_cross(ref_subtract(v[1], v[0]), ref_subtract(v[2], v[0])));
    return triangle->shader(interpolate_barycentric(v, 1.0 / 3, 1.0 / 3), face_normal,
                            triangle->context);
}

double ref_shade_gouraud(const ref_triangle *triangle, double b1, double b2) {
    double weights[] = {1 - b1 - b2, b1, b2}, sum = 0;
    for (size_t i = 0; i < sizeof weights / sizeof *weights; i++)
        sum += weights[i] *
               triangle->shader(triangle->positions[i], triangle->normals[i], triangle->context);
    return sum;
}

// The interpolated normal is shorter than 1, so it is normalized.
double ref_shade_phong(const ref_triangle *triangle, double b1, double b2) {
    return triangle->shader(interpolate_barycentric(triangle->positions, b1, b2),
                            ref_normalize(interpolate_barycentric(triangle->normals, b1, b2)),
                            triangle->context);
}

// ---- Test scene: a triangle in the plane z = 0, under Phong lighting from a distant light ----

enum { KD, KS, N, THETA_I, PHI_I, THETA_O, PHI_O, B1, B2, NORMALS };
#define NORMAL_PARAMETERS(k) REF_PARAMETER("theta" #k, 0, 1.5, 0, 1, 0.3), REF_AZIMUTH("phi" #k)
#define SCENE_FIELDS                                                                               \
    .parameters = {REF_KD_KS(1),                                                                   \
                   REF_EXPONENT,                                                                   \
                   REF_LIGHT_AND_VIEW,                                                             \
                   REF_PARAMETER("b1", 0, 1, 0, 0.5, 0.25),                                        \
                   REF_PARAMETER("b2", 0, 1, 0, 0.5, 0.25),                                        \
                   NORMAL_PARAMETERS(0),                                                           \
                   NORMAL_PARAMETERS(1),                                                           \
                   NORMAL_PARAMETERS(2)},                                                          \
    .objection = validate_barycentrics

static const char *validate_barycentrics(const double *p) {
    return p[B1] + p[B2] > 1 ? "the point is outside the triangle; expected b1 + b2 <= 1" : nullptr;
}

static double eval_phong_lighting(ref_vec3 position, ref_vec3 normal, const void *context) {
    (void)position;
    const double *p = context;
    ref_frame frame = ref_frame_around(normal);
    ref_vec3 wi = ref_to_local(&frame, ref_spherical(p[THETA_I], p[PHI_I]));
    ref_vec3 wo = ref_to_local(&frame, ref_spherical(p[THETA_O], p[PHI_O]));
    ref_material phong = ref_make_classic_phong_material(p[KD], p[KS], p[N]);
    return phong.model->at(phong.p, wo, wi) * fabs(wi.z);
}

static ref_triangle make_triangle(const double *p) {
    const double *normal_angles = p + NORMALS;
    return (ref_triangle){{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                          {ref_spherical(normal_angles[0], normal_angles[1]),
                           ref_spherical(normal_angles[2], normal_angles[3]),
                           ref_spherical(normal_angles[4], normal_angles[5])},
                          eval_phong_lighting,
                          p};
}

static double eval_flat_shading(const double *p) {
    ref_triangle triangle = make_triangle(p);
    return ref_shade_flat(&triangle);
}

static double eval_gouraud_shading(const double *p) {
    ref_triangle triangle = make_triangle(p);
    return ref_shade_gouraud(&triangle, p[B1], p[B2]);
}

static double eval_phong_shading(const double *p) {
    ref_triangle triangle = make_triangle(p);
    return ref_shade_phong(&triangle, p[B1], p[B2]);
}

REF_DECLARE(shading_flat, "Phong lighting of a triangle, by its face normal +Z", "1", "geometry",
            SCENE_FIELDS, .value = eval_flat_shading);
REF_DECLARE(shading_gouraud, "Phong lighting of a triangle, interpolating vertex colors", "1",
            "Gouraud 1971", SCENE_FIELDS, .value = eval_gouraud_shading);
REF_DECLARE(shading_phong, "Phong lighting of a triangle, interpolating vertex normals", "1",
            "Phong 1975", SCENE_FIELDS, .value = eval_phong_shading);
