// Encoding and serialization of JSON values, shared by every command that writes JSON.
#ifndef SC_REPORTS_FORMATS_JSON_VALUE_H
#define SC_REPORTS_FORMATS_JSON_VALUE_H

#include <glib.h>
#include <jansson.h>

// Encodes arbitrary `bytes` as a JSON string, replacing invalid UTF-8. NULL gives an empty string.
json_t *report_encode_string(const char *bytes);

// Encodes `x` as a JSON number or, if it is not finite, as the string "NaN", "Inf" or "-Inf".
json_t *report_encode_number(double x);

// Returns the text of `value`, and releases `value`.
GString *report_serialize_json(json_t *value);

// Returns the text of `root` with a final newline, and releases `root`.
char *report_serialize_document(json_t *root);

#endif
