// Temporary paths and child processes that are removed when the main process ends, even by SIGKILL.
// At most 8 temporary paths may exist at a time.
#ifndef SC_PLATFORM_CLEANUP_PROCESS_H
#define SC_PLATFORM_CLEANUP_PROCESS_H

#include <glib.h>

// Creates a directory named `prefix` plus six random characters. Returns its path, or NULL with
// errno set.
const char *cleanup_create_temp_directory(const char *prefix);

// Creates a file in the same way, with permissions `mode`, and opens it for writing as `*fd`.
const char *cleanup_create_temp_file(const char *prefix, int mode, int *fd);

// Removes `temp_path` if it still exists, and invalidates the string.
void cleanup_release_temp_path(const char *temp_path);

// Removes a file, or a directory that has no subdirectories.
void cleanup_remove_path(const char *path);

// Runs `command` in `working_directory` (NULL for the current one) and waits for it. Returns false
// only if the command could not be started.
bool cleanup_run_command(const char *working_directory, const char *const *command,
                         char **stdout_text, char **stderr_text, int *wait_status, GError **error);

#endif
