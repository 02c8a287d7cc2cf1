// Integrals over the sphere of directions.
#ifndef SC_REFERENCE_LIGHTING_H
#define SC_REFERENCE_LIGHTING_H

#include "reference/integrals/quadrature.h"
#include "reference/material.h"

typedef double ref_spherical_function(ref_vec3 w, void *context);

// Integrates f sin(theta) dtheta dphi. `f` may be discontinuous at the horizon, and its lobes must
// be wider than about 0.01 rad. Knots are placed at the polar angles and azimuths of the two
// `peaks`.
ref_estimate ref_integrate_sphere(ref_spherical_function *f, void *context, const ref_vec3 peaks[2],
                                  double tolerance);

// Integrates f Li |wi.z|, where `sky` gives the incident radiance Li. Delta lobes are excluded, and
// the other lobes must be wider than about 0.01 rad.
ref_estimate ref_lit_by_sky(const ref_material *material, ref_vec3 wo, ref_spherical_function *sky,
                            void *context, double tolerance);

#endif
