// The uniform density on the sphere, and the cosine-power densities.
#include "reference/distributions.h"
#include "reference/parameters.h"

// By Archimedes' hat-box theorem, z is uniformly distributed on a sphere.
ref_vec3 ref_uniform_sphere_sample(double u1, double u2) {
    return ref_from_cosine(1 - 2 * u2, 2 * M_PI * u1);
}

// The cosine is clamped before the power, because an even power of a negative cosine is positive.
double ref_cosine_power_density(double n, double cos_theta) {
    return cos_theta > 0 ? (n + 1) / (2 * M_PI) * pow(cos_theta, n) : 0;
}

// Inverts the CDF: the cap of half-angle theta has the probability 1 - cos^(n + 1) theta.
ref_vec3 ref_cosine_power_sample(double n, double u1, double u2) {
    return ref_from_cosine(pow(1 - u2, 1 / (n + 1)), 2 * M_PI * u1);
}

static double eval_uniform_sphere(const double *unused) {
    (void)unused;
    return REF_UNIFORM_SPHERE_DENSITY;
}

REF_DECLARE(density_uniform_sphere, "the uniform density on the sphere", "1/sr", "geometry",
            .value = eval_uniform_sphere);

static double eval_cosine_power(const double *p) {
    return ref_cosine_power_density(p[1], cos(p[0]));
}

REF_DECLARE(density_cosine_power, "uniform hemisphere (n = 0), clamped cosine (1), its square (2)",
            "1/sr", "geometry", .parameters = {REF_POLAR("theta"), REF_EXPONENT},
            .value = eval_cosine_power);
