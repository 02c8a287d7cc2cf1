// Decodes one subject of a result. Every report writer can safely use a subject that is accepted.
#include "reports/formats/subject_codec.h"

#include <math.h>
#include <string.h>

enum { MAX_PARAM_COUNT = 1024, MAX_CASE_COUNT = 1000000 };

// Bounds |wo|^2 - 1. Float rounding gives under 1e-6; the margin is an empirical choice that admits
// files whose numbers were rounded to fewer digits.
static constexpr float UNIT_LENGTH_TOLERANCE = 1e-4f;

static double decode_number(field_reader_t *reader, const json_t *value, const char *field) {
    const char *string = json_string_value(value);
    double number = string ? g_ascii_strtod(string, nullptr) : json_number_value(value);
    field_require(reader, string ? !isfinite(number) : json_is_number(value), field);
    return number;
}

static double read_number(field_reader_t *reader, const json_t *object, const char *key) {
    return decode_number(reader, json_object_get(object, key), key);
}

static char *read_optional_string(const json_t *object, const char *key) {
    return g_strdup(json_string_value(json_object_get(object, key)));
}

static void decode_floats(field_reader_t *reader, const json_t *values, const char *key,
                          size_t count, float *output) {
    field_require(reader, json_is_array(values) && json_array_size(values) == count, key);
    for (size_t i = 0; i < count; i++) {
        output[i] = (float)decode_number(reader, json_array_get(values, i), key);
        field_require(reader, isfinite(output[i]), key);
    }
}

static void read_floats(field_reader_t *reader, const json_t *object, const char *key, size_t count,
                        float *output) {
    decode_floats(reader, json_object_get(object, key), key, count, output);
}

static result_vector_t read_vector(field_reader_t *reader, const json_t *object, const char *key) {
    result_vector_t vector = {json_object_get(object, key) != nullptr, {0}};
    if (vector.is_set)
        read_floats(reader, object, key, GRID_DIRECTION_SIZE, vector.components);
    return vector;
}

static status_t read_status(field_reader_t *reader, const json_t *object) {
    for (status_t status = 0; status < STATUS_ERROR; status++)
        if (strcmp(field_read_string(reader, object, "status"), status_get_name(status)) == 0)
            return status;
    field_require(reader, false, "status");
    return STATUS_FAIL;
}

// Reads every number or array of a location, except those under OTHER_KEYS, as an input.
static void read_inputs(field_reader_t *reader, const json_t *object, result_location_t *location) {
    static const char *const OTHER_KEYS[] = {"wo", "wi", "value", nullptr};
    const char *key;
    const json_t *value;
    json_object_foreach((json_t *)object, key, value) {
        if (g_strv_contains(OTHER_KEYS, key) || !(json_is_number(value) || json_is_array(value)))
            continue;
        bool is_list = json_is_array(json_array_get(value, 0));
        size_t vector_count = is_list ? json_array_size(value) : json_is_array(value);
        bool is_within_limits =
            location->input_count < RESULT_MAX_INPUTS && vector_count <= RESULT_MAX_INPUT_VECTORS;
        field_require(reader, is_within_limits, "at");
        if (!is_within_limits)
            return;
        result_input_t *input = &location->inputs[location->input_count++];
        *input = (result_input_t){
            g_intern_string(key), (guint)vector_count, {{(float)json_number_value(value)}}};
        for (size_t k = 0; k < vector_count; k++)
            decode_floats(reader, is_list ? json_array_get(value, k) : value, input->name,
                          GRID_DIRECTION_SIZE, input->vectors[k]);
    }
}

static result_location_t read_location(field_reader_t *reader, const json_t *object,
                                       const result_subject_t *subject) {
    if (json_object_size(object) == 0)
        return (result_location_t){};
    result_location_t location = {g_new0(float, subject->params->len + 1),
                                  read_vector(reader, object, "wo"),
                                  read_vector(reader, object, "wi"),
                                  .value = read_number(reader, object, "value"),
                                  g_strdup(field_read_string(reader, object, "seen")),
                                  g_strdup(field_read_string(reader, object, "rerun"))};
    read_inputs(reader, object, &location);
    field_require(reader, g_str_has_prefix(location.rerun_command, "shadecheck "), "rerun");
    for (guint i = 0; i < subject->params->len; i++) {
        const char *name = g_array_index(subject->params, result_param_t, i).name;
        location.params[i] = (float)decode_number(
            reader, json_object_get(json_object_get(object, "params"), name), "params");
    }
    return location;
}

