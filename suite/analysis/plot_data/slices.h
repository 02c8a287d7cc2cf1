// Grid job functions that compute the cells or rows of plotted grids. They run in workers.
#ifndef SC_ANALYSIS_PLOT_DATA_SLICES_H
#define SC_ANALYSIS_PLOT_DATA_SLICES_H

#include "reports/grid.h"
#include "suite/analysis/grid_job.h"

// The job options of the functions below that compute a row: its angles, in degrees.
typedef struct {
    size_t count;
    float values[GRID_MAX_COORDINATES];
    double azimuth_offset_degrees; // from the view's azimuth to the light's, at a failure
} slice_coordinates_t;

// Computes one value: the largest error that the reciprocity check finds at the point's view.
grid_job_function_t slice_compute_reciprocity;

// Computes the reciprocity error at each light angle, as the maximum over eight azimuths.
grid_job_function_t slice_compute_pair_errors;

// Computes f cos at each light angle in the plane of incidence, followed by the expected model's
// values. Positive angles are on the side of the mirror direction.
grid_job_function_t slice_compute_lobe;

// Computes six rows over the angles of incidence: the red, green and blue reflectance, followed by
// the three expected reflectances.
grid_job_function_t slice_compute_fresnel;

#endif
