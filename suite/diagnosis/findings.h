// Fills the findings of a result: one for each distinct cause of a check's status.
#ifndef SC_DIAGNOSIS_FINDINGS_H
#define SC_DIAGNOSIS_FINDINGS_H

#include "suite/run/check_run.h"

// Adds the logged causes of an additive check to `check_result`, shrunk if `should_shrink`. If the
// check has failed, it takes the location and the `allow` line of the first.
void findings_add_causes(check_run_t *run, check_index_t check_index, bool should_shrink,
                         result_check_t *check_result, result_subject_t *subject_result);

// Adds one finding to each failed or inconclusive check that has none with its status.
void findings_add_single_causes(result_subject_t *subject_result);

#endif
