// Identifies the common bug that causes a failure.
#ifndef SC_DIAGNOSIS_HINTS_H
#define SC_DIAGNOSIS_HINTS_H

#include "suite/run/check_run.h"

// Returns a description of the bug that causes a failure, or NULL if no detector confirms one.
// The caller frees it.
char *hint_find_cause(check_run_t *run, check_index_t check_index, const finding_t *worst_finding,
                      const finding_t *shrunk_finding);

#endif
