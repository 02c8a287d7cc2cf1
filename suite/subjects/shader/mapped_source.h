// Generated shader source, with a map from each of its lines to the original file and line.
#ifndef SC_SUBJECTS_SHADER_MAPPED_SOURCE_H
#define SC_SUBJECTS_SHADER_MAPPED_SOURCE_H

#include "suite/subjects/shader/token_list.h"

typedef struct {
    GString *text;
    GArray *line_positions; // one source_position_t for each line of `text`
} mapped_source_t;

// Initializes an empty source.
void mapped_source_init(mapped_source_t *source);

// Frees the contents of `source`.
void mapped_source_clear(mapped_source_t *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mapped_source_t, mapped_source_clear)

// Appends formatted text and a newline. Errors in that text are reported at `position`, or at
// "<shadecheck>" if its file is NULL.
void mapped_source_printf(mapped_source_t *output, source_position_t position, const char *format,
                          ...) G_GNUC_PRINTF(3, 4);

// Appends `tokens`, preserving their line breaks and positions.
void mapped_source_append_tokens(mapped_source_t *output, const token_list_t *tokens);

// Returns the first errors in the compiler's `log`, each after a newline, with their original files
// and lines. Returns the whole log if it has no recognized location. The caller frees the result.
char *mapped_source_remap_errors(const mapped_source_t *source, const char *log);

#endif
