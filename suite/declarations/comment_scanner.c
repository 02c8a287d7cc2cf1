// Scans source text for declaration comments. A declaration that is silently skipped disables a
// check, so text that resembles a declaration produces an error or a warning.
#include "suite/declarations/comment_scanner.h"

#include "suite/declarations/tokenizer.h"
#include "suite/platform/error.h"
#include "suite/platform/parse.h"

#include <string.h>

enum {
    // For each subject, so that one repeated mistake does not fill the report.
    MAX_WARNINGS = 8,
    // An empirical choice: a larger distance catches more typos, but also more unrelated words.
    MAX_MARKER_EDIT_DISTANCE = 2,
};

typedef struct {
    declaration_parser_t *parser;
    const char *file;
    comment_style_t style;
    int line_number;
    int last_declaration_line;
    int last_classified_line; // this line needs no further warning
    bool in_block_comment;
    char open_triple_quote; // the quote character of an open triple-quoted string, or 0
} comment_scanner_t;

// Returns the start of the comment in a line of Python, or NULL if there is none.
static char *find_python_comment(comment_scanner_t *scanner, char *cursor) {
    for (char quote = scanner->open_triple_quote; *cursor; cursor++) {
        bool is_triple_quote = cursor[1] == cursor[0] && cursor[2] == cursor[0];
        if (!quote && *cursor == '#')
            return cursor;
        if (*cursor == '\\') {
            cursor += cursor[1] != '\0';
        } else if (quote ? *cursor == quote && (is_triple_quote || !scanner->open_triple_quote)
                         : *cursor == '"' || *cursor == '\'') {
            cursor += (quote ? scanner->open_triple_quote : is_triple_quote) ? 2 : 0;
            quote = quote ? 0 : *cursor;
            scanner->open_triple_quote = is_triple_quote ? quote : 0;
        }
    }
    return nullptr;
}

// Returns the start of the next comment at or after `cursor`, or NULL if there is none.
static char *find_c_comment(comment_scanner_t *scanner, char *cursor) {
    for (; *cursor && !scanner->in_block_comment; cursor++) {
        if (g_str_has_prefix(cursor, "'\"'") || g_str_has_prefix(cursor, "\\\"'")) {
            cursor += 2;
        } else if (*cursor == '"') {
            while (cursor[1] && *++cursor != '"')
                cursor += cursor[0] == '\\' && cursor[1];
        } else if (cursor[0] == '/' && (cursor[1] == '/' || cursor[1] == '*')) {
            scanner->in_block_comment = cursor[1] == '*';
            return cursor + 2;
        } else if (*cursor == '#' && scanner->style == COMMENT_STYLE_C_AND_HASH) {
            return cursor;
        }
    }
    return scanner->in_block_comment ? cursor : nullptr;
}

// Returns the next comment in the line `*remaining`, terminated in place, or NULL. Sets
// `*remaining` to the text after the comment, or to NULL if the comment reaches the end of the
// line.
static char *extract_next_comment(comment_scanner_t *scanner, char **remaining) {
    char *start = (scanner->style == COMMENT_STYLE_PYTHON ? find_python_comment
                                                          : find_c_comment)(scanner, *remaining);
    *remaining = start && scanner->in_block_comment ? strstr(start, "*/") : nullptr;
    if (*remaining) {
        scanner->in_block_comment = false;
        **remaining = '\0';
        *remaining += 2;
    }
    return start;
}

static void add_warning(comment_scanner_t *scanner, const char *advice) {
    GPtrArray *warnings = scanner->parser->warnings;
    if (scanner->last_classified_line != scanner->line_number && warnings->len < MAX_WARNINGS)
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s:%d looks like a declaration, but is not read: %s",
                                        scanner->file, scanner->line_number, advice));
    scanner->last_classified_line = scanner->line_number;
}

// Returns whether `content` is a near match of the marker, followed by a declaration keyword.
static bool has_mistyped_marker(const char *content) {
    g_auto(GStrv) tokens = g_strsplit_set(content, ": \t", 2);
    return tokens[0] && tokens[1] &&
           parse_edit_distance(tokens[0], DECLARATION_MARKER) <= MAX_MARKER_EDIT_DISTANCE &&
           declaration_starts_with_keyword(tokens[1] + strspn(tokens[1], ":-= \t"));
}

// Returns whether the text before the first colon is a near match of the marker.
static bool has_similar_marker(const char *content) {
    g_autofree char *prefix = g_strndup(content, strcspn(content, ":"));
    return content[strlen(prefix)] &&
           parse_edit_distance(prefix, DECLARATION_MARKER) <= MAX_MARKER_EDIT_DISTANCE;
}

static bool scan_comment(comment_scanner_t *scanner, const char *comment, GError **error) {
    g_autofree char *normalized = parse_normalize_line(comment);
    char *content = normalized + (scanner->in_block_comment ? strspn(normalized, " \t") : 0);
    content += strspn(content, *content == '#' ? "#!" : "/*!<");
    content += strspn(content, " \t*");
    if (tokenizer_skip_marker(content)) {
        scanner->last_declaration_line = scanner->last_classified_line = scanner->line_number;
        return declaration_parser_add_line(scanner->parser, content, scanner->file,
                                           scanner->line_number, error);
    }
    if (has_mistyped_marker(content))
        return error_set(error, ERROR_SYNTAX,
                         "%s:%d: invalid marker '%.*s': a declaration starts with 'shadecheck:'",
                         scanner->file, scanner->line_number, (int)strcspn(content, ": \t"),
                         content);
    if (*content == '/' || *content == '#')
        scanner->last_classified_line = scanner->line_number; // a commented-out declaration
    else if (has_similar_marker(content) || declaration_occurs_in(content))
        add_warning(scanner, "the comment must start with 'shadecheck:'");
    else if (scanner->last_declaration_line == scanner->line_number - 1 &&
             g_ascii_islower(*content) && declaration_starts_with_keyword(content))
        add_warning(scanner, "each line needs its own 'shadecheck:'");
    return true;
}

static bool scan_line(comment_scanner_t *scanner, char *line, GError **error) {
    if (scanner->style == COMMENT_STYLE_MANIFEST)
        return !*g_strstrip(line) || *line == '#' ||
               declaration_parser_add_line(scanner->parser, line, scanner->file,
                                           scanner->line_number, error);
    bool contains_declaration = declaration_occurs_in(line);
    for (char *comment; line && (comment = extract_next_comment(scanner, &line));)
        if (!scan_comment(scanner, comment, error))
            return false;
    if (contains_declaration)
        add_warning(scanner, "it is not in a comment");
    return true;
}

bool comment_scanner_read(declaration_parser_t *parser, const char *text, comment_style_t style,
                          const char *file, GError **error) {
    g_autofree char *copy = g_strdup(text);
    comment_scanner_t scanner = {parser, file, style, .last_declaration_line = -1};
    for (char *remaining = copy, *line; (line = parse_next_line(&remaining));) {
        scanner.line_number++;
        if (!scan_line(&scanner, line, error))
            return false;
    }
    return true;
}
