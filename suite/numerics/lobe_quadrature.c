// Places the points of a lobe quadrature in the cells of a cubature.
#include "suite/numerics/lobe_quadrature.h"

#include "suite/numerics/cubature_cells.h"

#include <math.h>

constexpr float GOLDEN_SECTION = 0.6180339887f;

typedef struct {
    const chart_t *chart;
    lobe_quadrature_t *lobe;
    size_t point_count; // in the current batch
    chart_points_t points;
} lobe_builder_t;

static void add_point(lobe_builder_t *builder, float phi, float x, float area) {
    builder->points.coordinates[AXIS_PHI][builder->point_count] = phi;
    builder->points.coordinates[AXIS_X][builder->point_count] = x;
    builder->lobe->batches[builder->lobe->batch_count].solid_angle[builder->point_count++] = area;
}

static void finish_batch(lobe_builder_t *builder) {
    while (builder->point_count % LOBE_POINT_ALIGNMENT != 0)
        add_point(builder, 0, -1, 0);
    lobe_batch_t *batch = &builder->lobe->batches[builder->lobe->batch_count++];
    batch->count = builder->point_count;
    chart_compute_directions(builder->chart, batch->count, &builder->points, &batch->wi);
    for (size_t i = 0; i < batch->count; i++)
        batch->solid_angle[i] *= builder->points.jacobian[i];
    builder->point_count = 0;
}

// Adds a golden-ratio lattice of `count` points. It is symmetric about the center of `leaf`, so it
// integrates a linear function exactly.
static void fill_cell(lobe_builder_t *builder, const cubature_cell_t *leaf, int count,
                      float area_fraction) {
    float area = leaf->width[AXIS_PHI] * leaf->width[AXIS_X] * area_fraction;
    double lattice_offset = 0.5 - 0.5 * (count - 1) * GOLDEN_SECTION;
    float phi_fraction = (float)(lattice_offset - floor(lattice_offset)),
          step = leaf->width[AXIS_X] / (float)count;
    for (int k = 0; k < count; k++) {
        add_point(builder, leaf->lower_bound[AXIS_PHI] + leaf->width[AXIS_PHI] * phi_fraction,
                  leaf->lower_bound[AXIS_X] + step * ((float)k + 0.5f), area);
        phi_fraction += GOLDEN_SECTION - (float)(phi_fraction >= 1 - GOLDEN_SECTION);
        if (builder->point_count == BATCH_MAX)
            finish_batch(builder);
    }
}

static double get_cell_weight(const cubature_cell_t *leaf, unsigned component_mask) {
    double sum = 0;
    for (int k = 0; k < CUBATURE_COMPONENTS && !leaf->first_child_index; k++)
        sum += component_mask >> k & 1u ? fabsf(leaf->total[k]) : 0;
    return sum;
}

void lobe_distribute_points(const cubature_t *cubature, const chart_t *chart,
                            unsigned component_mask, size_t count, lobe_quadrature_t *lobe) {
    lobe_builder_t builder;
    builder.chart = chart;
    builder.lobe = lobe;
    builder.point_count = lobe->batch_count = 0;
    const float *phi = cubature->grid.knots[AXIS_PHI];
    double symmetry_factor = round(2 * M_PI / (phi[cubature->grid.cell_counts[AXIS_PHI]] - phi[0]));
    double total_weight = 0, fractional_count = 0.5;
    for (size_t i = 0; i < cubature->cells->len; i++)
        total_weight += get_cell_weight(cubature_get_cell(cubature, i), component_mask);
    for (size_t i = 0; i < cubature->cells->len && total_weight > 0 && isfinite(total_weight);
         i++) {
        const cubature_cell_t *leaf = cubature_get_cell(cubature, i);
        double expected_count =
            (double)count * get_cell_weight(leaf, component_mask) / total_weight;
        if (expected_count >= 1) {
            fill_cell(&builder, leaf, (int)round(expected_count),
                      (float)(symmetry_factor / round(expected_count)));
        } else if ((fractional_count += expected_count) >= 1) {
            // Cells with less than one point are sampled systematically, and weighted accordingly.
            fill_cell(&builder, leaf, 1, (float)(symmetry_factor / expected_count));
            fractional_count -= 1;
        }
    }
    if (builder.point_count > 0)
        finish_batch(&builder);
}
