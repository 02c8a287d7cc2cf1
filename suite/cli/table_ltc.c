// `shadecheck table ltc`: fits a table or reads one, and prints its errors.
#include "suite/analysis/tables/table_accuracy.h"
#include "suite/analysis/tables/table_file.h"
#include "suite/analysis/tables/unit_fresnel.h"
#include "suite/checks/check.h"
#include "suite/checks/common/skip_reason.h"
#include "suite/cli/table_kinds.h"

static void print_errors(const char *label, const ltc_error_stats_t *errors, FILE *stream) {
    if (errors->evaluated_count > 0)
        fprintf(stream, "    %-16s %8.4f %8.4f %8.4f %10.2g %6zu\n", label, errors->mean_error,
                errors->percentile_99, errors->max_error, errors->max_magnitude_error,
                errors->evaluated_count);
}

static void print_error_table(const char *title, const ltc_error_report_t *report, FILE *stream) {
    const ltc_error_stats_t *errors = &report->cell_errors;
    g_autofree char *escaped_title = g_strescape(title, nullptr);
    fprintf(stream, "  %s\n    %-16s %8s %8s %8s %10s %6s\n", escaped_title, "error", "mean", "99%",
            "worst", "magnitude", "cells");
    print_errors("at the cells", errors, stream);
    print_errors("halfway between", &report->midpoint_errors, stream);
    for (size_t k = 0; k < errors->worst_cell_count; k++) {
        size_t x = errors->worst_cells[k].roughness_index, y = errors->worst_cells[k].view_index;
        const float *cell = table_get_cell(errors->error_table, x, y);
        fprintf(stream, "    %-6s %.4f at x=%zu y=%zu, alpha=%.4g cos_o=%.4g\n",
                k ? "" : "worst:", cell[LTC_FIELD_L1_ERROR], x, y, cell[FIELD_ALPHA],
                cell[FIELD_COS_O]);
    }
}

// Prints the reasons for a failed or inconclusive verdict. `failure_message` describes a poor fit.
static void print_verdict_messages(const ltc_error_report_t *report, const char *failure_message,
                                   FILE *stream) {
    const ltc_error_stats_t *errors = &report->cell_errors;
    if (ltc_error_is_anisotropic(report))
        fputs("    FAIL: the subject is not isotropic, so no table over roughness and cos_o can "
              "represent it\n",
              stream);
    if (ltc_error_is_poor_fit(report))
        fprintf(stream, "    FAIL: %s: the error is above %g in %zu of %zu cells\n",
                failure_message, LTC_POOR_FIT_THRESHOLD, errors->poor_fit_count,
                errors->evaluated_count);
    if (errors->unresolved_count > 0)
        fprintf(stream,
                "    inconclusive: in %zu cells the subject is not finite, or too sharp to "
                "integrate\n",
                errors->unresolved_count);
    else if (errors->evaluated_count == 0)
        fputs("    inconclusive: no cell lies within the subject's range\n", stream);
}

typedef struct {
    const table_request_t *request;
    table_source_t source;
    GPtrArray *plots;
    int exit_status;
} ltc_command_t;

static bool report_verdict(ltc_command_t *command, const ltc_error_report_t *report,
                           const char *kind, const char *title, const char *failure_message,
                           GError **error) {
    const table_request_t *request = command->request;
    cli_clear_progress();
    print_error_table(title, report, request->report_stream);
    print_verdict_messages(report, failure_message, request->report_stream);
    int exit_status = cli_get_exit_status(table_accuracy_get_ltc_status(report));
    if (table_request_report_violations(
            request, table_accuracy_find_ltc_violations(&command->source, report)))
        exit_status = EXIT_FAILED;
    if (command->exit_status != EXIT_FAILED && exit_status != EXIT_OK)
        command->exit_status = exit_status;
    g_autofree char *prefix = g_strconcat(request->subject->name, "-", kind, nullptr);
    g_autofree char *subtitle = g_strconcat(request->subject->name, ": ", title, nullptr);
    return !request->plots_directory ||
           ltc_error_add_plots(&command->source, report, prefix, subtitle, command->plots, error);
}

static bool has_half_precision_output(const table_request_t *request) {
    table_format_t format = TABLE_TSV;
    for (char **path = request->output_paths; *path && format != TABLE_DDS; path++)
        table_detect_format(*path, &format, nullptr);
    return format == TABLE_DDS;
}

static bool fit_table(ltc_command_t *command, size_t size, GError **error) {
    g_autoptr(table_t) table = ltc_table_fit(&command->source, size, error);
    g_auto(ltc_error_report_t) report = {};
    bool is_half_precision = has_half_precision_output(command->request);
    if (!table ||
        !table_accuracy_measure_fitted_ltc(&command->source, is_half_precision, table, &report,
                                           error) ||
        !table_request_write_outputs(command->request, &command->source, table, error))
        return false;
    table_request_print_axes(command->request, &command->source, table);
    return report_verdict(command, &report, "fitted",
                          is_half_precision ? "fitted, in half precision" : "fitted",
                          "one LTC cannot fit this subject", error);
}

static bool evaluate_table(ltc_command_t *command, const table_t *input_table, GError **error) {
    g_auto(ltc_error_report_t) report = {};
    if (!ltc_error_measure_table(&command->source, input_table, &report, error))
        return false;
    if (!command->request->output_paths)
        table_request_print_axes(command->request, &command->source, input_table);
    return report_verdict(command, &report, "judged", command->request->input_table_path,
                          "this table does not fit the subject", error);
}

int table_run_ltc(const table_request_t *request, GError **error) {
    g_autoptr(GPtrArray) plots = plot_list_create();
    ltc_command_t command = {request, .plots = plots};
    const char *missing_entry_message =
        check_describe_missing_entries(request->subject->entries, ENTRIES_VALUE);
    if (missing_entry_message)
        error_set(error, ERROR_SUBJECT, "%s has nothing to fit: %s", request->subject->spec,
                  missing_entry_message);
    unit_fresnel_fix_named_params(&request->subject->contract);
    if (missing_entry_message || !table_request_init_source(request, &command.source, error))
        return EXIT_USAGE;
    g_autoptr(table_t) input_table =
        request->input_table_path ? ltc_table_read(request->input_table_path, error) : nullptr;
    size_t size = request->size ? request->size
                  : input_table ? input_table->view_count
                                : DEFAULT_TABLE_SIZE;
    bool ok = !*error && (!request->output_paths || fit_table(&command, size, error)) &&
              (!input_table || evaluate_table(&command, input_table, error)) &&
              (!request->plots_directory ||
               gnuplot_save_plots(plots, request->plot_format, request->plots_directory, error));
    return ok ? command.exit_status : EXIT_USAGE;
}
