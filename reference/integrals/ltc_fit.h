// Fitting a linearly transformed cosine to a BRDF.
#ifndef SC_REFERENCE_LTC_FIT_H
#define SC_REFERENCE_LTC_FIT_H

#include "reference/distributions.h"
#include "reference/material.h"

typedef struct {
    ref_matrix inverse; // M^-1, scaled so that its central entry is 1
    double distance;    // from 0 for a perfect fit to 2 for lobes that do not overlap
} ref_ltc_fit;

// Fits an LTC to f |wi.z| / albedo for wo = (sin theta, 0, cos theta). The lobe of `material` must
// be symmetric in y, have no delta component, and be sampled from u.x and u.y alone.
ref_ltc_fit ref_fit_ltc(const ref_material *material, double theta, double albedo);

#endif
