// Encodes a benchmark run as JSON, and decodes and validates it.
#include "bench/history/benchmark_run_json.h"
#include "reports/formats/json_value.h"
#include "suite/platform/parse.h"
#include "suite/platform/text_file.h"

enum { BENCHMARK_RUN_FORMAT_VERSION = 1 };

static json_t *encode_build(const build_info_t *build) {
    return !build->digest
               ? nullptr
               : json_pack("{s:s, s:s, s:s*, s:s*, s:s*, s:s*}", "sha256", build->digest,
                           "revision", build->revision, "params", build->params, "ranges",
                           build->ranges, "set", build->overrides, "script", build->script_digest);
}

static json_t *encode_record(const benchmark_record_t *record) {
    json_t *timings_json = json_array();
    for (size_t i = 0; i < record->timing_count; i++) {
        const entry_timing_t *timing = &record->timings[i];
        json_array_append_new(
            timings_json,
            json_pack("{s:s, s:s, s:s*, s:f, s:s*, s:o, s:o*, s:o*}", "entry", timing->name,
                      "verdict", BENCHMARK_STATUS_NAMES[timing->status], "at",
                      timing->ratio_setting, "differing", timing->mismatch_fraction, "differing_at",
                      timing->mismatch_setting, "control",
                      ratio_encode_json(&timing->control_ratio), "last",
                      ratio_encode_json(&timing->last_good_ratio), "pinned",
                      ratio_encode_json(&timing->pinned_ratio)));
    }
    return json_pack("{s:s, s:s, s:s*, s:s*, s:s, s:f, s:s*, s:s*, s:o*, s:o*, s:o*, s:o}", "name",
                     record->name, "verdict", BENCHMARK_STATUS_NAMES[record->status], "since",
                     record->first_slow_revision, "note", record->note, "unit", record->unit,
                     "threshold", record->threshold, "compiler", record->compiler, "flags",
                     record->flags, "build", encode_build(&record->current_build), "last",
                     encode_build(&record->last_good_build), "pinned",
                     encode_build(&record->pinned_build), "results", timings_json);
}

char *benchmark_run_format_json(const benchmark_run_t *run) {
    json_t *records_json = json_array();
    for (guint i = 0; i < run->records->len; i++)
        json_array_append_new(records_json, encode_record(run->records->pdata[i]));
    return report_serialize_document(json_pack(
        "{s:i, s:s, s:s, s:s, s:s, s:s, s:o}", "format", BENCHMARK_RUN_FORMAT_VERSION, "verdict",
        BENCHMARK_STATUS_NAMES[benchmark_run_get_status(run)], "time", run->timestamp, "revision",
        run->revision, "cpu", run->cpu, "isa", run->isa, "subjects", records_json));
}

static const char *get_interned_string(const json_t *object, const char *key) {
    return benchmark_intern_string(json_string_value(json_object_get(object, key)));
}

static bool decode_status(const json_t *object, benchmark_status_t *status) {
    const char *status_name = get_interned_string(object, "verdict");
    int index = status_name
                    ? parse_find_keyword(status_name, BENCHMARK_STATUS_NAMES, "verdict", nullptr)
                    : -1;
    *status = (benchmark_status_t)MAX(index, 0);
    return index >= 0;
}

// A digest becomes a file name, so only 64 hexadecimal digits are accepted.
static bool is_valid_digest(const char *digest) {
    return g_regex_match_simple("^[0-9a-f]{64}$", digest, 0, 0);
}

static bool decode_build(const json_t *object, const char *key, bool is_required,
                         build_info_t *build) {
    const json_t *build_object = json_object_get(object, key);
    *build = (build_info_t){
        get_interned_string(build_object, "sha256"), get_interned_string(build_object, "revision"),
        get_interned_string(build_object, "params"), get_interned_string(build_object, "ranges"),
        get_interned_string(build_object, "set"),    get_interned_string(build_object, "script")};
    return build->digest ? build->revision && is_valid_digest(build->digest) &&
                               (!build->script_digest || is_valid_digest(build->script_digest))
                         : !is_required;
}

