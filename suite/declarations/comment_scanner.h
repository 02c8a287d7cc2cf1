// Finds the declarations in the comments of a source file.
#ifndef SC_DECLARATIONS_COMMENT_SCANNER_H
#define SC_DECLARATIONS_COMMENT_SCANNER_H

#include "suite/declarations/declaration_parser.h"

typedef enum {
    COMMENT_STYLE_C,
    COMMENT_STYLE_PYTHON,
    COMMENT_STYLE_C_AND_HASH, // C comments, and # to the end of the line
    COMMENT_STYLE_MANIFEST    // every line is a declaration, unless it is empty or starts with #
} comment_style_t;

// Adds every `shadecheck:` comment in `text` to `parser`. `file` names the text in messages.
bool comment_scanner_read(declaration_parser_t *parser, const char *text, comment_style_t style,
                          const char *file, GError **error);

#endif
