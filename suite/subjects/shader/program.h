// Compiles and links a shader for one entry point, in a worker that has an OpenGL context.
#ifndef SC_SUBJECTS_SHADER_PROGRAM_H
#define SC_SUBJECTS_SHADER_PROGRAM_H

#include "suite/subjects/shader/shader.h"

// Builds the program for `entry`, and returns its OpenGL name. Its input sampler uses texture unit
// 0, and texture i of `shader` uses unit i + 1. Returns 0 with `error` set on failure, and 0
// without an error if conditional compilation excludes the entry point.
unsigned program_build(const shader_t *shader, entry_t entry, GError **error);

#endif
