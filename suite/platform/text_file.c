// Validates and reads input files.
#include "suite/platform/text_file.h"

#include "suite/platform/atomic_file.h"
#include "suite/platform/error.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_SOURCE_MIB = 64 };

bool text_file_has_extension(const char *path, const char *extensions) {
    const char *dot = strrchr(path, '.');
    g_autofree char *extension = g_strconcat(dot ? dot : "none", " ", nullptr);
    return strcasestr(extensions, extension) != nullptr;
}

bool text_file_check_regular(const char *path, size_t *size, GError **error) {
    struct stat file_status;
    if (stat(path, &file_status) != 0)
        return error_set(error, ERROR_IO, "cannot read %s: %s", path, g_strerror(errno));
    if (size)
        *size = (size_t)file_status.st_size;
    return S_ISREG(file_status.st_mode) ||
           error_set(error, ERROR_IO, "%s is not a regular file", path);
}

char *text_file_read(const char *path, GError **error) {
    g_autofree char *text = nullptr;
    size_t length = 0;
    if (!text_file_check_regular(path, &length, error))
        return nullptr;
    atomic_file_protect_input(path, nullptr);
    if (length > (size_t)MAX_SOURCE_MIB << 20)
        error_set(error, ERROR_LIMIT, "%s is larger than the limit of %d MiB", path,
                  MAX_SOURCE_MIB);
    else if (!g_file_get_contents(path, &text, &length, error))
        return nullptr;
    else if (strlen(text) != length)
        error_set(error, ERROR_FORMAT, "%s holds NUL bytes, as UTF-16 does; save it as UTF-8",
                  path);
    else
        return g_strdup(text + (g_str_has_prefix(text, UTF8_BYTE_ORDER_MARK)
                                    ? strlen(UTF8_BYTE_ORDER_MARK)
                                    : 0));
    return nullptr;
}
