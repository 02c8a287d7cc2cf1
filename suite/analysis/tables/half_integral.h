// Integrates f cos on one side of the plane of incidence, for a subject that is symmetric about
// that plane. It uses no control points either, and so costs a quarter as much as the view
// estimator.
#ifndef SC_ANALYSIS_HALF_INTEGRAL_H
#define SC_ANALYSIS_HALF_INTEGRAL_H

#include "suite/runner/worker_context.h"

typedef struct {
    double albedo,
        schlick_albedo; // doubled to cover both sides; the second is weighted by (1 - wo.h)^5
    bool is_resolved;
} half_integral_t;

// Integrates at the view `wo`, starting from |signed_slice_count| cells of azimuth, which must be
// even. A negative count selects the side y < 0. Leaves the cells in `worker->cubature`, with the
// albedo as component 0; they may be read, but not refined.
half_integral_t half_integral_compute(worker_context_t *worker, vec3_t wo, int signed_slice_count);

#endif
