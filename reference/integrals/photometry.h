// Conversion from radiometric to photometric units with the CIE 1924 observer. Wavelengths are in
// nm, in air.
#ifndef SC_REFERENCE_PHOTOMETRY_H
#define SC_REFERENCE_PHOTOMETRY_H

#include "reference/integrals/quadrature.h"

// Returns K_m V(wavelength) in lm/W, or 0 outside 380 to 780 nm.
double ref_luminous_efficacy(double wavelength);

// Integrates `spectrum`, given per nm, against the luminous efficacy. Converts W to lumen, W/sr to
// candela, W/m^2 to lux, and radiance to luminance.
ref_estimate ref_photometric(ref_integrand *spectrum, void *context);

// Returns the spectral radiance of a black body by Planck's law, in W/m^2/sr/nm.
double ref_blackbody(double wavelength, double kelvin);

#endif
