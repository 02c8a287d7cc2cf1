// Tells whether a failure depends on parameter values that a baseline did not cover: those of an
// added parameter, of a widened range, or a new listed value.
#ifndef SC_RUN_BASELINE_PROJECTION_H
#define SC_RUN_BASELINE_PROJECTION_H

#include "suite/run/baseline_cases.h"

// Moves the parameters of `failure` to the nearest values that `baseline` covered, and reruns it
// there with the same seed. Returns false if the failure is then smaller or absent. Otherwise
// returns true, with the parameters of `failure->task` set to those values.
bool baseline_project_failure(const check_run_t *run, const baseline_cases_t *baseline,
                              check_index_t check_index, finding_t *failure);

#endif
