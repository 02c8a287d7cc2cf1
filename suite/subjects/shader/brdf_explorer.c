// Loads the .brdf files of Disney's BRDF Explorer. The translation to GLSL preserves line numbers,
// so compiler errors refer to the original file.
#include "suite/declarations/comment_scanner.h"
#include "suite/declarations/tokenizer.h"
#include "suite/numerics/color_batch.h"
#include "suite/platform/error.h"
#include "suite/platform/parse.h"
#include "suite/platform/text_file.h"
#include "suite/subjects/shader/shader.h"

#include <math.h>

static const char ADAPTER_SOURCE[] = "vec3 sc_eval(vec3 sc_wo, vec3 sc_wi) {\n"
                                     "    return BRDF(sc_wi, sc_wo, vec3(0, 0, 1), vec3(1, 0, 0), "
                                     "vec3(0, 1, 0));\n}\n";

typedef struct {
    subject_t *subject;
    GString *glsl;
    char *section; // the name after ::begin; NULL outside a section
    int line_number;
    bool has_header, has_shader;
} explorer_parser_t;

static bool declare_parameter(explorer_parser_t *parser, const char *type, const char *name,
                              const char *range, GError **error) {
    g_autofree char *line = g_strdup_printf("param %s %s", name, range);
    g_string_append_printf(parser->glsl, "uniform %s %s; ", type, name);
    return declaration_parser_add_line(&parser->subject->parser, line, parser->subject->spec,
                                       parser->line_number, error);
}

// Declares a float parameter. The range is extended to include `default_value` if necessary.
static bool declare_slider(explorer_parser_t *parser, const char *name, double min, double max,
                           double default_value, GError **error) {
    g_autofree char *range =
        g_strdup_printf("%.9g %.9g default=%.9g", fmin(fmin(min, max), default_value),
                        fmax(fmax(min, max), default_value), default_value);
    return declare_parameter(parser, "float", name, range, error);
}

static bool parse_parameter(explorer_parser_t *parser, char **tokens, GError **error) {
    enum { TYPE_FLOAT, TYPE_COLOR, TYPE_BOOL };
    enum { MAX_VALUE_COUNT = 3 }; // MIN MAX DEFAULT, or R G B
    static const char *const TYPES[] = {"float", "color", "bool", nullptr};
    int type = parse_find_keyword(tokens[0], TYPES, "type of parameter", error);
    guint value_count = type == TYPE_BOOL ? 1 : MAX_VALUE_COUNT;
    bool ok = type >= 0 && (g_strv_length(tokens) >= 2 + value_count ||
                            error_set(error, ERROR_SYNTAX,
                                      "expected 'float NAME MIN MAX DEFAULT', 'color NAME R G B' "
                                      "or 'bool NAME 0|1'"));
    double values[MAX_VALUE_COUNT] = {};
    for (guint i = 0; ok && i < value_count; i++)
        ok = parse_double(tokens[2 + i], &values[i], error);
    if (!ok) {
        g_prefix_error(error, "%s:%d: ", parser->subject->spec, parser->line_number);
        return false;
    }
    const char *name = tokens[1];
    if (type == TYPE_FLOAT)
        return declare_slider(parser, name, values[0], values[1], values[2], error);
    if (type == TYPE_BOOL)
        return declare_parameter(parser, "bool", name, values[0] != 0 ? "= 1 0" : "= 0 1", error);
    for (int channel = 0; ok && channel < CHANNEL_COUNT; channel++) {
        g_autofree char *channel_name = g_strdup_printf("%s_%c", name, "rgb"[channel]);
        ok = declare_slider(parser, channel_name, 0, 1, values[channel], error);
    }
    g_string_append_printf(parser->glsl, "vec3 %s = vec3(%s_r, %s_g, %s_b);", name, name, name,
                           name);
    return ok;
}

static bool parse_line(explorer_parser_t *parser, const char *line, GError **error) {
    g_autofree char *normalized = parse_normalize_line(line);
    g_auto(GStrv) tokens = tokenizer_split(normalized);
    const char *spec = parser->subject->spec;
    if (!tokens[0] || *tokens[0] == '#')
        return true;
    if (!parser->has_header) {
        parser->has_header = true;
        return g_ascii_strcasecmp(tokens[0], "analytic") == 0 ||
               error_set(error, ERROR_SYNTAX,
                         "%s:%d: a BRDF Explorer file starts with the line 'analytic'", spec,
                         parser->line_number);
    }
    if (g_ascii_strcasecmp(tokens[0], "::begin") == 0) {
        if (parser->section || !tokens[1])
            return error_set(error, ERROR_SYNTAX,
                             "%s:%d: '::begin NAME' must come outside any section", spec,
                             parser->line_number);
        parser->section = g_ascii_strdown(tokens[1], -1);
    } else if (g_ascii_strcasecmp(tokens[0], "::end") == 0) {
        if (!parser->section || !tokens[1] || g_ascii_strcasecmp(tokens[1], parser->section) != 0)
            return error_set(error, ERROR_SYNTAX, "%s:%d: this '::end' matches no '::begin'", spec,
                             parser->line_number);
        g_clear_pointer(&parser->section, g_free);
    } else if (g_strcmp0(parser->section, "parameters") == 0) {
        return parse_parameter(parser, tokens, error);
    } else if (g_strcmp0(parser->section, "shader") == 0) {
        g_string_append(parser->glsl, line);
        parser->has_shader = true;
    }
    return true;
}

// Translates the parameters into `uniforms` and the shader section into `code`. They are separate
// because the shader section may precede the parameters.
static bool parse_file(subject_t *subject, const char *text, GString *uniforms, GString *code,
                       GError **error) {
    g_autofree char *copy = g_strdup(text);
    explorer_parser_t parser = {subject};
    bool ok = true;
    for (char *remaining = copy, *line; ok && (line = parse_next_line(&remaining));) {
        parser.line_number++;
        parser.glsl = g_strcmp0(parser.section, "shader") == 0 ? code : uniforms;
        ok = parse_line(&parser, line, error);
        g_string_append_c(uniforms, '\n');
        g_string_append_c(code, '\n');
    }
    g_autofree char *open_section = parser.section;
    if (ok && open_section)
        return error_set(error, ERROR_SYNTAX, "%s is truncated: expected '::end %s'", subject->spec,
                         open_section);
    return ok && (parser.has_shader ||
                  error_set(error, ERROR_SYNTAX, "%s has no '::begin shader'", subject->spec));
}

static bool prepare_explorer(subject_t *subject, GError **error) {
    g_autofree char *text = text_file_read(subject->spec, error);
    g_autoptr(GString) uniforms = g_string_new("#version 410"), code = g_string_new(nullptr);
    g_auto(token_list_t) source;
    token_list_init(&source, subject->spec, subject);
    return text && parse_file(subject, text, uniforms, code, error) &&
           comment_scanner_read(&subject->parser, text, COMMENT_STYLE_C_AND_HASH, subject->spec,
                                error) &&
           subject_apply_options(subject, error) &&
           token_list_append_file(&source, uniforms->str, subject->spec, error) &&
           token_list_append_file(&source, code->str, subject->spec, error) &&
           token_list_append_file(&source, ADAPTER_SOURCE, "<the call of BRDF>", error) &&
           shader_build_glsl(subject, &source, error);
}

const subject_kind_t KIND_EXPLORER = {".brdf ",    prepare_explorer,         shader_load,
                                      shader_free, shader_describe_renderer, SHADER_BUILD_KEYWORDS};
