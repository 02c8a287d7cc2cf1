// The declared settings that apply only to shaders.
#ifndef SC_DECLARATIONS_SHADER_OPTIONS_H
#define SC_DECLARATIONS_SHADER_OPTIONS_H

#include <glib.h>

// A `texture` line.
typedef struct {
    char *name;
    char *path;   // NULL leaves the sampler unbound
    char *format; // of a raw file; NULL for DDS and PNG, whose headers give the format and size
    char *origin; // "FILE:LINE", or the --declare option
    unsigned width, height;
    bool use_nearest_filter;
} texture_declaration_t;

typedef struct {
    GHashTable *replacements; // maps each `replace` token to its text
    GArray *textures;         // of texture_declaration_t
    bool use_gpu, use_half_precision;
} shader_options_t;

// Initializes the default options: no textures, the software renderer, and full precision.
void shader_options_init(shader_options_t *options);

// Frees the contents of `options`.
void shader_options_clear(shader_options_t *options);

#endif
