// The statistic of the sample-density check, as histograms of the samples and of the pdf.
//
// There is one bin per knot of the check's grid, with a weight that falls linearly to zero at the
// adjacent knots. The sum of the bins up to row j and column i is the check's region (i, j).
#ifndef SC_ANALYSIS_PLOT_DATA_HISTOGRAM_H
#define SC_ANALYSIS_PLOT_DATA_HISTOGRAM_H

#include "suite/analysis/grid_job.h"

// The histograms of one side of the surface. The bins are row-major, with one row per tilt.
typedef struct {
    int azimuth_count, tilt_count;    // 0 if the subject does not scatter to this side
    float azimuths[GRID_MAX_PHI + 1]; // of the half vector from the view azimuth, in degrees
    float tilts[GRID_MAX_X + 1];      // of the half vector, as fractions of its tilt at the horizon
    float sample_fractions[GRID_MAX_REGIONS], pdf_masses[GRID_MAX_REGIONS];
} histogram_t;

enum { HISTOGRAM_VALUE_COUNT = ACCUMULATOR_MAX_SIDES * sizeof(histogram_t) / sizeof(float) };
static_assert((int)HISTOGRAM_VALUE_COUNT <= (int)GRID_JOB_MAX_VALUES);

typedef struct {
    double tolerance; // of the check
    uint64_t seed;    // selects the samples, and through them the grid
} histogram_options_t;

// Copies to `values` the bytes of one histogram_t for reflection and one for transmission.
// `job_options` points to a histogram_options_t.
grid_job_function_t histogram_compute_bins;

#endif
