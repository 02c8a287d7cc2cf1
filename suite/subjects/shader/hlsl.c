// Loads HLSL adapters. glslang compiles the source to SPIR-V, which SPIRV-Cross translates to GLSL.
#include "suite/platform/error.h"
#include "suite/subjects/native/toolchain.h"
#include "suite/subjects/shader/shader.h"

static char *run_tool(const toolchain_t *toolchain, const char *const *command, const char *package,
                      GError **error) {
    g_autofree char *tool_path = g_find_program_in_path(command[0]);
    if (!tool_path)
        error_set(error, ERROR_ENVIRONMENT, "HLSL needs %s; install the package %s", command[0],
                  package);
    return tool_path ? toolchain_run_command(toolchain, command, error) : nullptr;
}

static char *translate_to_glsl(subject_t *subject, const mapped_source_t *hlsl, GError **error) {
    g_auto(toolchain_t) toolchain = {};
    if (!toolchain_init(&toolchain, subject->spec, &subject->build_options, &subject->parser,
                        error))
        return nullptr;
    g_autofree char *source_path =
        toolchain_write_file(&toolchain, "adapter.hlsl", hlsl->text->str, error);
    g_autofree char *spirv_path =
        g_build_filename(toolchain.scratch_directory, "adapter.spv", nullptr);
    // -Od disables optimization, which preserves the arithmetic and the function names.
    const char *const compile_command[] = {"glslangValidator",
                                           "-D",
                                           "-V",
                                           "-Od",
                                           "-S",
                                           "frag",
                                           "-e",
                                           "main",
                                           "--auto-map-bindings",
                                           "--auto-map-locations",
                                           "--auto-sampled-textures",
                                           "--hlsl-dx9-compatible",
                                           "-o",
                                           spirv_path,
                                           source_path,
                                           nullptr};
    g_autoptr(GError) compile_error = nullptr;
    g_autofree char *stdout_text =
        source_path ? run_tool(&toolchain, compile_command, "glslang-tools", &compile_error)
                    : nullptr;
    if (compile_error) {
        g_autofree char *errors = mapped_source_remap_errors(hlsl, compile_error->message);
        error_set(error, ERROR_BUILD, "cannot build %s:%s", subject->spec, errors);
    }
    const char *const translate_command[] = {
        "spirv-cross", "--version", "450", "--no-es", "--force-zero-initialized-variables",
        spirv_path,    nullptr};
    return stdout_text ? run_tool(&toolchain, translate_command, "spirv-cross", error) : nullptr;
}

static bool set_translated_body(subject_t *subject, const char *glsl, GError **error) {
    shader_t *shader = subject->loader_data;
    g_auto(token_list_t) source;
    token_list_init(&source, subject->spec, nullptr);
    if (!token_list_append_file(&source, glsl, "<translated to GLSL>", error))
        return false;
    for (entry_t e = 0; e < ENTRY_SETUP; e++)
        if (!token_list_contains(&source, ENTRIES[e].symbol))
            shader->defined_entries &= ~ENTRY_BIT(e);
    shader_write_preamble(shader, &source, "450");
    mapped_source_append_tokens(&shader->body, &source);
    return true;
}

static bool prepare_hlsl(subject_t *subject, GError **error) {
    g_auto(token_list_t) source;
    token_list_init(&source, subject->spec, subject);
    g_auto(mapped_source_t) hlsl;
    mapped_source_init(&hlsl);
    if (!shader_read_source(subject, &source, error) || !shader_create(subject, &source, error) ||
        !shader_add_glue(subject, &source, LANGUAGE_HLSL, &hlsl, error))
        return false;
    if (subject->shader_options.use_half_precision)
        return error_set(error, ERROR_USAGE, "%s: only a GLSL ES shader has half precision",
                         subject->spec);
    g_autofree char *glsl = translate_to_glsl(subject, &hlsl, error);
    return glsl && set_translated_body(subject, glsl, error);
}

const subject_kind_t KIND_HLSL = {".hlsl ",
                                  prepare_hlsl,
                                  shader_load,
                                  shader_free,
                                  shader_describe_renderer,
                                  SHADER_BUILD_KEYWORDS};
