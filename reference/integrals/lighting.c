// Nested quadrature over the sphere: azimuths in the inner integral, polar angles in the outer one.
#include "reference/integrals/lighting.h"
#include "reference/fresnel.h"

#include <gsl/gsl_sort_double.h>

typedef struct {
    ref_spherical_function *integrand;
    void *context;
    double tolerance, azimuths[4];
    double sin_theta, cos_theta, max_ring_error;
} sphere_integral;

static double eval_ring_integrand(double phi, void *context) {
    const sphere_integral *integral = context;
    ref_vec3 w = {integral->sin_theta * cos(phi), integral->sin_theta * sin(phi),
                  integral->cos_theta};
    return integral->integrand(w, integral->context) * integral->sin_theta;
}

static double integrate_ring(double theta, void *context) {
    sphere_integral *integral = context;
    integral->sin_theta = sin(theta);
    integral->cos_theta = cos(theta);
    ref_estimate sum =
        ref_integrate(eval_ring_integrand, integral, integral->azimuths, 4, integral->tolerance);
    integral->max_ring_error = fmax(integral->max_ring_error, sum.error);
    return sum.value;
}

ref_estimate ref_integrate_sphere(ref_spherical_function *f, void *context, const ref_vec3 peaks[2],
                                  double tolerance) {
    double first_azimuth = ref_phi(peaks[0]);
    sphere_integral integral = {
        f,
        context,
        tolerance,
        {first_azimuth, ref_phi(peaks[1]), first_azimuth + M_PI, first_azimuth + 2 * M_PI}};
    integral.azimuths[1] += integral.azimuths[1] < first_azimuth ? 2 * M_PI : 0;
    double polar_knots[] = {0, ref_theta(peaks[0]), ref_theta(peaks[1]), M_PI_2, M_PI};
    gsl_sort(integral.azimuths, 1, 4);
    gsl_sort(polar_knots, 1, 5);
    ref_estimate sum = ref_integrate(integrate_ring, &integral, polar_knots, 5, tolerance);
    sum.error += M_PI * integral.max_ring_error;
    return sum;
}

typedef struct {
    const ref_material *material;
    ref_vec3 wo;
    ref_spherical_function *environment;
    void *context;
} lighting_context;

static double eval_lighting_integrand(ref_vec3 wi, void *context) {
    const lighting_context *lighting = context;
    return lighting->material->model->at(lighting->material->p, lighting->wo, wi) *
           lighting->environment(wi, lighting->context) * fabs(wi.z);
}

ref_estimate ref_lit_by_sky(const ref_material *material, ref_vec3 wo, ref_spherical_function *sky,
                            void *context, double tolerance) {
    ref_vec3 peaks[] = {ref_reflect(wo, REF_NORMAL),
                        ref_refract(wo, REF_NORMAL, ref_material_eta(material))};
    return ref_integrate_sphere(eval_lighting_integrand,
                                &(lighting_context){material, wo, sky, context}, peaks, tolerance);
}
