// Turns a parameter mapping into `expect` lines, and verifies them with the `reference` check.
#ifndef SC_ANALYSIS_IDENTIFY_EXPECT_LINES_H
#define SC_ANALYSIS_IDENTIFY_EXPECT_LINES_H

#include "suite/analysis/identify/model_match.h"
#include "suite/analysis/identify/parameter_mapping.h"
#include "suite/run/settings.h"

// Runs the `reference` check on `terms`, adding `where` and `within` clauses until it passes. Sets
// the quality of `match`, and appends to its lines and notes. Errors go to `collector->error`.
void expect_lines_verify(const parameter_mapping_t *mapping, GPtrArray *terms,
                         sample_collector_t *collector, const run_settings_t *settings,
                         model_match_t *match);

// Formats the terms of `model` as one sum. The caller frees the string.
char *expect_lines_format_summary(const candidate_model_t *model,
                                  const parameter_expression_t *expressions,
                                  const contract_t *contract);

#endif
