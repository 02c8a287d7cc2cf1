// Result files. docs/results.md specifies the format.
#ifndef SC_REPORTS_FORMATS_JSON_H
#define SC_REPORTS_FORMATS_JSON_H

#include "reports/result.h"

enum { RESULT_FORMAT_VERSION = 1 };

// Writes `result` to `path` atomically; "-" is standard output.
bool result_write_json(const result_t *result, const char *path, GError **error);

// Reads and validates the result at `path`. Returns NULL on failure.
result_t *result_read_json(const char *path, GError **error);

#endif
