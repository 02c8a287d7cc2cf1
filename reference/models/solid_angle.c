// Solid angles: integrals of sin(theta) dtheta dphi, without clipping at the horizon.
#include "reference/parameters.h"
#include "reference/polygon.h"

// Equals 2 pi (1 - cos theta), rearranged to avoid cancellation for a narrow cone.
double ref_solid_angle_cone(double half_angle) {
    return 4 * M_PI * ref_square(sin(half_angle / 2));
}

// Van Oosterom and Strackee 1983. The triple product uses edge vectors, to avoid cancellation for a
// distant triangle.
double ref_solid_angle_triangle(ref_vec3 a, ref_vec3 b, ref_vec3 c) {
    double triple_product = ref_dot(a, ref_cross(ref_subtract(b, a), ref_subtract(c, a)));
    double length_a = ref_length(a), length_b = ref_length(b), length_c = ref_length(c);
    if (triple_product == 0)
        return 0;
    return 2 *
           atan2(fabs(triple_product), length_a * length_b * length_c + ref_dot(a, b) * length_c +
                                           ref_dot(b, c) * length_a + ref_dot(c, a) * length_b);
}

static double eval_cone(const double *p) {
    return ref_solid_angle_cone(p[0]);
}

REF_DECLARE(solid_angle_cone, "a cone of half-angle theta", "sr", "geometry",
            .parameters = {REF_POLAR("theta")}, .value = eval_cone);

static double eval_triangle(const double *p) {
    return ref_solid_angle_triangle((ref_vec3){p[0], p[1], p[2]}, (ref_vec3){p[3], p[4], p[5]},
                                    (ref_vec3){p[6], p[7], p[8]});
}

REF_DECLARE(solid_angle_triangle, "a triangle seen from the origin", "sr",
            "Van Oosterom and Strackee 1983", .parameters = {REF_TRIANGLE}, .value = eval_triangle);

// Sums two triangles, because the usual sum of four arctangents cancels for a distant rectangle.
static double eval_rectangle(const double *p) {
    double x0 = p[0], x1 = p[1], y0 = p[2], y1 = p[3], z = p[4];
    ref_vec3 a = {x0, y0, z}, b = {x1, y0, z}, c = {x1, y1, z}, d = {x0, y1, z};
    return ref_solid_angle_triangle(a, b, c) + ref_solid_angle_triangle(a, c, d);
}

REF_DECLARE(solid_angle_rectangle, "[x0, x1] by [y0, y1] at height z", "sr", "geometry",
            .parameters = {REF_COORDINATE("x0", -1), REF_COORDINATE("x1", 1),
                           REF_COORDINATE("y0", -1), REF_COORDINATE("y1", 1),
                           REF_COORDINATE("z", 1)},
            .value = eval_rectangle);
