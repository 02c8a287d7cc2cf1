// The GGX and Beckmann microsurfaces of Walter, Marschner, Li and Torrance 2007, in the anisotropic
// forms of Heitz 2014.
#include "reference/microsurface.h"
#include "reference/lobes.h"

double ref_ndf(const ref_microsurface *surface, ref_vec3 m) {
    if (m.z <= REF_HORIZON)
        return 0;
    double alpha_x = surface->alpha_x, alpha_y = surface->alpha_y;
    double slope2 = (ref_square(m.x / alpha_x) + ref_square(m.y / alpha_y)) / ref_square(m.z);
    double shape = surface->slopes == REF_GGX ? 1 / ref_square(1 + slope2) : exp(-slope2);
    return shape / (M_PI * alpha_x * alpha_y * ref_square(m.z * m.z));
}

double ref_lambda(const ref_microsurface *surface, ref_vec3 w) {
    double tan2 = (ref_square(surface->alpha_x * w.x) + ref_square(surface->alpha_y * w.y)) /
                  ref_square(fmax(fabs(w.z), REF_HORIZON));
    if (surface->slopes == REF_GGX) // (sqrt(1 + tan2) - 1) / 2, rearranged to avoid cancellation
        return tan2 / (2 * (sqrt(1 + tan2) + 1));
    if (tan2 < 1.0 / 700) // exp(-700) is 1e-304, so both terms below are about to underflow
        return 0;
    double a = 1 / sqrt(tan2);
    return (exp(-a * a) / (a * sqrt(M_PI)) - erfc(a)) / 2;
}

double ref_g1(const ref_microsurface *surface, ref_vec3 w) {
    return 1 / (1 + ref_lambda(surface, w));
}

double ref_g2(const ref_microsurface *surface, ref_masking masking, ref_vec3 wo, ref_vec3 wi) {
    if (masking == REF_SEPARABLE)
        return ref_g1(surface, wo) * ref_g1(surface, wi);
    if (masking == REF_CORRELATED)
        return 1 / (1 + ref_lambda(surface, wo) + ref_lambda(surface, wi));
    // Torrance and Sparrow 1967.
    return fmin(1, 2 * ref_half_vector(wo, wi).z * fmin(wo.z, wi.z) / ref_cos_difference(wo, wi));
}

// Maps a direction to the microsurface with alpha = 1, or a normal from that microsurface to
// `surface`.
static ref_vec3 stretch_direction(const ref_microsurface *surface, ref_vec3 w) {
    return ref_normalize((ref_vec3){surface->alpha_x * w.x, surface->alpha_y * w.y, w.z});
}

ref_vec3 ref_normal_sample(const ref_microsurface *surface, ref_vec3 wo, double u1, double u2) {
    double phi = 2 * M_PI * u1;
    if (surface->slopes == REF_BECKMANN) { // the slopes are Gaussian
        double slope = sqrt(-log1p(-u2));
        return stretch_direction(surface, (ref_vec3){slope * cos(phi), slope * sin(phi), 1});
    }
    // Dupuy and Benyoub 2023: at alpha = 1, the reflected directions are uniform on a spherical
    // cap.
    ref_vec3 view = stretch_direction(surface, ref_scale(wo.z < 0 ? -1 : 1, wo));
    ref_vec3 cap_point = ref_from_cosine(1 - u2 * (1 + view.z), phi);
    return stretch_direction(surface, ref_half_vector(view, cap_point));
}

// Returns the pdf of the normal `m`, divided by `cosine`, which is |wo.m|.
static double eval_pdf_over_cosine(const ref_microsurface *surface, ref_vec3 wo, ref_vec3 m,
                                   double cosine) {
    if (surface->slopes == REF_BECKMANN)
        return ref_ndf(surface, m) * m.z / cosine;
    return ref_g1(surface, wo) * ref_ndf(surface, m) / fmax(fabs(wo.z), REF_HORIZON);
}

double ref_normal_pdf(const ref_microsurface *surface, ref_vec3 wo, ref_vec3 m) {
    double cosine = fmax(fabs(ref_dot(wo, m)), REF_HORIZON);
    return eval_pdf_over_cosine(surface, wo, m, cosine) * cosine;
}

double ref_facet_reflection(const ref_microsurface *surface, ref_masking masking, ref_vec3 wo,
                            ref_vec3 wi) {
    if (!ref_both_above(wo, wi))
        return 0;
    return ref_ndf(surface, ref_half_vector(wo, wi)) * ref_g2(surface, masking, wo, wi) /
           (4 * wo.z * wi.z);
}

// The Jacobian of reflection is 1 / (4 wo.h).
double ref_facet_reflection_pdf(const ref_microsurface *surface, ref_vec3 wo, ref_vec3 wi) {
    if (!ref_both_above(wo, wi))
        return 0;
    return eval_pdf_over_cosine(surface, wo, ref_half_vector(wo, wi), ref_cos_difference(wo, wi)) /
           4;
}

static double eval_ggx_ndf(const double *p, ref_vec3 unused, ref_vec3 m) {
    (void)unused;
    return ref_ndf(&(ref_microsurface){REF_GGX, p[0], p[1]}, m);
}

REF_DECLARE(ndf_ggx, "the GGX, or Trowbridge-Reitz, distribution of normals", "1/sr",
            "Walter et al. 2007", REF_NDF, .parameters = {REF_ALPHAS}, .at = eval_ggx_ndf);

static double eval_beckmann_ndf(const double *p, ref_vec3 unused, ref_vec3 m) {
    (void)unused;
    return ref_ndf(&(ref_microsurface){REF_BECKMANN, p[0], p[1]}, m);
}

REF_DECLARE(ndf_beckmann, "the distribution of normals with Gaussian slopes", "1/sr",
            "Beckmann and Spizzichino 1963", REF_NDF, .parameters = {REF_ALPHAS},
            .at = eval_beckmann_ndf);

static double eval_ggx_lambda(const double *p) {
    return ref_lambda(&(ref_microsurface){REF_GGX, p[2], p[3]}, ref_spherical(p[0], p[1]));
}

REF_DECLARE(lambda_ggx, "Smith's Lambda for GGX", "1", "Heitz 2014",
            .parameters = {REF_POLAR("theta"), REF_AZIMUTH("phi"), REF_ALPHAS},
            .value = eval_ggx_lambda);

static double eval_beckmann_lambda(const double *p) {
    return ref_lambda(&(ref_microsurface){REF_BECKMANN, p[2], p[3]}, ref_spherical(p[0], p[1]));
}

REF_DECLARE(lambda_beckmann, "Smith's Lambda for Beckmann, exact", "1", "Heitz 2014",
            .parameters = {REF_POLAR("theta"), REF_AZIMUTH("phi"), REF_ALPHAS},
            .value = eval_beckmann_lambda);
