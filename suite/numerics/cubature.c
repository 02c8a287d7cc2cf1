// The refinement loop of the cubature, and its error estimates.
#include "suite/numerics/cubature_cells.h"

#include "suite/numerics/random.h"

#include <gsl/gsl_sort_float.h>
#include <math.h>
#include <string.h>

enum {
    SPLITS_PER_GROUP = KRONROD_GROUP_SIZE / 2,
    MAX_SPLITS_PER_ROUND = 16 * SPLITS_PER_GROUP,
    // A round splits one more group for each this many cells, to amortize the search for the worst.
    CELLS_PER_EXTRA_GROUP = 1024,
    ROUNDS_PER_RECOMPUTATION = 64, // see recompute_totals
    // Control points may add this many cells beyond `max_cells`. The value is empirical.
    EXTRA_CELL_BUDGET = 384,
};

// The integral is unresolved if the mass below CHART_X_MIN exceeds the first value, or if it
// exceeds the second while the integrand still grows inward. Both are empirical.
constexpr double MAX_CUTOFF_MASS = 1e-2;
constexpr double NEGLIGIBLE_CUTOFF_MASS = 1e-8;

// A cell is split at a pseudorandom position within this fraction of its width from the middle.
// With exact halves, all cells along a step that follows an axis would have the same error. After
// two splits, this range moves the step by more than the largest gap between nodes, 0.22.
constexpr double MAX_SPLIT_OFFSET = 0.15;

// The cells' errors have independent signs, so they add in quadrature, like standard deviations.
// The bound is this multiple of that sum.
constexpr double ERROR_MARGIN = 3;

cubature_t *cubature_create(void) {
    cubature_t *cubature = g_aligned_alloc0(1, sizeof *cubature, alignof(cubature_t));
    cubature->cells = g_array_new(FALSE, FALSE, sizeof(cubature_cell_t));
    cubature->split_priorities = g_array_new(FALSE, FALSE, sizeof(float));
    cubature->control_points = g_array_new(FALSE, FALSE, sizeof(control_point_t));
    return cubature;
}

void cubature_free(cubature_t *cubature) {
    g_array_unref(cubature->cells);
    g_array_unref(cubature->split_priorities);
    g_array_unref(cubature->control_points);
    g_aligned_free(cubature);
}

// Adds `leaf` to the running sums if `sign` is 1, or removes it if `sign` is -1.
static void accumulate_leaf(cubature_t *cubature, const cubature_cell_t *leaf, double sign) {
    for (int k = 0; k < CUBATURE_COMPONENTS; k++) {
        cubature->total[k] += sign * leaf->total[k];
        cubature->squared_error[k] += sign * leaf->error[k] * leaf->error[k];
    }
}

static void store_leaf_sums(cubature_t *cubature, size_t index, size_t lane,
                            const kronrod_sums_t *sums, const float *node_magnitudes) {
    cubature_cell_t *leaf = cubature_get_cell(cubature, index);
    float max_error[AXIS_COUNT] = {};
    float coherence_factor = cubature_get_coherence_factor(cubature, leaf);
    for (int k = 0; k < CUBATURE_COMPONENTS; k++) {
        leaf->total[k] = sums[k].moments[MOMENT_1][lane];
        const float error[AXIS_COUNT] = {sums[k].error[AXIS_PHI][lane],
                                         coherence_factor * sums[k].error[AXIS_X][lane]};
        leaf->error[k] = error[AXIS_PHI] + error[AXIS_X];
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            max_error[axis] = MAX(max_error[axis], error[axis]);
    }
    for (int m = 0; m < MOMENT_COUNT; m++)
        for (int k = 0; k < GRID_CHANNELS; k++)
            leaf->moments[m][k] = sums[k].moments[m][lane];
    for (size_t node = 0; node < KRONROD_NODE_COUNT; node++)
        leaf->node_magnitudes[node] = node_magnitudes[node * KRONROD_GROUP_SIZE + lane];
    leaf->split_axis = max_error[AXIS_X] >= max_error[AXIS_PHI] ? AXIS_X : AXIS_PHI;
    cubature_set_split_priority(cubature, index, max_error[AXIS_PHI] + max_error[AXIS_X]);
    accumulate_leaf(cubature, leaf, 1);
}

