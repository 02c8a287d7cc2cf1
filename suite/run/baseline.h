// Compares a run with an earlier result of the same subject, and accepts the faults that it
// holds. docs/ci.md states the rule.
#ifndef SC_RUN_BASELINE_H
#define SC_RUN_BASELINE_H

#include "suite/run/check_run.h"

// Replays the test cases of `baseline` that the log lacks, and marks as allowed each outcome that
// belongs to one of its faults. Call it after all other test cases have run, so that they are the
// same as without a baseline.
void baseline_accept_faults(check_run_t *run, const result_subject_t *baseline);

// Returns the check's result in `baseline`, or NULL if `baseline` is NULL or did not run the check.
const result_check_t *baseline_find_check(const result_subject_t *baseline,
                                          check_index_t check_index);

#endif
