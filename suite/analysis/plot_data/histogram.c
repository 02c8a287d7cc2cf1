// Converts the region sums of the view estimator to histogram bins.
#include "suite/analysis/plot_data/histogram.h"

#include <math.h>
#include <string.h>

// The estimate is refined to this fraction of the tolerance, so that the error of a correct sampler
// is visibly below the plot's tolerance lines.
constexpr double TARGET_ERROR_FRACTION = 0.25;

// The innermost rows are merged while together they hold less probability than this, which is the
// lower end of the plots' logarithmic color scale.
constexpr double MIN_ROW_PROBABILITY = 1e-5;

static double get_region(const grid_t *grid, const grid_regions_t *regions, int phi_index,
                         int x_index) {
    return regions->values[grid_get_region_index(grid, phi_index, x_index)][COMPONENT_PDF];
}

static int find_first_row(const view_regions_t *regions) {
    const grid_t *grid = regions->grid;
    int last_column = grid->cell_counts[AXIS_PHI], row = 0;
    while (row + 1 < grid->cell_counts[AXIS_X] &&
           get_region(grid, regions->sampled, last_column, row + 1) < MIN_ROW_PROBABILITY &&
           fabs(get_region(grid, regions->integrated, last_column, row + 1)) < MIN_ROW_PROBABILITY)
        row++;
    return row;
}

// Inverts the 2D prefix sum that defines the regions.
static void compute_bins(const grid_t *grid, const grid_regions_t *regions, int first_row,
                         float *bins) {
    for (int j = first_row; j <= grid->cell_counts[AXIS_X]; j++) {
        double previous_row_sum = 0;
        for (int i = 0; i <= grid->cell_counts[AXIS_PHI]; i++) {
            double row_sum = get_region(grid, regions, i, j) -
                             (j > first_row ? get_region(grid, regions, i, j - 1) : 0);
            *bins++ = (float)(row_sum - previous_row_sum);
            previous_row_sum = row_sum;
        }
    }
}

static void fill_histogram(view_regions_t regions, histogram_t *histogram) {
    const grid_t *grid = regions.grid;
    int first_row = find_first_row(&regions);
    histogram->azimuth_count = grid->cell_counts[AXIS_PHI] + 1;
    histogram->tilt_count = grid->cell_counts[AXIS_X] + 1 - first_row;
    for (int i = 0; i < histogram->azimuth_count; i++)
        histogram->azimuths[i] = grid->knots[AXIS_PHI][i] / (float)M_PI * 180;
    for (int j = 0; j < histogram->tilt_count; j++)
        histogram->tilts[j] = expf(grid->knots[AXIS_X][first_row + j]);
    compute_bins(grid, regions.sampled, first_row, histogram->sample_fractions);
    compute_bins(grid, regions.integrated, first_row, histogram->pdf_masses);
}

void histogram_compute_bins(worker_context_t *worker, const grid_job_point_t *point,
                            const void *job_options, float *values) {
    const histogram_options_t *options = job_options;
    view_estimator_t *view = worker->view;
    view_configure(view, &(view_config_t){worker->probe, grid_job_get_view_direction(point),
                                          options->seed, COMPONENT_BIT(COMPONENT_PDF)});
    estimate_t mismatch = view_estimate_mismatch(view, COMPONENT_PDF, true);
    view_search_missed_lobes(view, &mismatch);
    do
        mismatch = view_estimate_mismatch(view, COMPONENT_PDF, true);
    while (estimate_get_error_bound(&mismatch) > TARGET_ERROR_FRACTION * options->tolerance &&
           !view_get_unresolved_reason(view, &mismatch) && view_refine_estimate(view, &mismatch));
    histogram_t histograms[ACCUMULATOR_MAX_SIDES] = {};
    for (int side = 0; side < 1 + worker->probe->properties.transmits; side++)
        fill_histogram(view_get_regions(view, side), &histograms[side]);
    memcpy(values, histograms, sizeof histograms);
}
