// Parameter declarations that several quantities share, and macros for declaring others.
#ifndef SC_REFERENCE_PARAMETERS_H
#define SC_REFERENCE_PARAMETERS_H

#include "reference/quantities.h"

// Takes the fields of ref_parameter in order: name, domain, sweep range, typical value, and
// options.
#define REF_PARAMETER(...) (&(const ref_parameter){__VA_ARGS__})

// With these limits, the fourth power of any length or inverse length is at most 1e48, far from
// overflow.
constexpr double REF_MIN_MAGNITUDE = 1e-12;
constexpr double REF_MAX_MAGNITUDE = 1e12;
#define REF_FRACTION(name, preset) REF_PARAMETER(name, 0, 1, 0, 1, preset)
#define REF_LENGTH(name, preset)                                                                   \
    REF_PARAMETER(name, REF_MIN_MAGNITUDE, REF_MAX_MAGNITUDE, (preset) / 2.0, 2 * (preset), preset)
#define REF_NON_NEGATIVE(name) REF_PARAMETER(name, 0, REF_MAX_MAGNITUDE, 0, 2, 1)
#define REF_COORDINATE(name, ...)                                                                  \
    REF_PARAMETER(name, -REF_MAX_MAGNITUDE, REF_MAX_MAGNITUDE, -2, 2, __VA_ARGS__)
#define REF_POLAR(name) REF_PARAMETER(name, 0, M_PI, 0, M_PI, 0.5)
#define REF_POLAR_HEMISPHERE(name) REF_PARAMETER(name, 0, M_PI_2, 0, M_PI_2, 0.5)
#define REF_AZIMUTH(name) REF_PARAMETER(name, -REF_MAX_MAGNITUDE, REF_MAX_MAGNITUDE, 0, 2 * M_PI, 0)

#define REF_SLOPE_WIDTH(name) REF_PARAMETER(name, 1e-6, 100, 0.001, 1, 0.3, .log = true)
#define REF_ALPHA REF_SLOPE_WIDTH("alpha")
#define REF_ALPHAS REF_SLOPE_WIDTH("alpha_x"), REF_SLOPE_WIDTH("alpha_y")
#define REF_EXPONENT REF_PARAMETER("n", 0, 1e7, 1, 1e4, 20, .log = true)
#define REF_WAVELENGTH REF_PARAMETER("wavelength", 380, 780, 380, 780, 555)
#define REF_RHO REF_FRACTION("rho", 0.5)
#define REF_R0 REF_FRACTION("r0", 0.04)
#define REF_OPTIONAL_R0 REF_PARAMETER("r0", 0, 1, 0, 1, 1, .optional = true, .absent = 1)

// The weights of a diffuse and a specular lobe. Energy is conserved if kd + ks <= 1.
#define REF_KD_KS(sweep_max)                                                                       \
    REF_PARAMETER("kd", 0, 1, 0, sweep_max, 0.25), REF_PARAMETER("ks", 0, 1, 0, sweep_max, 0.25)
#define REF_LIGHT_AND_VIEW                                                                         \
    REF_POLAR("theta_i"), REF_AZIMUTH("phi_i"), REF_POLAR_HEMISPHERE("theta_o"),                   \
        REF_AZIMUTH("phi_o")

#define REF_ETA REF_PARAMETER("eta", 0.01, 100, 1.1, 2.5, 1.5)
#define REF_OPTIONAL_K REF_PARAMETER("k", 0, 100, 0, 8, 3, .optional = true, .needs = "eta")

// These two parameters must directly follow r0: ref_read_fresnel_term reads all three.
#define REF_OR_ETA_AND_K                                                                           \
    REF_PARAMETER("eta", 0.01, 100, 1.1, 2.5, 1.5, .optional = true, .replaces = "r0"),            \
        REF_OPTIONAL_K

// Three to six vertices, read by ref_polygon_from.
#define REF_VERTEX(k, x, y)                                                                        \
    REF_COORDINATE("x" #k, x), REF_COORDINATE("y" #k, y), REF_COORDINATE("z" #k, 1)
#define REF_OPTIONAL_COORDINATE(name, other)                                                       \
    REF_COORDINATE(name, 0, false, true, NAN, .needs = (other))
#define REF_OPTIONAL_VERTEX(k)                                                                     \
    REF_OPTIONAL_COORDINATE("x" #k, "y" #k), REF_OPTIONAL_COORDINATE("y" #k, "z" #k),              \
        REF_OPTIONAL_COORDINATE("z" #k, "x" #k)
#define REF_TRIANGLE REF_VERTEX(0, 0, 0), REF_VERTEX(1, 1, 0), REF_VERTEX(2, 0, 1)
#define REF_POLYGON                                                                                \
    REF_TRIANGLE, REF_OPTIONAL_VERTEX(3), REF_OPTIONAL_VERTEX(4), REF_OPTIONAL_VERTEX(5)

#define REF_PLAUSIBLE (REF_RECIPROCAL | REF_CONSERVING)

#endif
