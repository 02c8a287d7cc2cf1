// Capture of an external tool's output.
#ifndef SC_BENCH_TIMING_COMMAND_CAPTURE_H
#define SC_BENCH_TIMING_COMMAND_CAPTURE_H

#include <glib.h>

// Runs `argv` and returns its standard output, which the caller frees. If the exit status is not 0,
// returns NULL and sets `error` to the tool's standard error.
char *command_capture_stdout(const char *const *argv, GError **error);

#endif
