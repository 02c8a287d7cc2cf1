// The SIMD implementation of the Lobatto-Kronrod rule, with one cell per lane.
#include "suite/numerics/kronrod_rule.h"
#include "suite/numerics/lanes.h"

static const float KRONROD_WEIGHTS[KRONROD_ORDER] = {77.0f / 2940,  432.0f / 2940, 625.0f / 2940,
                                                     672.0f / 2940, 625.0f / 2940, 432.0f / 2940,
                                                     77.0f / 2940};
static const float LOBATTO_WEIGHTS[KRONROD_ORDER] = {1.0f / 12, 0, 5.0f / 12, 0,
                                                     5.0f / 12, 0, 1.0f / 12};

// A null rule gives 0 for polynomials of low degree, so its result measures the error. A single one
// also gives 0 for a crease at certain positions, and for two steps that cancel, so each axis has
// four (Berntsen and Espelid 1991). The even rule is the Kronrod rule minus the Lobatto rule, and
// the odd rule is the even one times a linear ramp. Each is applied to the integral along the other
// axis, and to the first moment along it, which shows a feature that crosses the cell obliquely.
typedef struct {
    vf even, odd;
} null_sums_t;

// Returns the ramp that runs from -1 to 1 across a cell.
VF_INLINE float get_ramp(size_t node) {
    return 2 * KRONROD_ABSCISSAE[node] - 1;
}

VF_INLINE void add_node(size_t node, vf value, null_sums_t *sums) {
    float weight = KRONROD_WEIGHTS[node] - LOBATTO_WEIGHTS[node];
    sums->even += weight * value;
    sums->odd += weight * get_ramp(node) * value;
}

VF_INLINE void add_row(float weight, null_sums_t row, null_sums_t *sums) {
    sums->even += weight * row.even;
    sums->odd += weight * row.odd;
}

VF_INLINE vf get_max_magnitude(null_sums_t sums) {
    return vf_max(vf_abs(sums.even), vf_abs(sums.odd));
}

void SC_ISA_SYMBOL(kronrod_compute_nodes)(const kronrod_cells_t *cells, chart_points_t *nodes) {
    for (size_t node = 0; node < KRONROD_NODE_COUNT; node++) {
        const float fraction[AXIS_COUNT] = {KRONROD_ABSCISSAE[node / KRONROD_ORDER],
                                            KRONROD_ABSCISSAE[node % KRONROD_ORDER]};
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            for (size_t c = 0; c < KRONROD_GROUP_SIZE; c += VF_LANES)
                vf_store(vf_load(cells->lower_bound[axis] + c) +
                             vf_load(cells->width[axis] + c) * fraction[axis],
                         nodes->coordinates[axis] + node * KRONROD_GROUP_SIZE + c);
    }
}

void SC_ISA_SYMBOL(kronrod_integrate_cells)(const kronrod_cells_t *cells,
                                            const chart_points_t *nodes, const float *values,
                                            float *node_magnitudes, kronrod_sums_t *sums) {
    for (size_t c = 0; c < KRONROD_GROUP_SIZE; c += VF_LANES) {
        vf moments[MOMENT_COUNT] = {};
        null_sums_t of_integral[AXIS_COUNT] = {}, of_moment[AXIS_COUNT] = {};
        for (size_t i = 0; i < KRONROD_ORDER; i++) {
            vf row_sum = {}, row_moment_t = {};
            null_sums_t row_null_sums = {};
#pragma GCC unroll 7
            for (size_t j = 0; j < KRONROD_ORDER; j++) {
                size_t index = (i * KRONROD_ORDER + j) * KRONROD_GROUP_SIZE + c;
                vf v = vf_load(values + index) * vf_load(nodes->jacobian + index);
                vf_store(vf_load(node_magnitudes + index) + vf_abs(v), node_magnitudes + index);
                row_sum += KRONROD_WEIGHTS[j] * v;
                row_moment_t += KRONROD_WEIGHTS[j] * KRONROD_ABSCISSAE[j] * v;
                add_node(j, v, &row_null_sums);
            }
            moments[MOMENT_1] += KRONROD_WEIGHTS[i] * row_sum;
            moments[MOMENT_S] += KRONROD_WEIGHTS[i] * KRONROD_ABSCISSAE[i] * row_sum;
            moments[MOMENT_T] += KRONROD_WEIGHTS[i] * row_moment_t;
            moments[MOMENT_ST] += KRONROD_WEIGHTS[i] * KRONROD_ABSCISSAE[i] * row_moment_t;
            add_node(i, row_sum, &of_integral[AXIS_PHI]);
            add_node(i, 2 * row_moment_t - row_sum, &of_moment[AXIS_PHI]);
            add_row(KRONROD_WEIGHTS[i], row_null_sums, &of_integral[AXIS_X]);
            add_row(KRONROD_WEIGHTS[i] * get_ramp(i), row_null_sums, &of_moment[AXIS_X]);
        }
        vf area = vf_load(cells->width[AXIS_PHI] + c) * vf_load(cells->width[AXIS_X] + c);
        for (int k = 0; k < MOMENT_COUNT; k++)
            vf_store(moments[k] * area, sums->moments[k] + c);
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            vf_store(
                vf_max(get_max_magnitude(of_integral[axis]), get_max_magnitude(of_moment[axis])) *
                    area,
                sums->error[axis] + c);
    }
}
