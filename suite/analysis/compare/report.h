// Formats a comparison as text and as JSON. docs/identify.md describes both formats.
#ifndef SC_ANALYSIS_COMPARE_REPORT_H
#define SC_ANALYSIS_COMPARE_REPORT_H

#include "reports/formats/text.h"
#include "suite/analysis/compare/subject_pair.h"

// Writes the results and notes of `pair` to the stream of `style`.
void comparison_write_text(const subject_pair_t *pair, const text_writer_t *style);

// Returns the results and notes of `pair` as a JSON document, which the caller frees.
char *comparison_format_json(const subject_pair_t *pair);

#endif
