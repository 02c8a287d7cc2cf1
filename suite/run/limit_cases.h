// Tests two limits that the sweep and the search exclude, because float directions resolve only
// some lobes there: views near the horizon, and indices of refraction near 1.
#ifndef SC_RUN_LIMIT_CASES_H
#define SC_RUN_LIMIT_CASES_H

#include "suite/run/check_run.h"

// Runs the limit cases for the checks of `run`. Logs only the failures that rounding
// cannot explain and that the log does not already hold. Call it after the search, which applies no
// such margin and therefore must not start from these records.
void limit_cases_run(check_run_t *run);

// Returns whether the view of `task` is nearer to the horizon than any that the sweep plans.
bool limit_cases_is_near_horizon(const check_run_t *run, const task_t *task);

#endif
