// Unit tests of the report writers, on results that are built in memory.
#include "reports/formats/html.h"
#include "reports/formats/json.h"
#include "reports/formats/junit.h"
#include "reports/formats/subject_codec.h"
#include "reports/formats/text.h"
#include "reports/merge.h"
#include "reports/plots/plot_axes.h"
#include "reports/plots/plot_script.h"
#include "reports/result_spill.h"
#include "suite/platform/error.h"
#include "suite/tests/harness.h"

#include <float.h>
#include <math.h>

TestSuite(report_writers, .timeout = SUITE_TIMEOUT_SECONDS);

static result_check_t *add_check(result_subject_t *subject, const char *id, status_t status) {
    result_check_t *check = result_add_check(subject, id, "error");
    check->status = status;
    check->case_count = status != STATUS_SKIPPED;
    check->worst_value = status == STATUS_PASS ? 0.125 : 0.5;
    check->tolerance = 0.25;
    check->hint = g_strdup(status == STATUS_SKIPPED ? "define sc_pdf" : "");
    return check;
}

// Adds a subject with one parameter, one test case and one failure that has every kind of input.
static result_subject_t *add_failing_subject(result_t *result, const char *name) {
    result_subject_t *subject = result_add_subject(result, name, name);
    g_array_append_vals(subject->params, &(result_param_t){g_strdup("alpha"), 0.05f, 1, 0.5f, true},
                        1);
    result_case_t test_case = {
        CASE_VIEW, (UINT64_C(1) << 53) - 1, g_new0(float, 1), {true, {0, 0, 1}}};
    g_array_append_val(subject->cases, test_case);
    result_check_t *check = add_check(subject, "gain", STATUS_FAIL);
    check->location = (result_location_t){.params = g_memdup2(&(float){0.05f}, sizeof(float)),
                                          .wo = {true, {1, 0, 1}},
                                          .wi = {true, {0, 1, 0}},
                                          .input_count = 3,
                                          .inputs = {{"radius", 0, {{2}}},
                                                     {"u", 1, {{0.1f, 0.2f, 0.3f}}},
                                                     {"edge", 2, {{1, 2, 3}, {4, 5, 6}}}},
                                          .value = 0.5,
                                          .description = g_strdup("the albedo is 1.5"),
                                          .rerun_command = g_strdup("shadecheck eval a.c")};
    g_array_append_vals(check->series, &(result_point_t){0, STATUS_FAIL, 0.5, 0.125}, 1);
    return subject;
}

static char *format_text(const result_subject_t *subject, bool show_skipped) {
    char *text = nullptr;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    cr_assert(stream);
    text_write_subject(
        subject, &(text_writer_t){stream, .program_name = "./sc", .show_skipped = show_skipped});
    fclose(stream);
    return text;
}

static char *get_temp_path(const char *name) {
    write_file(name, "");
    return g_build_filename(g_getenv("TMP"), name, nullptr);
}

static result_t *write_and_read(const result_t *result) {
    g_autofree char *path = get_temp_path("result.json");
    g_autoptr(GError) error = nullptr;
    result_t *loaded =
        result_write_json(result, path, &error) ? result_read_json(path, &error) : nullptr;
    cr_assert(loaded, "%s", error ? error->message : "");
    return loaded;
}

Test(report_writers, text_finding_has_location_and_rerun_command) {
    g_autoptr(result_t) result = result_create(1, "quick");
    g_autofree char *text = format_text(add_failing_subject(result, "a\033[2J.c"), false);
    cr_expect_str_eq(text, "a?[2J.c: FAIL\n"
                           "  FAIL  gain            error: 0.5 (tolerance 0.25)\n"
                           "        the albedo is 1.5\n"
                           "        at alpha=0.05, view 45°, light 90° (azimuth 90°), radius=2, "
                           "u=0.1,0.2,0.3, edge (1, 2, 3) (4, 5, 6)\n"
                           "        $ ./sc eval a.c\n");
}

#define PASS_LINE "  pass  c               error: 0.125 (tolerance 0.25)\n"
#define SKIP_LINE(id) "  skip  " id "               to check it, define sc_pdf\n"

Test(report_writers, text_collapses_skipped_checks_unless_requested) {
    g_autoptr(result_t) result = result_create(1, "quick");
    result_subject_t *subject = result_add_subject(result, "s", "s");
    add_check(subject, "a", STATUS_SKIPPED);
    add_check(subject, "b", STATUS_SKIPPED);
    g_autofree char *all_skipped_text = format_text(subject, false);
    cr_expect_str_eq(all_skipped_text, "s: SKIPPED\n" SKIP_LINE("a") SKIP_LINE("b"));
    add_check(subject, "c", STATUS_PASS);
    g_autofree char *collapsed_text = format_text(subject, false);
    cr_expect_str_eq(collapsed_text,
                     "s: PASS\n" PASS_LINE "  skip  2 checks; --show-skipped lists them\n");
    g_autofree char *expanded_text = format_text(subject, true);
    cr_expect_str_eq(expanded_text, "s: PASS\n" SKIP_LINE("a") SKIP_LINE("b") PASS_LINE);
    g_array_remove_index(subject->checks, 0);
    g_autofree char *one_skipped_text = format_text(subject, false);
    cr_expect_str_eq(one_skipped_text, "s: PASS\n" SKIP_LINE("b") PASS_LINE);
}

