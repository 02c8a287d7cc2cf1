// The preparation steps that all shader languages share.
#include "suite/subjects/shader/shader.h"
#include "suite/declarations/comment_scanner.h"

#include "suite/platform/error.h"
#include "suite/platform/text_file.h"
#include "suite/subjects/shader/texture.h"

static const char SHADER_PRELUDE[] = {
#embed "suite/subjects/shader/prelude.glsl" suffix(, 0)
};

// clang-format off
static const char *const BUILTIN_REPLACEMENTS[] = {
    "acos", "sc_acos",                    "asin", "sc_asin",
    "dFdx", "sc_zero_derivative",         "dFdy", "sc_zero_derivative",
    "dFdxFine", "sc_zero_derivative",     "dFdyFine", "sc_zero_derivative",
    "dFdxCoarse", "sc_zero_derivative",   "dFdyCoarse", "sc_zero_derivative",
    "fwidthFine", "sc_zero_derivative",   "fwidthCoarse", "sc_zero_derivative",
    "fwidth", "sc_zero_derivative",
    nullptr};
// clang-format on

void shader_free(void *item) {
    shader_t *shader = item;
    g_free(shader->version);
    mapped_source_clear(&shader->body);
    g_ptr_array_unref(shader->textures);
    g_free(shader);
}

bool shader_read_source(subject_t *subject, token_list_t *source, GError **error) {
    g_autofree char *text = text_file_read(subject->spec, error);
    return text &&
           comment_scanner_read(&subject->parser, text, COMMENT_STYLE_C, subject->spec, error) &&
           subject_apply_options(subject, error) &&
           token_list_append_file(source, text, subject->spec, error);
}

bool shader_create(subject_t *subject, const token_list_t *source, GError **error) {
    shader_t *shader = subject->loader_data = g_new0(shader_t, 1);
    mapped_source_init(&shader->body);
    shader->textures = g_ptr_array_new_with_free_func(texture_free);
    for (guint i = 0; i < subject->shader_options.textures->len; i++) {
        const texture_declaration_t *declaration =
            &g_array_index(subject->shader_options.textures, texture_declaration_t, i);
        g_autofree char *variable_name =
            g_strndup(declaration->name, strcspn(declaration->name, ".["));
        texture_t *texture = nullptr;
        if (token_list_contains(source, variable_name))
            texture = texture_load(declaration, source->base_directory, error);
        else
            error_set(error, ERROR_SYNTAX, "the shader has no sampler '%s'", declaration->name);
        if (!texture) {
            g_prefix_error(error, "%s: ", declaration->origin);
            return false;
        }
        g_ptr_array_add(shader->textures, texture);
    }
    return true;
}

void shader_write_preamble(shader_t *shader, token_list_t *source, const char *version) {
    const source_position_t generated_position = {};
    shader->version = g_strdup(version);
    shader->is_es = g_str_has_suffix(version, "es");
    shader->uses_discard = token_list_contains(source, "discard");
    token_list_rename(source, BUILTIN_REPLACEMENTS);
    // program_build prepends two lines: #version, and the definition of SHADER_SELECTOR.
    g_array_append_vals(shader->body.line_positions,
                        (source_position_t[2]){generated_position, generated_position}, 2);
    // With `enable`, an unsupported extension is an error only if the shader uses it.
    for (guint i = 0; i < source->extensions->len; i++)
        mapped_source_printf(&shader->body, generated_position, "#extension %s : enable",
                             (char *)source->extensions->pdata[i]);
    if (shader->is_es)
        mapped_source_printf(
            &shader->body, generated_position,
            "precision highp float; precision highp int; precision highp sampler2D;");
    g_autoptr(GString) prelude = g_string_new(SHADER_PRELUDE);
    g_string_replace(prelude, "\\\n", "", 0); // old GLSL has no line continuations
    mapped_source_printf(&shader->body, generated_position, "%s", prelude->str);
}
