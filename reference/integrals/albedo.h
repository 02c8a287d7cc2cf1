// The directional albedo of a microfacet lobe, by quadrature. This header is not installed.
#ifndef SC_REFERENCE_ALBEDO_H
#define SC_REFERENCE_ALBEDO_H

#include "reference/lobes.h"

// Returns the albedo of the isotropic `lobe` for the view `wo`, with an error of about 1e-5.
double ref_approximate_microfacet_albedo(ref_microfacet_lobe lobe, ref_vec3 wo);

#endif
