// Writes each comparison result with its worst location and a rerun command per subject.
#include "suite/analysis/compare/report.h"

#include "reports/formats/json.h"
#include "reports/formats/json_value.h"
#include "reports/formats/subject_codec.h"
#include "suite/run/rerun.h"

#include <math.h>
#include <string.h>

static const char *const STATUS_LABELS[STATUS_COUNT] = {[STATUS_SKIPPED] = "shown",
                                                        [STATUS_PASS] = "same",
                                                        [STATUS_INCONCLUSIVE] = "inconclusive",
                                                        [STATUS_FAIL] = "different"};

static char *format_rerun_command(const subject_pair_t *pair, int side, const input_point_t *point,
                                  const char *program) {
    float side_params[MAX_PARAMS];
    subject_pair_map_params(pair, side, point->params, side_params);
    result_location_t location = point->location;
    location.params = side_params;
    g_autoptr(GString) command = rerun_build_command("eval", pair->subjects[side], &location);
    return g_strconcat(program, command->str + strlen("shadecheck"), nullptr);
}

static char *format_location(const subject_pair_t *pair, const input_point_t *point) {
    const contract_t *contract = &pair->shared_subject.contract;
    g_autoptr(GArray) params = g_array_new(FALSE, FALSE, sizeof(result_param_t));
    for (int i = 0; i < contract->param_count; i++) {
        const parameter_t *param = &contract->params[i];
        g_array_append_vals(
            params, &(result_param_t){param->name, param->min, param->max, param->default_value},
            1);
    }
    result_location_t location = point->location;
    location.params = (float *)point->params;
    return text_format_location(&(result_subject_t){.params = params}, &location);
}

// Appends nothing if `mismatch_range` reaches both ends of `full_range`.
static void append_range(const char *name, value_range_t mismatch_range, value_range_t full_range,
                         GString *text) {
    if (!(mismatch_range.min > full_range.min || mismatch_range.max < full_range.max))
        return;
    g_string_append_printf(text, "%s%s %.4g", text->len ? ", " : "", name, mismatch_range.min);
    if (mismatch_range.max > mismatch_range.min)
        g_string_append_printf(text, " to %.4g", mismatch_range.max);
}

static char *format_mismatch_ranges(const subject_pair_t *pair, const comparison_result_t *result) {
    // Random cases rarely reach the ends of a range, so its middle 80% counts as all of it.
    const value_range_t cosine_range = {0.1f, 0.9f};
    GString *text = g_string_new(nullptr);
    for (int i = 0; i < pair->shared_subject.contract.param_count; i++) {
        const parameter_t *param = &pair->shared_subject.contract.params[i];
        value_range_t full_range = {parameter_from_fraction(param, 0.1),
                                    parameter_from_fraction(param, 0.9)};
        if (parameter_is_variable(param))
            append_range(param->name, result->param_ranges[i], full_range, text);
    }
    append_range("cos_o", result->cos_o_range, cosine_range, text);
    append_range("cos_i", result->cos_i_range, cosine_range, text);
    return g_string_free(text, FALSE);
}

static bool has_location(const comparison_result_t *result) {
    return result->description &&
           (result->status == STATUS_FAIL || result->status == STATUS_SKIPPED);
}

static void write_result(const subject_pair_t *pair, const comparison_result_t *result,
                         const text_writer_t *style) {
    FILE *stream = style->stream;
    fprintf(stream, "  %-14s %-10s ", result->name, STATUS_LABELS[result->status]);
    if (result->status == STATUS_INCONCLUSIVE || result->case_count == 0)
        fputs(result->description ? result->description : "could not be measured", stream);
    else if (isfinite(result->max_difference))
        fprintf(stream, "largest %s %.3g", result->unit, result->max_difference);
    else
        fputs(result->unit, stream);
    if (result->mismatch_count > 0)
        fprintf(stream, "; %zu of %zu cases differ", result->mismatch_count, result->case_count);
    fputc('\n', stream);
    if (!has_location(result) || result->case_count == 0)
        return;
    g_autofree char *location = format_location(pair, &result->worst_point),
                    *ranges = format_mismatch_ranges(pair, result);
    fprintf(stream, "      %s%s%s\n", result->description, *location ? ", at " : "", location);
    if (result->mismatch_count > 0 && *ranges)
        fprintf(stream, "      seen only for %s\n", ranges);
    for (int side = 0; side < SIDE_COUNT && result->mismatch_count > 0; side++) {
        g_autofree char *command =
            format_rerun_command(pair, side, &result->worst_point, style->program_name);
        fprintf(stream, "      %s\n", command);
    }
}

void comparison_write_text(const subject_pair_t *pair, const text_writer_t *style) {
    fprintf(style->stream, "%s against %s: %s, at a tolerance of %g\n", pair->subjects[0]->spec,
            pair->subjects[1]->spec, STATUS_LABELS[subject_pair_get_status(pair)], pair->tolerance);
    for (guint i = 0; i < pair->results->len; i++)
        write_result(pair, &g_array_index(pair->results, comparison_result_t, i), style);
    for (guint i = 0; i < pair->notes->len; i++)
        fprintf(style->stream, "  note: %s\n", (char *)pair->notes->pdata[i]);
}

static void add_location_json(const subject_pair_t *pair, const comparison_result_t *result,
                              json_t *object) {
    json_t *params = json_object(), *rerun_commands = json_array();
    for (int i = 0; i < pair->shared_subject.contract.param_count; i++)
        json_object_set_new(params, pair->shared_subject.contract.params[i].name,
                            json_real(result->worst_point.params[i]));
    for (int side = 0; side < SIDE_COUNT; side++) {
        g_autofree char *command =
            format_rerun_command(pair, side, &result->worst_point, "shadecheck");
        json_array_append_new(rerun_commands, report_encode_string(command));
    }
    json_object_set_new(object, "at", report_encode_inputs(params, &result->worst_point.location));
    json_object_set_new(object, "rerun", rerun_commands);
}

char *comparison_format_json(const subject_pair_t *pair) {
    json_t *entries = json_array(), *notes = json_array();
    for (guint i = 0; i < pair->results->len; i++) {
        const comparison_result_t *result = &g_array_index(pair->results, comparison_result_t, i);
        json_t *object = json_pack(
            "{s:s, s:s, s:o, s:s, s:I, s:I, s:o*}", "name", result->name, "status",
            STATUS_LABELS[result->status], "worst", report_encode_number(result->max_difference),
            "unit", result->unit, "cases", (json_int_t)result->case_count, "differing",
            (json_int_t)result->mismatch_count, "seen",
            result->description ? report_encode_string(result->description) : nullptr);
        if (has_location(result))
            add_location_json(pair, result, object);
        json_array_append_new(entries, object);
    }
    for (guint i = 0; i < pair->notes->len; i++)
        json_array_append_new(notes, report_encode_string(pair->notes->pdata[i]));
    json_t *root = json_pack(
        "{s:i, s:I, s:s, s:f, s:[o, o], s:o, s:o}", "format", RESULT_FORMAT_VERSION, "seed",
        (json_int_t)pair->settings->seed, "verdict", STATUS_LABELS[subject_pair_get_status(pair)],
        "tolerance", pair->tolerance, "subjects", report_encode_string(pair->subjects[0]->spec),
        report_encode_string(pair->subjects[1]->spec), "entries", entries, "notes", notes);
    return report_serialize_document(root);
}
