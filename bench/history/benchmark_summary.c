// Formats one benchmark run as text, Markdown, JUnit XML and github-action-benchmark JSON.
#include "bench/history/benchmark_summary.h"

#include "reports/formats/json_value.h"
#include "reports/formats/junit.h"

const char *const BENCHMARK_SUMMARY_HEADINGS[SUMMARY_COLUMN_COUNT] = {
    "Subject", "Entry", "Verdict", "Time", "Against last good", "Against pinned", "Control"};

static char *format_ratio_cell(const timing_ratio_t *ratio) {
    return ratio->pair_count > 0 ? ratio_format_change(ratio) : g_strdup("-");
}

char **benchmark_summary_format_row(const benchmark_record_t *record,
                                    const entry_timing_t *timing) {
    char *cells[SUMMARY_COLUMN_COUNT + 1] = {
        g_strdup(record->name),
        g_strdup(timing->name),
        g_strdup(BENCHMARK_STATUS_NAMES[timing->status]),
        g_strdup_printf("%.4g %s", timing->control_ratio.typical_times.after, record->unit),
        format_ratio_cell(&timing->last_good_ratio),
        format_ratio_cell(&timing->pinned_ratio),
        format_ratio_cell(&timing->control_ratio)};
    return g_memdup2(cells, sizeof cells);
}

// A step regression is slower than the last good build. A gradual one is slower only than the
// pinned build.
static bool has_step_regression(const benchmark_record_t *record) {
    bool has_step = false;
    for (size_t i = 0; i < record->timing_count; i++)
        has_step |= record->timings[i].last_good_ratio.verdict == TIMING_SLOWER;
    return has_step || build_info_is_same(&record->last_good_build, &record->pinned_build);
}

char *benchmark_summary_format_alert(const benchmark_record_t *record) {
    GString *alert = g_string_new(nullptr);
    if (record->first_slow_revision && has_step_regression(record))
        g_string_append_printf(alert, " Slower since %s; the last good build is %s.",
                               record->first_slow_revision, record->last_good_build.revision);
    else if (record->first_slow_revision)
        g_string_append_printf(
            alert, " Gradually slower than the pinned build %s; over the threshold since %s.",
            record->pinned_build.revision, record->first_slow_revision);
    if (record->status == BENCHMARK_INCONCLUSIVE && !record->note)
        g_string_append(alert, " The timings were too noisy for a verdict.");
    if (benchmark_record_has_output_mismatch(record))
        g_string_append_printf(alert, " Its outputs differ from those of %s.",
                               record->last_good_build.revision);
    for (size_t i = 0; i < record->timing_count; i++) {
        const entry_timing_t *timing = &record->timings[i];
        if (timing->status == BENCHMARK_SLOWER && timing->ratio_setting)
            g_string_append_printf(alert, " %s is slower at %s.", timing->name,
                                   timing->ratio_setting);
        if (timing->mismatch_fraction > 0 && timing->mismatch_setting)
            g_string_append_printf(alert, " %s differs at %s.", timing->name,
                                   timing->mismatch_setting);
    }
    if (record->note)
        g_string_append_printf(alert, " %s", record->note);
    g_strchug(alert->str);
    return g_string_free(alert, alert->len == 0);
}

char *benchmark_summary_format_status_counts(const benchmark_run_t *run) {
    GString *line = g_string_new(nullptr);
    for (benchmark_status_t status = BENCHMARK_STATUS_COUNT; status-- > 0;) {
        unsigned record_count = 0;
        for (guint i = 0; i < run->records->len; i++)
            record_count += ((const benchmark_record_t *)run->records->pdata[i])->status == status;
        if (record_count > 0)
            g_string_append_printf(line, "%s%u %s", line->len ? ", " : "", record_count,
                                   BENCHMARK_STATUS_NAMES[status]);
    }
    return g_string_free(line, FALSE);
}

status_t benchmark_summary_get_report_status(benchmark_status_t status) {
    static const status_t STATUSES[BENCHMARK_STATUS_COUNT] = {[BENCHMARK_NEW] = STATUS_SKIPPED,
                                                              [BENCHMARK_SAME] = STATUS_PASS,
                                                              [BENCHMARK_FASTER] = STATUS_PASS,
                                                              [BENCHMARK_ACCEPTED] = STATUS_ALLOWED,
                                                              [BENCHMARK_INCONCLUSIVE] =
                                                                  STATUS_INCONCLUSIVE,
                                                              [BENCHMARK_DIFFERENT] = STATUS_FAIL,
                                                              [BENCHMARK_SLOWER] = STATUS_FAIL,
                                                              [BENCHMARK_ERROR] = STATUS_ERROR};
    return STATUSES[status];
}

static char *format_timing(const benchmark_record_t *record, const entry_timing_t *timing) {
    g_auto(GStrv) cells = benchmark_summary_format_row(record, timing);
    if (timing->last_good_ratio.pair_count == 0)
        return g_strdup(cells[SUMMARY_COLUMN_TIME]);
    return g_strdup_printf("%-10s last good %s, pinned %s", cells[SUMMARY_COLUMN_TIME],
                           cells[SUMMARY_COLUMN_LAST_GOOD], cells[SUMMARY_COLUMN_PINNED]);
}

