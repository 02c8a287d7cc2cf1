// Builds a shader's OpenGL programs, and binds their samplers.
#include "suite/subjects/shader/program.h"

#include "suite/platform/error.h"
#include "suite/subjects/shader/gl.h"
#include "suite/subjects/shader/texture.h"

enum { MAX_LOG_SIZE = 1 << 16 };

// Draws one front-facing triangle that covers the viewport.
static const char VERTEX_SHADER_SOURCE[] =
    "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, "
    "gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }\n";

static bool compile_stage(unsigned program, unsigned stage_type, const char *preamble,
                          const char *body, char *log) {
    unsigned stage = glCreateShader(stage_type);
    g_autofree char *text = g_strconcat(preamble, body, nullptr);
    glShaderSource(stage, 1, (const char *const[]){text}, nullptr);
    glCompileShader(stage);
    glAttachShader(program, stage);
    int compile_status;
    glGetShaderiv(stage, GL_COMPILE_STATUS, &compile_status);
    glGetShaderInfoLog(stage, MAX_LOG_SIZE, nullptr, log);
    return compile_status;
}

// The enumerators of the sampler types form five contiguous ranges.
static bool is_sampler(unsigned type) {
    return (type >= GL_SAMPLER_1D && type <= GL_SAMPLER_2D_RECT_SHADOW) ||
           (type >= GL_SAMPLER_1D_ARRAY && type <= GL_SAMPLER_CUBE_SHADOW) ||
           (type >= GL_INT_SAMPLER_1D && type <= GL_UNSIGNED_INT_SAMPLER_BUFFER) ||
           (type >= GL_SAMPLER_CUBE_MAP_ARRAY && type <= GL_UNSIGNED_INT_SAMPLER_CUBE_MAP_ARRAY) ||
           (type >= GL_SAMPLER_2D_MULTISAMPLE &&
            type <= GL_UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY);
}

static bool bind_sampler(const shader_t *shader, unsigned program, const char *name, unsigned type,
                         GError **error) {
    int location = glGetUniformLocation(program, name);
    if (strcmp(name, "sc_inputs") == 0) {
        glUniform1i(location, 0);
        return true;
    }
    for (guint i = shader->textures->len; i-- > 0;) { // the last declaration takes effect
        const texture_t *texture = shader->textures->pdata[i];
        if (strcmp(texture->declaration->name, name) != 0)
            continue;
        glUniform1i(location, (int)i + 1);
        return type == GL_SAMPLER_2D || !texture->texels ||
               error_set(error, ERROR_BUILD,
                         "%s: '%s' is not a sampler2D, so only 'none' can be bound to it",
                         texture->declaration->origin, name);
    }
    return error_set(
        error, ERROR_BUILD,
        "the shader reads the texture '%s', which is unbound; declare 'texture %s FILE', or "
        "'texture %s none' if it does not matter",
        name, name, name);
}

static bool bind_samplers(const shader_t *shader, unsigned program, GError **error) {
    int uniform_count;
    glUseProgram(program);
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &uniform_count);
    for (unsigned i = 0; i < (unsigned)uniform_count; i++) {
        char name[1024];
        int element_count;
        unsigned type;
        glGetActiveUniform(program, i, sizeof name, nullptr, &element_count, &type, name);
        for (int k = 0; k < element_count && is_sampler(type); k++) {
            g_autofree char *element_name =
                k > 0 ? g_strdup_printf("%.*s[%d]", (int)(strlen(name) - strlen("[0]")), name, k)
                      : g_strdup(name);
            if (!bind_sampler(shader, program, element_name, type, error))
                return false;
        }
    }
    return true;
}

unsigned program_build(const shader_t *shader, entry_t entry, GError **error) {
    g_autofree char *preamble =
        g_strdup_printf("#version %s\n#define " SHADER_SELECTOR " %d\n", shader->version, entry);
    g_autofree char *log = g_malloc0(MAX_LOG_SIZE);
    unsigned program = glCreateProgram();
    int link_status = 0;
    if (compile_stage(program, GL_FRAGMENT_SHADER, preamble, shader->body.text->str, log) &&
        compile_stage(program, GL_VERTEX_SHADER, preamble, VERTEX_SHADER_SOURCE, log)) {
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &link_status);
        glGetProgramInfoLog(program, MAX_LOG_SIZE, nullptr, log);
    }
    if (link_status)
        return bind_samplers(shader, program, error) ? program : 0;
    g_autofree char *errors = mapped_source_remap_errors(&shader->body, log);
    if (!strstr(log, SHADER_MISSING_ENTRY_MARKER))
        error_set(error, ERROR_BUILD, "the shader does not compile:%s", errors);
    return 0;
}
