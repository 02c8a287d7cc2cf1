// Generates the GLSL or HLSL code around the user's shader.
#include "suite/subjects/shader/shader.h"

static const source_position_t GENERATED_POSITION = {};

static const char GLSL_PREAMBLE[] = "#define SC_VEC3 highp vec3\n#define SC_VEC4 highp vec4\n"
                                    "#define SC_FLOAT highp float\n#define SC_INT highp int\n"
                                    "#define SC_MAKE_VEC4 vec4\n"
                                    "highp int sc_iteration_count = 0;\n"
                                    "uniform highp sampler2D sc_inputs;\n"
                                    "#define SC_FETCH(x, y) texelFetch(sc_inputs, ivec2(x, y), 0)\n"
                                    "layout(location = 0) out highp vec4 sc_output0;\n"
                                    "layout(location = 1) out highp vec4 sc_output1;\n"
                                    "vec4 sc_FragColor, sc_FragData[8];\n"
                                    "const int sc_entry_index = " SHADER_SELECTOR ";";
static const char HLSL_PREAMBLE[] = "#define SC_VEC3 float3\n#define SC_VEC4 float4\n"
                                    "#define SC_FLOAT float\n#define SC_INT int\n"
                                    "#define SC_MAKE_VEC4 float4\n"
                                    "static int sc_iteration_count = 0;\n"
                                    "Texture2D<float4> sc_inputs;\n"
                                    "#define SC_FETCH(x, y) sc_inputs.Load(int3(x, y, 0))\n"
                                    "[[vk::constant_id(0)]] const int sc_entry_index = 0;";

static const char COMMON_PREAMBLE[] =
    "struct sc_scatter { SC_VEC3 wi; SC_VEC3 weight; SC_FLOAT pdf; "
    "SC_INT delta; };\n"
    "#define SC_MAX_ITERATIONS 65535\n"
    "bool sc_check_loop_limit() { return ++sc_iteration_count < SC_MAX_ITERATIONS; }\n"
    "#define sc_get_param(i) SC_FETCH(i / 4, 0)[i - i / 4 * 4]";

static const char GLSL_MAIN[] = "void main() {\nhighp vec4 sc_pixel = gl_FragCoord;";
static const char HLSL_MAIN[] =
    "void main(float4 sc_pixel : SV_Position, out float4 sc_output0 : SV_Target0, "
    "out float4 sc_output1 : SV_Target1) {";

// llvmpipe silently terminates every loop once a group of pixels has run 65,535 iterations, which
// can happen before any single pixel reaches that count. A final loop of two iterations detects
// this: if it is terminated too, the completion marker has the wrong value.
static const char MAIN_EPILOGUE[] =
    "SC_VEC4 sc_call_header = SC_FETCH(0, 1);\n"
    "SC_FLOAT sc_completion_marker = 0.0;\n"
    "for (SC_FLOAT sc_iteration = 0.0; sc_iteration < sc_call_header.y; sc_iteration += 1.0) "
    "sc_completion_marker += sc_call_header.x;\n"
    "if (sc_iteration_count >= SC_MAX_ITERATIONS) sc_completion_marker = -2.0;\n"
    "if (%s) sc_output1.w += sc_completion_marker; else sc_output0.w = sc_completion_marker;\n"
    "}";

static source_position_t find_entry_position(const GArray *functions, entry_t entry) {
    for (guint i = 0; i < functions->len; i++)
        if (token_equals(&g_array_index(functions, token_t, i), ENTRIES[entry].symbol))
            return g_array_index(functions, token_t, i).position;
    return GENERATED_POSITION;
}

// Emits the call of `entry`. A compiler error in the call means that the entry point has the wrong
// signature, so the call is mapped to the position of its `definition`.
static void emit_entry_call(entry_t entry, source_position_t definition, mapped_source_t *output) {
    const entry_info_t *info = &ENTRIES[entry];
    size_t argument_count = (size_t)info->argument_count;
    g_autoptr(GString) call = g_string_new(nullptr);
    g_string_printf(call, "%s(", info->symbol);
    mapped_source_printf(output, GENERATED_POSITION,
                         "#ifdef SC_HAS_%s\nif (sc_entry_index == %d) {", info->symbol, entry);
    for (size_t k = 0; k < argument_count; k++) {
        mapped_source_printf(output, GENERATED_POSITION,
                             "SC_VEC3 sc_argument%zu = SC_FETCH(sc_x, %zu + %zu * sc_y).xyz;", k,
                             SHADER_HEADER_ROWS + k, argument_count);
        g_string_append_printf(call, "%ssc_argument%zu%s", k ? ", " : "", k,
                               info->arguments[k].is_scalar ? ".z" : "");
    }
    if (entry_returns_sample(entry))
        mapped_source_printf(
            output, definition,
            "sc_scatter sc_result = %s);\n"
            "sc_output0 = SC_MAKE_VEC4(sc_result.wi, sc_result.weight.x);\n"
            "sc_output1 = SC_MAKE_VEC4(sc_result.weight.yz, sc_result.pdf, sc_result.delta != 0);",
            call->str);
    else if (info->output_mask == OUTPUT_SCALAR)
        mapped_source_printf(output, definition, "sc_output0.x = %s);", call->str);
    else
        mapped_source_printf(output, definition, "sc_output0.xyz = %s);", call->str);
    mapped_source_printf(output, GENERATED_POSITION, "}\n#endif");
}

