// GGX sampled by visible slopes (Heitz and d'Eon 2014).
#include "engine.h"

// shadecheck: param alpha 0.05 1 log
float alpha;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(ggx_f(wo, wi, alpha, alpha));
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return ggx_pdf(wo, wi, alpha, alpha);
}

static double slope_along(double tangent, double u) {
    double a = fmax(u, 1e-9) * (1 + sqrt(1 + tangent * tangent)) - 1;
    double k = fmin(1 / (a * a - 1), 1e10), middle = tangent * k;
    double root = sqrt(fmax(middle * middle - (a * a - tangent * tangent) * k, 0));
    return a < 0 || (middle + root) * tangent > 1 ? middle - root : middle + root;
}

// Inverts the distribution 1 / (1 + z^2)^2 by Newton's method.
static double slope_across(double u) {
    double tail = fmax(PI * (1 - fabs(2 * u - 1)), 1e-7), angle = cbrt(6 * tail);
    for (int step = 0; step < 2; step++)
        angle -= (angle - sin(angle) - tail) / (1 - cos(angle));
    return copysign(1 / tan(angle / 2), u - 0.5);
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
#ifndef SLOPE_AT_HORIZON
    if (wo.z == 0)
        return NO_SAMPLE;
#endif
    double x = slope_along(alpha * sqrtf(sin2_theta(wo)) / wo.z, u.x);
    double y = slope_across(u.y) * sqrt(1 + x * x), phi = atan2f(wo.y, wo.x);
    sc_vec3 m = vec((float)(-alpha * (cos(phi) * x - sin(phi) * y)),
                    (float)(-alpha * (sin(phi) * x + cos(phi) * y)), 1);
    return make_sample(wo, reflected(wo, unit(m)));
}