void benchmark_summary_print_record(const benchmark_record_t *record, FILE *stream) {
    g_autofree char *alert = benchmark_summary_format_alert(record);
    fprintf(stream, "%s: %s%s%s\n", record->name, BENCHMARK_STATUS_NAMES[record->status],
            alert ? ". " : "", alert ? alert : "");
    for (size_t i = 0; i < record->timing_count; i++) {
        g_autofree char *timing_text = format_timing(record, &record->timings[i]);
        fprintf(stream, "  %-10s %-7s %s\n", record->timings[i].name,
                BENCHMARK_STATUS_NAMES[record->timings[i].status], timing_text);
    }
}

// Appends `prefix` verbatim, then `text` with a backslash before each character that has a meaning
// within a line of GitHub's Markdown.
static void append_markdown(GString *markdown, const char *prefix, const char *text) {
    g_string_append(markdown, prefix);
    for (; *text; text++)
        g_string_append_printf(markdown, "%s%c", strchr("\\`*_[]<>|~&$#@:!", *text) ? "\\" : "",
                               *text);
}

static void append_row(GString *markdown, const char *const *cells) {
    for (size_t i = 0; i < SUMMARY_COLUMN_COUNT; i++)
        append_markdown(markdown, i ? " | " : "| ", cells[i]);
    g_string_append(markdown, " |\n");
}

// Appends a table of the timings whose status is neither `new` nor `same` if `is_notable`, and
// otherwise a collapsed table of the remaining timings.
static void append_table(GString *markdown, const benchmark_run_t *run, bool is_notable) {
    size_t initial_length = markdown->len;
    for (guint i = 0; i < run->records->len; i++) {
        const benchmark_record_t *record = run->records->pdata[i];
        for (size_t k = 0; k < record->timing_count; k++) {
            if ((record->timings[k].status > BENCHMARK_SAME) != is_notable)
                continue;
            if (markdown->len == initial_length) {
                g_string_append(markdown,
                                is_notable ? "\n"
                                           : "\n<details><summary>Unchanged or new</summary>\n\n");
                append_row(markdown, BENCHMARK_SUMMARY_HEADINGS);
                g_string_append(markdown, "|---|---|---|--:|--:|--:|--:|\n");
            }
            g_auto(GStrv) cells = benchmark_summary_format_row(record, &record->timings[k]);
            append_row(markdown, (const char *const *)cells);
        }
    }
    if (markdown->len > initial_length && !is_notable)
        g_string_append(markdown, "\n</details>\n");
}

char *benchmark_summary_format_markdown(const benchmark_run_t *run) {
    GString *text = g_string_new(nullptr);
    g_autofree char *status_counts = benchmark_summary_format_status_counts(run);
    g_string_append_printf(text, "### Performance: %s\n\n", status_counts);
    append_markdown(text, "Revision ", run->revision);
    append_markdown(text, " on ", run->cpu);
    append_markdown(text, ", ", run->isa);
    g_string_append_printf(text, ". Intervals are at %d%%.\n", RATIO_CONFIDENCE_PERCENT);
    for (guint i = 0; i < run->records->len; i++) {
        const benchmark_record_t *record = run->records->pdata[i];
        g_autofree char *alert = benchmark_summary_format_alert(record);
        if (alert) {
            append_markdown(text, "\n**", record->name);
            append_markdown(text, "**: ", alert);
            g_string_append_c(text, '\n');
        }
    }
    append_table(text, run, true);
    append_table(text, run, false);
    return g_string_free(text, FALSE);
}

char *benchmark_summary_format_junit(const benchmark_run_t *run) {
    g_autoptr(GArray) junit_cases = g_array_new(FALSE, FALSE, sizeof(junit_case_t));
    g_autoptr(GPtrArray) owned_strings = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < run->records->len; i++) {
        const benchmark_record_t *record = run->records->pdata[i];
        char *alert = benchmark_summary_format_alert(record);
        g_ptr_array_add(owned_strings, alert);
        if (record->note)
            g_array_append_vals(junit_cases,
                                &(junit_case_t){record->name, "build",
                                                benchmark_summary_get_report_status(record->status),
                                                alert},
                                1);
        for (size_t k = 0; k < record->timing_count; k++) {
            const entry_timing_t *timing = &record->timings[k];
            char *timing_text = format_timing(record, timing);
            g_ptr_array_add(owned_strings, timing_text);
            junit_case_t test_case = {record->name, timing->name,
                                      benchmark_summary_get_report_status(timing->status), alert,
                                      timing_text};
            g_array_append_val(junit_cases, test_case);
        }
    }
    return junit_format_document((const junit_case_t *)junit_cases->data, junit_cases->len);
}

char *benchmark_summary_format_action_json(const benchmark_run_t *run) {
    json_t *results = json_array();
    for (guint i = 0; i < run->records->len; i++) {
        const benchmark_record_t *record = run->records->pdata[i];
        for (size_t k = 0; k < record->timing_count; k++) {
            const entry_timing_t *timing = &record->timings[k];
            g_autofree char *name = g_strjoin(" ", record->name, timing->name, nullptr);
            g_autofree char *timing_text = format_timing(record, timing);
            json_array_append_new(results, json_pack("{s:s, s:s, s:f, s:s}", "name", name, "unit",
                                                     record->unit, "value",
                                                     timing->control_ratio.typical_times.after,
                                                     "extra", timing_text));
        }
    }
    return report_serialize_document(results);
}
