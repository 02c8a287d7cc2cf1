// Chooses the origin and the axes of a check's grids. The origin is the check's failure, or else
// the default parameters.
#ifndef SC_ANALYSIS_PLOT_DATA_SLICE_ORIGIN_H
#define SC_ANALYSIS_PLOT_DATA_SLICE_ORIGIN_H

#include "reports/result.h"
#include "suite/analysis/plot_data/slices.h"

typedef struct {
    const subject_t *subject;
    const result_subject_t *subject_result;
    const result_check_t *check_result;
    const result_location_t *failure_location; // NULL if the check found no failure
    grid_job_point_t center;
    bool transmits;
    bool is_coarse; // use fewer coordinates, because each value is expensive
} slice_origin_t;

// A grid axis that stores its coordinates by value.
typedef struct {
    const char *name;
    slice_coordinates_t coordinates;
} slice_axis_t;

// Returns the origin for `check_result`, which belongs to `subject_result`. Borrows all arguments.
slice_origin_t slice_origin_from_result(const subject_t *subject,
                                        const result_subject_t *subject_result,
                                        const result_check_t *check_result);

// Returns an axis of `count` coordinates, from `first` in increments of `step`.
slice_axis_t slice_axis_make_uniform(const char *name, float first, float step, size_t count);

// Inserts `value` in order, unless `axis` has an almost equal coordinate.
void slice_axis_insert_coordinate(slice_axis_t *axis, double value);

// Sets `x` and `y` to `requested_axes` where the subject has them. The defaults are the view angle
// and the parameter most relevant to the failure. Each axis includes the failure's coordinate.
void slice_origin_select_axes(const slice_origin_t *origin, grid_axes_t requested_axes,
                              slice_axis_t *x, slice_axis_t *y);

// Returns one point per cell, row by row, or one per row if `x` is NULL. Free the array with
// g_free.
grid_job_point_t *slice_origin_list_points(const slice_origin_t *origin, const slice_axis_t *x,
                                           const slice_axis_t *y);

// Returns a grid of `quantity_name` over `x` and `y`, whose values the caller fills.
result_grid_t *slice_origin_create_grid(const slice_origin_t *origin, const char *quantity_name,
                                        const slice_axis_t *x, const slice_axis_t *y);

#endif
