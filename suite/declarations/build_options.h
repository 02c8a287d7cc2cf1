// The compiler and linker settings that a subject declares.
#ifndef SC_DECLARATIONS_BUILD_OPTIONS_H
#define SC_DECLARATIONS_BUILD_OPTIONS_H

#include <glib.h>

// Each array holds strings. Relative paths are relative to the adapter's directory.
typedef struct {
    GPtrArray *cflags; // includes -I for each `path`, and -D for each `define` and `replace`
    GPtrArray *ldflags;
    GPtrArray *sources;
} build_options_t;

// Initializes empty options.
void build_options_init(build_options_t *options);

// Frees the contents of `options`.
void build_options_clear(build_options_t *options);

#endif
