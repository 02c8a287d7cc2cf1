// Shader source as a list of tokens, each with its file and line, and with #include expanded.
// Conditionals and macros are left to the shader compiler.
#ifndef SC_SUBJECTS_SHADER_TOKEN_LIST_H
#define SC_SUBJECTS_SHADER_TOKEN_LIST_H

#include "suite/subjects/subject.h"

#include <string.h>

typedef struct {
    const char *file; // interned
    int line_number;
} source_position_t;

typedef struct {
    // An identifier, a number or one other character. A rewrite may store any text.
    const char *text;
    source_position_t position;
    bool has_leading_space; // white space separates it from the previous token
    bool in_directive;      // part of a preprocessor directive
    bool starts_line;
} token_t;

typedef struct {
    GArray *items;
    GStringChunk *strings;
    subject_t *subject;   // supplies `path` and `replace`; may be NULL
    char *base_directory; // the adapter's directory
    // #version and #extension are removed from the tokens, since they must precede all other code.
    const char *version; // such as "300 es"; NULL if the source has none
    GPtrArray *extensions;
    GPtrArray *include_stack;
    size_t bytes_read;
    int bracket_depth; // the number of open parentheses and braces
    int undef_count;   // the number of #undef directives so far
} token_list_t;

// Initializes an empty list for the adapter at `adapter_path`. If `subject` is NULL, no tokens are
// replaced, and the text must not contain #include.
void token_list_init(token_list_t *list, const char *adapter_path, subject_t *subject);

// Frees the contents of `list`, including the text of its tokens.
void token_list_clear(token_list_t *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(token_list_t, token_list_clear)

// Tokenizes `text` and the files that it includes, and appends the tokens. `file` is its path.
bool token_list_append_file(token_list_t *list, const char *text, const char *file, GError **error);

// Returns a formatted string that `list` owns.
const char *token_list_format_string(token_list_t *list, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

// Renames tokens. `pairs` is a NULL-terminated array in which old and new texts alternate.
void token_list_rename(token_list_t *list, const char *const *pairs);

// Returns whether any token equals `text`.
bool token_list_contains(const token_list_t *list, const char *text);

// Returns whether the text of `token` equals `text`.
static inline bool token_equals(const token_t *token, const char *text) {
    return strcmp(token->text, text) == 0;
}

// Returns whether `token` starts with a letter, _ or $.
static inline bool token_is_identifier(const token_t *token) {
    return g_ascii_isalpha(*token->text) || *token->text == '_' || *token->text == '$';
}

#endif
