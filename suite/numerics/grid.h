// A rectilinear grid over the chart. Its cells are the root cells of the cubature, and its knots
// define the regions over which sample sums are compared with integrals.
//
// Region (i, j) is a weight function: 1 up to knot i in phi and knot j in x, and falling linearly
// to 0 at the next knots. Sums of a continuous weight over Sobol points converge much faster than
// counts in bins with hard edges.
#ifndef SC_NUMERICS_GRID_H
#define SC_NUMERICS_GRID_H

#include "suite/numerics/chart.h"
#include "suite/numerics/color_batch.h"

enum {
    // The cell counts are empirical: more cells localize a fault better, but each one is
    // integrated.
    GRID_DEFAULT_PHI = 16,
    GRID_DEFAULT_X = 10,
    GRID_DEFAULT_REGION_COUNT = (GRID_DEFAULT_PHI + 1) * (GRID_DEFAULT_X + 1),
    GRID_MAX_PHI = 24,
    GRID_MAX_X = 16,
    GRID_MAX_CELLS = GRID_MAX_PHI * GRID_MAX_X,
    GRID_MAX_REGIONS = (GRID_MAX_PHI + 1) * (GRID_MAX_X + 1),
    GRID_CHANNELS = 1 + CHANNEL_COUNT, // the density, then red, green and blue
};

// Sums of a value times 1, s, t and s t, where s and t run from 0 to 1 across a cell.
enum { MOMENT_1, MOMENT_S, MOMENT_T, MOMENT_ST, MOMENT_COUNT };

typedef struct {
    int cell_counts[AXIS_COUNT];
    float knots[AXIS_COUNT][GRID_MAX_PHI + 1];
} grid_t;

typedef struct {
    alignas(64) float cells[GRID_MAX_CELLS][MOMENT_COUNT][GRID_CHANNELS];
} grid_moments_t;

// Indexed by grid_get_region_index. The last region is the whole chart.
typedef struct {
    alignas(64) double values[GRID_MAX_REGIONS][GRID_CHANNELS];
} grid_regions_t;

// Returns a grid that is uniform in phi and covers all lobe widths in x.
grid_t grid_create_default(void);

// Adds knots to `grid` where the first `count` of `points` are densest, until it has GRID_MAX_PHI
// by GRID_MAX_X cells.
void grid_fit_to_points(const chart_points_t *points, size_t count, grid_t *grid);

// Returns the number of cells of `grid`.
int grid_get_cell_count(const grid_t *grid);

// Returns the number of regions of `grid`, which is one per pair of knots.
int grid_get_region_count(const grid_t *grid);

// Returns the index of the region that ends at knot `phi_index` in phi and knot `x_index` in x.
static inline int grid_get_region_index(const grid_t *grid, int phi_index, int x_index) {
    return phi_index * (grid->cell_counts[AXIS_X] + 1) + x_index;
}

// Returns the index of the cell that contains `coordinates`.
int grid_find_cell(const grid_t *grid, const float coordinates[AXIS_COUNT]);

// Adds the `density` and `color` of each of `count` points to the moments of its cell.
typedef void grid_bin_points_fn_t(const grid_t *grid, size_t count, const chart_points_t *points,
                                  const float *density, const color_batch_t *color,
                                  grid_moments_t *moments);
SC_ISA_DECLARE(grid_bin_points_fn_t, grid_bin_points);
#define grid_bin_points SC_ISA_SELECT_CURRENT(grid_bin_points)

// Adds to each region of `sums` the weighted sum that `moments` determine.
typedef void grid_accumulate_moments_fn_t(const grid_t *grid, const grid_moments_t *moments,
                                          grid_regions_t *sums);
SC_ISA_DECLARE(grid_accumulate_moments_fn_t, grid_accumulate_moments);
#define grid_accumulate_moments SC_ISA_SELECT_CURRENT(grid_accumulate_moments)

// Computes the mean of `count` sets of `sums`, each multiplied by `scale`, and the variance of that
// mean.
typedef void grid_average_regions_fn_t(const grid_t *grid, const grid_regions_t *sums, int count,
                                       double scale, grid_regions_t *mean,
                                       grid_regions_t *variance);
SC_ISA_DECLARE(grid_average_regions_fn_t, grid_average_regions);
#define grid_average_regions SC_ISA_SELECT_CURRENT(grid_average_regions)

#endif
