// Compares the sample distributions and the albedos of two subjects, view by view.
#ifndef SC_ANALYSIS_COMPARE_VIEWS_H
#define SC_ANALYSIS_COMPARE_VIEWS_H

#include "suite/analysis/compare/subject_pair.h"

// Appends a result for the samplers and one for the albedo, where both subjects have them. `tasks`
// is a sweep over the shared parameters, from which the views are selected.
bool comparison_add_view_results(subject_pair_t *pair, const GArray *tasks, GError **error);

#endif
