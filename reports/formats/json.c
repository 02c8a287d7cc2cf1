// Writes a result file.
#include "reports/formats/json.h"

#include "reports/formats/json_value.h"
#include "reports/result_spill.h"
#include "suite/platform/atomic_file.h"

#include <string.h>

// Returns the `origins` array, or NULL if no subject belongs to a shard.
static json_t *encode_shard_origins(const result_t *result) {
    json_auto_t *origins = json_array();
    bool has_shards = false;
    for (guint i = 0; i < result->subjects->len; i++) {
        result_shard_origin_t origin =
            ((const result_subject_t *)result->subjects->pdata[i])->shard_origin;
        has_shards |= origin.subject_count > 0;
        json_array_append_new(origins,
                              origin.subject_count
                                  ? json_pack("{s:I, s:I, s:I}", "run", (json_int_t)origin.run_hash,
                                              "index", (json_int_t)origin.subject_index, "count",
                                              (json_int_t)origin.subject_count)
                                  : json_null());
    }
    return has_shards ? json_incref(origins) : nullptr;
}

static void write_subjects(FILE *stream, const void *context) {
    const result_t *result = context;
    for (guint i = 0; i < result->subjects->len; i++) {
        g_autoptr(GString) text = result_serialize_subject(result->subjects->pdata[i]);
        fprintf(stream, "%s%s", i > 0 ? ", " : "", text->str);
    }
    fputs("]}\n", stream);
}

// Streams the subjects, so that only one is serialized in memory at a time.
bool result_write_json(const result_t *result, const char *path, GError **error) {
    g_autoptr(GString) header = report_serialize_json(
        json_pack("{s:i, s:I, s:s, s:s, s:o*, s:[]}", "format", RESULT_FORMAT_VERSION, "seed",
                  (json_int_t)result->seed, "effort", result->effort, "verdict",
                  status_get_name(result_get_verdict(result)), "origins",
                  encode_shard_origins(result), "subjects"));
    return atomic_file_write_all(
        &(atomic_file_t){path, header->str, header->len - strlen("]}"), write_subjects, result}, 1,
        error);
}
