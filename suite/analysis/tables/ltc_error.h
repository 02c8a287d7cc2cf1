// Measures the error of an LTC table against a subject. The directions are sampled from the table's
// own lobes, so they are independent of those that the fit used.
#ifndef SC_ANALYSIS_TABLES_LTC_ERROR_H
#define SC_ANALYSIS_TABLES_LTC_ERROR_H

#include "reports/plots/plot.h"
#include "suite/analysis/tables/ltc_table.h"

enum {
    // The integral of |f cos - LTC| over the sphere, divided by the albedo. NaN if it is
    // unresolved.
    LTC_FIELD_L1_ERROR = FIELD_FIRST_CUSTOM,
    LTC_FIELD_MAGNITUDE_ERROR, // the magnitude minus the albedo
    LTC_FIELD_ANISOTROPY,      // the mean relative change of f under a 90 degree rotation
};

enum { LTC_MAX_WORST_CELLS = 3 };

// Statistics over the resolved cells whose roughness is within the subject's range.
typedef struct {
    table_t *error_table;
    size_t evaluated_count, unresolved_count;
    size_t poor_fit_count; // excludes the last row, whose view is almost on the horizon
    double mean_error, percentile_99, max_error, max_magnitude_error, mean_anisotropy;
    size_t worst_cell_count;
    struct {
        size_t roughness_index, view_index;
    } worst_cells[LTC_MAX_WORST_CELLS];
} ltc_error_stats_t;

typedef struct {
    const table_t *ltc_table;
    ltc_error_stats_t cell_errors, midpoint_errors;
} ltc_error_report_t;

// The L1 error at which 35% of the energy is misplaced. Empirical: it lies above the errors of the
// single-lobe built-in models, which docs/tables.md lists.
constexpr double LTC_POOR_FIT_THRESHOLD = 0.7;

// Measures `ltc_table` at its cells and at the midpoints between them. `report` borrows the table,
// and must be cleared even if the call fails.
bool ltc_error_measure_table(const table_source_t *source, const table_t *ltc_table,
                             ltc_error_report_t *report, GError **error);

// Frees the error tables of `report`.
void ltc_error_clear_report(ltc_error_report_t *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ltc_error_report_t, ltc_error_clear_report)

// Returns whether more than 5% of the cells exceed LTC_POOR_FIT_THRESHOLD.
bool ltc_error_is_poor_fit(const ltc_error_report_t *report);

// Returns whether the subject changes under rotation about the normal, which no table can
// represent.
bool ltc_error_is_anisotropic(const ltc_error_report_t *report);

// Appends heat maps of the errors, and plots of the worst lobes, to `plots`. Their names start with
// `prefix`.
bool ltc_error_add_plots(const table_source_t *source, const ltc_error_report_t *report,
                         const char *prefix, const char *subtitle, GPtrArray *plots,
                         GError **error);

#endif
