// Streaming reader for a JSON document that consists mostly of one top-level array of objects.
#ifndef SC_REPORTS_FORMATS_JSON_SCAN_H
#define SC_REPORTS_FORMATS_JSON_SCAN_H

#include <glib.h>
#include <jansson.h>

// Receives one object, parsed and as source text. Both are valid only during the call.
typedef void json_visitor_t(void *context, const json_t *item, const GString *text);

// Calls `visit` for each object of the array under `key`. Returns the document with each of those
// objects replaced by `true`, or NULL on failure. `path` may be a pipe.
json_t *json_scan_file(const char *path, const char *key, json_visitor_t *visit, void *context,
                       GError **error);

#endif
