// Uses control points to find the cubature cells whose nodes have missed a feature.
#include "suite/numerics/cubature_cells.h"

#include <math.h>

// A control point contradicts a cell if it exceeds the four surrounding nodes by this factor. The
// value is empirical: a lower one splits cells at smooth maxima, and a higher one misses weak
// lobes.
constexpr float MAX_MAGNITUDE_RATIO = 1.5f;
// Far below every tolerance, because a control point may have hit only the tail of a missed lobe.
constexpr double MIN_MISSED_MASS = 1e-8;
// A band that lies between two rows of nodes covers at most this fraction of a cell: the largest
// gap in KRONROD_ABSCISSAE.
constexpr float MAX_HIDDEN_FRACTION = 0.224f;
// Moves a point across a cell's edge: at least one ulp for coordinates up to 16 in magnitude.
constexpr float EDGE_OFFSET = 1e-6f;

void cubature_add_control_points(cubature_t *cubature, size_t count, const vec3_batch_t *wi) {
    cubature->integrand(cubature->context, count, wi, &cubature->values);
    chart_compute_coordinates(&cubature->chart, count, wi, &cubature->points);
    float magnitudes[BATCH_CAPACITY] = {};
    for (int k = 0; k < CUBATURE_COMPONENTS; k++)
        for (size_t i = 0; i < count && (cubature->component_mask >> k & 1u); i++)
            magnitudes[i] += fabsf(cubature->values.components[k][i]);
    guint first_index = cubature->control_points->len;
    g_array_set_size(cubature->control_points, first_index + (guint)count);
    for (size_t i = 0; i < count; i++) {
        control_point_t *point =
            &g_array_index(cubature->control_points, control_point_t, first_index + i);
        *point = (control_point_t){
            {cubature->points.coordinates[AXIS_PHI][i], cubature->points.coordinates[AXIS_X][i]},
            magnitudes[i] * cubature->points.jacobian[i],
            0};
        point->cell_index = grid_find_cell(&cubature->grid, point->coordinates);
    }
}

static control_point_t get_node(const cubature_cell_t *cell, int node) {
    return (control_point_t){
        {cell->lower_bound[AXIS_PHI] +
             cell->width[AXIS_PHI] * KRONROD_ABSCISSAE[node / KRONROD_ORDER],
         cell->lower_bound[AXIS_X] + cell->width[AXIS_X] * KRONROD_ABSCISSAE[node % KRONROD_ORDER]},
        cell->node_magnitudes[node],
        0};
}

// Returns the node of the largest magnitude times `sign`, among `count` nodes that are `stride`
// apart.
static int find_extreme_node(const cubature_cell_t *cell, float sign, int first_index, int stride,
                             int count) {
    int extreme_node = first_index;
    for (int node = first_index; node < first_index + stride * count; node += stride)
        if (sign * cell->node_magnitudes[node] > sign * cell->node_magnitudes[extreme_node])
            extreme_node = node;
    return extreme_node;
}

void control_point_add_peak(cubature_t *cubature, int index) {
    const cubature_cell_t *cell = cubature_get_cell(cubature, (size_t)index);
    control_point_t peak = get_node(cell, find_extreme_node(cell, 1, 0, 1, KRONROD_NODE_COUNT));
    peak.cell_index = index;
    g_array_append_val(cubature->control_points, peak);
}

static cubature_cell_t *find_leaf(const cubature_t *cubature, control_point_t *point) {
    cubature_cell_t *cell = cubature_get_cell(cubature, (size_t)point->cell_index);
    while (cell->first_child_index) {
        bool is_upper_half = point->coordinates[cell->split_axis] >=
                             cubature_get_cell(cubature, (size_t)cell->first_child_index + 1)
                                 ->lower_bound[cell->split_axis];
        point->cell_index = cell->first_child_index + is_upper_half;
        cell = cubature_get_cell(cubature, (size_t)point->cell_index);
    }
    return cell;
}

