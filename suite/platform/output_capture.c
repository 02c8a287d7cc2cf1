// Captures the output of workers in an anonymous memory file.
#include "suite/platform/pool.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int output_capture_create(void) {
    return memfd_create("output", MFD_CLOEXEC);
}

char **output_capture_get_last_lines(int capture_fd) {
    char tail[4096] = {};
    off_t size = lseek(capture_fd, 0, SEEK_END), offset = MAX(size - (off_t)sizeof tail + 1, 0);
    return g_strsplit(pread(capture_fd, tail, sizeof tail - 1, offset) > 0 ? g_strchomp(tail) : "",
                      "\n", -1);
}

char *output_capture_get_last_line(int capture_fd) {
    g_auto(GStrv) lines = output_capture_get_last_lines(capture_fd);
    if (!*lines)
        return nullptr;
    const char *last_line = lines[g_strv_length(lines) - 1];
    // Remove the program name and source path that glibc prints before a failed assertion.
    const char *assertion = strstr(last_line, "Assertion `");
    return g_strdup(assertion ? assertion : last_line);
}
