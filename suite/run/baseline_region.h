// Tells whether failures at new test cases lie in the region of a fault that a baseline holds.
#ifndef SC_RUN_BASELINE_REGION_H
#define SC_RUN_BASELINE_REGION_H

#include "suite/run/baseline_cases.h"

// Sets `is_isolated` for those of the `failure_count` failures that are shown to be separated from
// every failure of the baseline by parameters and views at which the check passes. The failures
// that are farthest from the baseline's are examined, and the others are left unchanged.
void baseline_find_isolated_failures(const check_run_t *run, const baseline_cases_t *baseline,
                                     check_index_t check_index, const finding_t *failures,
                                     guint failure_count, bool *is_isolated);

#endif
