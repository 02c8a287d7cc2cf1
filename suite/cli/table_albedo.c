// `shadecheck table albedo` and `shadecheck table dfg`.
#include "suite/analysis/tables/albedo_tables.h"
#include "suite/analysis/tables/table_accuracy.h"
#include "suite/analysis/tables/unit_fresnel.h"
#include "suite/cli/table_kinds.h"

static int bake_table(const table_request_t *request, const table_source_t *source,
                      table_bake_function_t *bake, table_violation_finder_t *find_violations,
                      GError **error) {
    g_autoptr(table_t) table =
        bake(source, request->size ? request->size : DEFAULT_TABLE_SIZE, error);
    if (!table || !table_request_write_outputs(request, source, table, error))
        return EXIT_USAGE;
    table_error_bounds_t bounds = table_accuracy_summarize_bounds(table);
    table_request_print_axes(request, source, table);
    fprintf(request->report_stream, "  largest error bound: %.2g, at alpha=%.4g cos_o=%.4g\n",
            bounds.worst_cell[FIELD_ERROR_BOUND], bounds.worst_cell[FIELD_ALPHA],
            bounds.worst_cell[FIELD_COS_O]);
    if (bounds.unresolved_count > 0)
        fprintf(request->report_stream,
                "  inconclusive: %zu cells have an error bound above %g; 'shadecheck check' "
                "reports the cause\n",
                bounds.unresolved_count, TABLE_MAX_CELL_ERROR);
    if (table_request_report_violations(request, find_violations(source, table)))
        return EXIT_FAILED;
    return bounds.unresolved_count > 0 ? EXIT_INCONCLUSIVE : EXIT_OK;
}

int table_run_albedo(const table_request_t *request, GError **error) {
    table_source_t source;
    if (!table_request_init_source(request, &source, error))
        return EXIT_USAGE;
    return bake_table(request, &source, albedo_table_bake, table_accuracy_find_albedo_violations,
                      error);
}

int table_run_dfg(const table_request_t *request, GError **error) {
    table_source_t source;
    unit_fresnel_fix_named_params(&request->subject->contract);
    if (!table_request_init_source(request, &source, error))
        return EXIT_USAGE;
    g_autofree char *fresnel_evidence =
        unit_fresnel_find_setting(&source, &request->subject->contract, error);
    int exit_status = *error ? EXIT_USAGE
                             : bake_table(request, &source, dfg_table_bake,
                                          table_accuracy_find_dfg_violations, error);
    if (!fresnel_evidence || exit_status == EXIT_USAGE)
        return exit_status;
    fprintf(
        request->report_stream,
        "  inconclusive: the scale and bias need one specular lobe whose Fresnel term is 1, but "
        "%s; use --set to select such a lobe\n",
        fresnel_evidence);
    return exit_status == EXIT_OK ? EXIT_INCONCLUSIVE : exit_status;
}
