// Text queries of the reference library, of the form QUANTITY ARG=X...
#ifndef SC_ANALYSIS_QUERY_REFERENCE_QUERY_H
#define SC_ANALYSIS_QUERY_REFERENCE_QUERY_H

#include <glib.h>
#include <stdio.h>

// Evaluates the query in `tokens`, a NULL-terminated list of a quantity's name and its arguments,
// and prints the value to `output`. Overwrites the equals sign of each argument.
bool reference_query_evaluate(char **tokens, FILE *output, GError **error);

// Evaluates one query per line of `input`, skipping blank lines and # comments, and stops at the
// first invalid query. Flushes `output` after each line, so that a client can use a pair of pipes.
bool reference_query_evaluate_stream(FILE *input, FILE *output, GError **error);

#endif
