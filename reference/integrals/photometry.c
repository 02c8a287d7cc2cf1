// Photometric quantities from spectra, and black-body radiation.
#include "reference/integrals/photometry.h"
#include "reference/parameters.h"

enum {
    MIN_WAVELENGTH_NM = 380,
    MAX_WAVELENGTH_NM = 780,
    WAVELENGTH_STEP_NM = 5,
    NODE_COUNT = (MAX_WAVELENGTH_NM - MIN_WAVELENGTH_NM) / WAVELENGTH_STEP_NM + 1
};

// K_m, in lm/W. The SI defines 683 lm/W at 540 THz, which is 555.016 nm in air and slightly off the
// peak of V.
constexpr double PEAK_EFFICACY = 683.002;

// V(wavelength) of the CIE 1924 photopic observer.
static const double LUMINOUS_EFFICIENCY[NODE_COUNT] = {
    3.9e-05,   6.4e-05,   0.00012,  0.000217, 0.000396,  0.00064,  0.00121, 0.00218,   0.004,
    0.0073,    0.0116,    0.01684,  0.023,    0.0298,    0.038,    0.048,   0.06,      0.0739,
    0.09098,   0.1126,    0.13902,  0.1693,   0.20802,   0.2586,   0.323,   0.4073,    0.503,
    0.6082,    0.71,      0.7932,   0.862,    0.9148501, 0.954,    0.9803,  0.9949501, 1,
    0.995,     0.9786,    0.952,    0.9154,   0.87,      0.8163,   0.757,   0.6949,    0.631,
    0.5668,    0.503,     0.4412,   0.381,    0.321,     0.265,    0.217,   0.175,     0.1382,
    0.107,     0.0816,    0.061,    0.04458,  0.032,     0.0232,   0.017,   0.01192,   0.00821,
    0.005723,  0.004102,  0.002929, 0.002091, 0.001484,  0.001047, 0.00074, 0.00052,   0.0003611,
    0.0002492, 0.0001719, 0.00012,  8.48e-05, 6e-05,     4.24e-05, 3e-05,   2.12e-05,  1.499e-05};

// Uses Catmull-Rom interpolation, because linear interpolation would have a kink at the peak.
double ref_luminous_efficacy(double wavelength) {
    if (!(wavelength >= MIN_WAVELENGTH_NM && wavelength <= MAX_WAVELENGTH_NM))
        return 0;
    double x = (wavelength - MIN_WAVELENGTH_NM) / WAVELENGTH_STEP_NM;
    int i = (int)fmin(x, NODE_COUNT - 2);
    double t = x - i, secant_slope = LUMINOUS_EFFICIENCY[i + 1] - LUMINOUS_EFFICIENCY[i];
    double start_slope =
        i > 0 ? (LUMINOUS_EFFICIENCY[i + 1] - LUMINOUS_EFFICIENCY[i - 1]) / 2 : secant_slope;
    double end_slope = i + 2 < NODE_COUNT
                           ? (LUMINOUS_EFFICIENCY[i + 2] - LUMINOUS_EFFICIENCY[i]) / 2
                           : secant_slope;
    return PEAK_EFFICACY *
           (LUMINOUS_EFFICIENCY[i] +
            t * (start_slope + t * (3 * secant_slope - 2 * start_slope - end_slope +
                                    t * (start_slope + end_slope - 2 * secant_slope))));
}

static ref_estimate integrate_visible_range(ref_integrand *f, void *context) {
    double knots[NODE_COUNT];
    for (int i = 0; i < NODE_COUNT; i++)
        knots[i] = MIN_WAVELENGTH_NM + WAVELENGTH_STEP_NM * i;
    return ref_integrate(f, context, knots, NODE_COUNT, 1e-12);
}

typedef struct {
    ref_integrand *spectrum;
    void *context;
} light_spectrum;

static double eval_luminous_integrand(double wavelength, void *context) {
    const light_spectrum *light = context;
    return ref_luminous_efficacy(wavelength) * light->spectrum(wavelength, light->context);
}

ref_estimate ref_photometric(ref_integrand *spectrum, void *context) {
    return integrate_visible_range(eval_luminous_integrand, &(light_spectrum){spectrum, context});
}

double ref_blackbody(double wavelength, double kelvin) {
    const double h = 6.62607015e-34, c = 299792458, k = 1.380649e-23; // exact in the SI
    double wavelength_meters = 1e-9 * wavelength;
    return 1e-9 * 2 * h * c * c /
           (pow(wavelength_meters, 5) * expm1(h * c / (wavelength_meters * k * kelvin)));
}

static double eval_luminous_efficacy(const double *p) {
    return ref_luminous_efficacy(p[0]);
}

REF_DECLARE(luminous_efficacy, "of one wavelength in nm; also cd per W/sr, and lx per W/m^2",
            "lm/W", "CIE 1924", .parameters = {REF_WAVELENGTH}, .value = eval_luminous_efficacy);

#define TEMPERATURE_PARAMETER REF_PARAMETER("kelvin", 300, 1e6, 1000, 1e4, 2856, .log = true)

static double eval_blackbody_spectrum(double wavelength, void *kelvin) {
    return ref_blackbody(wavelength, *(double *)kelvin);
}

static double eval_blackbody_luminance(const double *p) {
    return ref_photometric(eval_blackbody_spectrum, &(double){p[0]}).value;
}

REF_DECLARE(luminance_blackbody, "of a black body", "cd/m^2", "Planck's law and CIE 1924",
            .parameters = {TEMPERATURE_PARAMETER}, .value = eval_blackbody_luminance);

static double eval_blackbody_efficacy(const double *p) {
    return eval_blackbody_luminance(p) /
           integrate_visible_range(eval_blackbody_spectrum, &(double){p[0]}).value;
}

REF_DECLARE(luminous_efficacy_blackbody, "over 380 to 780 nm; illuminant A is 2856 K", "lm/W",
            "Planck's law and CIE 1924", .parameters = {TEMPERATURE_PARAMETER},
            .value = eval_blackbody_efficacy);
