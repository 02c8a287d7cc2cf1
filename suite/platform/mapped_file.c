// Maps binary input files into memory.
#include "suite/platform/mapped_file.h"

#include "suite/platform/error.h"
#include "suite/platform/text_file.h"

enum { MAX_FILE_MIB = 1024 }; // so that an int can index any field of a measurement

bool mapped_file_open(mapped_file_t *file, const char *path, GError **error) {
    size_t size;
    if (!text_file_check_regular(path, &size, error))
        return false;
    if (size > (size_t)MAX_FILE_MIB << 20)
        return error_set(error, ERROR_LIMIT, "%s is larger than the limit of %d MiB", path,
                         MAX_FILE_MIB);
    file->mapping = g_mapped_file_new(path, FALSE, error);
    if (!file->mapping)
        return false;
    file->data = (const uint8_t *)g_mapped_file_get_contents(file->mapping);
    file->size = g_mapped_file_get_length(file->mapping);
    return !mapped_file_has_prefix(file, "version https://git-lfs") ||
           error_set(error, ERROR_FORMAT,
                     "%s is a Git LFS pointer; 'git lfs pull' fetches the file itself", path);
}

void mapped_file_clear(mapped_file_t *file) {
    g_clear_pointer(&file->mapping, g_mapped_file_unref);
}
