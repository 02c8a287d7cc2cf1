// Validated access to the fields of a JSON object. An invalid field is recorded and yields a
// placeholder value, so that a caller can read several fields and check for failure once.
#ifndef SC_REPORTS_FORMATS_FIELD_READER_H
#define SC_REPORTS_FORMATS_FIELD_READER_H

#include <jansson.h>
#include <stdint.h>

// The first validation failure. Later ones are ignored, because they may result from the first.
typedef struct {
    const char *invalid_field; // NULL if every field was valid
    size_t exceeded_limit;     // the maximum length that the field exceeds, or 0
} field_reader_t;

// Records `field` as invalid unless `condition` holds.
void field_require(field_reader_t *reader, bool condition, const char *field);

// Returns the string under `key`, or "" if it is invalid.
const char *field_read_string(field_reader_t *reader, const json_t *object, const char *key);

// Returns the value under `key`, which is invalid unless it is an array.
const json_t *field_read_array(field_reader_t *reader, const json_t *object, const char *key);

// Returns the value under `key`, which is invalid unless it is an array of at most `max_count`.
const json_t *field_read_bounded_array(field_reader_t *reader, const json_t *object,
                                       const char *key, size_t max_count);

// Returns the integer in [0, `upper_bound`) under `key`, or 0 if it is invalid.
uint64_t field_read_integer(field_reader_t *reader, const json_t *object, const char *key,
                            uint64_t upper_bound);

#endif
