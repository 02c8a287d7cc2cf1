// Construction of grids, and lookup of their cells.
#include "suite/numerics/grid.h"

#include <gsl/gsl_statistics_float.h>
#include <math.h>
#include <string.h>

// A split stays this fraction of an interval's width away from its ends, so that coincident points
// cannot produce a cell of zero width.
constexpr float SPLIT_MARGIN = 0.02f;

// Narrower intervals are not split. This is about 1,000 ulps at |x| = 16, so that the cubature can
// still subdivide the cell.
constexpr float MIN_INTERVAL_WIDTH = 1e-3f;

// Most of the solid angle lies above x = -2. Lower knots only have to bracket a specular lobe.
static const float DEFAULT_X_KNOTS[GRID_DEFAULT_X + 1] = {
    CHART_X_MIN, -11, -8.5f, -6.5f, -4.7f, -3.2f, -2, -1.1f, -0.55f, -0.2f, 0};

grid_t grid_create_default(void) {
    grid_t grid = {.cell_counts = {GRID_DEFAULT_PHI, GRID_DEFAULT_X}};
    for (int i = 0; i <= GRID_DEFAULT_PHI; i++)
        grid.knots[AXIS_PHI][i] = (float)(M_PI * (2.0 * i / GRID_DEFAULT_PHI - 1));
    memcpy(grid.knots[AXIS_X], DEFAULT_X_KNOTS, sizeof DEFAULT_X_KNOTS);
    return grid;
}

static int find_interval(const grid_t *grid, int axis, float coordinate) {
    int interval = 0;
    for (int i = 1; i < grid->cell_counts[axis]; i++)
        interval += coordinate >= grid->knots[axis][i];
    return interval;
}

// Splits `interval` at the median of the coordinates in it. Returns how many lie below the new
// knot.
static size_t split_interval(const float *coordinates, size_t count, int axis, int interval,
                             grid_t *grid) {
    float *knot = &grid->knots[axis][interval];
    float interval_points[BATCH_CAPACITY];
    size_t point_count = 0, below_count = 0;
    for (size_t i = 0; i < count; i++) {
        interval_points[point_count] = coordinates[i];
        point_count += (coordinates[i] >= knot[0]) & (coordinates[i] <= knot[1]);
    }
    float margin = SPLIT_MARGIN * (knot[1] - knot[0]);
    float split_position =
        point_count ? gsl_stats_float_select(interval_points, 1, point_count, point_count / 2)
                    : knot[0];
    split_position = fminf(fmaxf(split_position, knot[0] + margin), knot[1] - margin);
    for (size_t i = 0; i < point_count; i++)
        below_count += interval_points[i] < split_position;
    memmove(knot + 2, knot + 1, (size_t)(grid->cell_counts[axis]++ - interval) * sizeof *knot);
    knot[1] = split_position;
    return below_count;
}

static void fit_axis(const float *coordinates, size_t count, int axis, int cell_count,
                     grid_t *grid) {

    size_t point_counts[GRID_MAX_PHI + 1] = {};
    for (size_t i = 0; i < count; i++)
        point_counts[find_interval(grid, axis, coordinates[i])]++;
    while (grid->cell_counts[axis] < cell_count) {
        const float *knot = grid->knots[axis];
        int fullest_interval = -1;
        for (int i = 0; i < grid->cell_counts[axis]; i++)
            if (knot[i + 1] - knot[i] > MIN_INTERVAL_WIDTH &&
                (fullest_interval < 0 || point_counts[i] > point_counts[fullest_interval]))
                fullest_interval = i;
        size_t *split_counts = &point_counts[fullest_interval];
        memmove(split_counts + 1, split_counts,
                (size_t)(grid->cell_counts[axis] - fullest_interval) * sizeof *point_counts);
        split_counts[0] = split_interval(coordinates, count, axis, fullest_interval, grid);
        split_counts[1] -= split_counts[0];
    }
}

void grid_fit_to_points(const chart_points_t *points, size_t count, grid_t *grid) {
    fit_axis(points->coordinates[AXIS_PHI], count, AXIS_PHI, GRID_MAX_PHI, grid);
    fit_axis(points->coordinates[AXIS_X], count, AXIS_X, GRID_MAX_X, grid);
}

int grid_get_cell_count(const grid_t *grid) {
    return grid->cell_counts[AXIS_PHI] * grid->cell_counts[AXIS_X];
}

int grid_get_region_count(const grid_t *grid) {
    return (grid->cell_counts[AXIS_PHI] + 1) * (grid->cell_counts[AXIS_X] + 1);
}

int grid_find_cell(const grid_t *grid, const float coordinates[AXIS_COUNT]) {
    return find_interval(grid, AXIS_PHI, coordinates[AXIS_PHI]) * grid->cell_counts[AXIS_X] +
           find_interval(grid, AXIS_X, coordinates[AXIS_X]);
}
