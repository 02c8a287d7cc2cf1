// The usage text, the man page and shell completion, all generated from the command descriptors.
#ifndef SC_CLI_HELP_H
#define SC_CLI_HELP_H

#include "suite/cli/cli.h"

#define PROGRAM_SUMMARY "Test BRDF implementations for physical correctness and speed"

// All commands; NULL-terminated.
extern const command_t *const COMMANDS[];

// Returns the command that `arguments` begin with, or NULL. Sets `consumed_count` to the number of
// words in its name, such as 2 for "bench compare".
const command_t *help_find_command(char **arguments, int *consumed_count, GError **error);

// Returns option `option_index` of `command`, counted across its tables, or NULL past the last.
const GOptionEntry *help_get_option(const command_t *command, size_t option_index);

// Returns the name and version, such as "shadecheck 1.0.0". The caller frees the text.
char *help_format_version(void);

// Prints the synopsis and the list of commands to `stream`.
void help_print_usage(FILE *stream);

// Prints the man page to stdout, in roff.
void help_print_manual(void);

// Prints each completion of the last of `arguments`, followed by a tab and a description. Returns
// whether a file name is also valid at that position.
bool help_print_completions(char **arguments);

#endif