static void emit_main(const subject_t *subject, const GArray *functions, int initializer_count,
                      shader_language_t language, mapped_source_t *output) {
    for (int i = 0; i < subject->contract.param_count; i++) {
        const parameter_t *param = &subject->contract.params[i];
        mapped_source_printf(
            output,
            (source_position_t){param->line_number ? g_intern_string(subject->spec) : nullptr,
                                param->line_number},
            "#ifndef SC_HAS_%s\n#error the parameter %s must be a uniform or a global "
            "that is not const\n#endif",
            param->name, param->name);
    }
    mapped_source_printf(output, GENERATED_POSITION,
                         "%s\nSC_INT sc_x = int(sc_pixel.x), sc_y = int(sc_pixel.y);\n"
                         "sc_output0 = sc_output1 = SC_MAKE_VEC4(0, 0, 0, 0);",
                         language == LANGUAGE_HLSL ? HLSL_MAIN : GLSL_MAIN);
    for (int i = 0; i < initializer_count; i++)
        mapped_source_printf(output, GENERATED_POSITION,
                             "#ifdef SC_HAS_sc_initialize_%d\nsc_initialize_%d();\n#endif", i, i);
    mapped_source_printf(output, find_entry_position(functions, ENTRY_SETUP),
                         "#ifdef SC_HAS_sc_setup\nsc_setup();\n#endif");
    g_autoptr(GString) returns_sample = g_string_new("false");
    for (entry_t e = 0; e < ENTRY_SETUP; e++) {
        if (entry_returns_sample(e))
            g_string_append_printf(returns_sample, " || sc_entry_index == %d", e);
        if (!(((shader_t *)subject->loader_data)->defined_entries & ENTRY_BIT(e)))
            continue;
        emit_entry_call(e, find_entry_position(functions, e), output);
        if (language != LANGUAGE_HLSL)
            mapped_source_printf(output, GENERATED_POSITION,
                                 "#if " SHADER_SELECTOR " == %d && !defined(SC_HAS_%s)\n"
                                 "#error " SHADER_MISSING_ENTRY_MARKER "\n#endif",
                                 e, ENTRIES[e].symbol);
    }
    mapped_source_printf(output, GENERATED_POSITION, MAIN_EPILOGUE, returns_sample->str);
}

static void emit_macros(const subject_t *subject, mapped_source_t *output) {
    for (guint i = 0; i < subject->build_options.cflags->len; i++) {
        const char *flag = subject->build_options.cflags->pdata[i];
        if (!g_str_has_prefix(flag, "-D") || !flag[2])
            continue;
        g_auto(GStrv) parts = g_strsplit(flag + strlen("-D"), "=", 2);
        if (!g_hash_table_contains(subject->shader_options.replacements, parts[0]))
            mapped_source_printf(output, GENERATED_POSITION, "#undef %.*s\n#define %s %s",
                                 (int)strcspn(parts[0], "("), parts[0], parts[0],
                                 parts[1] ? parts[1] : "1");
    }
}

bool shader_add_glue(subject_t *subject, token_list_t *source, shader_language_t language,
                     mapped_source_t *output, GError **error) {
    shader_t *shader = subject->loader_data;
    token_list_rename(source, (const char *const[]){"main", "shader_main", nullptr});
    int initializer_count;
    g_autoptr(GArray) functions =
        globals_rewrite_declarations(source, language, &initializer_count);
    shader_instrument_loops(source);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < functions->len; i++)
        g_ptr_array_add(names, (char *)g_array_index(functions, token_t, i).text);
    if (!entry_set_from_names(names, &shader->defined_entries, error)) {
        g_prefix_error(error, "%s: ", subject->spec);
        return false;
    }
    // Report a shader without entry points before a worker loads the driver.
    if (!shader->defined_entries)
        return entry_set_validate(0, subject->spec, error);
    mapped_source_printf(output, GENERATED_POSITION, "%s\n%s",
                         language == LANGUAGE_HLSL ? HLSL_PREAMBLE : GLSL_PREAMBLE,
                         COMMON_PREAMBLE);
    emit_macros(subject, output);
    mapped_source_append_tokens(output, source);
    emit_main(subject, functions, initializer_count, language, output);
    return true;
}
