// The effects of `allow` and `tolerance` lines that depend on the whole run.
#ifndef SC_RUN_ALLOW_LINES_H
#define SC_RUN_ALLOW_LINES_H

#include "suite/run/check_run.h"

// Updates the logged verdicts of an additive check, whose tolerance and `allow` limits apply to the
// sum over test cases. Does nothing for other checks.
void allow_lines_apply_to_totals(check_run_t *run, check_index_t check_index);

// Adds a note to `subject_result` for each `allow` line of a selected check that matched no
// outcome.
void allow_lines_warn_unused(const check_run_t *run, result_subject_t *subject_result);

#endif
