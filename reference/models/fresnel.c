// Reflection and refraction at a smooth interface.
#include "reference/fresnel.h"
#include "reference/lobes.h"

#include <complex.h>

// Returns g^2, where g = eta cos(theta_t) by Snell's law. It is negative under total internal
// reflection.
static double g_squared(double cos_i, double eta) {
    return (eta - 1) * (eta + 1) + ref_square(cos_i);
}

double ref_fresnel_dielectric(double cos_i, double eta) {
    if (cos_i < 0)
        return ref_fresnel_dielectric(-cos_i, 1 / eta);
    double g2 = g_squared(cos_i, eta);
    if (g2 <= 0)
        return 1;
    double g = sqrt(g2);
    double r_s = (cos_i - g) / (cos_i + g);
    double r_p = (eta * eta * cos_i - g) / (eta * eta * cos_i + g);
    return (r_s * r_s + r_p * r_p) / 2;
}

static double squared_modulus(double complex amplitude) {
    return ref_square(creal(amplitude)) + ref_square(cimag(amplitude));
}

// Uses the amplitudes of ref_fresnel_dielectric with the complex index eta + ik.
double ref_fresnel_conductor(double cos_i, double eta, double k) {
    double c = fabs(cos_i);
    if (k == 0 || c < REF_HORIZON)
        return ref_fresnel_dielectric(c, eta);
    double complex eta2 = (eta + k * I) * (eta + k * I);
    double complex g = csqrt(eta2 - 1 + c * c);
    return (squared_modulus(c - g) / squared_modulus(c + g) +
            squared_modulus(eta2 * c - g) / squared_modulus(eta2 * c + g)) /
           2;
}

double ref_schlick(double cos_i, double r0) {
    double x = fmax(0, 1 - fabs(cos_i));
    return r0 + (1 - r0) * ref_square(x * x) * x;
}

double ref_fresnel_r0(double eta) {
    return ref_square((eta - 1) / (eta + 1));
}

double ref_reflectance(const double *r0_eta_k, double cos_i) {
    return ref_eval_fresnel_term(ref_read_fresnel_term(r0_eta_k), cos_i);
}

// Returns (atanh t - t) / t^2. Up to t = 0.1 the difference would cancel, so the Taylor series is
// used; its relative truncation error there is below 1e-18.
static double atanh_remainder(double t) {
    if (t > 0.1)
        return (atanh(t) - t) / (t * t);
    double sum = 0;
    for (int denominator = 19; denominator >= 3; denominator -= 2)
        sum = sum * t * t + 1.0 / denominator;
    return t * sum;
}

// The usual closed form has two terms that each diverge as 1 / (eta - 1). Substituting ln eta = 2
// atanh t, with t = (eta - 1) / (eta + 1), cancels that pole analytically.
double ref_fresnel_average(double eta) {
    if (eta < 1)
        return 1 - eta * eta * (1 - ref_fresnel_average(1 / eta));
    if (eta == 1)
        return 0;
    double n = eta, n2 = n * n, p = n + 1, t = (n - 1) / p, q3 = ref_square(n2 + 1) * (n2 + 1);
    double quintic = ((((3 - n) * n - 2) * n - 6) * n - 9) * n - 1;
    return 0.5 + t * (3 * n + 1) / (6 * p) + n2 * ref_square(n2 - 1) / q3 * log(t) +
           2 * n2 * n * quintic / (q3 * p * p * p) +
           16 * n2 * n2 * (n2 * n2 + 1) / (q3 * ref_square(p * p)) * atanh_remainder(t);
}

ref_vec3 ref_refract(ref_vec3 w, ref_vec3 normal, double eta) {
    double cos_i = ref_dot(w, normal);
    if (cos_i < 0)
        return ref_refract(w, ref_scale(-1, normal), 1 / eta);
    double g2 = g_squared(cos_i, eta);
    if (g2 <= 0)
        return REF_NO_DIRECTION;
    return ref_combine(-1 / eta, w, (cos_i - sqrt(g2)) / eta, normal);
}

