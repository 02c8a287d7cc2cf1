// Parsing of numbers, lines and keywords in text that users write.
#ifndef SC_PLATFORM_PARSE_H
#define SC_PLATFORM_PARSE_H

#include "suite/platform/error.h"

// Parses `text` as a finite number, with a decimal point in every locale. Accepts C's `f` suffix.
bool parse_double(const char *text, double *value, GError **error);

// Parses `text` like parse_double, and rejects a magnitude above FLT_MAX.
bool parse_float(const char *text, float *value, GError **error);

// Returns a copy of `line` without the artifacts of pasting and input methods. Outside quotes,
// Unicode spaces and the full-width colon become ASCII, and invisible characters are removed.
char *parse_normalize_line(const char *line);

// Terminates the first line of `*remaining` in place, advances past its LF, CR or CRLF, and returns
// the line. Returns NULL at the end of the text.
char *parse_next_line(char **remaining);

// Returns the case-insensitive edit distance between the first 64 bytes of `a` and `b`. Transposing
// two adjacent characters counts as one edit.
size_t parse_edit_distance(const char *a, const char *b);

// Returns the index of `word` in the NULL-terminated `keywords`, preferring an exact match to a
// case-insensitive one. Otherwise returns -1, with an error that names `category` and the nearest
// keyword.
int parse_find_keyword(const char *word, const char *const *keywords, const char *category,
                       GError **error);

#endif