// Integrates the cells from `first_index` to the end. Their bounds must be set.
static void integrate_cells(cubature_t *cubature, size_t first_index) {
    size_t end_index = cubature->cells->len;
    g_array_set_size(cubature->split_priorities, cubature->cells->len);
    for (; first_index < end_index; first_index += KRONROD_GROUP_SIZE) {
        kronrod_cells_t group;
        for (size_t lane = 0; lane < KRONROD_GROUP_SIZE; lane++) {
            const cubature_cell_t *bounds =
                cubature_get_cell(cubature, MIN(first_index + lane, end_index - 1));
            for (int axis = 0; axis < AXIS_COUNT; axis++) {
                group.lower_bound[axis][lane] = bounds->lower_bound[axis];
                group.width[axis][lane] = bounds->width[axis];
            }
        }
        kronrod_compute_nodes(&group, &cubature->points);
        chart_compute_directions(&cubature->chart, KRONROD_BATCH_SIZE, &cubature->points,
                                 &cubature->wi);
        cubature->integrand(cubature->context, KRONROD_BATCH_SIZE, &cubature->wi,
                            &cubature->values);

        alignas(64) float node_magnitudes[KRONROD_BATCH_SIZE] = {};
        kronrod_sums_t sums[CUBATURE_COMPONENTS] = {};
        for (int k = 0; k < CUBATURE_COMPONENTS; k++)
            if (cubature->component_mask >> k & 1u)
                kronrod_integrate_cells(&group, &cubature->points, cubature->values.components[k],
                                        node_magnitudes, &sums[k]);
        for (size_t lane = 0; lane < KRONROD_GROUP_SIZE && first_index + lane < end_index; lane++)
            store_leaf_sums(cubature, first_index + lane, lane, sums, node_magnitudes);
    }
}

// Estimates the integral below CHART_X_MIN. Near the mirror direction a resolved integrand is
// proportional to the Jacobian, exp(2x), whose tail integrates to half of its last value. If the
// integrand does not decay there, the tail is unbounded.
static double estimate_cutoff_mass(const cubature_t *cubature) {
    double mass = 0, outer_mass = 0;
    for (int i = 0; i < cubature->grid.cell_counts[AXIS_PHI]; i++) {
        const cubature_cell_t *innermost_cell =
            cubature_get_cell(cubature, (size_t)i * (size_t)cubature->grid.cell_counts[AXIS_X]);
        const float *middle_row =
            &innermost_cell->node_magnitudes[(size_t)(KRONROD_ORDER / 2) * KRONROD_ORDER];
        mass += 0.5 * middle_row[0] * innermost_cell->width[AXIS_PHI];
        outer_mass += 0.5 * middle_row[1] * innermost_cell->width[AXIS_PHI];
    }
    return mass > MAX_CUTOFF_MASS || (mass > outer_mass && mass > NEGLIGIBLE_CUTOFF_MASS) ? INFINITY
                                                                                          : mass;
}

static void reset_state(cubature_t *cubature, const chart_t *chart, const grid_t *grid,
                        unsigned component_mask, cubature_integrand_t *integrand, void *context) {
    cubature->chart = *chart;
    cubature->grid = *grid;
    cubature->component_mask = component_mask;
    cubature->is_noisy = false;
    cubature->integrand = integrand;
    cubature->context = context;
    cubature->missed_mass = cubature->cutoff_mass = 0;
    memset(cubature->total, 0, sizeof cubature->total);
    memset(cubature->squared_error, 0, sizeof cubature->squared_error);
    g_array_set_size(cubature->control_points, 0);
    cubature->visited_cell_count = (size_t)grid_get_cell_count(grid);
    g_array_set_size(cubature->cells, (guint)grid_get_cell_count(grid));
    for (int root_index = 0; root_index < grid_get_cell_count(grid); root_index++) {
        const int interval[AXIS_COUNT] = {root_index / grid->cell_counts[AXIS_X],
                                          root_index % grid->cell_counts[AXIS_X]};
        cubature_cell_t *leaf = cubature_get_cell(cubature, (size_t)root_index);
        leaf->root_index = root_index;
        leaf->first_child_index = 0;
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            leaf->lower_bound[axis] = grid->knots[axis][interval[axis]];
            leaf->width[axis] = grid->knots[axis][interval[axis] + 1] - leaf->lower_bound[axis];
        }
    }
}

