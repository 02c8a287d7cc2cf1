// Summarizes the errors of a table's cells, and derives its verdict.
#include "suite/analysis/tables/table_accuracy.h"

#include "suite/analysis/tables/albedo_tables.h"
#include "suite/analysis/tables/table_file.h"
#include "suite/checks/check.h"

#include <math.h>

table_error_bounds_t table_accuracy_summarize_bounds(const table_t *table) {
    table_error_bounds_t bounds = {.worst_cell = table->cells[0].fields};
    for (size_t i = 0; i < table->roughness_count * table->view_count; i++) {
        const float *cell = table->cells[i].fields;
        bounds.unresolved_count += cell[FIELD_ERROR_BOUND] > TABLE_MAX_CELL_ERROR;
        if (cell[FIELD_ERROR_BOUND] > bounds.worst_cell[FIELD_ERROR_BOUND])
            bounds.worst_cell = cell;
    }
    return bounds;
}

// Counts cell (`row`, `view_index`) of `table` if one of its `values` is impossible.
static void add_cell_violation(const table_source_t *source, const table_t *table, size_t row,
                               size_t view_index, const float *values, size_t value_count,
                               double error_bound, table_violations_t *violations) {
    const contract_t *contract = &source->axis.subject->contract;
    check_index_t check_index = check_get_index(&check_energy_gain);
    axis_point_t point = roughness_axis_get_point(&source->axis, table->roughness[row]);
    bool is_impossible = false;
    for (size_t k = 0; k < value_count; k++) {
        bool is_gain = values[k] > 1;
        double excess = (is_gain ? values[k] - 1 : -values[k]) - error_bound;
        if (!(excess > (is_gain ? check_get_tolerance(check_index, contract)
                                : check_energy_gain.tolerance)) ||
            (is_gain && contract_find_allowance(contract, check_index, excess, point.params,
                                                (float)table->cos_o[view_index], NAN)))
            continue;
        is_impossible = true;
        if (excess > violations->worst_excess)
            *violations = (table_violations_t){violations->cell_count, values[k], excess,
                                               table_get_cell(table, row, view_index)};
    }
    violations->cell_count += is_impossible;
}

table_violations_t table_accuracy_find_albedo_violations(const table_source_t *source,
                                                         const table_t *table) {
    table_violations_t violations = {};
    for (size_t i = 0; i < table->roughness_count; i++) {
        for (size_t j = 0; j < table->view_count; j++) {
            const float *cell = table_get_cell(table, i, j);
            add_cell_violation(source, table, i, j, cell + ALBEDO_RED, CHANNEL_COUNT,
                               cell[FIELD_ERROR_BOUND], &violations);
        }
    }
    return violations;
}

table_violations_t table_accuracy_find_dfg_violations(const table_source_t *source,
                                                      const table_t *table) {
    table_violations_t violations = {};
    for (size_t i = 0; i < table->roughness_count; i++) {
        for (size_t j = 0; j < table->view_count; j++) {
            const float *cell = table_get_cell(table, i, j);
            const float values[] = {cell[DFG_SCALE], cell[DFG_BIAS],
                                    cell[DFG_SCALE] + cell[DFG_BIAS]};
            add_cell_violation(source, table, i, j, values, G_N_ELEMENTS(values),
                               cell[FIELD_ERROR_BOUND], &violations);
        }
    }
    return violations;
}

table_violations_t table_accuracy_find_ltc_violations(const table_source_t *source,
                                                      const ltc_error_report_t *report) {
    const table_t *table = report->cell_errors.error_table;
    table_violations_t violations = {};
    for (size_t i = 0; i < table->roughness_count; i++) {
        for (size_t j = 0; j + 1 < table->view_count && !table->is_clamped[i]; j++) {
            float albedo = table_get_cell(report->ltc_table, i, j)[LTC_MAGNITUDE] -
                           table_get_cell(table, i, j)[LTC_FIELD_MAGNITUDE_ERROR];
            // The error table stores no bound, so this is that of any resolved cell.
            add_cell_violation(source, table, i, j, &albedo, 1, TABLE_MAX_CELL_ERROR, &violations);
        }
    }
    return violations;
}

size_t table_accuracy_count_clamped(const table_t *table) {
    size_t clamped_count = 0;
    for (size_t i = 0; i < table->roughness_count; i++)
        clamped_count += table->is_clamped[i];
    return clamped_count;
}

bool table_accuracy_measure_fitted_ltc(const table_source_t *source, bool is_half_precision,
                                       table_t *table, ltc_error_report_t *report, GError **error) {
    if (is_half_precision)
        table_round_to_half_precision(table);
    if (!ltc_error_measure_table(source, table, report, error))
        return false;
    for (size_t i = 0; i < table->roughness_count * table->view_count; i++)
        table->cells[i].fields[LTC_ERROR] =
            report->cell_errors.error_table->cells[i].fields[LTC_FIELD_L1_ERROR];
    return true;
}

status_t table_accuracy_get_ltc_status(const ltc_error_report_t *report) {
    if (ltc_error_is_poor_fit(report) || ltc_error_is_anisotropic(report))
        return STATUS_FAIL;
    const ltc_error_stats_t *errors = &report->cell_errors;
    return errors->unresolved_count > 0 || errors->evaluated_count == 0 ? STATUS_INCONCLUSIVE
                                                                        : STATUS_PASS;
}
