// Summaries of one benchmark run, for a terminal, a pull request and other tools. The caller frees
// every returned string.
#ifndef SC_BENCH_HISTORY_BENCHMARK_SUMMARY_H
#define SC_BENCH_HISTORY_BENCHMARK_SUMMARY_H

#include "bench/history/benchmark_run.h"
#include "reports/result.h"

#include <stdio.h>

typedef enum {
    SUMMARY_COLUMN_SUBJECT,
    SUMMARY_COLUMN_ENTRY,
    SUMMARY_COLUMN_VERDICT,
    SUMMARY_COLUMN_TIME,
    SUMMARY_COLUMN_LAST_GOOD,
    SUMMARY_COLUMN_PINNED,
    SUMMARY_COLUMN_CONTROL,
    SUMMARY_COLUMN_COUNT
} summary_column_t;

extern const char *const BENCHMARK_SUMMARY_HEADINGS[SUMMARY_COLUMN_COUNT];

// Returns the table cells of `timing`, indexed by summary_column_t. Free with g_strfreev.
char **benchmark_summary_format_row(const benchmark_record_t *record, const entry_timing_t *timing);

// Describes the regression, noise, output mismatch or error of `record`. Returns NULL if it has
// none.
char *benchmark_summary_format_alert(const benchmark_record_t *record);

// Returns the number of records with each status, such as "1 slower, 19 same".
char *benchmark_summary_format_status_counts(const benchmark_run_t *run);

// Returns the check status that represents `status` in reports and in the exit status.
status_t benchmark_summary_get_report_status(benchmark_status_t status);

// Prints the status of `record` to `stream`, followed by one line per entry point.
void benchmark_summary_print_record(const benchmark_record_t *record, FILE *stream);

// Returns `run` as Markdown, with the unchanged timings collapsed.
char *benchmark_summary_format_markdown(const benchmark_run_t *run);

// Returns `run` as JUnit XML, with one test case per entry point.
char *benchmark_summary_format_junit(const benchmark_run_t *run);

// Returns the times of `run` in github-action-benchmark's customSmallerIsBetter format.
char *benchmark_summary_format_action_json(const benchmark_run_t *run);

#endif
