// Dispatches each declaration to the rule for its keyword.
#include "suite/declarations/declaration_parser.h"

#include "suite/declarations/tokenizer.h"
#include "suite/platform/error.h"
#include "suite/platform/parse.h"
#include "suite/platform/text_file.h"

#include <string.h>

static const struct {
    const char *keyword;
    grammar_rule_fn_t *parse;
    bool is_deferred;     // parsed last, since the line may refer to a later `param`
    bool is_build_option; // supported only by some kinds of subject
} RULES[] = {
    {"param", grammar_parse_param},
    {"claim", grammar_parse_claim, true},
    {"transmits", grammar_parse_transmits, true},
    {"expect", grammar_parse_expect, true},
    {"allow", grammar_parse_allow, true},
    {"tolerance", grammar_parse_tolerance},
    {"cflags", grammar_parse_cflags, .is_build_option = true},
    {"ldflags", grammar_parse_ldflags, .is_build_option = true},
    {"source", grammar_parse_source, .is_build_option = true},
    {"path", grammar_parse_path, .is_build_option = true},
    {"define", grammar_parse_define, .is_build_option = true},
    {"replace", grammar_parse_replace, .is_build_option = true},
    {"texture", grammar_parse_texture, .is_build_option = true},
    {"device", grammar_parse_device, .is_build_option = true},
    {"precision", grammar_parse_precision, .is_build_option = true},
};

// These limits bound the time and memory that a malformed file can take.
enum { MAX_LINES = 1024, MAX_LINE_KIB = 64 };

typedef struct {
    int rule_index, line_number;
    char *text, *origin;
} declaration_line_t;

static void clear_line(void *item) {
    g_free(((declaration_line_t *)item)->text);
    g_free(((declaration_line_t *)item)->origin);
}

void declaration_parser_init(declaration_parser_t *parser, declaration_targets_t targets) {
    *parser = (declaration_parser_t){.targets = targets,
                                     .lines = g_array_new(FALSE, FALSE, sizeof(declaration_line_t)),
                                     .warnings = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(parser->lines, clear_line);
}

void declaration_parser_clear(declaration_parser_t *parser) {
    g_array_unref(parser->lines);
    g_ptr_array_unref(parser->warnings);
}

static int find_rule(const char *line, GError **error) {
    const char *keywords[G_N_ELEMENTS(RULES) + 1] = {};
    for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++)
        keywords[i] = RULES[i].keyword;
    g_autofree char *keyword = g_strndup(line, strcspn(line, " \t"));
    return parse_find_keyword(keyword, keywords, "declaration", error);
}

bool declaration_starts_with_keyword(const char *line) {
    return find_rule(line, nullptr) >= 0;
}

bool declaration_occurs_in(const char *text) {
    for (; *text; text++) {
        const char *remaining = tokenizer_skip_marker(text);
        if (remaining && declaration_starts_with_keyword(remaining + strspn(remaining, " \t")))
            return true;
    }
    return false;
}

static bool parse_line(declaration_parser_t *parser, const declaration_line_t *line,
                       GError **error) {
    bool ok =
        line->rule_index >= 0 &&
        (strlen(line->text) <= MAX_LINE_KIB << 10 ||
         error_set(error, ERROR_LIMIT, "a declaration is at most %d KiB long", MAX_LINE_KIB)) &&
        RULES[line->rule_index].parse(
            &parser->targets, (clause_t){line->text, line->line_number, line->origin}, error);
    if (!ok)
        g_prefix_error(error, "%s: ", line->origin);
    return ok;
}

bool declaration_parser_add_line(declaration_parser_t *parser, const char *line, const char *file,
                                 int line_number, GError **error) {
    g_autofree char *normalized = parse_normalize_line(line);
    const char *after_marker = tokenizer_skip_marker(normalized);
    g_autoptr(GString) stripped = g_string_new(after_marker ? after_marker : normalized);
    g_string_replace(stripped, "\t//", " //", 0);
    char *trailing_comment = strstr(stripped->str, " //");
    if (trailing_comment)
        *trailing_comment = '\0';
    const char *text = g_strstrip(stripped->str);
    declaration_line_t new_line = {find_rule(text, error), line_number,
                                   g_strchug(g_strdup(text + strcspn(text, " \t"))),
                                   file ? g_strdup_printf("%s:%d", file, line_number)
                                        : g_strdup_printf("--declare '%s'", line)};
    g_array_append_val(parser->lines, new_line);
    if (parser->lines->len > MAX_LINES && new_line.rule_index >= 0)
        return error_set(error, ERROR_LIMIT, "%s: a subject has at most %d declarations",
                         new_line.origin, MAX_LINES);
    return (new_line.rule_index >= 0 && RULES[new_line.rule_index].is_deferred) ||
           parse_line(parser, &new_line, error);
}

bool declaration_parser_finalize(declaration_parser_t *parser, GError **error) {
    for (guint i = 0; i < parser->lines->len; i++) {
        const declaration_line_t *line = &g_array_index(parser->lines, declaration_line_t, i);
        if (RULES[line->rule_index].is_deferred && !parse_line(parser, line, error))
            return false;
    }
    return true;
}

bool declaration_parser_replace_expectations(declaration_parser_t *parser, char **lines,
                                             GError **error) {
    g_array_set_size(parser->targets.contract->expectations, 0);
    for (char **line = lines; *line; line++)
        if (!declaration_parser_add_line(parser, *line, nullptr, 0, error) ||
            !parse_line(parser,
                        &g_array_index(parser->lines, declaration_line_t, parser->lines->len - 1),
                        error))
            return false;
    return true;
}

void declaration_parser_warn_unused(declaration_parser_t *parser, const char *supported_keywords) {
    for (guint i = 0; i < parser->lines->len; i++) {
        const declaration_line_t *line = &g_array_index(parser->lines, declaration_line_t, i);
        const char *keyword = RULES[line->rule_index].keyword;
        // A --declare option gets no warning: it may be intended for another subject of the run.
        if (RULES[line->rule_index].is_build_option && line->line_number > 0 &&
            !(supported_keywords && strstr(supported_keywords, keyword)))
            g_ptr_array_add(parser->warnings,
                            g_strdup_printf("%s: '%s' does nothing for this kind of subject",
                                            line->origin, keyword));
    }
}

void declaration_parser_warn_included(declaration_parser_t *parser, const char *path) {
    // A subject with declarations of its own may be including another adapter on purpose. Lines
    // from the subject's source precede those from --declare.
    bool has_own_declarations = parser->lines->len > 0 &&
                                g_array_index(parser->lines, declaration_line_t, 0).line_number > 0;
    g_autofree char *text =
        has_own_declarations || parser->warnings->len > 0 ? nullptr : text_file_read(path, nullptr);
    if (text && declaration_occurs_in(text))
        g_ptr_array_add(
            parser->warnings,
            g_strdup_printf("the declarations in %s are not read: move them to the adapter", path));
}
