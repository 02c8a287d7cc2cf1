// Matches the causes of `finite` and `runs` with the findings of a baseline, by their regions.
#ifndef SC_RUN_KNOWN_CAUSES_H
#define SC_RUN_KNOWN_CAUSES_H

#include "suite/run/baseline_cases.h"

// Returns whether `baseline_check` has findings with regions. Only `finite` and `runs` have them,
// and not in a result of a version without findings.
bool known_causes_are_stored(const result_check_t *baseline_check);

// Marks each logged cause of the check that lies in the region of a finding of `baseline_check`.
void known_causes_mark(check_run_t *run, const baseline_cases_t *baseline,
                       check_index_t check_index, const result_check_t *baseline_check);

// Returns whether the task has a cause that is neither marked nor matched by an `allow` line.
bool known_causes_has_new_cause(const check_run_t *run, check_index_t check_index,
                                guint task_index);

#endif
