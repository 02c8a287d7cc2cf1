// The diffusion terms of the dipole and the multipole. sigma_s is the reduced scattering
// coefficient, and lengths are in the reciprocal of its unit.
#ifndef SC_REFERENCE_SUBSURFACE_H
#define SC_REFERENCE_SUBSURFACE_H

#include "reference/parameters.h"

#define REF_MEDIUM                                                                                 \
    REF_PARAMETER("sigma_a", 0, REF_MAX_MAGNITUDE, 0.001, 1, 0.03, .log = true),                   \
        REF_LENGTH("sigma_s", 1), REF_ETA

typedef struct {
    double albedo;         // the reduced albedo, sigma_s / sigma_t
    double mean_free_path; // 1 / sigma_t, the depth of the real source
    double sigma_tr;       // the effective transport coefficient, sqrt(3 sigma_a sigma_t)
    // 2 A D: the fluence extrapolates to 0 at this distance outside the surface.
    double extrapolation_distance;
    double eta;
} ref_medium;

// Returns the medium for the three parameters that REF_MEDIUM declares.
ref_medium ref_medium_from(const double *sigma_a_sigma_s_eta);

// Returns the flux per area through a plane at the radius `r`, from a point source at the depth
// `z`.
double ref_pole(const ref_medium *medium, double z, double r);

// Returns the factor that converts a diffusion profile to a BSSRDF: the Fresnel transmittances at
// `cos_i` and `cos_o`, divided by pi.
double ref_entry_and_exit(const ref_medium *medium, double cos_i, double cos_o);

#endif
