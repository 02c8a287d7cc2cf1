// Runs an external tool and captures its output.
#include "bench/timing/command_capture.h"

#include "suite/platform/cleanup_process.h"
#include "suite/platform/error.h"

char *command_capture_stdout(const char *const *argv, GError **error) {
    g_autofree char *stdout_text = nullptr, *stderr_text = nullptr;
    int exit_status;
    if (!cleanup_run_command(nullptr, argv, &stdout_text, &stderr_text, &exit_status, error))
        return nullptr;
    if (exit_status != 0)
        error_set(error, ERROR_ENVIRONMENT, "%s: %s", argv[0], g_strchomp(stderr_text));
    return exit_status == 0 ? g_steal_pointer(&stdout_text) : nullptr;
}