void cubature_start(cubature_t *cubature, const chart_t *chart, const grid_t *grid,
                    unsigned component_mask, cubature_integrand_t *integrand, void *context) {
    reset_state(cubature, chart, grid, component_mask, integrand, context);
    integrate_cells(cubature, 0);
    cubature->cutoff_mass = estimate_cutoff_mass(cubature);
}

void cubature_integrate_on_cells(cubature_t *cubature, const cubature_t *source, void *context) {
    reset_state(cubature, &source->chart, &source->grid, source->component_mask, source->integrand,
                context);
    size_t root_count = cubature->cells->len;
    cubature->is_noisy = source->is_noisy;
    g_array_set_size(cubature->split_priorities, (guint)root_count);
    for (size_t i = 0; i < root_count; i++) {
        cubature_get_cell(cubature, i)->first_child_index = -1; // only their bounds are used
        *cubature_get_split_priority(cubature, i) = -1;
    }
    for (size_t i = 0; i < source->cells->len; i++)
        if (!cubature_get_cell(source, i)->first_child_index)
            g_array_append_vals(cubature->cells, cubature_get_cell(source, i), 1);
    integrate_cells(cubature, root_count);
    cubature->cutoff_mass = source->cutoff_mass;
}

// Appends the two parts of leaf `index`, without integrating them.
static void bisect_cell(cubature_t *cubature, size_t index) {
    cubature_cell_t *parent = cubature_get_cell(cubature, index);
    if (parent->first_child_index || parent->width[parent->split_axis] <= MIN_CELL_WIDTH)
        return;
    control_point_add_peak(cubature, (int)index);
    accumulate_leaf(cubature, parent, -1);
    *cubature_get_split_priority(cubature, index) = -1;
    cubature_cell_t halves[2] = {*parent, *parent};
    int axis = parent->split_axis;
    uint64_t random_state = index;
    double fraction = 0.5 + MAX_SPLIT_OFFSET * (2 * random_next(&random_state) - 1);
    halves[1].lower_bound[axis] += (float)fraction * parent->width[axis];
    halves[0].width[axis] = halves[1].lower_bound[axis] - parent->lower_bound[axis];
    halves[1].width[axis] -= halves[0].width[axis];
    parent->first_child_index = (int)cubature->cells->len;
    g_array_append_vals(cubature->cells, halves, 2);
}

static bool split_cells(cubature_t *cubature, const size_t *indices, size_t count) {
    size_t first_index = cubature->cells->len;
    for (size_t i = 0; i < count; i++)
        bisect_cell(cubature, indices[i]);
    integrate_cells(cubature, first_index);
    return cubature->cells->len > first_index;
}

static bool split_worst_cells(cubature_t *cubature) {
    size_t worst_indices[MAX_SPLITS_PER_ROUND];
    size_t count = MIN(SPLITS_PER_GROUP * (1 + cubature->cells->len / CELLS_PER_EXTRA_GROUP),
                       MAX_SPLITS_PER_ROUND);
    gsl_sort_float_largest_index(worst_indices, count, cubature_get_split_priority(cubature, 0), 1,
                                 cubature->cells->len);
    return split_cells(cubature, worst_indices, count);
}

static double estimate_rule_error(const cubature_t *cubature, int component) {
    return ERROR_MARGIN * sqrt(fmax(cubature->squared_error[component], 0));
}

// Sums the leaves again. Adding and then removing a very large cell cancels the small cells out of
// the running sums.
static void recompute_totals(cubature_t *cubature) {
    memset(cubature->total, 0, sizeof cubature->total);
    memset(cubature->squared_error, 0, sizeof cubature->squared_error);
    for (size_t i = 0; i < cubature->cells->len; i++)
        if (!cubature_get_cell(cubature, i)->first_child_index)
            accumulate_leaf(cubature, cubature_get_cell(cubature, i), 1);
}

