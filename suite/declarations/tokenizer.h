// The lexical layer of declarations: the marker, tokens and identifiers.
#ifndef SC_DECLARATIONS_TOKENIZER_H
#define SC_DECLARATIONS_TOKENIZER_H

#include <glib.h>

// The word that starts a declaration comment, before the colon.
#define DECLARATION_MARKER "shadecheck"

// Returns the text after a leading "shadecheck:", in any letter case, or NULL if there is none.
const char *tokenizer_skip_marker(const char *text);

// Splits `text` at white space. A run of the characters <, = and > is a token of its own. The
// caller frees the result with g_strfreev.
char **tokenizer_split(const char *text);

// Returns whether `name` is a C identifier, and sets `error` if it is not.
bool tokenizer_validate_identifier(const char *name, GError **error);

// Reads the three tokens NAME = TEXT into `name` and `text`, and advances `*tokens` past them.
bool tokenizer_read_assignment(char ***tokens, const char **name, const char **text,
                               GError **error);

#endif
