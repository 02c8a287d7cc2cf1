// The parsed options of `shadecheck table`, and the output that its kinds of table share.
#ifndef SC_CLI_TABLE_REQUEST_H
#define SC_CLI_TABLE_REQUEST_H

#include "suite/analysis/tables/table_accuracy.h"
#include "suite/cli/cli.h"

enum { DEFAULT_TABLE_SIZE = 64 };

// An option that was not given is NULL or 0.
typedef struct {
    const char *kind;
    subject_t *subject;
    char **output_paths; // NULL-terminated
    size_t size;
    const char *axis_spec;
    const char *input_table_path, *plots_directory;
    plot_format_t plot_format;
    unsigned worker_count;
    uint32_t seed;
    FILE *report_stream; // standard error if a table is written to standard output
} table_request_t;

// Produces one kind of table, and returns the exit status.
typedef int table_handler_fn_t(const table_request_t *request, GError **error);

// Initializes `source` for a table over roughness and view. Fails if the roughness axis is invalid,
// or an output path has no table format's extension.
bool table_request_init_source(const table_request_t *request, table_source_t *source,
                               GError **error);

// Writes `table` to every output path of `request`.
bool table_request_write_outputs(const table_request_t *request, const table_source_t *source,
                                 const table_t *table, GError **error);

// Prints the first lines of the report: the size, axes and files of `table`.
void table_request_print_axes(const table_request_t *request, const table_source_t *source,
                              const table_t *table);

// Prints a failure if `violations` has any cell, and returns whether it has.
bool table_request_report_violations(const table_request_t *request, table_violations_t violations);

#endif
