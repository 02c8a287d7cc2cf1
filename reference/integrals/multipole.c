// The multipole of Donner and Jensen 2005, for a slab with the same index of refraction on both
// sides. The dipole is mirrored infinitely often about the two planes where the fluence is 0.
#include "reference/subsurface.h"

#include <gsl/gsl_sf_bessel.h>

// The images on each side that are summed individually. An empirical choice of accuracy against
// time.
enum { IMAGE_COUNT = 500 };

// Depths are measured from the upper plane of zero fluence.
typedef struct {
    ref_medium medium;
    double extrapolated_thickness; // the depth of the lower plane of zero fluence
    double source_depth;           // the depth of the real source
} multipole_slab;

#define SLAB_PARAMETERS REF_LENGTH("thickness", 4), REF_MEDIUM

// Transmission equals reflection with the source mirrored about the middle of the slab.
static multipole_slab make_slab(const double *p, bool is_transmission) {
    ref_medium medium = ref_medium_from(p + 1);
    double extrapolated_thickness = p[0] + 2 * medium.extrapolation_distance,
           source_depth = medium.mean_free_path + medium.extrapolation_distance;
    return (multipole_slab){medium, extrapolated_thickness,
                            is_transmission ? extrapolated_thickness - source_depth : source_depth};
}

// Returns the integral of ref_pole from `z` to infinity.
static double integrate_pole_tail(const ref_medium *medium, double z, double r) {
    double d = hypot(r, z);
    return medium->albedo * exp(-medium->sigma_tr * d) / (4 * M_PI * d);
}

// Sums the poles at z + 2 i extrapolated_thickness over all integers i. Without absorption the
// terms decay slowly, so the distant poles are approximated by an integral.
static double sum_poles(const multipole_slab *slab, double z, double r) {
    const ref_medium *medium = &slab->medium;
    double period = 2 * slab->extrapolated_thickness, tail_start = (IMAGE_COUNT + 0.5) * period;
    double sum = (integrate_pole_tail(medium, z + tail_start, r) -
                  integrate_pole_tail(medium, z - tail_start, r)) /
                 period;
    for (int i = IMAGE_COUNT; i > 0; i--)
        sum += ref_pole(medium, z + i * period, r) + ref_pole(medium, z - i * period, r);
    return sum + ref_pole(medium, z, r);
}

// Returns the same flux as a Fourier series across the slab. Far from the source, the images cancel
// down to rounding error, while this series converges in a few terms.
static double sum_fourier_modes(const multipole_slab *slab, double r) {
    double sum = 0;
    for (int k = 64; k > 0; k--) {
        double wavenumber = k * M_PI / slab->extrapolated_thickness,
               x = r * hypot(wavenumber, slab->medium.sigma_tr);
        sum += wavenumber * sin(wavenumber * slab->source_depth) *
               cos(wavenumber * slab->medium.extrapolation_distance) * exp(-x) *
               gsl_sf_bessel_K0_scaled(x);
    }
    return slab->medium.albedo * sum / (M_PI * slab->extrapolated_thickness);
}

static double eval_profile(multipole_slab slab, double r) {
    // Under strong absorption the Fourier modes cancel instead, up to r of the order of sigma_tr
    // extrapolated_thickness^2.
    if (r > slab.extrapolated_thickness *
                fmax(0.25, slab.medium.sigma_tr * slab.extrapolated_thickness / 8))
        return sum_fourier_modes(&slab, r);
    double surface_depth = slab.medium.extrapolation_distance;
    return sum_poles(&slab, slab.source_depth - surface_depth, r) -
           sum_poles(&slab, -slab.source_depth - surface_depth, r);
}

// Returns albedo cosh(sigma_tr extrapolation_distance) sinh(sigma_tr remaining_depth) /
// sinh(sigma_tr extrapolated_thickness), rearranged to avoid overflow.
static double integrate_profile(multipole_slab slab) {
    double sigma_tr = slab.medium.sigma_tr,
           extrapolation_distance = slab.medium.extrapolation_distance,
           remaining_depth = slab.extrapolated_thickness - slab.source_depth;
    double sinh_ratio = sigma_tr > 0 ? expm1(-2 * sigma_tr * remaining_depth) /
                                           expm1(-2 * sigma_tr * slab.extrapolated_thickness)
                                     : remaining_depth / slab.extrapolated_thickness;
    return slab.medium.albedo * sinh_ratio *
           exp(-sigma_tr * (slab.source_depth - extrapolation_distance)) *
           (1 + exp(-2 * sigma_tr * extrapolation_distance)) / 2;
}

static const char *validate_thickness(const double *p) {
    return p[0] * (p[1] + p[2]) > 1
               ? nullptr
               : "thickness must exceed the mean free path, 1 / (sigma_a + sigma_s)";
}

#define CITATION "Donner and Jensen 2005"
enum { R = 4, COS_I, COS_O };

static double eval_reflectance_profile(const double *p) {
    return eval_profile(make_slab(p, false), p[R]);
}

REF_DECLARE(multipole_reflectance_profile, "a slab's diffuse reflectance at distance r", "1/m^2",
            CITATION, .parameters = {SLAB_PARAMETERS, REF_NON_NEGATIVE("r")},
            .objection = validate_thickness, .value = eval_reflectance_profile);

static double eval_transmittance_profile(const double *p) {
    return eval_profile(make_slab(p, true), p[R]);
}

REF_DECLARE(multipole_transmittance_profile, "a slab's diffuse transmittance at distance r",
            "1/m^2", CITATION, .parameters = {SLAB_PARAMETERS, REF_NON_NEGATIVE("r")},
            .objection = validate_thickness, .value = eval_transmittance_profile);

static double eval_reflectance(const double *p) {
    return integrate_profile(make_slab(p, false));
}

REF_DECLARE(multipole_reflectance, "a slab's total diffuse reflectance", "1", CITATION,
            .parameters = {SLAB_PARAMETERS}, .objection = validate_thickness,
            .value = eval_reflectance);

static double eval_transmittance(const double *p) {
    return integrate_profile(make_slab(p, true));
}

REF_DECLARE(multipole_transmittance, "a slab's total diffuse transmittance", "1", CITATION,
            .parameters = {SLAB_PARAMETERS}, .objection = validate_thickness,
            .value = eval_transmittance);

static double eval_bssdf(const double *p) {
    multipole_slab slab = make_slab(p, p[COS_O] < 0);
    return ref_entry_and_exit(&slab.medium, p[COS_I], p[COS_O]) * eval_profile(slab, p[R]);
}

REF_DECLARE(bssdf_multipole, "a slab's BSSRDF, and where cos_o < 0 its BSSTDF", "1/m^2/sr",
            CITATION,
            .parameters = {SLAB_PARAMETERS, REF_NON_NEGATIVE("r"), REF_FRACTION("cos_i", 1),
                           REF_PARAMETER("cos_o", -1, 1, -1, 1, 1)},
            .objection = validate_thickness, .value = eval_bssdf);
