// Computes each cell with the view estimator, at texel centers.
#include "suite/analysis/tables/albedo_tables.h"

#include "suite/checks/common/energy.h"
#include "suite/checks/common/skip_reason.h"
#include "suite/platform/error.h"
#include "suite/probes/albedo_probe.h"
#include "suite/probes/schlick_split.h"

#include <gsl/gsl_integration.h>
#include <math.h>

// About 2^-11, the spacing of half floats in [0.5, 1).
constexpr double TARGET_ERROR = 5e-4;
#define AXES_DESCRIPTION "Texel centres: cos_o = (x + 0.5) / size, alpha = ((y + 0.5) / size)^2"

static const table_layout_t ALBEDO_LAYOUT = {
    {"alpha", "cos_o", "error", "albedo", "red", "green", "blue", "mean"},
    1,
    {{ALBEDO_RED, ALBEDO_RED + 1, ALBEDO_RED + 2, ALBEDO_MEAN}},
    true,
    AXES_DESCRIPTION};

static const table_layout_t DFG_LAYOUT = {{"alpha", "cos_o", "error", "scale", "bias"},
                                          1,
                                          {{DFG_SCALE, DFG_BIAS, FIELD_NONE, FIELD_NONE}},
                                          true,
                                          AXES_DESCRIPTION};

// Integrates each channel of `integrand`, and stores the error bound in `fields`.
static albedo_estimate_t integrate_channels(worker_context_t *worker,
                                            const table_location_t *location,
                                            batch_function_t *integrand, float *fields) {
    albedo_estimate_t albedo = probe_integrate_albedo(
        worker->probe, worker->view,
        &(albedo_config_t){location->wo, location->seed, TARGET_ERROR, integrand});
    fields[FIELD_ERROR_BOUND] = albedo.is_resolved ? (float)albedo.error_bound : INFINITY;
    return albedo;
}

static void compute_albedo_cell(worker_context_t *worker, const void *,
                                const table_location_t *location, float *fields) {
    albedo_estimate_t albedo =
        integrate_channels(worker, location, probe_evaluate_value_cos, fields);
    for (int c = 0; c < CHANNEL_COUNT; c++)
        fields[ALBEDO_RED + c] = (float)albedo.channels[c].value;
    fields[ALBEDO_GRAY] =
        (fields[ALBEDO_RED] + fields[ALBEDO_RED + 1] + fields[ALBEDO_RED + 2]) / CHANNEL_COUNT;
}

static void compute_dfg_cell(worker_context_t *worker, const void *,
                             const table_location_t *location, float *fields) {
    albedo_estimate_t albedo =
        integrate_channels(worker, location, probe_evaluate_schlick_split, fields);
    view_estimator_t *estimator = worker->view;
    // The delta lobes are the part of the albedo that the integrals lack. Their half vector is the
    // normal.
    double delta_albedo = 0, schlick_weight = pow(1 - location->wo.v[2], 5);
    for (int c = 0; c < CHANNEL_COUNT; c++)
        delta_albedo += (albedo.channels[c].value -
                         view_estimate_integral(estimator, COMPONENT_ALBEDO + c).value) /
                        CHANNEL_COUNT;
    fields[DFG_SCALE] =
        (float)(view_estimate_integral(estimator, COMPONENT_ALBEDO + SPLIT_R0).value +
                (1 - schlick_weight) * delta_albedo);
    fields[DFG_BIAS] =
        (float)(view_estimate_integral(estimator, COMPONENT_ALBEDO + SPLIT_R90).value +
                schlick_weight * delta_albedo);
}

static table_t *create_texel_center_table(const table_layout_t *layout, size_t size,
                                          size_t view_count) {
    table_t *table = table_create(layout, size, view_count);
    for (size_t i = 0; i < size; i++)
        table->roughness[i] = table->cos_o[i] = ((double)i + 0.5) / (double)size;
    return table;
}

