// Adaptive integration of several components of a black-box function over a hemisphere.
//
// An error estimate cannot detect a lobe that lies between the nodes. The cubature therefore also
// keeps control points, which are values of the integrand at other directions. If a control point
// is well above the nodes around it, its cell is split until the two agree. If it differs
// less, or is below them, the difference sets a lower bound on the cell's error.
#ifndef SC_NUMERICS_CUBATURE_H
#define SC_NUMERICS_CUBATURE_H

#include "suite/numerics/kronrod_rule.h"

enum { CUBATURE_COMPONENTS = 10 }; // the first GRID_CHANNELS are also available per region

typedef struct {
    alignas(64) float components[CUBATURE_COMPONENTS][BATCH_CAPACITY];
} cubature_values_t;

// Evaluates the integrand at `count` directions `wi`. Fills the components in use with finite
// values per unit solid angle.
typedef void cubature_integrand_t(void *context, size_t count, const vec3_batch_t *wi,
                                  cubature_values_t *values);

typedef struct {
    double value, error;
} integral_estimate_t;

typedef struct cubature cubature_t;

// Allocates a cubature, which can be reused for any number of integrals.
cubature_t *cubature_create(void);

// Frees `cubature`.
void cubature_free(cubature_t *cubature);

// Starts a new integral of the components in `component_mask`, and integrates each cell of `grid`
// once. `context` is passed to `integrand`.
void cubature_start(cubature_t *cubature, const chart_t *chart, const grid_t *grid,
                    unsigned component_mask, cubature_integrand_t *integrand, void *context);

// Evaluates the integrand at `count` directions `wi` on the chart's side, and keeps the values as
// control points.
void cubature_add_control_points(cubature_t *cubature, size_t count, const vec3_batch_t *wi);

// Splits cells until each component's error is below `target_error` * max(1, |value|). Returns
// false if that needs more than `max_cells` cells.
bool cubature_refine(cubature_t *cubature, double target_error, size_t max_cells);

// Ignores control points until the next cubature_start. Use it for a stochastic integrand, whose
// noise would contradict the nodes everywhere.
void cubature_enable_noisy_mode(cubature_t *cubature);

// Integrates the integrand of `source`, with another `context`, over the leaf cells of `source`,
// without refinement. Only in noisy mode may `cubature` be refined afterwards.
void cubature_integrate_on_cells(cubature_t *cubature, const cubature_t *source, void *context);

// Returns the number of cells, including those that have been split.
size_t cubature_get_cell_count(const cubature_t *cubature);

// Returns the integral of `component` and its error bound. The bound is infinite if a lobe is too
// narrow for float directions.
integral_estimate_t cubature_get_total(const cubature_t *cubature, int component);

// Computes the integrals of the first GRID_CHANNELS components over each region of the grid.
void cubature_compute_regions(const cubature_t *cubature, grid_regions_t *regions);

#endif
