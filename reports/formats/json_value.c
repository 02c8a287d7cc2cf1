// Encodes and serializes JSON values.
#include "reports/formats/json_value.h"

#include <float.h>
#include <math.h>

json_t *report_encode_string(const char *bytes) {
    g_autofree char *valid_utf8 = g_utf8_make_valid(bytes ? bytes : "", -1);
    return json_string(valid_utf8);
}

json_t *report_encode_number(double x) {
    return isfinite(x) ? json_real(x) : json_string(isnan(x) ? "NaN" : x > 0 ? "Inf" : "-Inf");
}

static int append_to_string(const char *bytes, size_t size, void *output) {
    g_string_append_len(output, bytes, (gssize)size);
    return 0;
}

GString *report_serialize_json(json_t *value) {
    GString *text = g_string_new(nullptr);
    json_dump_callback(value, append_to_string, text, JSON_REAL_PRECISION(FLT_DECIMAL_DIG));
    json_decref(value);
    return text;
}

char *report_serialize_document(json_t *root) {
    return g_string_free(g_string_append_c(report_serialize_json(root), '\n'), FALSE);
}
