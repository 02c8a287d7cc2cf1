// Encodes one subject of a result as JSON.
#include "reports/formats/json_value.h"
#include "reports/formats/subject_codec.h"

// Encodes the shortest decimal that round-trips: 0.05, not 0.0500000007.
static json_t *encode_float(float x) {
    return report_encode_number(g_ascii_strtod(result_format_float(x).text, nullptr));
}

static json_t *encode_float_array(const float *values, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, encode_float(values[i]));
    return array;
}

static json_t *encode_vector(result_vector_t vector) {
    return vector.is_set ? encode_float_array(vector.components, GRID_DIRECTION_SIZE) : nullptr;
}

static json_t *encode_input(const result_input_t *input) {
    if (input->vector_count == 0)
        return encode_float(input->vectors[0][0]);
    if (input->vector_count == 1)
        return encode_float_array(input->vectors[0], GRID_DIRECTION_SIZE);
    json_t *vectors = json_array();
    for (guint k = 0; k < input->vector_count; k++)
        json_array_append_new(vectors, encode_float_array(input->vectors[k], GRID_DIRECTION_SIZE));
    return vectors;
}

json_t *report_encode_inputs(json_t *params, const result_location_t *location) {
    json_t *json = json_pack("{s:o, s:o*, s:o*}", "params", params, "wo",
                             encode_vector(location->wo), "wi", encode_vector(location->wi));
    for (guint i = 0; i < location->input_count; i++)
        json_object_set_new(json, location->inputs[i].name, encode_input(&location->inputs[i]));
    return json;
}

static json_t *encode_location(const result_subject_t *subject, const result_location_t *location) {
    if (!location->params)
        return nullptr;
    json_t *params = json_object();
    for (guint i = 0; i < subject->params->len; i++)
        json_object_set_new(params, g_array_index(subject->params, result_param_t, i).name,
                            encode_float(location->params[i]));
    json_t *json = report_encode_inputs(params, location);
    json_object_set_new(json, "value", report_encode_number(location->value));
    json_object_set_new(json, "seen", report_encode_string(location->description));
    json_object_set_new(json, "rerun", report_encode_string(location->rerun_command));
    return json;
}

static json_t *encode_series(const GArray *series) {
    json_t *array = json_array();
    for (guint i = 0; i < series->len; i++) {
        const result_point_t *point = &g_array_index(series, result_point_t, i);
        json_array_append_new(
            array,
            json_pack("{s:i, s:o, s:o*, s:s*}", "case", (int)point->case_index, "value",
                      report_encode_number(point->value), "error",
                      point->error > 0 ? report_encode_number(point->error) : nullptr, "status",
                      point->status == STATUS_PASS ? nullptr : status_get_name(point->status)));
    }
    return array;
}

static json_t *encode_findings(const result_subject_t *subject, const GArray *findings) {
    json_t *array = json_array();
    for (guint i = 0; i < findings->len; i++) {
        const result_finding_t *finding = &g_array_index(findings, result_finding_t, i);
        json_t *location = encode_location(subject, &finding->location);
        const char *allow_line = finding->allow_declaration;
        json_array_append_new(
            array,
            json_pack("{s:s, s:o, s:I, s:o, s:o*, s:o*}", "status",
                      status_get_name(finding->status), "at", location ? location : json_object(),
                      "count", (json_int_t)finding->count, "hint",
                      report_encode_string(finding->hint), "allow",
                      allow_line ? report_encode_string(allow_line) : nullptr, "region",
                      finding->region ? report_encode_string(finding->region) : nullptr));
    }
    return array;
}

static json_t *encode_check(const result_subject_t *subject, const result_check_t *check) {
    json_t *location = encode_location(subject, &check->location);
    return json_pack(
        "{s:o, s:s, s:I, s:o, s:o, s:o, s:o, s:o*, s:o, s:o*, s:o*, s:o, s:o*, s:o}", "id",
        report_encode_string(check->id), "status", status_get_name(check->status), "cases",
        (json_int_t)check->case_count, "worst", report_encode_number(check->worst_value),
        "tolerance", report_encode_number(check->tolerance), "unit",
        report_encode_string(check->unit), "at", location ? location : json_object(), "worst_at",
        encode_location(subject, &check->worst_location), "hint", report_encode_string(check->hint),
        "allow",
        check->allow_declaration ? report_encode_string(check->allow_declaration) : nullptr,
        "because", check->allow_reason ? report_encode_string(check->allow_reason) : nullptr,
        "rerun", report_encode_string(check->location.rerun_command), "findings",
        check->predates_findings ? nullptr : encode_findings(subject, check->findings), "series",
        encode_series(check->series));
}

static void add_optional_strings(const char *key, char **strings, json_t *object) {
    if (!strings)
        return;
    json_t *array = json_array();
    for (; *strings; strings++)
        json_array_append_new(array, report_encode_string(*strings));
    json_object_set_new(object, key, array);
}

