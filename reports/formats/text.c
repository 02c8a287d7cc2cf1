// Writes the terminal report.
#include "reports/formats/text.h"

#include "reports/formats/escape.h"

#include <math.h>
#include <string.h>

enum { MAX_LISTED_PARAMS = 4 };

#define INDENT "        "

static const char *const STATUS_COLORS[STATUS_COUNT] = {
    [STATUS_SKIPPED] = "2",         [STATUS_PASS] = "32",   [STATUS_ALLOWED] = "36",
    [STATUS_INCONCLUSIVE] = "1;33", [STATUS_FAIL] = "1;31", [STATUS_ERROR] = "1;31",
};

// Replaces control characters, so that untrusted text cannot emit terminal escape sequences.
static void write_sanitized(const char *text, FILE *stream) {
    for (; *text; text++)
        fputc(g_ascii_iscntrl(*text) ? '?' : *text, stream);
}

static void write_colored(status_t status, const char *text, const text_writer_t *writer) {
    if (writer->use_color)
        fprintf(writer->stream, "\033[%sm%s\033[0m", STATUS_COLORS[status], text);
    else
        fputs(text, writer->stream);
}

static void append_direction(const char *name, result_vector_t direction, GString *text) {
    if (!direction.is_set)
        return;
    double x = direction.components[0], y = direction.components[1], z = direction.components[2];
    g_string_append_printf(text, ", %s %.4g°", name, atan2(hypot(x, y), z) * 180 / M_PI);
    if (y != 0 || x < 0)
        g_string_append_printf(text, " (azimuth %.0f°)", atan2(y, x) * 180 / M_PI);
}

// Prints a scalar or one vector exactly. Rounds a list of vectors, which the rerun command has in
// full.
static void append_input(const result_input_t *input, GString *text) {
    g_string_append_printf(text, ", %s", input->name);
    if (input->vector_count <= 1) {
        int component_count = input->vector_count ? GRID_DIRECTION_SIZE : 1;
        for (int c = 0; c < component_count; c++)
            g_string_append_printf(text, c ? ",%s" : "=%s",
                                   result_format_float(input->vectors[0][c]).text);
        return;
    }
    for (guint k = 0; k < input->vector_count; k++) {
        const float *v = input->vectors[k];
        g_string_append_printf(text, " (%.3g, %.3g, %.3g)", v[0], v[1], v[2]);
    }
}

char *text_format_location(const result_subject_t *subject, const result_location_t *location) {
    g_autoptr(GString) text = g_string_new(nullptr);
    guint omitted_count = 0;
    for (guint i = 0; i < subject->params->len; i++) {
        const result_param_t *param = &g_array_index(subject->params, result_param_t, i);
        if (subject->params->len > MAX_LISTED_PARAMS && location->params[i] == param->default_value)
            omitted_count++;
        else
            g_string_append_printf(text, ", %s=%s", param->name,
                                   result_format_float(location->params[i]).text);
    }
    if (omitted_count > 0)
        g_string_append(text,
                        text->len ? ", other parameters at their defaults" : ", the defaults");
    append_direction("view", location->wo, text);
    append_direction("light", location->wi, text);
    for (guint i = 0; i < location->input_count; i++)
        append_input(&location->inputs[i], text);
    return g_strdup(text->len ? text->str + strlen(", ") : "any input");
}

static void write_line(const char *label, const char *text, FILE *stream) {
    if (!text || !*text)
        return;
    fprintf(stream, INDENT "%s", label);
    write_sanitized(text, stream);
    fputc('\n', stream);
}

static void write_location(const char *label, const result_subject_t *subject,
                           const result_location_t *location, const char *hint,
                           const text_writer_t *writer) {
    if (!location->params) {
        write_line("", hint, writer->stream);
        return;
    }
    g_autofree char *location_text = text_format_location(subject, location);
    write_line(label, location->description, writer->stream);
    write_line("at ", location_text, writer->stream);
    write_line("hint: ", hint, writer->stream);
    g_autofree char *rerun_command =
        g_strconcat(writer->program_name, location->rerun_command + strlen("shadecheck"), nullptr);
    write_line("$ ", rerun_command, writer->stream);
}

guint text_count_failed_causes(const result_check_t *check) {
    guint count = 0;
    while (count < check->findings->len &&
           g_array_index(check->findings, result_finding_t, count).region &&
           g_array_index(check->findings, result_finding_t, count).status == STATUS_FAIL)
        count++;
    return count;
}

char *text_format_cause_label(const result_check_t *check, guint finding_index) {
    size_t count = g_array_index(check->findings, result_finding_t, finding_index).count;
    return g_strdup_printf("%u. in %zu call%s: ", finding_index + 1, count, count == 1 ? "" : "s");
}

void text_write_finding(const result_subject_t *subject, const result_check_t *check,
                        const text_writer_t *writer) {
    guint cause_count = text_count_failed_causes(check);
    for (guint i = 0; i < cause_count; i++) {
        const result_finding_t *finding = &g_array_index(check->findings, result_finding_t, i);
        g_autofree char *label = text_format_cause_label(check, i);
        write_location(label, subject, &finding->location, finding->hint, writer);
        write_line("to accept it: ", finding->allow_declaration, writer->stream);
    }
    if (cause_count > 0)
        return;
    write_location("", subject, result_get_worst_location(check), check->hint, writer);
    if (check->worst_location.params)
        write_location("a simpler case: ", subject, &check->location, nullptr, writer);
    write_line("to accept it: ", check->allow_declaration, writer->stream);
}

