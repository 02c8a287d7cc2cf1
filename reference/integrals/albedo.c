// Directional albedos: the integral of f wi.z over the hemisphere.
#include "reference/integrals/albedo.h"
#include "reference/integrals/quadrature.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sf_gamma.h>

// Requested tolerances. Gauss-Kronrod error estimates are very pessimistic, so the actual errors
// are about 1e-11 and 1e-5.
constexpr double FINE_TOLERANCE = 1e-11;
constexpr double COARSE_TOLERANCE = 1e-4;

// The integral runs over microfacet normals, parameterized by the azimuth phi and by t, where the
// slope is alpha sinh(t). In t, a lobe is about one unit wide at every roughness, and the tail of
// GGX decays exponentially.
typedef struct {
    ref_microfacet_lobe lobe;
    double tolerance;
    ref_vec3 wo;
    double cos_phi, sin_phi;
} albedo_integral;

static double eval_slope_integrand(double t, void *context) {
    const albedo_integral *integral = context;
    double alpha = integral->lobe.surface.alpha_x, r = sinh(t), slope = alpha * r;
    ref_vec3 h = ref_normalize((ref_vec3){slope * integral->cos_phi, slope * integral->sin_phi, 1});
    ref_vec3 wi = ref_reflect(integral->wo, h);
    double cosine = ref_dot(integral->wo, h);
    double solid_angle = h.z * h.z * h.z * slope * alpha * sqrt(1 + r * r);
    // f wi.z, times the Jacobian 4 wo.h from the solid angle of h to the solid angle of wi.
    return ref_eval_fresnel_term(integral->lobe.fresnel, cosine) *
           ref_ndf(&integral->lobe.surface, h) *
           ref_g2(&integral->lobe.surface, integral->lobe.masking, integral->wo, wi) * cosine /
           integral->wo.z * solid_angle;
}

static double integrate_slopes(double phi, void *context) {
    albedo_integral *integral = context;
    integral->cos_phi = cos(phi);
    integral->sin_phi = sin(phi);
    // `max_slope` is the slope of the microfacet that reflects wo onto the horizon.
    double x = integral->wo.x * integral->cos_phi, z = integral->wo.z, length = hypot(x, z);
    double max_slope = x > 0 ? (length + x) / z : z / (length - x);
    // Less than 1e-16 of the microfacets lie beyond t = 40 for GGX, or t = 2.6 for Beckmann.
    double max_t = fmin(asinh(max_slope / integral->lobe.surface.alpha_x),
                        integral->lobe.surface.slopes == REF_GGX ? 40 : 2.6);
    double knots[] = {0, fmin(max_t, 3), max_t};
    return ref_integrate(eval_slope_integrand, integral, knots, 3, integral->tolerance).value;
}

static double integrate_microfacet_albedo(ref_microfacet_lobe lobe, double tolerance, ref_vec3 wo) {
    albedo_integral integral = {lobe, tolerance};
    integral.wo = (ref_vec3){hypot(wo.x, wo.y), 0, fmax(fabs(wo.z), 1e-17)};
    // The slope limit changes fastest at phi = pi / 2, so that is a knot. The integrand is
    // symmetric in phi, so the integral covers half of the circle.
    double knots[] = {0, M_PI_2, M_PI};
    return 2 * ref_integrate(integrate_slopes, &integral, knots, 3, tolerance).value;
}

double ref_approximate_microfacet_albedo(ref_microfacet_lobe lobe, ref_vec3 wo) {
    return integrate_microfacet_albedo(lobe, COARSE_TOLERANCE, wo);
}

// `p` holds alpha, r0, eta and k.
static ref_microfacet_lobe read_lobe(ref_slopes slopes, ref_masking masking, const double *p) {
    return (ref_microfacet_lobe){ref_make_isotropic_surface(slopes, p[0]), masking,
                                 ref_read_fresnel_term(p + 1)};
}

#define DEFINE_ALBEDO_FUNCTIONS(name, slopes, masking)                                             \
    static double integrate_##name(const double *p, ref_vec3 wo, ref_vec3 unused) {                \
        (void)unused;                                                                              \
        return integrate_microfacet_albedo(read_lobe(slopes, masking, p), FINE_TOLERANCE, wo);     \
    }                                                                                              \
    static double approximate_##name(const double *p, ref_vec3 wo, ref_vec3 unused) {              \
        (void)unused;                                                                              \
        return ref_approximate_microfacet_albedo(read_lobe(slopes, masking, p), wo);               \
    }

DEFINE_ALBEDO_FUNCTIONS(ggx_separable, REF_GGX, REF_SEPARABLE)
DEFINE_ALBEDO_FUNCTIONS(ggx_correlated, REF_GGX, REF_CORRELATED)
DEFINE_ALBEDO_FUNCTIONS(beckmann_separable, REF_BECKMANN, REF_SEPARABLE)
DEFINE_ALBEDO_FUNCTIONS(beckmann_correlated, REF_BECKMANN, REF_CORRELATED)

#define ALBEDO_FIELDS(name)                                                                        \
    "of brdf_" #name ", with F = 1 unless r0 or eta is given", "1", "Heitz 2014, by quadrature",   \
        REF_ALBEDO, .parameters = {REF_ALPHA, REF_OPTIONAL_R0, REF_OR_ETA_AND_K},                  \
        .at = integrate_##name, .rough = approximate_##name

REF_DECLARE(albedo_ggx_separable, ALBEDO_FIELDS(ggx_separable));
REF_DECLARE(albedo_ggx_correlated, ALBEDO_FIELDS(ggx_correlated));
REF_DECLARE(albedo_beckmann_separable, ALBEDO_FIELDS(beckmann_separable));
REF_DECLARE(albedo_beckmann_correlated, ALBEDO_FIELDS(beckmann_correlated));

// Uses gsl_cdf_beta_P, because gsl_sf_beta_inc reports an underflow for a large n.
static double eval_phong_albedo(const double *p, ref_vec3 wo, ref_vec3 unused) {
    (void)unused;
    double n = p[0], cosine = fmin(fabs(wo.z), 1), sine = hypot(wo.x, wo.y);
    double complete_beta = exp(gsl_sf_lnbeta(0.5, n / 2 + 1));
    double regularized_beta = gsl_cdf_beta_P(cosine * cosine, 0.5, n / 2 + 1);
    // The identity B(1/2, n/2 + 1) B(1/2, (n + 3)/2) = 2 pi / (n + 2) cancels the lobe's
    // normalization.
    return cosine * (1 + regularized_beta) / 2 + pow(sine, n + 2) / ((n + 1) * complete_beta);
}

REF_DECLARE(albedo_phong, "of brdf_phong with kd = 0 and ks = 1", "1", "Arvo 1995", REF_ALBEDO,
            .parameters = {REF_EXPONENT}, .at = eval_phong_albedo);
