// The terminal report. It is written for people; programs should read the JSON.
#ifndef SC_REPORTS_FORMATS_TEXT_H
#define SC_REPORTS_FORMATS_TEXT_H

#include "reports/result.h"

#include <stdio.h>

typedef struct {
    FILE *stream;
    bool use_color;
    const char *program_name; // the command that runs shadecheck in the user's shell
    bool show_skipped;        // list each skipped check, instead of only their count
} text_writer_t;

// Writes the verdict, checks and notes of `subject`. Skipped checks collapse to one line, unless
// `show_skipped` is set, only one was skipped, or all were.
void text_write_subject(const result_subject_t *subject, const text_writer_t *writer);

// Writes the count of each verdict, if `result` has several subjects.
void text_write_summary(const result_t *result, const text_writer_t *writer);

// Writes the description, location, hint and rerun command of the finding of `check`.
void text_write_finding(const result_subject_t *subject, const result_check_t *check,
                        const text_writer_t *writer);

// Returns the one-line outcome of `check`, such as "albedo - 1: 0.8 (tolerance 0.001)".
char *text_format_metric(const result_check_t *check);

// Returns `location` as text, such as "roughness=1, view 80°, light 12°".
char *text_format_location(const result_subject_t *subject, const result_location_t *location);

// Returns the number of failed causes of a check that counts calls. They are its first findings.
guint text_count_failed_causes(const result_check_t *check);

// Returns the text that precedes the description of a cause, such as "1. in 12 calls: ".
char *text_format_cause_label(const result_check_t *check, guint finding_index);

#endif