// Returns whether an earlier inconclusive check has the same description. One cause often makes
// several checks inconclusive, and is reported only once.
static bool is_duplicate_finding(const result_subject_t *subject, const result_check_t *check) {
    for (const result_check_t *previous_check = (const void *)subject->checks->data;
         previous_check < check; previous_check++)
        if (previous_check->status == STATUS_INCONCLUSIVE &&
            g_strcmp0(previous_check->hint, check->hint) == 0 &&
            g_strcmp0(previous_check->location.description, check->location.description) == 0)
            return true;
    return false;
}

char *text_format_metric(const result_check_t *check) {
    if (check->status == STATUS_SKIPPED)
        return g_strconcat("to check it, ", check->hint, nullptr);
    if (check->case_count == 0)
        return g_strdup("not run");
    if (check->status == STATUS_INCONCLUSIVE && result_count_inconclusive_cases(check) == 0)
        return g_strdup("inconclusive");
    if (check->status == STATUS_INCONCLUSIVE)
        return g_strdup_printf("inconclusive in %u of %zu cases",
                               result_count_inconclusive_cases(check), check->case_count);
    if (strcmp(check->unit, "count") == 0) {
        // A result of an earlier version has only the number of calls.
        double count =
            check->status == STATUS_FAIL ? text_count_failed_causes(check) : check->findings->len;
        count = count > 0 ? count : check->worst_value;
        return g_strdup_printf(count == 1 ? "%.0f finding" : "%.0f findings", count);
    }
    const result_location_t *location = result_get_worst_location(check);
    return g_strdup_printf("%s: %.3g (tolerance %g)", check->unit,
                           check->status == STATUS_FAIL && location->params ? location->value
                                                                            : check->worst_value,
                           check->tolerance);
}

static void write_check(const result_subject_t *subject, const result_check_t *check,
                        const text_writer_t *writer) {
    bool is_duplicate =
        check->status == STATUS_INCONCLUSIVE && is_duplicate_finding(subject, check);
    static const char *const LABELS[STATUS_COUNT] = {[STATUS_SKIPPED] = "skip",
                                                     [STATUS_PASS] = "pass",
                                                     [STATUS_ALLOWED] = "okay",
                                                     [STATUS_INCONCLUSIVE] = "????",
                                                     [STATUS_FAIL] = "FAIL"};
    fputs("  ", writer->stream);
    write_colored(check->status, LABELS[check->status], writer);
    g_autofree char *id = escape_sanitize_text(check->id, false),
                    *metric_text = text_format_metric(check);
    g_autofree char *sanitized_text = escape_sanitize_text(metric_text, false);
    fprintf(writer->stream, "  %-15s ", id);
    if (check->status == STATUS_SKIPPED)
        write_colored(STATUS_SKIPPED, sanitized_text, writer);
    else
        fprintf(writer->stream, "%s%s", sanitized_text,
                is_duplicate && check->case_count > 0 ? ", as above" : "");
    fputc('\n', writer->stream);
    write_line("allowed, because ", check->allow_reason, writer->stream);
    if (check->status > STATUS_ALLOWED && !is_duplicate)
        text_write_finding(subject, check, writer);
    else if (is_duplicate)
        write_line("to accept it: ", check->allow_declaration, writer->stream);
}

static void write_checks(const result_subject_t *subject, const text_writer_t *writer) {
    const result_check_t *checks = (const void *)subject->checks->data;
    guint skipped_count = 0;
    for (guint i = 0; i < subject->checks->len; i++)
        skipped_count += checks[i].status == STATUS_SKIPPED;
    // Collapsing one check saves no line, and if all are skipped, the reasons are the whole report.
    bool should_collapse =
        !writer->show_skipped && skipped_count > 1 && skipped_count < subject->checks->len;
    for (guint i = 0; i < subject->checks->len; i++)
        if (!should_collapse || checks[i].status != STATUS_SKIPPED)
            write_check(subject, &checks[i], writer);
    if (!should_collapse)
        return;
    g_autofree char *summary =
        g_strdup_printf("  skip  %u checks; --show-skipped lists them", skipped_count);
    write_colored(STATUS_SKIPPED, summary, writer);
    fputc('\n', writer->stream);
}

void text_write_subject(const result_subject_t *subject, const text_writer_t *writer) {
    status_t verdict = result_subject_get_verdict(subject);
    g_autofree char *verdict_text = g_ascii_strup(status_get_name(verdict), -1);
    write_sanitized(subject->spec, writer->stream);
    fputs(": ", writer->stream);
    write_colored(verdict, verdict_text, writer);
    fputc('\n', writer->stream);
    g_autofree char *error_message = escape_sanitize_text(subject->error_message, true);
    if (*error_message)
        fprintf(writer->stream, "  %s\n", error_message);
    write_checks(subject, writer);
    for (guint i = 0; i < subject->notes->len; i++) {
        fputs("  note  ", writer->stream);
        write_sanitized(subject->notes->pdata[i], writer->stream);
        fputc('\n', writer->stream);
    }
    fflush(writer->stream);
}

void text_write_summary(const result_t *result, const text_writer_t *writer) {
    if (result->subjects->len < 2)
        return;
    guint status_counts[STATUS_COUNT] = {};
    for (guint i = 0; i < result->subjects->len; i++)
        status_counts[result_subject_get_verdict(result->subjects->pdata[i])]++;
    fprintf(writer->stream, "\n%u subjects", result->subjects->len);
    for (status_t status = 0; status < STATUS_COUNT; status++) {
        if (status_counts[status] > 0) {
            fprintf(writer->stream, ", %u ", status_counts[status]);
            write_colored(status, status_get_name(status), writer);
        }
    }
    fputc('\n', writer->stream);
}
