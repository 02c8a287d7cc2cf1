// Shader subjects. The parent process translates the source into one GLSL fragment shader. A worker
// compiles that shader once for each entry point, and draws one pixel for each item.
#ifndef SC_SUBJECTS_SHADER_SHADER_H
#define SC_SUBJECTS_SHADER_SHADER_H

#include "suite/subjects/kind.h"
#include "suite/subjects/shader/globals.h"
#include "suite/subjects/shader/mapped_source.h"

// The build and shader declarations that every shader language supports.
#define SHADER_BUILD_KEYWORDS "cflags path define replace texture device precision"

// The macro that selects the entry point. SPIRV-Cross gives this name to the specialization
// constant that the HLSL glue code declares.
#define SHADER_SELECTOR "SPIRV_CROSS_CONSTANT_ID_0"
// Appears in the compiler's log if conditional compilation excludes the selected entry point.
#define SHADER_MISSING_ENTRY_MARKER "sc_missing_entry"

// The input texture is sc_inputs. Row 0 holds the parameters, four to a texel. Row 1 starts with
// the call id and the constant 2. After that, each row of items takes one row for each argument.
//
// The render targets hold the outputs of an external_call_t, four to a target. The last component
// of the last target is the completion marker: 2 * call id + delta if no loop was terminated early.
enum { SHADER_TEXTURE_WIDTH = MAX_PARAMS / 4, SHADER_HEADER_ROWS = 2 };

typedef struct {
    char *version; // such as "300 es"
    bool is_es, uses_discard;
    mapped_source_t body; // the source after #version and SHADER_SELECTOR
    entry_set_t defined_entries;
    GPtrArray *textures; // of texture_t
} shader_t;

// ---- In the parent process ----

// Parses the declarations in the file of `subject`, and appends its tokens to `source`.
bool shader_read_source(subject_t *subject, token_list_t *source, GError **error);

// Sets subject->loader_data to a shader_t with an empty body, and loads its textures.
bool shader_create(subject_t *subject, const token_list_t *source, GError **error);

// Frees a shader_t. The signature is that of GDestroyNotify.
void shader_free(void *item);

// Writes the extensions, the default precisions and prelude.glsl to the body of `shader`, and
// renames the built-in functions in `source` that the prelude replaces.
void shader_write_preamble(shader_t *shader, token_list_t *source, const char *version);

// Inserts a call of sc_check_loop_limit into the condition of each loop in `source`.
void shader_instrument_loops(token_list_t *source);

// Rewrites `source`, and appends it to `output` between the declarations of the glue code and a
// main function that calls the selected entry point.
bool shader_add_glue(subject_t *subject, token_list_t *source, shader_language_t language,
                     mapped_source_t *output, GError **error);

// Creates the complete shader of `subject` from the GLSL tokens in `source`.
bool shader_build_glsl(subject_t *subject, token_list_t *source, GError **error);

// ---- In a worker ----

// Creates the OpenGL context, and returns a plugin that runs the shader of `subject`.
const sc_plugin *shader_load(const subject_t *subject, call_trace_t *trace, GError **error);

// Returns a note that names the renderer and its version. Call it after shader_load.
char *shader_describe_renderer(void);

#endif
