// The irradiance from each type of light, on a surface at the origin with the normal +Z.
#include "reference/parameters.h"
#include "reference/polygon.h"

static double eval_ambient_irradiance(const double *p) {
    return M_PI * p[0];
}

REF_DECLARE(irradiance_ambient, "under the same radiance from every direction", "W/m^2",
            "radiometry", .parameters = {REF_NON_NEGATIVE("radiance")},
            .value = eval_ambient_irradiance);

static double apply_cosine_law(double normal_irradiance, double theta) {
    return normal_irradiance * fmax(0, cos(theta));
}

static double eval_directional_irradiance(const double *p) {
    return apply_cosine_law(p[0], p[1]);
}

REF_DECLARE(irradiance_directional, "under a parallel beam, given its irradiance head on", "W/m^2",
            "Lambert's cosine law",
            .parameters = {REF_NON_NEGATIVE("irradiance"), REF_POLAR("theta")},
            .value = eval_directional_irradiance);

#define POINT_LIGHT_PARAMETERS                                                                     \
    REF_NON_NEGATIVE("intensity"), REF_LENGTH("distance", 1), REF_POLAR("theta")

static double eval_point_irradiance(const double *p) {
    return apply_cosine_law(p[0] / ref_square(p[1]), p[2]);
}

REF_DECLARE(irradiance_point, "under a point light at polar angle theta", "W/m^2",
            "the inverse square law", .parameters = {POINT_LIGHT_PARAMETERS},
            .value = eval_point_irradiance);

static double eval_spot_irradiance(const double *p) {
    double cutoff = p[3], off_axis = p[4];
    return off_axis <= cutoff ? eval_point_irradiance(p) : 0;
}

REF_DECLARE(irradiance_spot, "under a hard-edged spot light, off_axis from where it points",
            "W/m^2", "the inverse square law",
            .parameters = {POINT_LIGHT_PARAMETERS, REF_POLAR("cutoff"), REF_POLAR("off_axis")},
            .value = eval_spot_irradiance);

static const char *validate_sphere_distance(const double *p) {
    return p[0] > p[1] ? "the point is inside the sphere; expected radius <= distance" : nullptr;
}

static double eval_sphere_irradiance(const double *p) {
    double s = p[0] / p[1], cosine = cos(p[2]), sine = sin(p[2]);
    // A sphere that does not cross the horizon is equivalent to a point light.
    if (fabs(cosine) >= s)
        return M_PI * s * s * fmax(0, cosine);
    double x = sqrt((1 - s) * (1 + s)) / s, y = fmin(fmax(-x * cosine / sine, -1), 1);
    double t = sine * sqrt(1 - y * y);
    return fmax(0, s * s * (cosine * acos(y) - x * t) + atan2(t, x));
}

REF_DECLARE(irradiance_sphere, "under a sphere of radiance 1 at polar angle theta", "W/m^2",
            "radiometry",
            .parameters = {REF_LENGTH("radius", 0.25), REF_LENGTH("distance", 2),
                           REF_POLAR("theta")},
            .objection = validate_sphere_distance, .value = eval_sphere_irradiance);

// Returns (pi / 2) (1 - q / root), rearranged for q > 0, where the difference would cancel.
static double eval_disc_irradiance(const double *p) {
    double radius = p[0], height = p[1], offset = p[2];
    double q = height * height + (offset - radius) * (offset + radius);
    double cross_term = 2 * radius * height, root = hypot(q, cross_term);
    return M_PI_2 * (q > 0 ? cross_term * cross_term / (root * (root + q)) : 1 - q / root);
}

REF_DECLARE(irradiance_disc, "under a parallel disc of radiance 1, centred on (offset, 0, height)",
            "W/m^2", "radiometry",
            .parameters = {REF_LENGTH("radius", 1), REF_LENGTH("height", 1),
                           REF_COORDINATE("offset", 0)},
            .value = eval_disc_irradiance);

static double eval_polygon_irradiance(const double *p) {
    ref_polygon light = ref_polygon_from(p);
    return ref_irradiance_polygon(&light);
}

REF_DECLARE(irradiance_polygon, "under a two-sided polygon of radiance 1", "W/m^2", "Lambert 1760",
            .parameters = {REF_POLYGON}, .objection = ref_polygon_objection,
            .value = eval_polygon_irradiance);
