// `shadecheck table merl`: writes the BRDF in the MERL format.
#include "suite/analysis/tables/merl_table.h"
#include "suite/cli/table_kinds.h"
#include "suite/platform/atomic_file.h"
#include "suite/platform/text_file.h"
#include "suite/subjects/measured/merl.h"

#include <string.h>

static bool validate_request(const table_request_t *request, GError **error) {
    if (request->size || request->axis_spec)
        return error_set(error, ERROR_USAGE,
                         "--size and --axis do not apply: a MERL file has a fixed size and no "
                         "roughness axis; use --set to choose parameters");
    if (!(request->subject->entries & ENTRIES_VALUE))
        return error_set(error, ERROR_SUBJECT, "%s has no sc_eval to tabulate",
                         request->subject->spec);
    for (char **path = request->output_paths; *path; path++) {
        if (strcmp(*path, "-") != 0 && !text_file_has_extension(*path, ".binary "))
            return error_set(error, ERROR_USAGE, "-o %s: expected a file name that ends in .binary",
                             *path);
    }
    return true;
}

int table_run_merl(const table_request_t *request, GError **error) {
    size_t invalid_count = 0;
    g_autofree char *file_contents =
        validate_request(request, error)
            ? merl_table_bake(request->subject, request->worker_count, cli_print_progress,
                              &invalid_count, error)
            : nullptr;
    if (!file_contents)
        return EXIT_USAGE;
    for (char **path = request->output_paths; *path; path++)
        if (!atomic_file_write(*path, file_contents, MERL_FILE_SIZE, error))
            return EXIT_USAGE;
    g_autofree char *name = g_strescape(request->subject->spec, nullptr);
    cli_clear_progress();
    fprintf(request->report_stream, "%s: table merl, %d x %d x %d\n", name, MERL_THETA_H_COUNT,
            MERL_THETA_D_COUNT, MERL_PHI_D_COUNT);
    if (!contract_has_claim(&request->subject->contract, CLAIM_ISOTROPIC))
        fputs("  the layout is isotropic: it stores only half vectors of azimuth 0\n",
              request->report_stream);
    if (invalid_count > 0)
        fprintf(request->report_stream,
                "  inconclusive: %zu values were negative or not finite, and are stored as missing "
                "data\n",
                invalid_count);
    return invalid_count > 0 ? EXIT_INCONCLUSIVE : EXIT_OK;
}
