// The tensor product of the 4-point Lobatto rule and its 7-point Kronrod extension (Gander and
// Gautschi 2000), applied to a group of cells at once. The nodes include a cell's edges, so both
// adjacent cells detect a feature on an edge.
#ifndef SC_NUMERICS_KRONROD_RULE_H
#define SC_NUMERICS_KRONROD_RULE_H

#include "suite/numerics/grid.h"

enum {
    KRONROD_ORDER = 7,
    KRONROD_NODE_COUNT = KRONROD_ORDER * KRONROD_ORDER,
    // Each cell has one lane: node n of cell c is item n * KRONROD_GROUP_SIZE + c of a batch.
    KRONROD_GROUP_SIZE = 16,
    KRONROD_BATCH_SIZE = KRONROD_NODE_COUNT * KRONROD_GROUP_SIZE,
};

// The nodes on [0, 1]: the endpoints, 1/2 +- sqrt(2/3)/2, 1/2 +- sqrt(1/5)/2, and 1/2.
static const float KRONROD_ABSCISSAE[KRONROD_ORDER] = {
    0, 0.091751710f, 0.276393202f, 0.5f, 0.723606798f, 0.908248290f, 1};

typedef struct {
    alignas(64) float lower_bound[AXIS_COUNT][KRONROD_GROUP_SIZE];
    alignas(64) float width[AXIS_COUNT][KRONROD_GROUP_SIZE];
} kronrod_cells_t;

typedef struct {
    alignas(64) float moments[MOMENT_COUNT][KRONROD_GROUP_SIZE];
    // Along each axis, the largest of four null rules. One is the Kronrod minus the Lobatto rule.
    alignas(64) float error[AXIS_COUNT][KRONROD_GROUP_SIZE];
} kronrod_sums_t;

// Computes the coordinates of the nodes of `cells`. Node (i, j), with i along phi, has the index i
// * KRONROD_ORDER + j.
typedef void kronrod_compute_nodes_fn_t(const kronrod_cells_t *cells, chart_points_t *nodes);
SC_ISA_DECLARE(kronrod_compute_nodes_fn_t, kronrod_compute_nodes);
#define kronrod_compute_nodes SC_ISA_SELECT_CURRENT(kronrod_compute_nodes)

// Integrates `values`, which are per unit solid angle, over each of `cells`. Adds |value *
// Jacobian| to each item of `node_magnitudes`.
typedef void kronrod_integrate_cells_fn_t(const kronrod_cells_t *cells, const chart_points_t *nodes,
                                          const float *values, float *node_magnitudes,
                                          kronrod_sums_t *sums);
SC_ISA_DECLARE(kronrod_integrate_cells_fn_t, kronrod_integrate_cells);
#define kronrod_integrate_cells SC_ISA_SELECT_CURRENT(kronrod_integrate_cells)

#endif