// Computes 2 * integral of albedo * cos d(cos) with two Gauss-Legendre rules, whose difference
// estimates the error.
static bool add_mean_albedos(const table_source_t *source, table_t *albedo_table, GError **error) {
    enum { FINE_NODE_COUNT = 16, COARSE_NODE_COUNT = 8 };
    g_autoptr(table_t) node_table = create_texel_center_table(
        &ALBEDO_LAYOUT, albedo_table->roughness_count, FINE_NODE_COUNT + COARSE_NODE_COUNT);
    double weights[FINE_NODE_COUNT + COARSE_NODE_COUNT];
    for (size_t k = 0; k < FINE_NODE_COUNT + COARSE_NODE_COUNT; k++) {
        gsl_integration_glfixed_table *rule = gsl_integration_glfixed_table_alloc(
            k < FINE_NODE_COUNT ? FINE_NODE_COUNT : COARSE_NODE_COUNT);
        gsl_integration_glfixed_point(0, 1, k % FINE_NODE_COUNT, &node_table->cos_o[k], &weights[k],
                                      rule);
        gsl_integration_glfixed_table_free(rule);
    }
    if (!table_fill_cells(source, compute_albedo_cell, nullptr, node_table, error))
        return false;
    for (size_t i = 0; i < albedo_table->roughness_count; i++) {
        double mean[2] = {}, error_bound = 0;
        for (size_t k = 0; k < FINE_NODE_COUNT + COARSE_NODE_COUNT; k++) {
            double weight = 2 * weights[k] * node_table->cos_o[k];
            mean[k / FINE_NODE_COUNT] += weight * table_get_cell(node_table, i, k)[ALBEDO_GRAY];
            error_bound += k < FINE_NODE_COUNT
                               ? weight * table_get_cell(node_table, i, k)[FIELD_ERROR_BOUND]
                               : 0;
        }
        for (size_t j = 0; j < albedo_table->view_count; j++) {
            float *fields = table_get_cell(albedo_table, i, j);
            fields[ALBEDO_MEAN] = (float)mean[0];
            fields[FIELD_ERROR_BOUND] =
                (float)fmax(fields[FIELD_ERROR_BOUND], error_bound + fabs(mean[0] - mean[1]));
        }
    }
    return true;
}

static table_t *bake_table(const table_source_t *source, const table_layout_t *layout, size_t size,
                           table_cell_function_t *cell_function, const char *skip_reason,
                           GError **error) {
    g_autoptr(table_t) table = create_texel_center_table(layout, size, size);
    if (skip_reason)
        error_set(error, ERROR_SUBJECT, "%s has nothing to integrate: %s",
                  source->axis.subject->spec, skip_reason);
    return !skip_reason && table_fill_cells(source, cell_function, nullptr, table, error)
               ? g_steal_pointer(&table)
               : nullptr;
}

table_t *albedo_table_bake(const table_source_t *source, size_t size, GError **error) {
    const subject_t *subject = source->axis.subject;
    g_autoptr(table_t) table =
        bake_table(source, &ALBEDO_LAYOUT, size, compute_albedo_cell,
                   energy_get_skip_reason(&subject->contract, subject->entries), error);
    return table && add_mean_albedos(source, table, error) ? g_steal_pointer(&table) : nullptr;
}

table_t *dfg_table_bake(const table_source_t *source, size_t size, GError **error) {
    return bake_table(source, &DFG_LAYOUT, size, compute_dfg_cell,
                      check_describe_missing_entries(source->axis.subject->entries, ENTRIES_VALUE),
                      error);
}

bool dfg_table_compute_cell(const table_source_t *source, double roughness, double cos_o,
                            table_cell_t *cell, GError **error) {
    g_autoptr(table_t) table = table_create(&DFG_LAYOUT, 1, 1);
    table->roughness[0] = roughness;
    table->cos_o[0] = cos_o;
    bool is_ok = table_fill_cells(source, compute_dfg_cell, nullptr, table, error);
    *cell = table->cells[0];
    return is_ok;
}
