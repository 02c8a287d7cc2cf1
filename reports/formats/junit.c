// Writes JUnit XML.
#include "reports/formats/junit.h"

#include "reports/formats/escape.h"
#include "reports/formats/text.h"
#include "reports/merge.h"

#include <string.h>

// Appends the count attributes. Jenkins's schema does not allow `skipped` on the root element.
static void append_counts(GString *xml, const junit_case_t *cases, size_t case_count,
                          bool is_root) {
    size_t status_counts[STATUS_COUNT] = {};
    for (size_t i = 0; i < case_count; i++)
        status_counts[cases[i].status]++;
    g_string_append_printf(xml, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", case_count,
                           status_counts[STATUS_FAIL],
                           status_counts[STATUS_INCONCLUSIVE] + status_counts[STATUS_ERROR]);
    if (!is_root)
        g_string_append_printf(xml, " skipped=\"%zu\"", status_counts[STATUS_SKIPPED]);
    g_string_append(xml, " time=\"0\">\n");
}

static void append_case(GString *xml, const junit_case_t *test_case) {
    const char *message = test_case->message ? test_case->message : "";
    const char *details = test_case->details ? test_case->details : message;
    escape_append_markup(xml, "    <testcase classname=\"%s\" name=\"%s\" time=\"0\">",
                         test_case->class_name, test_case->name);
    if (test_case->status == STATUS_SKIPPED) {
        escape_append_markup(xml, "<skipped message=\"%s\"/>", message);
    } else if (test_case->status > STATUS_ALLOWED) {
        const char *element = test_case->status == STATUS_FAIL ? "failure" : "error";
        escape_append_markup(xml, "<%s type=\"%s\" message=\"%s\">%s</%s>", element,
                             status_get_name(test_case->status), message, details, element);
    } else if (*details) {
        escape_append_markup(xml, "<system-out>%s</system-out>", details);
    }
    g_string_append(xml, "</testcase>\n");
}

char *junit_format_document(const junit_case_t *cases, size_t case_count) {
    GString *xml =
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"shadecheck\"");
    append_counts(xml, cases, case_count, true);
    for (size_t start = 0, end = 0; start < case_count; start = end) {
        while (end < case_count && strcmp(cases[end].class_name, cases[start].class_name) == 0)
            end++;
        escape_append_markup(xml, "  <testsuite name=\"%s\"", cases[start].class_name);
        append_counts(xml, cases + start, end - start, false);
        for (size_t i = start; i < end; i++)
            append_case(xml, &cases[i]);
        g_string_append(xml, "  </testsuite>\n");
    }
    return g_string_free(g_string_append(xml, "</testsuites>\n"), FALSE);
}

static char *format_details(const result_subject_t *subject, const result_check_t *check,
                            const char *metric_text) {
    char *details = nullptr;
    size_t size;
    FILE *stream = open_memstream(&details, &size);
    fprintf(stream, "%s\n", metric_text);
    if (check->allow_reason)
        fprintf(stream, "allowed, because %s\n", check->allow_reason);
    if (check->status > STATUS_ALLOWED)
        text_write_finding(subject, check, &(text_writer_t){stream, false, "shadecheck"});
    fclose(stream);
    return details; // allocated by malloc, which g_free accepts
}

char *junit_format_result(const result_t *result) {
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(junit_case_t));
    g_autoptr(GPtrArray) owned_strings = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) labels = result_build_labels(result);
    for (guint i = 0; i < result->subjects->len; i++) {
        const result_subject_t *subject = result->subjects->pdata[i];
        if (subject->error_message)
            g_array_append_vals(
                cases, &(junit_case_t){labels[i], "load", STATUS_ERROR, subject->error_message}, 1);
        for (guint k = 0; k < subject->checks->len; k++) {
            const result_check_t *check = &g_array_index(subject->checks, result_check_t, k);
            char *metric_text = text_format_metric(check),
                 *details = format_details(subject, check, metric_text);
            g_ptr_array_add(owned_strings, metric_text);
            g_ptr_array_add(owned_strings, details);
            junit_case_t test_case = {labels[i], check->id, check->status, metric_text, details};
            g_array_append_val(cases, test_case);
        }
    }
    g_autofree char *missing_message = result_describe_missing_shards(result);
    if (missing_message)
        g_array_append_vals(
            cases, &(junit_case_t){"shards", "complete", STATUS_INCONCLUSIVE, missing_message}, 1);
    return junit_format_document((const junit_case_t *)(void *)cases->data, cases->len);
}
