// Tabulated BRDFs: values on a grid of angles, interpolated linearly along each axis.
#include "reference/lobes.h"
#include "reference/material.h"

#include <stdlib.h>

enum { THETA_O, THETA_I, PHI_DIFFERENCE, PHI_O, AXIS_COUNT };

typedef struct {
    int node_counts[AXIS_COUNT];
} table_grid;

static table_grid make_grid(int polar_count, int azimuth_count) {
    return (table_grid){{polar_count, polar_count, 4 * polar_count, azimuth_count}};
}

typedef double node_reader(const void *source, const table_grid *grid, size_t node_index);

static double measure_node(const void *source, const table_grid *grid, size_t node_index) {
    const ref_material *material = source;
    double angles[AXIS_COUNT];
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        size_t node_count = (size_t)grid->node_counts[axis];
        double index = (double)(node_index % node_count);
        angles[axis] =
            (axis <= THETA_I ? (index + 0.5) * M_PI_2 : index * 2 * M_PI) / (double)node_count;
        node_index /= node_count;
    }
    return material->model->at(
        material->p, ref_spherical(angles[THETA_O], angles[PHI_O]),
        ref_spherical(angles[THETA_I], angles[PHI_O] + angles[PHI_DIFFERENCE]));
}

static double read_table_node(const void *source, const table_grid *grid, size_t node_index) {
    (void)grid;
    return ((const ref_table *)source)->values[node_index];
}

// Interpolates between the two nearest nodes along `axis`, and recursively along each lower axis.
// Azimuths are periodic.
static double interpolate_axis(node_reader *read_node, const void *source, const table_grid *grid,
                               const double *position, int axis, size_t node_index) {
    if (axis < 0)
        return read_node(source, grid, node_index);
    size_t node_count = (size_t)grid->node_counts[axis], low_index = (size_t)position[axis];
    double t = node_count > 1 ? position[axis] - (double)low_index : 0;
    double value = interpolate_axis(read_node, source, grid, position, axis - 1,
                                    node_index * node_count + low_index % node_count);
    if (t == 0)
        return value;
    return (1 - t) * value +
           t * interpolate_axis(read_node, source, grid, position, axis - 1,
                                node_index * node_count + (low_index + 1) % node_count);
}

// Returns the polar angle of `w` in grid units, clamped to the outermost nodes.
static double get_polar_position(ref_vec3 w, int node_count) {
    return fmin(fmax(ref_theta(w) / M_PI_2 * node_count - 0.5, 0), node_count - 1);
}

static double interpolate_table(node_reader *read_node, const void *source, table_grid grid,
                                ref_vec3 wo, ref_vec3 wi) {
    if (!ref_both_above(wo, wi))
        return 0;
    double phi_o_turns = ref_phi(wo) / (2 * M_PI), phi_i_turns = ref_phi(wi) / (2 * M_PI);
    double position[AXIS_COUNT] = {get_polar_position(wo, grid.node_counts[THETA_O]),
                                   get_polar_position(wi, grid.node_counts[THETA_I]),
                                   (1 + phi_i_turns - phi_o_turns) *
                                       grid.node_counts[PHI_DIFFERENCE],
                                   phi_o_turns * grid.node_counts[PHI_O]};
    return interpolate_axis(read_node, source, &grid, position, AXIS_COUNT - 1, 0);
}

ref_table *ref_table_measure(const ref_material *material, int polar, int turns) {
    table_grid grid = make_grid(polar, turns);
    size_t node_count = 1;
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        node_count *= (size_t)grid.node_counts[axis];
    ref_table *table = malloc(sizeof *table + node_count * sizeof *table->values);
    if (!table)
        return nullptr;
    table->polar = polar;
    table->turns = turns;
    for (size_t node_index = 0; node_index < node_count; node_index++)
        table->values[node_index] = measure_node(material, &grid, node_index);
    return table;
}

double ref_table_eval(const ref_table *table, ref_vec3 wo, ref_vec3 wi) {
    return interpolate_table(read_table_node, table, make_grid(table->polar, table->turns), wo, wi);
}

// Evaluates only the nodes that the interpolation reads, without storing a table.
static double eval_tabulated_phong(const double *p, ref_vec3 wo, ref_vec3 wi) {
    ref_material phong = ref_make_phong_material(p[0], p[1], p[2]);
    return interpolate_table(measure_node, &phong, make_grid((int)p[3], 1), wo, wi);
}

// The model is not exactly isotropic: at the pole the azimuth is arbitrary, and the surrounding
// nodes have different values.
REF_DECLARE(brdf_tabulated, "brdf_phong as read from a table with this many polar nodes", "1/sr",
            "linear interpolation", REF_BRDF, REF_PLAUSIBLE,
            .parameters = {REF_KD_KS(0.45), REF_PARAMETER("n", 0, 1e7, 1, 20, 5, .log = true),
                           REF_PARAMETER("nodes", 1, 1e4, 16, 16, 16, .whole = true)},
            .at = eval_tabulated_phong, .pdf = ref_cosine_pdf, .direction = ref_cosine_direction);
