// Finds what a run would otherwise pass without evidence: an entry point or a declaration that no
// check used, and a subject whose outputs are all zero.
#ifndef SC_DIAGNOSIS_UNCHECKED_H
#define SC_DIAGNOSIS_UNCHECKED_H

#include "suite/run/check_run.h"

// For each of those, makes the check that should have tested it inconclusive, with the reason as
// its hint. A check that --only excludes is unchanged. The check results in `subject_result` must
// be complete.
void unchecked_mark_inconclusive(check_run_t *run, result_subject_t *subject_result);

#endif