static void read_inapplicable_cases(field_reader_t *reader, const json_t *object, guint case_count,
                                    GArray *case_indices) {
    const json_t *items = json_object_get(object, "inapplicable_cases");
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        json_int_t index = json_is_integer(item) ? json_integer_value(item) : -1;
        field_require(reader, index >= 0 && index < case_count, "inapplicable_cases");
        g_array_append_vals(case_indices, &(guint){(guint)index}, 1);
    }
}

// Returns 0 if the field is absent.
static float read_min_cosine(field_reader_t *reader, const json_t *object) {
    double min_cosine = json_number_value(json_object_get(object, "min_cosine"));
    field_require(reader, min_cosine >= 0 && min_cosine < 1, "min_cosine");
    return (float)min_cosine;
}

// Returns NULL if the field is absent.
static char **read_optional_strings(field_reader_t *reader, const json_t *object, const char *key) {
    const json_t *items = json_object_get(object, key);
    if (!items)
        return nullptr;
    char **strings = g_new0(char *, json_array_size(items) + 1);
    for (size_t i = 0; i < json_array_size(items) && !reader->invalid_field; i++) {
        strings[i] = g_strdup(json_string_value(json_array_get(items, i)));
        field_require(reader, strings[i], key);
    }
    return strings;
}

static void read_findings(field_reader_t *reader, const json_t *findings,
                          const result_subject_t *subject, result_check_t *check) {
    for (size_t i = 0; i < json_array_size(findings) && !reader->invalid_field; i++) {
        const json_t *item = json_array_get(findings, i);
        result_finding_t finding = {read_status(reader, item),
                                    read_location(reader, json_object_get(item, "at"), subject),
                                    field_read_integer(reader, item, "count", UINT64_C(1) << 53),
                                    read_optional_string(item, "hint"),
                                    read_optional_string(item, "allow"),
                                    read_optional_string(item, "region")};
        g_array_append_val(check->findings, finding);
    }
}

static void read_check(field_reader_t *reader, const json_t *object, result_subject_t *subject) {
    result_check_t *check = result_add_check(subject, field_read_string(reader, object, "id"),
                                             field_read_string(reader, object, "unit"));
    check->status = read_status(reader, object);
    check->case_count = field_read_integer(reader, object, "cases", UINT32_MAX);
    check->worst_value = read_number(reader, object, "worst");
    check->tolerance = read_number(reader, object, "tolerance");
    check->hint = g_strdup(field_read_string(reader, object, "hint"));
    check->allow_declaration = read_optional_string(object, "allow");
    check->allow_reason = read_optional_string(object, "because");
    check->location = read_location(reader, json_object_get(object, "at"), subject);
    check->worst_location = read_location(reader, json_object_get(object, "worst_at"), subject);
    read_inapplicable_cases(reader, object, subject->cases->len, check->inapplicable_cases);
    check->predates_findings = !json_object_get(object, "findings");
    read_findings(reader, json_object_get(object, "findings"), subject, check);
    const json_t *series = field_read_array(reader, object, "series");
    for (size_t i = 0; i < json_array_size(series); i++) {
        const json_t *item = json_array_get(series, i);
        result_point_t point = {
            (guint)field_read_integer(reader, item, "case", subject->cases->len),
            json_object_get(item, "status") ? read_status(reader, item) : STATUS_PASS,
            read_number(reader, item, "value"),
            json_object_get(item, "error") ? read_number(reader, item, "error") : 0};
        g_array_append_val(check->series, point);
    }
}

static void read_case(field_reader_t *reader, const json_t *object, result_subject_t *subject) {
    result_case_t test_case = {0,
                               field_read_integer(reader, object, "seed", UINT64_C(1) << 53),
                               g_new0(float, subject->params->len + 1),
                               read_vector(reader, object, "wo"),
                               read_min_cosine(reader, object),
                               json_is_true(json_object_get(object, "filtered"))};
    while (test_case.kind < CASE_OTHER && strcmp(field_read_string(reader, object, "kind"),
                                                 case_kind_get_name(test_case.kind)) != 0)
        test_case.kind++;
    read_floats(reader, object, "params", subject->params->len, test_case.params);
    const float *wo = test_case.wo.components;
    field_require(
        reader,
        test_case.kind != CASE_VIEW ||
            (fabsf(wo[0] * wo[0] + wo[1] * wo[1] + wo[2] * wo[2] - 1) < UNIT_LENGTH_TOLERANCE &&
             wo[2] != 0),
        "wo");
    g_array_append_val(subject->cases, test_case);
}

