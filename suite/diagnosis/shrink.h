// Simplifies a failing test case.
#ifndef SC_DIAGNOSIS_SHRINK_H
#define SC_DIAGNOSIS_SHRINK_H

#include "suite/run/check_run.h"

// Returns `failure` with as many parameters as possible reset to their defaults. The last
// non-default parameter and the view angles are reset only if the failure retains its value.
finding_t shrink_failure(check_run_t *run, check_index_t check_index, finding_t failure);

#endif
