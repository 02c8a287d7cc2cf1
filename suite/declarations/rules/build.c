// Parses the declarations that configure the compiler, the linker and the shader back end.
#include "suite/declarations/grammar.h"
#include "suite/declarations/tokenizer.h"
#include "suite/platform/error.h"
#include "suite/platform/parse.h"

#include <string.h>

static gboolean expand_variable(const GMatchInfo *match, GString *expanded, void *error) {
    g_autofree char *name = g_match_info_fetch(match, 1);
    const char *value = g_getenv(name);
    if (value)
        g_string_append(expanded, value);
    else
        error_set(error, ERROR_ENVIRONMENT, "the environment variable %s is not set", name);
    return value == nullptr;
}

// Splits `text` with shell quoting rules, and appends each argument to `output` after `prefix`.
// $VAR and ${VAR} are expanded after splitting, so a value with spaces stays one argument.
static bool append_shell_arguments(const char *text, const char *prefix, GPtrArray *output,
                                   GError **error) {
    g_auto(GStrv) arguments = nullptr;
    if (!*text)
        return error_set(error, ERROR_SYNTAX, "this declaration needs a value");
    if (!g_shell_parse_argv(text, nullptr, &arguments, error))
        return false;
    g_autoptr(GRegex) variable_pattern =
        g_regex_new("\\$(?|([A-Za-z_]\\w*)|\\{([A-Za-z_]\\w*)\\})", G_REGEX_RAW, 0, nullptr);
    for (char **argument = arguments; *argument; argument++) {
        GError *expansion_error = nullptr;
        g_autofree char *expanded = g_regex_replace_eval(
            variable_pattern, *argument, -1, 0, 0, expand_variable, &expansion_error, nullptr);
        if (expansion_error) {
            g_propagate_error(error, expansion_error);
            return false;
        }
        g_ptr_array_add(output, g_strconcat(prefix, expanded, nullptr));
    }
    return true;
}

// Appends the flags in `text`. A field that is a single variable whose value starts with a dash,
// such as $CFLAGS, is expanded before splitting, so it may hold several flags.
static bool append_flags(const char *text, GPtrArray *output, GError **error) {
    g_autoptr(GString) expanded = g_string_new(nullptr);
    g_auto(GStrv) fields = g_strsplit_set(text, " \t", -1);
    for (char **field = fields; *field; field++) {
        g_autofree char *name = g_strdelimit(g_strdup(*field), "${}", ' ');
        const char *value = **field == '$' ? g_getenv(g_strstrip(name)) : nullptr;
        g_string_append_printf(expanded, "%s ", value && *value == '-' ? value : *field);
    }
    return append_shell_arguments(g_strstrip(expanded->str), "", output, error);
}

bool grammar_parse_cflags(const declaration_targets_t *targets, clause_t clause, GError **error) {
    return append_flags(clause.text, targets->build_options->cflags, error);
}

bool grammar_parse_ldflags(const declaration_targets_t *targets, clause_t clause, GError **error) {
    return append_flags(clause.text, targets->build_options->ldflags, error);
}

bool grammar_parse_source(const declaration_targets_t *targets, clause_t clause, GError **error) {
    return append_shell_arguments(clause.text, "", targets->build_options->sources, error);
}

bool grammar_parse_path(const declaration_targets_t *targets, clause_t clause, GError **error) {
    return append_shell_arguments(clause.text, "-I", targets->build_options->cflags, error);
}

// Appends a -D flag for `text`, which is NAME, NAME=BODY or NAME BODY. The name may have a
// parameter list. The body is kept verbatim.
static bool add_macro(GPtrArray *cflags, const char *text, const char *default_body,
                      GError **error) {
    size_t length = strcspn(text, "= \t(");
    // MaterialX starts its placeholders with $, which C compilers also accept in identifiers.
    g_autofree char *name = g_strdelimit(g_strndup(text, length), "$", '_');
    if (!tokenizer_validate_identifier(name, error))
        return false;
    if (text[length] == '(')
        length += strcspn(text + length, ")") + (strchr(text + length, ')') != nullptr);
    const char *body = text + length + strspn(text + length, " \t");
    body = *body == '=' ? body + 1 : *body ? body : default_body;
    g_ptr_array_add(cflags, g_strdup_printf("-D%.*s=%s", (int)length, text, body));
    return true;
}

bool grammar_parse_define(const declaration_targets_t *targets, clause_t clause, GError **error) {
    return add_macro(targets->build_options->cflags, clause.text, "1", error);
}

bool grammar_parse_replace(const declaration_targets_t *targets, clause_t clause, GError **error) {
    GPtrArray *cflags = targets->build_options->cflags;
    if (!add_macro(cflags, clause.text, "", error))
        return false;
    const char *flag = cflags->pdata[cflags->len - 1];
    g_auto(GStrv) parts = g_strsplit(flag + strlen("-D"), "=", 2);
    if (!strchr(parts[0], '('))
        g_hash_table_insert(targets->shader_options->replacements, g_strdup(parts[0]),
                            g_strdup(parts[1]));
    return true;
}

static bool parse_texture_size(const char *text, texture_declaration_t *texture) {
    g_auto(GStrv) parts = g_strsplit_set(text, "xX", -1);
    guint64 width, height;
    if (g_strv_length(parts) != 2 ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, G_MAXUINT, &width, nullptr) ||
        !g_ascii_string_to_unsigned(parts[1], 10, 1, G_MAXUINT, &height, nullptr))
        return false;
    texture->width = (unsigned)width;
    texture->height = (unsigned)height;
    return true;
}

bool grammar_parse_texture(const declaration_targets_t *targets, clause_t clause, GError **error) {
    g_autoptr(GPtrArray) tokens = g_ptr_array_new_with_free_func(g_free);
    if (!append_shell_arguments(clause.text, "", tokens, error))
        return false;
    char **arguments = (char **)tokens->pdata;
    texture_declaration_t texture = {
        .use_nearest_filter =
            tokens->len > 2 && g_ascii_strcasecmp(arguments[tokens->len - 1], "nearest") == 0};
    guint argument_count = tokens->len - texture.use_nearest_filter;
    if (argument_count != 2 && (argument_count != 4 || !parse_texture_size(arguments[2], &texture)))
        return error_set(error, ERROR_SYNTAX,
                         "expected 'texture NAME FILE [WxH FORMAT] [nearest]'");
    texture.name = g_strdup(arguments[0]);
    texture.path = g_ascii_strcasecmp(arguments[1], "none") == 0 ? nullptr : g_strdup(arguments[1]);
    texture.format = argument_count == 4 ? g_strdup(arguments[3]) : nullptr;
    texture.origin = g_strdup(clause.origin);
    g_array_append_val(targets->shader_options->textures, texture);
    return true;
}

bool grammar_parse_device(const declaration_targets_t *targets, clause_t clause, GError **error) {
    int index = parse_find_keyword(clause.text, (const char *const[]){"cpu", "gpu", nullptr},
                                   "device", error);
    targets->shader_options->use_gpu = index == 1;
    return index >= 0;
}

bool grammar_parse_precision(const declaration_targets_t *targets, clause_t clause,
                             GError **error) {
    int index = parse_find_keyword(clause.text, (const char *const[]){"highp", "mediump", nullptr},
                                   "precision", error);
    targets->shader_options->use_half_precision = index == 1;
    return index >= 0;
}