static result_axis_t read_axis(field_reader_t *reader, const json_t *object,
                               float coordinates[GRID_MAX_COORDINATES]) {
    size_t count = json_array_size(field_read_array(reader, object, "stops"));
    field_require(reader, count > 0 && count <= GRID_MAX_COORDINATES, "stops");
    count = reader->invalid_field ? 0 : count;
    read_floats(reader, object, "stops", count, coordinates);
    for (size_t i = 1; i < count; i++)
        field_require(reader, coordinates[i - 1] < coordinates[i], "stops");
    return (result_axis_t){field_read_string(reader, object, "name"), count, coordinates};
}

static void read_grid(field_reader_t *reader, const json_t *object, result_subject_t *subject) {
    float coordinates[2][GRID_MAX_COORDINATES];
    result_axis_t x_axis = read_axis(reader, json_object_get(object, "x"), coordinates[0]);
    result_axis_t y_axis = read_axis(reader, json_object_get(object, "y"), coordinates[1]);
    result_grid_t *grid = result_grid_create(field_read_string(reader, object, "check"),
                                             field_read_string(reader, object, "quantity"), x_axis,
                                             y_axis, subject->params->len);
    g_ptr_array_add(subject->grids, grid);
    read_floats(reader, object, "params", subject->params->len, grid->params);
    read_floats(reader, object, "wo", GRID_DIRECTION_SIZE, grid->wo);
    const json_t *values = field_read_array(reader, object, "values");
    field_require(reader, json_array_size(values) == result_grid_get_cell_count(grid), "values");
    for (size_t i = 0; i < result_grid_get_cell_count(grid) && !reader->invalid_field; i++)
        grid->values[i] = (float)decode_number(reader, json_array_get(values, i), "values");
}

static GBytes *read_png(field_reader_t *reader, const json_t *object, const char *key) {
    if (!json_object_get(object, key))
        return nullptr;
    gsize size;
    guchar *bytes = g_base64_decode(field_read_string(reader, object, key), &size);
    field_require(reader, size > 4 && memcmp(bytes, "\x89PNG", 4) == 0, key);
    return g_bytes_new_take(bytes, size);
}

void result_decode_subject(field_reader_t *reader, const json_t *object, result_t *result) {
    result_subject_t *subject =
        result_add_subject(result, field_read_string(reader, object, "name"),
                           field_read_string(reader, object, "path"));
    subject->error_message = read_optional_string(object, "error");
    subject->defines = read_optional_strings(reader, object, "defines");
    subject->properties = read_optional_strings(reader, object, "properties");
    subject->min_cosine = read_min_cosine(reader, object);
    const json_t *notes = field_read_array(reader, object, "notes"),
                 *checks = field_read_array(reader, object, "checks");
    const json_t *params = field_read_bounded_array(reader, object, "params", MAX_PARAM_COUNT);
    const json_t *cases = field_read_bounded_array(reader, object, "cases", MAX_CASE_COUNT);
    for (size_t i = 0; i < json_array_size(notes); i++) {
        field_require(reader, json_is_string(json_array_get(notes, i)), "notes");
        g_ptr_array_add(subject->notes, g_strdup(json_string_value(json_array_get(notes, i))));
    }
    for (size_t i = 0; i < json_array_size(params) && !reader->invalid_field; i++) {
        const json_t *item = json_array_get(params, i);
        result_param_t param = {g_strdup(field_read_string(reader, item, "name")),
                                (float)read_number(reader, item, "min"),
                                (float)read_number(reader, item, "max"),
                                (float)read_number(reader, item, "default"),
                                json_is_true(json_object_get(item, "log"))};
        g_array_append_val(subject->params, param);
    }
    for (size_t i = 0; i < json_array_size(cases) && !reader->invalid_field; i++)
        read_case(reader, json_array_get(cases, i), subject);
    for (size_t i = 0; i < json_array_size(checks) && !reader->invalid_field; i++)
        read_check(reader, json_array_get(checks, i), subject);
    const json_t *grids = json_object_get(object, "grids");
    for (size_t i = 0; i < json_array_size(grids) && !reader->invalid_field; i++)
        read_grid(reader, json_array_get(grids, i), subject);
    subject->lit_png = read_png(reader, object, "lit");
    subject->furnace_png = read_png(reader, object, "furnace");
    if (json_object_get(object, "furnace_params")) {
        subject->furnace_params = g_new0(float, subject->params->len + 1);
        read_floats(reader, object, "furnace_params", subject->params->len,
                    subject->furnace_params);
    }
}
