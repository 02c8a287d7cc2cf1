// Loads GLSL adapters.
#include "suite/platform/error.h"
#include "suite/subjects/shader/shader.h"

#include <stdlib.h>

// clang-format off
static const char *const LEGACY_REPLACEMENTS[] = {
    "gl_FragColor", "sc_FragColor",  "gl_FragData", "sc_FragData",
    "texture2D", "texture",          "textureCube", "texture",
    "texture2DLod", "textureLod",    "textureCubeLod", "textureLod",
    "texture2DLodEXT", "textureLod", "textureCubeLodEXT", "textureLod",
    "texture2DProj", "textureProj",
    nullptr};
// clang-format on

// Returns the #version to compile with. The glue code needs at least 330 or 300 es, and those
// versions accept older shaders after LEGACY_REPLACEMENTS.
static const char *select_version(const token_list_t *source, bool use_half_precision) {
    if (!source->version)
        return use_half_precision ? "310 es" : "450";
    long version_number = strtol(source->version, nullptr, 10);
    return version_number == 100 ? "300 es" : version_number < 300 ? "330" : source->version;
}

bool shader_build_glsl(subject_t *subject, token_list_t *source, GError **error) {
    if (!shader_create(subject, source, error))
        return false;
    shader_t *shader = subject->loader_data;
    bool use_half_precision = subject->shader_options.use_half_precision;
    shader_write_preamble(shader, source, select_version(source, use_half_precision));
    if (use_half_precision && !shader->is_es)
        return error_set(error, ERROR_USAGE,
                         "%s: only an ES shader has half precision, and this is #version %s",
                         subject->spec, source->version);
    if (!use_half_precision)
        token_list_rename(source,
                          (const char *const[]){"mediump", "highp", "lowp", "highp", nullptr});
    token_list_rename(source, LEGACY_REPLACEMENTS);
    return shader_add_glue(subject, source, shader->is_es ? LANGUAGE_GLSL_ES : LANGUAGE_GLSL,
                           &shader->body, error);
}

static bool prepare_glsl(subject_t *subject, GError **error) {
    g_auto(token_list_t) source;
    token_list_init(&source, subject->spec, subject);
    return shader_read_source(subject, &source, error) &&
           shader_build_glsl(subject, &source, error);
}

const subject_kind_t KIND_GLSL = {
    ".glsl .frag ",           prepare_glsl,         shader_load, shader_free,
    shader_describe_renderer, SHADER_BUILD_KEYWORDS};
