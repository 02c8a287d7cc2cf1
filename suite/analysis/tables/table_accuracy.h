// Accuracy summaries and verdicts of baked tables.
#ifndef SC_ANALYSIS_TABLES_TABLE_ACCURACY_H
#define SC_ANALYSIS_TABLES_TABLE_ACCURACY_H

#include "reports/result.h"
#include "suite/analysis/tables/ltc_error.h"

// A cell of an albedo or DFG table whose error bound exceeds this is unresolved. An empirical
// choice: 1% of a full albedo is more than two steps of an 8-bit texture.
constexpr double TABLE_MAX_CELL_ERROR = 1e-2;

typedef struct {
    const float *worst_cell; // the fields of the cell with the largest error bound
    size_t unresolved_count;
} table_error_bounds_t;

// Summarizes the error bounds of `table`, which is an albedo or DFG table.
table_error_bounds_t table_accuracy_summarize_bounds(const table_t *table);

// The cells whose albedo, or a part of it, lies outside [0, 1] by more than its error bound and the
// tolerance of `energy-gain`. An `allow energy-gain` line exempts a gain.
typedef struct {
    size_t cell_count;
    double worst_value, worst_excess;
    const float *worst_cell;
} table_violations_t;

// Returns the impossible cells of a table that was baked from `source`.
typedef table_violations_t table_violation_finder_t(const table_source_t *source,
                                                    const table_t *table);

// Tests each channel of an albedo table.
table_violation_finder_t table_accuracy_find_albedo_violations;

// Tests the scale, the bias and their sum in a DFG table.
table_violation_finder_t table_accuracy_find_dfg_violations;

// Tests the subject's albedo at the cells of `report`, except in the last row, whose view is almost
// on the horizon.
table_violations_t table_accuracy_find_ltc_violations(const table_source_t *source,
                                                      const ltc_error_report_t *report);

// Returns how many roughness values of `table` lie outside the subject's range.
size_t table_accuracy_count_clamped(const table_t *table);

// Measures a fitted LTC `table` into `report`, and stores each cell's error in the table. If
// `is_half_precision`, first rounds the table, so that the errors are those of a .dds file.
bool table_accuracy_measure_fitted_ltc(const table_source_t *source, bool is_half_precision,
                                       table_t *table, ltc_error_report_t *report, GError **error);

// Returns STATUS_FAIL for a poor fit or an anisotropic subject, STATUS_INCONCLUSIVE if a cell is
// unresolved or none was evaluated, and otherwise STATUS_PASS.
status_t table_accuracy_get_ltc_status(const ltc_error_report_t *report);

#endif
