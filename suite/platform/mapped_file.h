// Memory-mapped binary files. Numbers are little-endian, like the host's, and may be unaligned.
#ifndef SC_PLATFORM_MAPPED_FILE_H
#define SC_PLATFORM_MAPPED_FILE_H

#include <glib.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    GMappedFile *mapping;
    const uint8_t *data;
    size_t size;
} mapped_file_t;

// Maps `path` read-only. Rejects a non-regular file, a file over 1 GiB and a Git LFS pointer.
bool mapped_file_open(mapped_file_t *file, const char *path, GError **error);

// Unmaps `file`, if it is mapped.
void mapped_file_clear(mapped_file_t *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mapped_file_t, mapped_file_clear)

// Returns whether the contents of `file` start with `prefix`.
static inline bool mapped_file_has_prefix(const mapped_file_t *file, const char *prefix) {
    return file->size >= strlen(prefix) && memcmp(file->data, prefix, strlen(prefix)) == 0;
}

// Reads an unsigned integer of `size` bytes (at most 8) at `offset`, without a bounds check.
static inline uint64_t mapped_file_read_uint(const mapped_file_t *file, size_t offset,
                                             size_t size) {
    uint64_t value = 0;
    memcpy(&value, file->data + offset, size);
    return value;
}

// Reads a float at `offset`, without a bounds check.
static inline float mapped_file_read_float(const mapped_file_t *file, size_t offset) {
    float value;
    memcpy(&value, file->data + offset, sizeof value);
    return value;
}

#endif
