// The output files and report heading of `shadecheck table`.
#include "suite/cli/table_request.h"

#include "suite/analysis/tables/table_file.h"

bool table_request_init_source(const table_request_t *request, table_source_t *source,
                               GError **error) {
    table_format_t format;
    for (char **path = request->output_paths; path && *path; path++)
        if (!table_detect_format(*path, &format, error))
            return false;
    *source = (table_source_t){.worker_count = request->worker_count,
                               .seed = request->seed,
                               .report_progress = cli_print_progress};
    return roughness_axis_init(request->subject, request->axis_spec, &source->axis, error);
}

bool table_request_write_outputs(const table_request_t *request, const table_source_t *source,
                                 const table_t *table, GError **error) {
    g_autofree char *params = roughness_axis_describe(&source->axis);
    g_autofree char *comment =
        g_strdup_printf("table %s of %s, with %s", request->kind, request->subject->name, params);
    for (char **path = request->output_paths; *path; path++)
        if (!table_write_files(table, *path, comment, error))
            return false;
    return true;
}

void table_request_print_axes(const table_request_t *request, const table_source_t *source,
                              const table_t *table) {
    g_autofree char *params = roughness_axis_describe(&source->axis);
    g_autofree char *name = g_strescape(request->subject->spec, nullptr);
    size_t clamped_count = table_accuracy_count_clamped(table);
    cli_clear_progress();
    fprintf(request->report_stream, "%s: table %s, %zu x %zu\n  %s\n  %s\n", name, request->kind,
            table->roughness_count, table->view_count, table->layout->axes_description, params);
    for (char **path = request->output_paths; path && *path; path++) {
        g_auto(GStrv) files = table_list_output_paths(table->layout, *path);
        if (files[1])
            fprintf(request->report_stream, "  its two textures are %s and %s\n", files[0],
                    files[1]);
    }
    if (clamped_count > 0)
        fprintf(request->report_stream,
                "  %zu roughness values lie outside the subject's range, and are clamped to it\n",
                clamped_count);
}

bool table_request_report_violations(const table_request_t *request,
                                     table_violations_t violations) {
    if (violations.cell_count > 0)
        fprintf(request->report_stream,
                "  FAIL: %zu cells have an albedo outside [0, 1]; the worst is %.4g, at alpha=%.4g "
                "cos_o=%.4g; 'shadecheck check' reports the cause\n",
                violations.cell_count, violations.worst_value, violations.worst_cell[FIELD_ALPHA],
                violations.worst_cell[FIELD_COS_O]);
    return violations.cell_count > 0;
}
