// Finds where two subjects differ. Each runs in its own workers, and only numbers pass between
// them.
#ifndef SC_ANALYSIS_COMPARE_COMPARISON_H
#define SC_ANALYSIS_COMPARE_COMPARISON_H

#include "suite/analysis/compare/subject_pair.h"

// Compares the subjects of `pair`, and fills its results and notes. Fails if they share no entry
// point, if a shared parameter has no common value, or if a subject crashes, hangs or exits.
bool comparison_run(subject_pair_t *pair, GError **error);

#endif
