// The output files of `check` and `report`.
#ifndef SC_CLI_OUTPUTS_H
#define SC_CLI_OUTPUTS_H

#include "reports/formats/text.h"
#include "suite/analysis/plot_data/plot_data.h"

// --show-skipped, --json, --junit, --html, --plots, --plot-format and --plot-axes.
extern const GOptionEntry OUTPUT_OPTIONS[];

// Validates the output options, and creates the plots directory. Fails if an output is not
// writable, so call it before any long computation.
bool outputs_prepare(GError **error);

// Returns which plot data the requested outputs need.
plot_options_t outputs_get_plot_options(void);

// Returns the writer of the terminal report. It uses standard error if a report file goes to
// standard output.
text_writer_t outputs_get_text_writer(void);

// Returns whether --json names the existing file `path`.
bool outputs_is_json_path(const char *path);

// Cancels every output that would overwrite the baseline at `path`, and prints a notice.
void outputs_exclude_path(const char *path);

// Writes the requested outputs of `result`. Prints each error and continues with the other outputs.
// Returns the exit status.
int outputs_write_reports(const result_t *result);

#endif