// Evaluates the polynomial through the node magnitudes of `cell`, in Lagrange's form.
static float interpolate_magnitude(const cubature_cell_t *cell, const float fraction[AXIS_COUNT]) {
    float basis[AXIS_COUNT][KRONROD_ORDER], sum = 0;
#pragma GCC unroll 7
    for (int i = 0; i < KRONROD_ORDER; i++) {
        basis[AXIS_PHI][i] = basis[AXIS_X][i] = 1;
#pragma GCC unroll 7
        for (int k = 0; k < KRONROD_ORDER; k++)
            for (int axis = 0; axis < AXIS_COUNT && k != i; axis++)
                basis[axis][i] *= (fraction[axis] - KRONROD_ABSCISSAE[k]) *
                                  (1 / (KRONROD_ABSCISSAE[i] - KRONROD_ABSCISSAE[k]));
    }
    for (int i = 0; i < KRONROD_ORDER; i++)
        for (int j = 0; j < KRONROD_ORDER; j++)
            sum += basis[AXIS_PHI][i] * basis[AXIS_X][j] *
                   cell->node_magnitudes[i * KRONROD_ORDER + j];
    return sum;
}

// The position of a control point among the nodes of its leaf.
typedef struct {
    float fraction[AXIS_COUNT];         // of the leaf's width
    float min_magnitude, max_magnitude; // of the four surrounding nodes
    float gap_area;                     // between those nodes
    int split_axis;                     // along which the nearest node is farther away
} node_gap_t;

static node_gap_t find_node_gap(const cubature_cell_t *leaf, const control_point_t *point) {
    node_gap_t gap = {.gap_area = 1};
    int lower_node[AXIS_COUNT] = {};
    float node_distance[AXIS_COUNT];
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        float fraction = (point->coordinates[axis] - leaf->lower_bound[axis]) / leaf->width[axis];
        for (int node = 1; node < KRONROD_ORDER - 1; node++)
            lower_node[axis] += fraction >= KRONROD_ABSCISSAE[node];
        const float *node = &KRONROD_ABSCISSAE[lower_node[axis]];
        gap.fraction[axis] = fraction;
        gap.gap_area *= (node[1] - node[0]) * leaf->width[axis];
        node_distance[axis] = MIN(fraction - node[0], node[1] - fraction) * leaf->width[axis];
    }
    const float *row =
        &leaf->node_magnitudes[lower_node[AXIS_PHI] * KRONROD_ORDER + lower_node[AXIS_X]];
    const float *next_row = row + KRONROD_ORDER;
    gap.min_magnitude = MIN(MIN(row[0], row[1]), MIN(next_row[0], next_row[1]));
    gap.max_magnitude = MAX(MAX(row[0], row[1]), MAX(next_row[0], next_row[1]));
    gap.split_axis = node_distance[AXIS_X] > node_distance[AXIS_PHI] ? AXIS_X : AXIS_PHI;
    return gap;
}

// Raises the errors of the leaf of `point` to the mass of a band that has the point's deviation
// from the nodes, such as a row of a table that lies between them. Returns whether they changed.
static bool raise_leaf_errors(cubature_t *cubature, const control_point_t *point,
                              const node_gap_t *gap) {
    size_t index = (size_t)point->cell_index;
    cubature_cell_t *leaf = cubature_get_cell(cubature, index);
    float band_area = MAX_HIDDEN_FRACTION * leaf->width[AXIS_PHI] * leaf->width[AXIS_X] *
                      cubature_get_coherence_factor(cubature, leaf);
    float mass = band_area *
                 MAX(point->magnitude - gap->max_magnitude, gap->min_magnitude - point->magnitude);
    if (mass < MIN_MISSED_MASS)
        return false;
    float error_sum = 0, total_sum = 0;
    for (int k = 0; k < CUBATURE_COMPONENTS; k++) {
        error_sum += leaf->error[k];
        total_sum += fabsf(leaf->total[k]);
    }
    // A smooth extremum also lies outside the range of the nodes, but the polynomial follows it.
    if (mass > error_sum)
        mass = fminf(
            mass, band_area * fabsf(point->magnitude - interpolate_magnitude(leaf, gap->fraction)));
    // The magnitude does not tell the components apart, so each gets its share of the integral.
    float max_raised_error = 0;
    for (int k = 0; k < CUBATURE_COMPONENTS && mass > error_sum && total_sum > 0; k++) {
        float error = mass * (fabsf(leaf->total[k]) / total_sum);
        if (error > leaf->error[k]) {
            leaf->error[k] = error;
            max_raised_error = MAX(max_raised_error, error);
        }
    }
    if (max_raised_error > *cubature_get_split_priority(cubature, index) && max_raised_error > 0) {
        leaf->split_axis = gap->split_axis;
        cubature_set_split_priority(cubature, index, max_raised_error);
    }
    return max_raised_error > 0;
}

