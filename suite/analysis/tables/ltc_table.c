// Fits an LTC to each cell of a table, independently of the other cells.
#include "suite/analysis/tables/ltc_table.h"

#include "reference/quantities.h"
#include "suite/analysis/tables/half_integral.h"
#include "suite/probes/lobe_probe.h"

#include <math.h>

constexpr double MAX_VIEW_THETA = 1.57; // radians, as in the published table
// Empirical: more quadrature points give a closer fit, at a proportional cost.
enum { FIT_POINT_COUNT = 2000, FIT_SLICE_COUNT = 8 };

static const table_layout_t LTC_LAYOUT = {
    {"alpha", "cos_o", "inv00", "inv02", "inv20", "inv22", "magnitude", "fresnel", "sphere",
     "error"},
    2,
    // Column-major, the order in which a GLSL shader constructs the matrix.
    {{LTC_INVERSE + LTC_00, LTC_INVERSE + LTC_20, LTC_INVERSE + LTC_02, LTC_INVERSE + LTC_22},
     {LTC_MAGNITUDE, LTC_FRESNEL, FIELD_NONE, LTC_SPHERE}},
    false,
    "alpha = (x / (size - 1))^2, cos_o = 1 - (y / (size - 1))^2"};

table_t *ltc_table_create_with_layout(const table_layout_t *layout, size_t size, bool is_midpoint) {
    table_t *table = table_create(layout, size - is_midpoint, size - is_midpoint);
    for (size_t i = 0; i < table->view_count; i++) {
        double coordinate = ((double)i + 0.5 * is_midpoint) / (double)(size - 1);
        table->roughness[i] = coordinate;
        table->cos_o[i] = fmax(1 - coordinate * coordinate, cos(MAX_VIEW_THETA));
    }
    return table;
}

table_t *ltc_table_create(size_t size) {
    return ltc_table_create_with_layout(&LTC_LAYOUT, size, false);
}

static void fit_cell(worker_context_t *worker, const void *, const table_location_t *location,
                     float *fields) {
    SCRATCH(worker->scratch, lobe_quadrature_t, quadrature);
    half_integral_t integral = half_integral_compute(worker, location->wo, FIT_SLICE_COUNT);
    probe_measure_lobe(worker->probe, location->wo, worker->cubature, 1, FIT_POINT_COUNT,
                       quadrature);
    // At normal incidence an engine's tangent is arbitrary, so the lobe must be axisymmetric.
    ltc_matrix_t inverse = ltc_fit_lobe(quadrature, location->view_index == 0).inverse;
    double magnitude = fmax(integral.albedo, 0);
    ltc_match_exact_lobe(quadrature, &inverse, &magnitude);
    for (int k = 0; k < LTC_ELEMENT_COUNT; k++)
        fields[LTC_INVERSE + k] = (float)inverse.elements[k];
    fields[LTC_MAGNITUDE] = (float)magnitude;
    fields[LTC_FRESNEL] = (float)fmax(integral.schlick_albedo, 0);
}

// Returns the horizon-clipped form factor of a sphere whose center direction has the cosine `z`,
// divided by `form_factor`, its value at the normal. Shaders that do not clip polygons use this.
static double compute_clipped_sphere_ratio(double z, double form_factor) {
    const double arguments[] = {sqrt(form_factor), 1, acos(z)};
    return form_factor > 0 ? REF(irradiance_sphere)->value(arguments) / (M_PI * form_factor)
                           : fmax(z, 0);
}

table_t *ltc_table_fit(const table_source_t *source, size_t size, GError **error) {
    g_autoptr(table_t) table = ltc_table_create(size);
    if (!table_fill_cells(source, fit_cell, nullptr, table, error))
        return nullptr;
    for (size_t x = 0; x < size; x++)
        for (size_t y = 0; y < size; y++)
            table_get_texel(table, x, y)[LTC_SPHERE] = (float)compute_clipped_sphere_ratio(
                2 * table->roughness[x] - 1, table->roughness[y]);
    return g_steal_pointer(&table);
}

ltc_lobe_t ltc_table_get_lobe(const table_t *table, size_t roughness_index, size_t view_index,
                              bool is_midpoint) {
    ltc_lobe_t mean_lobe = {{{0}}, 0};
    size_t corner_count = is_midpoint ? 4 : 1;
    for (size_t corner = 0; corner < corner_count; corner++) {
        const float *fields =
            table_get_cell(table, roughness_index + corner % 2, view_index + corner / 2);
        for (int k = 0; k < LTC_ELEMENT_COUNT; k++)
            mean_lobe.inverse.elements[k] += fields[LTC_INVERSE + k] / (double)corner_count;
        mean_lobe.magnitude += fields[LTC_MAGNITUDE] / (double)corner_count;
    }
    return mean_lobe;
}
