// Atomic writing of output files, and protection of input files from being overwritten.
#ifndef SC_PLATFORM_ATOMIC_FILE_H
#define SC_PLATFORM_ATOMIC_FILE_H

#include <glib.h>
#include <stdio.h>

// Writes `size` bytes to `path`; "-" is standard output. A regular file is replaced atomically.
bool atomic_file_write(const char *path, const char *bytes, size_t size, GError **error);

typedef struct {
    const char *path, *bytes;
    size_t size;
    // Writes the rest of the contents after `bytes`. May be NULL.
    void (*write_remainder)(FILE *stream, const void *context);
    const void *context;
} atomic_file_t;

// Writes a small group of files. No regular file is replaced until all have been written.
bool atomic_file_write_all(const atomic_file_t *files, size_t file_count, GError **error);

// Writes `file` atomically with permissions `mode`, in a directory that shadecheck manages: links
// and input protection are ignored. If `should_sync` is set, calls fsync before the rename.
bool atomic_file_write_internal(const atomic_file_t *file, int mode, bool should_sync,
                                GError **error);

// Prevents outputs from replacing `input_path`, except an output whose contents start with
// `replacement_prefix`. The prefix may be NULL, and is not copied.
void atomic_file_protect_input(const char *input_path, const char *replacement_prefix);

// Removes the protection of `input_path`.
void atomic_file_unprotect_input(const char *input_path);

// Returns whether a write to `path` is expected to succeed, without modifying it. Call this before
// a long computation.
bool atomic_file_can_write(const char *path, GError **error);

// Returns whether both paths name the same existing file. Either path may be NULL.
bool atomic_file_is_same_file(const char *first_path, const char *second_path);

// Creates the directory `path` and its parents if needed. Fails if files cannot be created in it.
bool atomic_file_create_directory(const char *path, GError **error);

#endif
