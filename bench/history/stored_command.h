// The files of a command that a history stores: its program, and a script among its arguments.
#ifndef SC_BENCH_HISTORY_STORED_COMMAND_H
#define SC_BENCH_HISTORY_STORED_COMMAND_H

#include "bench/history/history_store.h"

// Returns whether `argv` runs a known interpreter, such as sh or python3.
bool stored_command_has_interpreter(char *const *argv);

// Returns the index in `argv` of the file that the program runs in turn, or 0 if there is none.
// That is the first regular file that follows an interpreter, or that is an executable program or
// script.
size_t stored_command_find_script(char *const *argv);

// Times `argv`, whose files are those of `current_build`, against the same command with the files
// of `baseline_build`.
bool stored_command_measure(const history_store_t *history, char *const *argv,
                            const build_info_t *baseline_build, const build_info_t *current_build,
                            double threshold, timing_ratio_t *ratio, GError **error);

#endif
