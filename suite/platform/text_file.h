// Validation and reading of input files.
#ifndef SC_PLATFORM_TEXT_FILE_H
#define SC_PLATFORM_TEXT_FILE_H

#include <glib.h>

#define UTF8_BYTE_ORDER_MARK "\xef\xbb\xbf"

// Returns whether `path` ends in one of `extensions`, ignoring case. Each extension in the list is
// followed by a space: ".c .cc ".
bool text_file_has_extension(const char *path, const char *extensions);

// Fails unless `path` is a regular file. Stores its size in `size`, which may be NULL.
bool text_file_check_regular(const char *path, size_t *size, GError **error);

// Returns the contents of `path` without a byte order mark, and protects the file from being
// overwritten by an output. Returns NULL if it is unreadable, contains NUL bytes or exceeds 64 MiB.
char *text_file_read(const char *path, GError **error);

#endif
