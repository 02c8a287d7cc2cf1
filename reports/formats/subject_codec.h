// Conversion of one subject of a result to and from JSON.
#ifndef SC_REPORTS_FORMATS_SUBJECT_CODEC_H
#define SC_REPORTS_FORMATS_SUBJECT_CODEC_H

#include "reports/formats/field_reader.h"
#include "reports/result.h"

// Returns an object with `params`, whose reference it takes, and the inputs set in `location`.
json_t *report_encode_inputs(json_t *params, const result_location_t *location);

// Returns the JSON of `subject`, which must not be spilled.
json_t *result_encode_subject(const result_subject_t *subject);

// Decodes `object` and appends the subject to `result`. If `reader` then has an invalid field, the
// subject is incomplete and must only be freed.
void result_decode_subject(field_reader_t *reader, const json_t *object, result_t *result);

#endif
