// Compares the values that the entry points of two subjects return for the same inputs.
#ifndef SC_ANALYSIS_COMPARE_VALUES_H
#define SC_ANALYSIS_COMPARE_VALUES_H

#include "suite/analysis/compare/subject_pair.h"

// Appends results for each entry point that both subjects define. `tasks` is a sweep over the
// shared parameters, of which the random test cases are used.
bool comparison_add_value_results(subject_pair_t *pair, const GArray *tasks, GError **error);

#endif
