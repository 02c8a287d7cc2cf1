// A headless OpenGL context. libepoxy loads EGL and OpenGL on first use, so shadecheck runs without
// those libraries unless it checks a shader.
#ifndef SC_SUBJECTS_SHADER_GL_H
#define SC_SUBJECTS_SHADER_GL_H

#include <epoxy/gl.h>
#include <glib.h>

// Creates an OpenGL or OpenGL ES context on a GPU or on the software renderer, and makes it
// current. A worker calls this once, and must not fork afterward. No gl function may be called
// unless it succeeds, since libepoxy aborts if it cannot resolve a function.
bool gl_create_context(bool is_es, bool use_gpu, GError **error);

// Creates an RGBA float texture that clamps to its edges, binds it to texture unit `unit`, and
// returns its name. If `texels` is NULL, its contents are undefined.
GLuint gl_create_texture(unsigned unit, unsigned width, unsigned height, bool use_nearest_filter,
                         const void *texels);

#endif
