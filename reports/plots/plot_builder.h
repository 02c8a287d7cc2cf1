// Helpers that build plots from a check's result, and the builder of each kind of plot.
#ifndef SC_REPORTS_PLOTS_PLOT_BUILDER_H
#define SC_REPORTS_PLOTS_PLOT_BUILDER_H

#include "reports/plots/plot.h"
#include "reports/result.h"

// The check being plotted, and the list that receives its plots.
typedef struct {
    const result_subject_t *subject;
    const char *subject_label; // unique within the result
    const result_check_t *check;
    grid_axes_t axes;
    GPtrArray *plots;
} plot_builder_t;

// Adds an empty plot and returns it. The check's first plot is named SUBJECT-CHECK, and later ones
// also get `suffix`. If `grid` is not NULL, the subtitle lists the inputs that it holds fixed.
plot_t *plot_builder_add_plot(const plot_builder_t *builder, const char *suffix, const char *title,
                              const result_grid_t *grid, plot_axis_t x_axis, plot_axis_t y_axis);

// Returns the check's grid of `quantity`, or NULL.
const result_grid_t *plot_builder_find_grid(const plot_builder_t *builder, const char *quantity);

// One row or axis of a grid, converted to double.
typedef struct {
    double values[GRID_MAX_COORDINATES];
} plot_values_t;

// Returns the coordinates of `axis`.
plot_values_t plot_builder_get_coordinates(const result_axis_t *axis);

// Returns the values of one row of `grid`.
plot_values_t plot_builder_get_row(const result_grid_t *grid, size_t row);

// Returns a newly allocated copy of all values of `grid`.
double *plot_builder_copy_values(const result_grid_t *grid);

// Returns a labeled axis for the angle or parameter `name`, logarithmic if the parameter is.
plot_axis_t plot_builder_make_axis(const result_subject_t *subject, const char *name);

// Adds a heatmap over the axes of `grid` and returns it. The dimensions of `heatmap` are filled in.
plot_t *plot_builder_add_heatmap(const plot_builder_t *builder, const char *suffix,
                                 const char *title, const result_grid_t *grid,
                                 plot_heatmap_t heatmap);

// Adds one curve per row of `grid`, labeled with the row's coordinate.
void plot_builder_add_row_curves(plot_t *plot, const result_grid_t *grid, plot_style_t style);

// Adds albedo curves, and a heatmap of energy gain and loss. This builder and the next four add
// nothing if the check lacks their grids.
void plot_build_albedo(const plot_builder_t *builder);

// Adds plots of the reciprocity error.
void plot_build_reciprocity(const plot_builder_t *builder);

// Adds plots that compare the sample histogram with the pdf.
void plot_build_sampler(const plot_builder_t *builder);

// Adds a polar plot of the lobes in the plane of incidence.
void plot_build_lobes(const plot_builder_t *builder);

// Adds a plot of Fresnel reflectance against the angle of incidence.
void plot_build_fresnel(const plot_builder_t *builder);

// Adds a scatter plot of the check's metric in each test case.
void plot_build_cases(const plot_builder_t *builder);

// Adds to `plots` one comparison plot per quantity that several subjects of `result` have.
void plot_build_overlays(const result_t *result, char *const *labels, GPtrArray *plots);

// Smaller relative errors are drawn at this value, which is about FLT_EPSILON (1.2e-7).
constexpr double MIN_PLOTTED_ERROR = 1e-7;

#endif
