// The reference library: double-precision ground truth for shading code.
//
// Directions are in the local frame, with the normal +Z and the tangent +X. Angles are in radians.
// wo points toward the viewer and wi toward the light, both away from the surface. BRDFs exclude
// the cosine, and densities are per solid angle. eta is n_inside / n_outside. alpha is the slope
// width, never a remapped roughness.
//
// Each model is a ref_quantity; see quantity.h. The other headers declare the terms of the models,
// which do not validate their arguments. The sources in this directory and in models/ need only
// libm; those in integrals/ and query/ need GSL.
#ifndef SC_REFERENCE_H
#define SC_REFERENCE_H

#include <math.h>

// C++ programs must include this header, and not the individual ones. Those use compound literals
// and a flexible array member, which GCC and Clang accept in C++ as extensions.
#ifdef __cplusplus
extern "C" {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
#endif

#include "reference/directions.h"
#include "reference/distributions.h"
#include "reference/fresnel.h"
#include "reference/integrals/lighting.h"
#include "reference/integrals/ltc_fit.h"
#include "reference/integrals/photometry.h"
#include "reference/interpolation.h"
#include "reference/material.h"
#include "reference/microsurface.h"
#include "reference/polygon.h"
#include "reference/quantities.h"

#ifdef __cplusplus
#pragma GCC diagnostic pop
}
#endif

#endif
