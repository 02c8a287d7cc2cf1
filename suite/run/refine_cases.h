// Reruns, with a much larger sample budget, the test cases that decide a check's status.
#ifndef SC_RUN_REFINE_CASES_H
#define SC_RUN_REFINE_CASES_H

#include "suite/run/check_run.h"

// Reruns the check's failed and undecided integrals while that can change its status, and replaces
// their logged outcomes. Does nothing for a check that does not integrate.
void refine_cases(check_run_t *run, check_index_t check_index);

#endif
