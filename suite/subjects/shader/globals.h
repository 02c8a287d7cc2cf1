// Rewrites the global declarations of a shader, so that an adapter can call it. Uniforms, inputs
// and outputs become assignable, zero-initialized variables, and parameters receive their values.
#ifndef SC_SUBJECTS_SHADER_GLOBALS_H
#define SC_SUBJECTS_SHADER_GLOBALS_H

#include "suite/subjects/shader/token_list.h"

typedef enum { LANGUAGE_GLSL, LANGUAGE_GLSL_ES, LANGUAGE_HLSL } shader_language_t;

// Rewrites the globals of `source` in place. Returns an array of the name tokens of all function
// definitions, which the caller frees.
//
// Each parameter, and each function whose name starts with sc_, also defines the macro SC_HAS_NAME,
// so that the glue code can tell whether conditional compilation kept it.
//
// GLSL ES allows only constant initializers. There, each variable is assigned by a generated
// function sc_initialize_N, which has such a macro too. `initializer_count` is set to their number.
GArray *globals_rewrite_declarations(token_list_t *source, shader_language_t language,
                                     int *initializer_count);

#endif