static bool has_converged(const cubature_t *cubature, double target_error) {
    for (int k = 0; k < CUBATURE_COMPONENTS; k++)
        if (estimate_rule_error(cubature, k) > target_error * fmax(1, fabs(cubature->total[k])))
            return false;
    return true;
}

bool cubature_refine(cubature_t *cubature, double target_error, size_t max_cells) {
    g_autoptr(GArray) unresolved_cells = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (;;) {
        bool is_stalled = false;
        for (int round = 0; round < ROUNDS_PER_RECOMPUTATION && !is_stalled &&
                            !has_converged(cubature, target_error);
             round++)
            is_stalled = cubature->cells->len >= max_cells || !split_worst_cells(cubature);
        recompute_totals(cubature);
        if (!is_stalled && !has_converged(cubature, target_error))
            continue;
        g_array_set_size(unresolved_cells, 0);
        if (!cubature->is_noisy && control_point_find_unresolved_cells(cubature, unresolved_cells))
            recompute_totals(cubature);
        if (!is_stalled && unresolved_cells->len == 0 && !has_converged(cubature, target_error))
            continue;
        // A missed lobe is worse than a known error, so control points may exceed the budget.
        if (cubature->cells->len >= max_cells + EXTRA_CELL_BUDGET ||
            !split_cells(cubature, (const size_t *)(void *)unresolved_cells->data,
                         unresolved_cells->len))
            return !is_stalled && cubature->cells->len < max_cells + EXTRA_CELL_BUDGET;
    }
}

void cubature_enable_noisy_mode(cubature_t *cubature) {
    cubature->is_noisy = true;
}

size_t cubature_get_cell_count(const cubature_t *cubature) {
    return cubature->cells->len;
}

integral_estimate_t cubature_get_total(const cubature_t *cubature, int component) {
    double unresolved_mass = cubature->total[component] != 0 || isinf(cubature->cutoff_mass)
                                 ? cubature->missed_mass + cubature->cutoff_mass
                                 : 0;
    return (integral_estimate_t){cubature->total[component],
                                 estimate_rule_error(cubature, component) + unresolved_mass};
}

void cubature_compute_regions(const cubature_t *cubature, grid_regions_t *regions) {
    grid_moments_t moments = {};
    for (size_t i = 0; i < cubature->cells->len; i++) {
        const cubature_cell_t *leaf = cubature_get_cell(cubature, i);
        if (leaf->first_child_index)
            continue;
        // The root's coordinates are offset + scale * the leaf's own.
        const cubature_cell_t *root = cubature_get_cell(cubature, (size_t)leaf->root_index);
        float offset[AXIS_COUNT], scale[AXIS_COUNT];
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            offset[axis] = (leaf->lower_bound[axis] - root->lower_bound[axis]) / root->width[axis];
            scale[axis] = leaf->width[axis] / root->width[axis];
        }
        float (*sum)[GRID_CHANNELS] = moments.cells[leaf->root_index];
        const float (*m)[GRID_CHANNELS] = leaf->moments;
        for (int k = 0; k < GRID_CHANNELS; k++) {
            float t = offset[AXIS_X] * m[MOMENT_1][k] + scale[AXIS_X] * m[MOMENT_T][k];
            float scaled_st = offset[AXIS_X] * m[MOMENT_S][k] + scale[AXIS_X] * m[MOMENT_ST][k];
            sum[MOMENT_1][k] += m[MOMENT_1][k];
            sum[MOMENT_S][k] +=
                offset[AXIS_PHI] * m[MOMENT_1][k] + scale[AXIS_PHI] * m[MOMENT_S][k];
            sum[MOMENT_T][k] += t;
            sum[MOMENT_ST][k] += offset[AXIS_PHI] * t + scale[AXIS_PHI] * scaled_st;
        }
    }
    memset(regions, 0, sizeof *regions);
    grid_accumulate_moments(&cubature->grid, &moments, regions);
}
