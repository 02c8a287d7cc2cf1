// Splits declarations into tokens.
#include "suite/declarations/tokenizer.h"

#include "suite/platform/error.h"

#include <string.h>

const char *tokenizer_skip_marker(const char *text) {
    if (g_ascii_strncasecmp(text, DECLARATION_MARKER, strlen(DECLARATION_MARKER)) != 0)
        return nullptr;
    text += strlen(DECLARATION_MARKER);
    text += strspn(text, " \t");
    return *text == ':' ? text + 1 : nullptr;
}

char **tokenizer_split(const char *text) {
    g_autoptr(GStrvBuilder) tokens = g_strv_builder_new();
    for (text += strspn(text, " \t"); *text; text += strspn(text, " \t")) {
        size_t length = strchr("<=>", *text) ? strspn(text, "<=>") : strcspn(text, " \t<=>");
        g_autofree char *token = g_strndup(text, length);
        g_strv_builder_add(tokens, token);
        text += length;
    }
    return g_strv_builder_end(tokens);
}

bool tokenizer_validate_identifier(const char *name, GError **error) {
    static const char IDENTIFIER_CHARACTERS[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_";
    return (*name && !g_ascii_isdigit(*name) &&
            name[strspn(name, IDENTIFIER_CHARACTERS)] == '\0') ||
           error_set(
               error, ERROR_SYNTAX,
               "'%s' is not a valid name: expected letters, digits and _, and no leading digit",
               name);
}

bool tokenizer_read_assignment(char ***tokens, const char **name, const char **text,
                               GError **error) {
    char **cursor = *tokens;
    if (g_strcmp0(cursor[1], "=") != 0 || !cursor[2])
        return error_set(error, ERROR_SYNTAX, "expected NAME=VALUE at '%s'", cursor[0]);
    *name = cursor[0];
    *text = cursor[2];
    *tokens += 3;
    return true;
}
