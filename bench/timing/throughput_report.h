// The reports of `bench`, from an array of throughput_result_t.
#ifndef SC_BENCH_TIMING_THROUGHPUT_REPORT_H
#define SC_BENCH_TIMING_THROUGHPUT_REPORT_H

#include "bench/timing/throughput.h"

#include <stdio.h>

// Prints a table of `results` from `first_index` on, which must belong to one subject.
void throughput_print_table(const GArray *results, guint first_index, FILE *stream);

// Returns `results`, measured with `seed`, as a JSON document. The caller frees the text.
char *throughput_format_json(const GArray *results, uint64_t seed);

// Returns one plot of throughput against batch size per entry point, and one plot of speed against
// error for all results.
GPtrArray *throughput_create_plots(const GArray *results);

#endif
