// The command descriptor, and the option parsing and terminal output that all commands share.
#ifndef SC_CLI_CLI_H
#define SC_CLI_CLI_H

#include "reports/formats/text.h"
#include "reports/plots/gnuplot.h"
#include "suite/platform/parse.h"
#include "suite/run/rerun.h"
#include "suite/runner/subject_open.h"
#include "suite/subjects/subject.h"

enum { EXIT_OK = 0, EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_INCONCLUSIVE = 3 };

// Returns the exit status that reports `verdict`.
int cli_get_exit_status(status_t verdict);

// The commands, in the order in which --help lists them. COMMAND(name) is defined in name.c.
#define FOR_EACH_COMMAND                                                                           \
    COMMAND(check)                                                                                 \
    COMMAND(report)                                                                                \
    COMMAND(render)                                                                                \
    COMMAND(eval)                                                                                  \
    COMMAND(identify)                                                                              \
    COMMAND(compare)                                                                               \
    COMMAND(reference)                                                                             \
    COMMAND(table)                                                                                 \
    COMMAND(bench)                                                                                 \
    COMMAND(bench_compare)                                                                         \
    COMMAND(bench_nightly)                                                                         \
    COMMAND(bench_accept)                                                                          \
    COMMAND(init)                                                                                  \
    COMMAND(list)

typedef struct {
    // Shell completion interprets the placeholders in `operands` and in option values, such as
    // SUBJECT, FILE, DIR and a|b; see help_completion.c.
    const char *name, *operands, *summary;
    const char *details; // printed at the end of --help; may be NULL
    // Option tables, each terminated by an empty entry. GOption stores each value as a string in a
    // file-scope variable, which the command converts with the parsers below.
    const GOptionEntry *options[3];
    // Runs the command and returns the exit status. If it sets `error`, main prints the message and
    // exits with EXIT_USAGE.
    int (*run)(char **operands, GError **error);
} command_t;

#define COMMAND(name) extern const command_t command_##name;
FOR_EACH_COMMAND
#undef COMMAND

// An option with one value, and a repeatable option. Both use GLib's file name types, because its
// string types convert from the locale's encoding and reject some bytes.
#define OPTION_TEXT(name, destination, help, placeholder)                                          \
    {name, 0, 0, G_OPTION_ARG_FILENAME, destination, help, placeholder}
#define OPTION_LIST(name, destination, help, placeholder)                                          \
    {name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, destination, help, placeholder}

#define OPTION_JOBS(destination)                                                                   \
    OPTION_TEXT("jobs", destination, "Number of worker processes (default: one per core)", "N")
#define OPTION_PLOT_FORMAT(destination)                                                            \
    OPTION_TEXT("plot-format", destination, "File format of the plots (default svg)", "svg|png|pdf")

// --set, --declare, --seed, --timeout, --device and --precision.
extern const GOptionEntry SUBJECT_OPTIONS[];

// Converts the values of SUBJECT_OPTIONS into `options` and `seed`.
bool cli_parse_subject_options(subject_options_t *options, uint32_t *seed, GError **error);

// Parses `text`, the value of `option`, as an integer from `min_value` to `max_value`. Leaves
// `value` unchanged if `text` is NULL.
bool cli_parse_integer(const char *option, const char *text, guint64 min_value, guint64 max_value,
                       guint64 *value, GError **error);

// Parses the value of --jobs into `job_count`. NULL selects one job per core.
bool cli_parse_jobs(const char *text, unsigned *job_count, GError **error);

// Parses the value of --plot-format into `format`. NULL selects SVG.
bool cli_parse_plot_format(const char *name, plot_format_t *format, GError **error);

// Fails if the output `path` of `option` has a subject's extension; accepts NULL. Otherwise
// `check --json a.c b.c`, where the user omitted the output's name, would overwrite a.c.
bool cli_validate_output_path(const char *option, const char *path, GError **error);

// Calls cli_validate_output_path, and also fails if `path` is not writable.
bool cli_validate_writable_output(const char *option, const char *path, GError **error);

// Writes `text` to `path` atomically, and frees it. Returns false if `text` is NULL, which means
// that its formatter has failed and has set `error`.
bool cli_write_output(const char *path, char *text, GError **error);

// Returns the stream for human-readable output: stderr if any of `paths` is "-", otherwise stdout.
// Elements of `paths` may be NULL.
FILE *cli_get_text_stream(char *const *paths, size_t path_count);

// argv[0], quoted for a shell.
extern const char *cli_program_name;

// Returns a writer for `stream`. It uses color if `stream` is a terminal and NO_COLOR is unset.
text_writer_t cli_get_text_style(FILE *stream);

// Flushes stdout, and prints the message of `error` to stderr.
void cli_print_error(const GError *error);

// Prints to stderr that `started_count` cases of `stage` have started for the subject `name`.
// `total_count` is 0 if unknown. Output is rate-limited, and there is none in the first second.
void cli_print_progress(const char *name, const char *stage, size_t started_count,
                        size_t total_count);

// Erases the progress line, and restarts the initial delay.
void cli_clear_progress(void);

#endif
