// Parses declaration lines into a contract, build options and shader options.
#ifndef SC_DECLARATIONS_DECLARATION_PARSER_H
#define SC_DECLARATIONS_DECLARATION_PARSER_H

#include "suite/declarations/grammar.h"

// Every error message of the parser starts with the origin of the line.
typedef struct {
    declaration_targets_t targets;
    GArray *lines;       // every line that has been added
    GPtrArray *warnings; // messages about lines that have no effect
} declaration_parser_t;

// Initializes a parser that writes to `targets`, which are borrowed and already initialized.
void declaration_parser_init(declaration_parser_t *parser, declaration_targets_t targets);

// Frees the contents of `parser`, but not its targets.
void declaration_parser_clear(declaration_parser_t *parser);

// Adds one declaration, with or without its `shadecheck:` marker. For --declare, `file` is NULL and
// `line_number` is 0; such a `param` line replaces the subject's own.
bool declaration_parser_add_line(declaration_parser_t *parser, const char *line, const char *file,
                                 int line_number, GError **error);

// Parses the lines that may refer to parameters. Call it once, after adding the last line.
bool declaration_parser_finalize(declaration_parser_t *parser, GError **error);

// Replaces all expectations with `lines`, a NULL-terminated array of `expect` declarations. Call it
// after declaration_parser_finalize.
bool declaration_parser_replace_expectations(declaration_parser_t *parser, char **lines,
                                             GError **error);

// Adds a warning for each build or shader declaration in the subject's source whose keyword is not
// in `supported_keywords`, a space-separated list that may be NULL.
void declaration_parser_warn_unused(declaration_parser_t *parser, const char *supported_keywords);

// Adds a warning if the included file `path` has declarations and the subject itself has none.
void declaration_parser_warn_included(declaration_parser_t *parser, const char *path);

// Returns whether the first word of `line` is a declaration keyword.
bool declaration_starts_with_keyword(const char *line);

// Returns whether the marker, followed by a keyword, occurs anywhere in `text`.
bool declaration_occurs_in(const char *text);

#endif
