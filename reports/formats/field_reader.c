// Reads and validates JSON fields.
#include "reports/formats/field_reader.h"

#include <math.h>

void field_require(field_reader_t *reader, bool condition, const char *field) {
    if (!condition && !reader->invalid_field)
        reader->invalid_field = field;
}

const char *field_read_string(field_reader_t *reader, const json_t *object, const char *key) {
    const char *value = json_string_value(json_object_get(object, key));
    field_require(reader, value, key);
    return value ? value : "";
}

const json_t *field_read_array(field_reader_t *reader, const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    field_require(reader, json_is_array(value), key);
    return value;
}

const json_t *field_read_bounded_array(field_reader_t *reader, const json_t *object,
                                       const char *key, size_t max_count) {
    const json_t *value = field_read_array(reader, object, key);
    if (json_array_size(value) > max_count && !reader->invalid_field)
        *reader = (field_reader_t){key, max_count};
    return value;
}

// Accepts 1.0 for 1, because some JSON tools rewrite every number with a decimal point.
uint64_t field_read_integer(field_reader_t *reader, const json_t *object, const char *key,
                            uint64_t upper_bound) {
    const json_t *value = json_object_get(object, key);
    double x = json_number_value(value);
    bool is_in_range = json_is_number(value) && x >= 0 && x < (double)upper_bound && x == floor(x);
    field_require(reader, is_in_range, key);
    return is_in_range ? (uint64_t)x : 0;
}
