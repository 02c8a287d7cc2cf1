// A parameterization of the hemisphere in which a specular lobe of any roughness is about one unit
// wide.
//
// The coordinates of a direction wi are those of its half vector h with the view: the azimuth phi
// of h, relative to the view azimuth, and x = ln(theta_h / theta_max(phi)). theta_max is the tilt
// of h that reflects the view onto the horizon, so the horizon is at x = 0.
#ifndef SC_NUMERICS_CHART_H
#define SC_NUMERICS_CHART_H

#include "models/vector/isa.h"
#include "suite/numerics/vec3_batch.h"

// The lower end of x. exp(-16) = 1.1e-7 is about FLT_EPSILON, so float directions that are closer
// to the mirror direction are indistinguishable from it.
#define CHART_X_MIN (-16.0f)

enum { AXIS_PHI, AXIS_X, AXIS_COUNT };

typedef struct {
    vec3_t view;
    float sin_theta, cos_phi, sin_phi; // of the view
    float side; // 1 for the upper hemisphere; -1 for its mirror image, the lower hemisphere
} chart_t;

typedef struct {
    alignas(64) float coordinates[AXIS_COUNT][BATCH_CAPACITY];
    alignas(64) float jacobian[BATCH_CAPACITY]; // solid angle per unit of phi and x
} chart_points_t;

// Returns the chart of hemisphere `side` (1 or -1). `view` must have z >= 0 for either side.
chart_t chart_create_for_view(vec3_t view, float side);

// Computes `wi` and the Jacobians of `points` from the first `count` coordinates of `points`.
typedef void chart_compute_directions_fn_t(const chart_t *chart, size_t count,
                                           chart_points_t *points, vec3_batch_t *wi);
SC_ISA_DECLARE(chart_compute_directions_fn_t, chart_compute_directions);
#define chart_compute_directions SC_ISA_SELECT_CURRENT(chart_compute_directions)

// Computes `points` from `count` directions `wi` on the chart's side. Any other input, even a NaN,
// yields some valid point of the chart.
typedef void chart_compute_coordinates_fn_t(const chart_t *chart, size_t count,
                                            const vec3_batch_t *wi, chart_points_t *points);
SC_ISA_DECLARE(chart_compute_coordinates_fn_t, chart_compute_coordinates);
#define chart_compute_coordinates SC_ISA_SELECT_CURRENT(chart_compute_coordinates)

#endif
