// Reads and validates a result file.
#include "reports/formats/json.h"

#include "reports/formats/json_scan.h"
#include "reports/formats/subject_codec.h"
#include "reports/result_spill.h"
#include "suite/platform/atomic_file.h"
#include "suite/platform/error.h"

typedef struct {
    field_reader_t reader;
    result_t *result;
} visitor_context_t;

static void visit_subject(void *context, const json_t *item, const GString *item_text) {
    visitor_context_t *visitor = context;
    if (visitor->reader.invalid_field)
        return;
    result_decode_subject(&visitor->reader, item, visitor->result);
    result_spill_last_subject(visitor->result, item_text);
}

static void read_header(field_reader_t *reader, const json_t *root, result_t *result) {
    result->seed = (uint32_t)field_read_integer(reader, root, "seed", UINT64_C(1) << 32);
    g_free(result->effort);
    result->effort = g_strdup(field_read_string(reader, root, "effort"));
    field_require(reader,
                  json_array_size(field_read_array(reader, root, "subjects")) ==
                      result->subjects->len,
                  "subjects");
    for (guint i = 0; i < result->subjects->len; i++) {
        const json_t *object = json_array_get(json_object_get(root, "origins"), i);
        if (!json_is_object(object))
            continue;
        result_shard_origin_t *origin =
            &((result_subject_t *)result->subjects->pdata[i])->shard_origin;
        origin->run_hash = (guint32)field_read_integer(reader, object, "run", UINT64_C(1) << 32);
        origin->subject_count = (guint32)field_read_integer(reader, object, "count", INT_MAX);
        origin->subject_index =
            (guint32)field_read_integer(reader, object, "index", origin->subject_count);
    }
}

result_t *result_read_json(const char *path, GError **error) {
    atomic_file_protect_input(path, "{"); // only another result may overwrite it
    g_autoptr(result_t) result = result_create(0, "");
    visitor_context_t visitor = {.result = result};
    json_auto_t *root = json_scan_file(path, "subjects", visit_subject, &visitor, error);
    if (!root)
        return nullptr;
    field_reader_t header_reader = {};
    uint64_t format_version = field_read_integer(&header_reader, root, "format", INT_MAX);
    field_reader_t reader = header_reader.invalid_field ? header_reader : visitor.reader;
    read_header(&reader, root, result);
    g_autofree char *message =
        format_version > RESULT_FORMAT_VERSION
            ? g_strdup_printf(" is in format %d, from a newer shadecheck; this one reads up to %d",
                              (int)format_version, RESULT_FORMAT_VERSION)
        : !json_object_get(root, "effort")
            ? g_strdup_printf(" is not a result of `check --json`, but JSON of %s",
                              header_reader.invalid_field
                                  ? "another program"
                                  : "another command, such as bench or compare")
        : reader.exceeded_limit ? g_strdup_printf(": a subject has at most %zu '%s'",
                                                  reader.exceeded_limit, reader.invalid_field)
        : reader.invalid_field  ? g_strdup_printf(" is a damaged result: '%s' is missing or wrong",
                                                  reader.invalid_field)
                                : nullptr;
    if (!message)
        return g_steal_pointer(&result);
    error_set(error, reader.exceeded_limit ? ERROR_LIMIT : ERROR_FORMAT, "%s%s", path, message);
    return nullptr;
}
