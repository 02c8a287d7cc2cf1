// Plans the first tasks of a run: the default parameters, the bounds of each parameter, pairs of
// bounds, and space-filling points.
#ifndef SC_RUN_SWEEP_H
#define SC_RUN_SWEEP_H

#include "suite/run/task.h"

// Returns a new array of the task_t that sweep `checks`, grouped by kind, and simplest first in
// each.
GArray *sweep_plan_tasks(const subject_t *subject, const run_settings_t *settings,
                         check_set_t checks);

// Returns a new array of view tasks at 89.9 degrees, at the defaults, bounds and corners.
GArray *sweep_plan_horizon_tasks(const subject_t *subject, const run_settings_t *settings,
                                 check_set_t checks);

// Returns a new array of view tasks with the indices of refraction that sweep_avoid_matched_ior
// excludes.
GArray *sweep_plan_matched_ior_tasks(const subject_t *subject, const run_settings_t *settings,
                                     check_set_t checks);

// Moves the index of refraction of a view task out of the interval around 1 in which a transmitted
// lobe can be too narrow for float arithmetic. Keeps 1 itself, and the parameter's default and
// bounds.
void sweep_avoid_matched_ior(const contract_t *contract, task_t *task);

#endif