// Adds the optional fields, which only a run under --baseline reads, to the encoded `subject`.
static json_t *add_baseline_fields(const result_subject_t *subject, json_t *json) {
    add_optional_strings("defines", subject->defines, json);
    add_optional_strings("properties", subject->properties, json);
    if (subject->min_cosine > 0)
        json_object_set_new(json, "min_cosine", encode_float(subject->min_cosine));
    for (guint i = 0; i < subject->cases->len; i++) {
        const result_case_t *test_case = &g_array_index(subject->cases, result_case_t, i);
        json_t *item = json_array_get(json_object_get(json, "cases"), i);
        if (test_case->min_cosine > 0)
            json_object_set_new(item, "min_cosine", encode_float(test_case->min_cosine));
        if (test_case->is_filtered)
            json_object_set_new(item, "filtered", json_true());
    }
    for (guint i = 0; i < subject->checks->len; i++) {
        const GArray *cases = g_array_index(subject->checks, result_check_t, i).inapplicable_cases;
        json_t *indices = cases->len > 0 ? json_array() : nullptr;
        for (guint k = 0; k < cases->len; k++)
            json_array_append_new(indices, json_integer(g_array_index(cases, guint, k)));
        if (indices)
            json_object_set_new(json_array_get(json_object_get(json, "checks"), i),
                                "inapplicable_cases", indices);
    }
    return json;
}

static json_t *encode_axis(const result_axis_t *axis) {
    return json_pack("{s:o, s:o}", "name", report_encode_string(axis->name), "stops",
                     encode_float_array(axis->coordinates, axis->count));
}

static json_t *encode_grids(const result_subject_t *subject) {
    json_t *array = subject->grids->len > 0 ? json_array() : nullptr;
    for (guint i = 0; i < subject->grids->len; i++) {
        const result_grid_t *grid = subject->grids->pdata[i];
        json_array_append_new(
            array, json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "check",
                             report_encode_string(grid->check_id), "quantity",
                             report_encode_string(grid->quantity), "params",
                             encode_float_array(grid->params, subject->params->len), "wo",
                             encode_float_array(grid->wo, GRID_DIRECTION_SIZE), "x",
                             encode_axis(&grid->x), "y", encode_axis(&grid->y), "values",
                             encode_float_array(grid->values, result_grid_get_cell_count(grid))));
    }
    return array;
}

static json_t *encode_base64(GBytes *bytes) {
    if (!bytes)
        return nullptr;
    g_autofree char *encoded =
        g_base64_encode(g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes));
    return json_string(encoded);
}

json_t *result_encode_subject(const result_subject_t *subject) {
    json_t *notes = json_array(), *params = json_array();
    json_t *checks = json_array(), *cases = json_array();
    for (guint i = 0; i < subject->notes->len; i++)
        json_array_append_new(notes, report_encode_string(subject->notes->pdata[i]));
    for (guint i = 0; i < subject->params->len; i++) {
        const result_param_t *param = &g_array_index(subject->params, result_param_t, i);
        json_array_append_new(
            params,
            json_pack("{s:o, s:o, s:o, s:o, s:b}", "name", report_encode_string(param->name), "min",
                      encode_float(param->minimum), "max", encode_float(param->maximum), "default",
                      encode_float(param->default_value), "log", param->is_logarithmic));
    }
    for (guint i = 0; i < subject->checks->len; i++)
        json_array_append_new(
            checks, encode_check(subject, &g_array_index(subject->checks, result_check_t, i)));
    for (guint i = 0; i < subject->cases->len; i++) {
        const result_case_t *test_case = &g_array_index(subject->cases, result_case_t, i);
        json_array_append_new(
            cases, json_pack("{s:s, s:I, s:o, s:o*}", "kind", case_kind_get_name(test_case->kind),
                             "seed", (json_int_t)test_case->seed, "params",
                             encode_float_array(test_case->params, subject->params->len), "wo",
                             encode_vector(test_case->wo)));
    }
    json_t *json = json_pack(
        "{s:o, s:o, s:s, s:o*, s:o, s:o, s:o, s:o, s:o*, s:o*, s:o*, s:o*}", "name",
        report_encode_string(subject->name), "path", report_encode_string(subject->spec), "verdict",
        status_get_name(result_subject_get_verdict(subject)), "error",
        subject->error_message ? report_encode_string(subject->error_message) : nullptr, "notes",
        notes, "params", params, "checks", checks, "cases", cases, "grids", encode_grids(subject),
        "lit", encode_base64(subject->lit_png), "furnace", encode_base64(subject->furnace_png),
        "furnace_params",
        subject->furnace_params ? encode_float_array(subject->furnace_params, subject->params->len)
                                : nullptr);
    return add_baseline_fields(subject, json);
}
