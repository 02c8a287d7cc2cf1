// The internal state of a cubature: its tree of cells and its control points.
#ifndef SC_NUMERICS_CUBATURE_CELLS_H
#define SC_NUMERICS_CUBATURE_CELLS_H

#include "suite/numerics/cubature.h"

#include <glib.h>

// Four ulps of a coordinate between 8 and 16. The nodes of a narrower cell would coincide.
constexpr float MIN_CELL_WIDTH = 4e-6f;

typedef struct {
    float lower_bound[AXIS_COUNT], width[AXIS_COUNT];
    int first_child_index; // the second child follows it; 0 for a leaf
    int split_axis;        // along which the cell was, or would be, bisected
    int root_index;        // the grid cell that contains this cell
    float error[CUBATURE_COMPONENTS], total[CUBATURE_COMPONENTS];
    float moments[MOMENT_COUNT][GRID_CHANNELS];
    // The sum of the components' absolute values at each node, per unit area of the chart.
    float node_magnitudes[KRONROD_NODE_COUNT];
} cubature_cell_t;

typedef struct {
    float coordinates[AXIS_COUNT], magnitude;
    int cell_index;   // the leaf that contained the point when it was last checked
    bool is_resolved; // it did not contradict that leaf
} control_point_t;

struct cubature {
    chart_t chart;
    grid_t grid;
    unsigned component_mask;
    bool is_noisy;
    cubature_integrand_t *integrand;
    void *context;

    GArray *cells;            // cubature_cell_t: the grid cells, then pairs of children
    GArray *split_priorities; // float: each cell's largest error; negative if it cannot be split
    GArray *control_points;
    size_t visited_cell_count; // the first cells, whose edges need not become control points again
    double total[CUBATURE_COMPONENTS], squared_error[CUBATURE_COMPONENTS];
    double missed_mass; // the integral that control points show to be missing
    double cutoff_mass; // the estimated integral below CHART_X_MIN

    chart_points_t points;
    vec3_batch_t wi;
    cubature_values_t values;
};

// Returns cell `index`. Adding cells invalidates the pointer.
static inline cubature_cell_t *cubature_get_cell(const cubature_t *cubature, size_t index) {
    return &g_array_index(cubature->cells, cubature_cell_t, index);
}

// Returns the address of the split priority of cell `index`.
static inline float *cubature_get_split_priority(const cubature_t *cubature, size_t index) {
    return &g_array_index(cubature->split_priorities, float, index);
}

// Returns the factor on the error of `leaf` along x. For a view near the normal, a ring around the
// normal has the same position in all n cells that span one interval of the grid, so their errors
// add up to sqrt(n) times their root sum of squares. With the margin of 3 in the bound, a factor of
// 2 covers n = 36, which exceeds GRID_MAX_PHI.
static inline float cubature_get_coherence_factor(const cubature_t *cubature,
                                                  const cubature_cell_t *leaf) {
    // The ring then moves by less than one gap between nodes.
    const float max_sin_theta = 0.05f;
    const cubature_cell_t *root = cubature_get_cell(cubature, (size_t)leaf->root_index);
    return cubature->chart.sin_theta < max_sin_theta && !cubature->is_noisy &&
                   leaf->width[AXIS_X] == root->width[AXIS_X]
               ? 2
               : 1;
}

// Sets the split priority of leaf `index` to `error`, unless it is too narrow along `split_axis`.
static inline void cubature_set_split_priority(cubature_t *cubature, size_t index, float error) {
    const cubature_cell_t *leaf = cubature_get_cell(cubature, index);
    *cubature_get_split_priority(cubature, index) =
        leaf->width[leaf->split_axis] > MIN_CELL_WIDTH ? error : -1;
}

// Adds the largest node of cell `index` as a control point. Call it before the cell is split,
// because the children's nodes may miss that peak.
void control_point_add_peak(cubature_t *cubature, int index);

// Appends to `unresolved_cells` the index (size_t) of each leaf that a control point contradicts,
// and sets that leaf's `split_axis`. Updates `missed_mass`. Raises the errors of each leaf whose
// interpolant misses a control point by more than they explain, and returns whether there was one.
bool control_point_find_unresolved_cells(cubature_t *cubature, GArray *unresolved_cells);

#endif