static bool decode_timing(const json_t *object, entry_timing_t *timing) {
    timing->name = get_interned_string(object, "entry");
    timing->mismatch_fraction = json_number_value(json_object_get(object, "differing"));
    timing->ratio_setting = get_interned_string(object, "at");
    timing->mismatch_setting = get_interned_string(object, "differing_at");
    return timing->name && decode_status(object, &timing->status) &&
           ratio_decode_json(json_object_get(object, "control"), &timing->control_ratio) &&
           ratio_decode_json(json_object_get(object, "last"), &timing->last_good_ratio) &&
           ratio_decode_json(json_object_get(object, "pinned"), &timing->pinned_ratio) &&
           timing->control_ratio.pair_count > 0;
}

static bool decode_record(const json_t *object, benchmark_record_t *record) {
    const json_t *timings_json = json_object_get(object, "results");
    *record =
        (benchmark_record_t){.name = get_interned_string(object, "name"),
                             .unit = get_interned_string(object, "unit"),
                             .compiler = get_interned_string(object, "compiler"),
                             .flags = get_interned_string(object, "flags"),
                             .threshold = json_number_value(json_object_get(object, "threshold")),
                             .note = get_interned_string(object, "note"),
                             .first_slow_revision = get_interned_string(object, "since"),
                             .timing_count = json_array_size(timings_json)};
    bool ok = record->name && record->unit && record->timing_count <= RATIO_MAX_SERIES &&
              decode_status(object, &record->status);
    bool is_measured = record->status != BENCHMARK_ERROR;
    ok = ok && decode_build(object, "build", is_measured, &record->current_build) &&
         decode_build(object, "last", is_measured, &record->last_good_build) &&
         decode_build(object, "pinned", is_measured, &record->pinned_build);
    for (size_t i = 0; ok && i < record->timing_count; i++)
        ok = decode_timing(json_array_get(timings_json, i), &record->timings[i]);
    return ok;
}

static benchmark_run_t *decode_run(const json_t *root) {
    g_autoptr(benchmark_run_t) run =
        benchmark_run_create(get_interned_string(root, "revision"),
                             get_interned_string(root, "cpu"), get_interned_string(root, "isa"));
    run->timestamp = get_interned_string(root, "time");
    const json_t *records_json = json_object_get(root, "subjects");
    bool ok =
        run->timestamp && run->revision && run->cpu && run->isa && json_is_array(records_json);
    for (size_t i = 0; ok && i < json_array_size(records_json); i++)
        ok = decode_record(json_array_get(records_json, i),
                           benchmark_run_add_record(run, &(benchmark_record_t){}));
    return ok ? g_steal_pointer(&run) : nullptr;
}

benchmark_run_t *benchmark_run_read_file(const char *path, GError **error) {
    g_autofree char *text = text_file_read(path, error);
    if (!text)
        return nullptr;
    json_error_t parse_error;
    json_t *root = json_loads(text, 0, &parse_error);
    json_int_t format_version = json_integer_value(json_object_get(root, "format"));
    benchmark_run_t *run =
        format_version == BENCHMARK_RUN_FORMAT_VERSION ? decode_run(root) : nullptr;
    if (!root)
        error_set(error, ERROR_FORMAT, "%s is corrupt: %s", path, parse_error.text);
    else if (format_version > BENCHMARK_RUN_FORMAT_VERSION)
        error_set(error, ERROR_FORMAT, "%s has format %lld; expected format %d", path,
                  format_version, BENCHMARK_RUN_FORMAT_VERSION);
    else if (!run)
        error_set(error, ERROR_FORMAT, "%s is corrupt: a required field is missing or invalid",
                  path);
    json_decref(root);
    return run;
}