static double eval_dielectric(const double *p, ref_vec3 wo, ref_vec3 unused) {
    (void)unused;
    return ref_fresnel_dielectric(wo.z, p[0]);
}

REF_DECLARE(fresnel_dielectric, "reflectance of a dielectric", "1", "Fresnel's equations",
            REF_FRESNEL, REF_TRANSMITS, .parameters = {REF_ETA}, .at = eval_dielectric);

static double eval_transmittance(const double *p) {
    return 1 - ref_fresnel_dielectric(p[0], p[1]);
}

REF_DECLARE(transmittance_dielectric, "the power that a dielectric lets through, 1 - R", "1",
            "Fresnel's equations", .parameters = {REF_PARAMETER("cos_i", -1, 1, -1, 1, 1), REF_ETA},
            .value = eval_transmittance);

static double eval_conductor(const double *p, ref_vec3 wo, ref_vec3 unused) {
    (void)unused;
    return ref_fresnel_conductor(wo.z, p[0], p[1]);
}

REF_DECLARE(fresnel_conductor, "reflectance of a conductor", "1", "Fresnel's equations",
            REF_FRESNEL,
            .parameters = {REF_PARAMETER("eta", 0.01, 100, 0.1, 3, 1.1),
                           REF_PARAMETER("k", 0, 100, 0, 8, 2.5)},
            .at = eval_conductor);

static double eval_r0(const double *p) {
    return ref_fresnel_r0(p[0]);
}

REF_DECLARE(fresnel_r0, "reflectance at normal incidence", "1", "Fresnel's equations",
            .parameters = {REF_ETA}, .value = eval_r0);

static double eval_fresnel_average(const double *p) {
    return ref_fresnel_average(p[0]);
}

REF_DECLARE(fresnel_average, "cosine-weighted mean reflectance of a dielectric", "1",
            "Fresnel's equations", .parameters = {REF_ETA}, .value = eval_fresnel_average);

static double eval_schlick(const double *p, ref_vec3 wo, ref_vec3 unused) {
    (void)unused;
    return ref_schlick(wo.z, p[0]);
}

REF_DECLARE(schlick, "Schlick's approximation of the reflectance", "1", "Schlick 1994", REF_FRESNEL,
            .parameters = {REF_R0}, .at = eval_schlick);

static double eval_schlick_average(const double *p) {
    return ref_eval_schlick_average(p[0]);
}

REF_DECLARE(schlick_average, "cosine-weighted mean of Schlick's approximation", "1", "Schlick 1994",
            .parameters = {REF_R0}, .value = eval_schlick_average);

static const char *validate_refraction_angle(const double *p) {
    return sin(p[0]) > p[1] ? "theta_i is past the critical angle; expected sin(theta_i) <= eta"
                            : nullptr;
}

static double eval_snell_angle(const double *p) {
    return asin(sin(p[0]) / p[1]);
}

REF_DECLARE(snell_angle, "angle of the refracted ray from -Z, for light from outside", "rad",
            "Snell's law", .parameters = {REF_POLAR_HEMISPHERE("theta_i"), REF_ETA},
            .objection = validate_refraction_angle, .value = eval_snell_angle);

static double eval_critical_angle(const double *p) {
    return asin(1 / p[0]);
}

REF_DECLARE(critical_angle, "where total internal reflection begins", "rad", "Snell's law",
            .parameters = {REF_PARAMETER("eta", 1, 100, 1.1, 2.5, 1.5)},
            .value = eval_critical_angle);

static double eval_brewster_angle(const double *p) {
    return atan(p[0]);
}

REF_DECLARE(brewster_angle, "where p-polarized light from outside is not reflected", "rad",
            "Fresnel's equations", .parameters = {REF_ETA}, .value = eval_brewster_angle);
