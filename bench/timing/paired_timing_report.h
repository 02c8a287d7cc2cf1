// The report of `bench compare`, as text and as JSON.
#ifndef SC_BENCH_TIMING_PAIRED_TIMING_REPORT_H
#define SC_BENCH_TIMING_PAIRED_TIMING_REPORT_H

#include "bench/timing/paired_timing.h"

#include <stdio.h>

// Prints the verdict of `timing`, measured at `settings`, to `stream`, followed by one line per
// entry point.
void paired_timing_print_report(const subject_t *old_subject, const subject_t *new_subject,
                                const GArray *settings, const paired_timing_t *timing,
                                FILE *stream);

// Returns `timing`, measured with `config`, as a JSON document. The caller frees the text.
char *paired_timing_format_json(const subject_t *old_subject, const subject_t *new_subject,
                                const paired_timing_config_t *config,
                                const paired_timing_t *timing);

#endif
