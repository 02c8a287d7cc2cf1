// Energy compensation for GGX (Kulla and Conty 2017). An additional lobe restores the energy that
// single scattering loses:
//
//     f_ms = F_ms (1 - E(wo)) (1 - E(wi)) / (pi (1 - E_avg)).
//
// The loss 1 - E is a Chebyshev series with an error of about 1e-5, refitted whenever alpha
// changes.
#include "reference/integrals/albedo.h"
#include "reference/integrals/quadrature.h"

#include <gsl/gsl_chebyshev.h>

enum { ALPHA, R0 };
enum { CHEBYSHEV_ORDER = 31 };

// The variable of the series is s, where cos = alpha sinh^2 s. This substitution widens the minimum
// of E near cos = alpha, and smooths the logarithmic term at the horizon.
typedef struct {
    double alpha, mean_loss;
    gsl_cheb_series series;
    double coefficients[CHEBYSHEV_ORDER + 1], samples[CHEBYSHEV_ORDER + 1];
} energy_loss_curve;

static double map_to_cosine(const energy_loss_curve *curve, double s) {
    return fmin(1, curve->alpha * ref_square(sinh(s)));
}

static double integrate_energy_loss(double s, void *context) {
    const energy_loss_curve *curve = context;
    ref_vec3 w = ref_from_cosine(map_to_cosine(curve, s), 0);
    return 1 - ref_approximate_microfacet_albedo(ref_make_ggx_lobe(curve->alpha, 1), w);
}

static double eval_energy_loss(const energy_loss_curve *curve, double cosine) {
    return fmax(0, gsl_cheb_eval(&curve->series, asinh(sqrt(fmax(0, cosine) / curve->alpha))));
}

static double eval_weighted_loss(double cosine, void *curve) {
    return 2 * cosine * eval_energy_loss(curve, cosine);
}

// The curve of the last alpha. A ref_function takes no context, so the cache is per thread.
static thread_local energy_loss_curve cached_curve;

static const energy_loss_curve *get_loss_curve(double alpha) {
    energy_loss_curve *curve = &cached_curve;
    if (curve->alpha != alpha) {
        curve->alpha = alpha;
        curve->series = (gsl_cheb_series){
            .c = curve->coefficients, .order = CHEBYSHEV_ORDER, .f = curve->samples};
        gsl_cheb_init(&curve->series, &(gsl_function){integrate_energy_loss, curve}, 0,
                      asinh(1 / sqrt(alpha)));
        curve->mean_loss =
            ref_integrate(eval_weighted_loss, curve, (double[]){0, alpha, 1}, 3, 1e-9).value;
    }
    return curve;
}

static double eval_brdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    if (!ref_both_above(wo, wi))
        return 0;
    const energy_loss_curve *curve = get_loss_curve(p[ALPHA]);
    // Each additional bounce is multiplied by the mean Fresnel term, which gives a geometric
    // series.
    double f_avg = ref_eval_schlick_average(p[R0]), mean_loss = curve->mean_loss;
    double f_ms = f_avg * f_avg * (1 - mean_loss) / (1 - f_avg * mean_loss);
    return ref_eval_microfacet_lobe(ref_make_ggx_lobe(p[ALPHA], p[R0]), wo, wi) +
           f_ms * eval_energy_loss(curve, wo.z) * eval_energy_loss(curve, wi.z) /
               (M_PI * mean_loss);
}

static double eval_pdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    double multiscatter_probability = eval_energy_loss(get_loss_curve(p[ALPHA]), wo.z);
    return multiscatter_probability * ref_cosine_pdf(p, wo, wi) +
           (1 - multiscatter_probability) *
               ref_eval_microfacet_pdf(ref_make_isotropic_surface(REF_GGX, p[ALPHA]), wo, wi);
}

static ref_vec3 sample_brdf(const double *p, ref_vec3 wo, ref_vec3 u) {
    return u.z < eval_energy_loss(get_loss_curve(p[ALPHA]), wo.z)
               ? ref_cosine_direction(p, wo, u)
               : ref_sample_microfacet_lobe(ref_make_isotropic_surface(REF_GGX, p[ALPHA]), wo, u);
}

REF_DECLARE(brdf_ggx_compensated, "GGX with multiple scattering put back; good to about 1e-5",
            "1/sr", "Kulla and Conty 2017", REF_BRDF, REF_PLAUSIBLE | REF_LOSSLESS | REF_ISOTROPIC,
            .parameters = {REF_PARAMETER("alpha", 0.001, 1, 0.01, 1, 0.5, .log = true),
                           REF_OPTIONAL_R0},
            .at = eval_brdf, .pdf = eval_pdf, .direction = sample_brdf);
