// Flux, intensity, radiosity and radiance. Each formula also holds in photometric units: lumen for
// W, candela for W/sr, and lux for W/m^2.
#include "reference/fresnel.h"
#include "reference/parameters.h"
#include "reference/polygon.h"

static double eval_radiosity(const double *p) {
    return M_PI * p[0];
}

REF_DECLARE(radiosity_lambertian, "flux per area from a Lambertian emitter", "W/m^2", "radiometry",
            .parameters = {REF_NON_NEGATIVE("radiance")}, .value = eval_radiosity);

static double eval_lambertian_flux(const double *p) {
    return eval_radiosity(p) * p[1];
}

REF_DECLARE(flux_lambertian, "power from one side of a Lambertian emitter", "W", "radiometry",
            .parameters = {REF_NON_NEGATIVE("radiance"), REF_NON_NEGATIVE("area")},
            .value = eval_lambertian_flux);

static double eval_lambertian_intensity(const double *p) {
    return p[0] * p[1] * fmax(0, cos(p[2]));
}

REF_DECLARE(intensity_lambertian, "flux per solid angle from a flat Lambertian emitter", "W/sr",
            "radiometry",
            .parameters = {REF_NON_NEGATIVE("radiance"), REF_NON_NEGATIVE("area"),
                           REF_POLAR("theta")},
            .value = eval_lambertian_intensity);

static double eval_point_flux(const double *p) {
    return 4 * M_PI * p[0];
}

REF_DECLARE(flux_point, "power from a point light", "W", "radiometry",
            .parameters = {REF_NON_NEGATIVE("intensity")}, .value = eval_point_flux);

static double eval_spot_flux(const double *p) {
    return p[0] * ref_solid_angle_cone(p[1]);
}

REF_DECLARE(flux_spot, "power from a hard-edged spot light", "W", "radiometry",
            .parameters = {REF_NON_NEGATIVE("intensity"), REF_POLAR("cutoff")},
            .value = eval_spot_flux);

// Apart from the reflected fraction, L / n^2 is constant along a ray.
static double eval_refracted_radiance(const double *p) {
    double radiance = p[0], cos_i = p[1], eta = p[2];
    return radiance * (1 - ref_fresnel_dielectric(cos_i, eta)) *
           ref_square(cos_i < 0 ? 1 / eta : eta);
}

REF_DECLARE(radiance_refracted, "radiance after crossing a smooth interface", "W/m^2/sr",
            "radiometry",
            .parameters = {REF_NON_NEGATIVE("radiance"), REF_PARAMETER("cos_i", -1, 1, -1, 1, 1),
                           REF_ETA},
            .value = eval_refracted_radiance);
