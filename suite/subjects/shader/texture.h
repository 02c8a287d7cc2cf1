// Loads the files that `texture` declarations name.
#ifndef SC_SUBJECTS_SHADER_TEXTURE_H
#define SC_SUBJECTS_SHADER_TEXTURE_H

#include "suite/declarations/shader_options.h"
#include "suite/platform/mapped_file.h"

// A texture of this width and height takes 256 MiB as RGBA floats.
enum { TEXTURE_MAX_DIMENSION = 4096 };

typedef struct {
    const texture_declaration_t *declaration;
    unsigned width, height;
    float (*texels)[4]; // RGBA, row-major; NULL if the sampler is left unbound
} texture_t;

// Loads the texture of `declaration`, which must outlive the result. A relative path is resolved
// against `directory`. Returns NULL on failure.
texture_t *texture_load(const texture_declaration_t *declaration, const char *directory,
                        GError **error);

// Frees a texture_t. The signature is that of GDestroyNotify.
void texture_free(void *item);

// Returns whether `file` starts with the PNG signature.
bool texture_is_png(mapped_file_t file);

// Decodes the PNG `file` into the dimensions and texels of `texture`.
bool texture_decode_png(mapped_file_t file, texture_t *texture, GError **error);

#endif
