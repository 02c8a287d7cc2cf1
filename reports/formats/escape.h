// Sanitizing and escaping of untrusted text for reports.
#ifndef SC_REPORTS_FORMATS_ESCAPE_H
#define SC_REPORTS_FORMATS_ESCAPE_H

#include <glib.h>

// Returns a copy of `text` that is valid in UTF-8 and XML. Control characters become spaces, except
// line feeds if `should_keep_newlines` is set. NULL gives an empty string.
char *escape_sanitize_text(const char *text, bool should_keep_newlines);

// Appends printf-style HTML or XML to `output`. `format` is trusted markup; each argument is
// escaped for use in an element or a quoted attribute.
void escape_append_markup(GString *output, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