Test(report_writers, floats_use_shortest_exact_decimal) {
    auto short_decimal = result_format_float(0.05f);
    auto long_decimal = result_format_float(1 + FLT_EPSILON);
    cr_expect_str_eq(short_decimal.text, "0.05");
    cr_expect_str_eq(long_decimal.text, "1.0000001");
    const float values[] = {FLT_TRUE_MIN, FLT_MIN, FLT_MAX, 1.0f / 3, -16777215};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        cr_expect_eq(strtof(result_format_float(values[i]).text, nullptr), values[i]);
}

Test(report_writers, json_round_trip_preserves_values) {
    g_autoptr(result_t) result = result_create(UINT32_MAX, "thorough");
    result_subject_t *subject = add_failing_subject(result, "\"}]\\\xff");
    add_check(subject, "nan", STATUS_FAIL)->worst_value = NAN;
    result_axis_t axis = {"alpha", 2, (float[]){0.1f, 0.2f}};
    result_grid_t *grid = result_grid_create("gain", GRID_ALBEDO, axis, axis, 1);
    const float values[] = {INFINITY, -INFINITY, FLT_TRUE_MIN, 1.0f / 3};
    memcpy(grid->values, values, sizeof values);
    g_ptr_array_add(subject->grids, grid);
    subject->lit_png = g_bytes_new("\x89PNG\0\1", 6);

    g_autoptr(result_t) loaded_result = write_and_read(result);
    cr_expect_eq(loaded_result->seed, UINT32_MAX);
    cr_expect_str_eq(loaded_result->effort, "thorough");
    const result_subject_t *loaded = loaded_result->subjects->pdata[0];
    cr_expect_str_eq(loaded->name, "\"}]\\\uFFFD");
    cr_expect(isnan(result_find_check(loaded, "nan")->worst_value));
    cr_expect_eq(g_array_index(loaded->cases, result_case_t, 0).seed, (UINT64_C(1) << 53) - 1);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        cr_expect_eq(result_find_grid(loaded, "gain", GRID_ALBEDO)->values[i], values[i]);
    cr_expect(g_bytes_equal(loaded->lit_png, subject->lit_png));
    json_auto_t *expected_json = result_encode_subject(subject);
    json_auto_t *actual_json = result_encode_subject(loaded);
    cr_expect(json_equal(actual_json, expected_json));
}

Test(report_writers, decoder_rejects_case_index_out_of_range) {
    g_autoptr(result_t) result = result_create(1, "quick");
    const result_check_t *check = result_find_check(add_failing_subject(result, "a"), "gain");
    g_array_index(check->series, result_point_t, 0).case_index = 1;
    json_auto_t *json = result_encode_subject(result->subjects->pdata[0]);
    field_reader_t reader = {};
    result_decode_subject(&reader, json, result);
    cr_expect_str_eq(reader.invalid_field, "case");

    g_autofree char *path = get_temp_path("invalid.json");
    cr_assert(result_write_json(result, path, nullptr));
    g_autoptr(GError) error = nullptr;
    g_autoptr(result_t) loaded = result_read_json(path, &error);
    cr_expect(!loaded && g_error_matches(error, SHADECHECK_ERROR, ERROR_FORMAT));
}

Test(report_writers, spilled_subject_loads_unchanged) {
    enum { SUBJECT_COUNT = 20 };
    g_autoptr(result_t) result = result_create(1, "quick");
    for (int i = 0; i < SUBJECT_COUNT; i++) {
        add_failing_subject(result, "a");
        result_spill_last_subject(result, nullptr);
    }
    const result_subject_t *spilled = result->subjects->pdata[SUBJECT_COUNT - 1];
    cr_expect_eq(spilled->cases->len, 0);
    g_autoptr(result_subject_t) loaded = result_load_subject(result, SUBJECT_COUNT - 1);
    json_auto_t *expected_json = result_encode_subject(result->subjects->pdata[0]);
    json_auto_t *actual_json = result_encode_subject(loaded);
    cr_expect(json_equal(actual_json, expected_json));
}

Test(report_writers, junit_counts_and_escapes_each_status) {
    const junit_case_t cases[] = {{"a", "pass", STATUS_PASS},
                                  {"a", "allowed", STATUS_ALLOWED, "reason"},
                                  {"a", "skip", STATUS_SKIPPED, "define sc_pdf"},
                                  {"<b>", "fail", STATUS_FAIL, "\"x\"", "1 < 2 &\x01"},
                                  {"<b>", "unknown", STATUS_INCONCLUSIVE},
                                  {"<b>", "load", STATUS_ERROR}};
    g_autofree char *xml = junit_format_document(cases, G_N_ELEMENTS(cases));
    expect_contains(xml, "name=\"shadecheck\" tests=\"6\" failures=\"1\" errors=\"2\" time=");
    expect_contains(xml, "name=\"a\" tests=\"3\" failures=\"0\" errors=\"0\" skipped=\"1\"");
    expect_contains(xml,
                    "name=\"&lt;b&gt;\" tests=\"3\" failures=\"1\" errors=\"2\" skipped=\"0\"");
    expect_contains(xml, "name=\"pass\" time=\"0\"></testcase>");
    expect_contains(xml, "<system-out>reason</system-out>");
    expect_contains(xml, "<skipped message=\"define sc_pdf\"/>");
    expect_contains(xml, "message=\"&quot;x&quot;\">1 &lt; 2 &amp; </failure>");
    expect_contains(xml, "<error type=\"inconclusive\"");
}