// Returns whether the errors of the point's leaf were raised.
static bool check_control_point(cubature_t *cubature, control_point_t *point,
                                GArray *unresolved_cells) {
    // A cell that has been split has a negative priority, which is faster to read than the cell.
    if (point->is_resolved &&
        *cubature_get_split_priority(cubature, (size_t)point->cell_index) >= 0)
        return false;
    cubature_cell_t *leaf = find_leaf(cubature, point);
    node_gap_t gap = find_node_gap(leaf, point);
    double missed_mass = (double)(point->magnitude - gap.max_magnitude) * gap.gap_area;
    point->is_resolved = point->magnitude <= MAX_MAGNITUDE_RATIO * gap.max_magnitude ||
                         missed_mass < MIN_MISSED_MASS;
    if (point->is_resolved)
        return raise_leaf_errors(cubature, point, &gap);
    cubature->missed_mass += missed_mass;
    leaf->split_axis = gap.split_axis;
    size_t index = (size_t)point->cell_index;
    g_array_append_val(unresolved_cells, index);
    return false;
}

// Adds the largest and the smallest node on each edge of `leaf` as control points for its
// neighbors. This follows a thin ridge or groove, such as an anisotropic highlight or a row of a
// table, beyond the cell in which it was found.
static void add_edge_points(cubature_t *cubature, const cubature_cell_t *leaf) {
    for (int k = 0; k < 4 * AXIS_COUNT; k++) {
        int axis = k / 4, is_upper_edge = k / 2 % 2;
        int normal_stride = axis == AXIS_PHI ? KRONROD_ORDER : 1,
            edge_stride = KRONROD_ORDER / normal_stride;
        // Skip the corners: they are already nodes of a neighbor, or will be after it is split.
        control_point_t point =
            get_node(leaf, find_extreme_node(leaf, k % 2 ? -1 : 1,
                                             is_upper_edge * (KRONROD_ORDER - 1) * normal_stride +
                                                 edge_stride,
                                             edge_stride, KRONROD_ORDER - 2));
        point.coordinates[axis] += is_upper_edge ? EDGE_OFFSET : -EDGE_OFFSET;
        if (fabsf(point.coordinates[AXIS_PHI]) > (float)M_PI)
            point.coordinates[AXIS_PHI] = -copysignf((float)M_PI, point.coordinates[AXIS_PHI]);
        if (point.coordinates[AXIS_X] > 0 || point.coordinates[AXIS_X] < CHART_X_MIN)
            continue;
        point.cell_index = grid_find_cell(&cubature->grid, point.coordinates);
        g_array_append_val(cubature->control_points, point);
    }
}

bool control_point_find_unresolved_cells(cubature_t *cubature, GArray *unresolved_cells) {
    for (size_t i = cubature->visited_cell_count; i < cubature->cells->len; i++)
        if (!cubature_get_cell(cubature, i)->first_child_index)
            add_edge_points(cubature, cubature_get_cell(cubature, i));
    cubature->visited_cell_count = cubature->cells->len;
    bool has_raised_errors = false;
    cubature->missed_mass = 0;
    for (size_t i = 0; i < cubature->control_points->len; i++)
        has_raised_errors |= check_control_point(
            cubature, &g_array_index(cubature->control_points, control_point_t, i),
            unresolved_cells);
    return has_raised_errors;
}
