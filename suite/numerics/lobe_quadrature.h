// A lobe as a set of weighted directions: a quadrature rule for the hemisphere whose points are
// concentrated where the energy is.
#ifndef SC_NUMERICS_LOBE_QUADRATURE_H
#define SC_NUMERICS_LOBE_QUADRATURE_H

#include "suite/numerics/cubature.h"

enum {
    LOBE_MAX_POINTS = 16 * BATCH_MAX,
    // The lane count of the widest instruction set.
    LOBE_POINT_ALIGNMENT = 16,
    // Rounding a cell's share of 1.5 points up to 2 exceeds the requested count by at most 4/3.
    LOBE_MAX_BATCHES = LOBE_MAX_POINTS * 4 / 3 / BATCH_MAX + 2,
};

typedef struct {
    size_t count; // padded to LOBE_POINT_ALIGNMENT with points of zero solid angle
    vec3_batch_t wi;
    alignas(64) float solid_angle[BATCH_CAPACITY];
    color_batch_t energy; // f cos times the solid angle
} lobe_batch_t;

typedef struct {
    size_t batch_count;
    lobe_batch_t batches[LOBE_MAX_BATCHES];
} lobe_quadrature_t;

// Distributes about `count` points, at most LOBE_MAX_POINTS, over the leaf cells of `cubature`, in
// proportion to the components in `component_mask`. `chart` maps the points to directions. If the
// cubature covers only one side of the plane of incidence, each point also represents its mirror
// image. The caller fills `energy`.
void lobe_distribute_points(const cubature_t *cubature, const chart_t *chart,
                            unsigned component_mask, size_t count, lobe_quadrature_t *lobe);

// Multiplies the values of f cos in `batch->energy` by the solid angles. Non-finite results become
// 0.
typedef void lobe_apply_weights_fn_t(lobe_batch_t *batch);
SC_ISA_DECLARE(lobe_apply_weights_fn_t, lobe_apply_weights);
#define lobe_apply_weights SC_ISA_SELECT_CURRENT(lobe_apply_weights)

// Returns the energy of the points w for which dot(normal, w) > `margin` for all four unit
// `normals`.
typedef color_t lobe_sum_energy_within_fn_t(const lobe_quadrature_t *lobe, const vec3_t normals[4],
                                            float margin);
SC_ISA_DECLARE(lobe_sum_energy_within_fn_t, lobe_sum_energy_within);
#define lobe_sum_energy_within SC_ISA_SELECT_CURRENT(lobe_sum_energy_within)

// Returns the total energy of `lobe`, which is its albedo.
static inline color_t lobe_sum_energy(const lobe_quadrature_t *lobe) {
    return lobe_sum_energy_within(lobe, (const vec3_t[4]){{{0}}}, -1);
}

#endif