Test(report_writers, html_escapes_every_untrusted_field) {
    const char *markup = "<script>";
    g_autoptr(result_t) result = result_create(1, markup);
    result_subject_t *subject = result_add_subject(result, markup, markup);
    g_ptr_array_add(subject->notes, g_strdup(markup));
    result_check_t *check = add_check(subject, markup, STATUS_FAIL);
    g_free(check->unit);
    check->unit = g_strdup(markup);
    g_free(check->hint);
    check->hint = g_strdup(markup);
    check->allow_declaration = g_strdup(markup);
    check->allow_reason = g_strdup(markup);
    check->location = (result_location_t){g_new0(float, 1), .description = g_strdup(markup),
                                          .rerun_command = g_strdup(markup)};
    result_add_subject(result, "b", "b")->error_message = g_strdup(markup);
    g_autofree char *html = html_format_result(result, (grid_axes_t){}, nullptr);
    cr_expect_null(strstr(html, markup));
    expect_contains(html, "<pre><code>&lt;script&gt;</code></pre>");
    expect_contains(html, "<pre>&lt;script&gt;</pre>");
}

Test(report_writers, gnuplot_strings_are_escaped_and_truncated) {
    const char *const cases[][2] = {{"`a`", "\\140a\\140"},
                                    {"\"1 2", "\\042\\061 2"},
                                    {"\\@θ", "\\134\\100θ"},
                                    {"]]>", "\\135\\135 \\076"},
                                    {"θθθθθθ", "θθθθ…"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) script = g_string_new(nullptr);
        script_append_escaped(script, cases[i][0], 5);
        cr_expect_str_eq(script->str, cases[i][1]);
    }
}

Test(report_writers, plot_files_contain_no_command_or_formula) {
    const char *label = "=\"`a`";
    g_autoptr(plot_t) plot =
        plot_create("../`a`", label, label, (plot_axis_t){label}, (plot_axis_t){"y\tz"});
    plot_add_curve(plot,
                   (plot_curve_t){label, .point_count = 1, .x = &(double){1}, .y = &(double){NAN}});
    plot_add_reference_line(plot, label, 1);
    cr_expect_str_eq(plot->name, "_.__a_");
    g_autofree char *script = plot_format_script(plot, "svg"), *table = plot_format_table(plot);
    cr_expect_null(strchr(script, '`'));
    cr_expect_str_eq(table, "\"'=\"\"`a`\"\ty z\tseries\n1\tNaN\t\"'=\"\"`a`\"\n");
}

static void merge_shard(result_t *result, const char *name, result_shard_origin_t origin) {
    g_autoptr(result_t) shard = result_create(1, "quick");
    result_subject_t *subject = result_add_subject(shard, name, name);
    add_check(subject, "a", STATUS_PASS);
    subject->shard_origin = origin;
    result_merge(result, shard);
}

Test(report_writers, merge_orders_shards_and_counts_missing_subjects) {
    g_autoptr(result_t) result = result_create(1, "quick");
    merge_shard(result, "b", (result_shard_origin_t){7, 1, 2});
    merge_shard(result, "c", (result_shard_origin_t){8, 0, 3});
    merge_shard(result, "a", (result_shard_origin_t){7, 0, 2});
    merge_shard(result, "d", (result_shard_origin_t){8, 0, 3}); // a duplicate completes nothing
    result_join_shards(result);
    const char *const expected_names[] = {"a", "b", "c", "d"};
    cr_assert_eq(result->subjects->len, G_N_ELEMENTS(expected_names));
    for (guint i = 0; i < result->subjects->len; i++) {
        const result_subject_t *subject = result->subjects->pdata[i];
        cr_expect_str_eq(subject->name, expected_names[i]);
        cr_expect_eq(subject->shard_origin.subject_count, i < 2 ? 0 : 3);
    }
    cr_expect_eq(result->missing_subject_count, 2);
    cr_expect_eq(result_get_verdict(result), STATUS_INCONCLUSIVE);
}

Test(report_writers, merge_records_different_settings_once) {
    g_autoptr(result_t) first = result_create(1, "quick"), second = result_create(2, "quick");
    g_autoptr(result_t) third = result_create(3, "normal");
    result_add_subject(third, "a", "a");
    result_merge(second, third);
    result_merge(first, second);
    const result_subject_t *subject = first->subjects->pdata[0];
    cr_assert_eq(subject->notes->len, 1);
    cr_expect_str_eq(subject->notes->pdata[0], "checked with --seed 3 --effort normal");
}
