// A quantity of a subject, sampled on a 2D grid for plotting. docs/results.md lists the quantities.
#ifndef SC_REPORTS_GRID_H
#define SC_REPORTS_GRID_H

#include <glib.h>

// Angles are in degrees; polar angles are measured from the normal on the side of wo. Any other
// axis name is a parameter.
#define AXIS_VIEW "view-angle"
#define AXIS_VIEW_AZIMUTH "view-azimuth"
#define AXIS_LIGHT "light-angle"
#define AXIS_LIGHT_AZIMUTH "light-azimuth" // relative to the view azimuth
// The half vector's azimuth from the view azimuth, and its tilt as a fraction of the tilt that
// reflects the view onto the horizon.
#define AXIS_HALF_AZIMUTH "half-azimuth"
#define AXIS_HALF_TILT "half-tilt"
#define AXIS_CHANNEL "rgb-channel"

#define GRID_ALBEDO "albedo"
#define GRID_ERROR "error"
#define GRID_PAIR_ERROR "pair-error"
#define GRID_SAMPLES "samples"
#define GRID_PDF "pdf"
#define GRID_TRANSMITTED_SAMPLES "transmitted-samples"
#define GRID_TRANSMITTED_PDF "transmitted-pdf"
#define GRID_VALUE "value"
#define GRID_EXPECTED "expected"

enum { GRID_MAX_COORDINATES = 400 };

// Sizes that the result format fixes: the rows of AXIS_CHANNEL, and the components of a direction.
enum { GRID_CHANNEL_COUNT = 3, GRID_DIRECTION_SIZE = 3 };

typedef struct {
    const char *name;
    size_t count;
    const float *coordinates; // strictly increasing
} result_axis_t;

typedef struct {
    char *check_id, *quantity;
    result_axis_t x, y;
    float *params, wo[GRID_DIRECTION_SIZE]; // the fixed inputs; the axes override them
    float *values;                          // row-major
} result_grid_t;

// The plot axes that the user requested. NULL selects an axis automatically.
typedef struct {
    const char *x, *y;
} grid_axes_t;

// Creates a grid with copies of the arguments. Its parameters and values start as zeros.
result_grid_t *result_grid_create(const char *check_id, const char *quantity, result_axis_t x_axis,
                                  result_axis_t y_axis, size_t param_count);

// Frees `grid` and all of its data.
void result_grid_free(result_grid_t *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(result_grid_t, result_grid_free)

// Returns the number of values in `grid`.
static inline size_t result_grid_get_cell_count(const result_grid_t *grid) {
    return grid->x.count * grid->y.count;
}

#endif
