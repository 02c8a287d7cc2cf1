// Finds the range of parameter values in which a cause occurs.
#ifndef SC_DIAGNOSIS_PARAMETER_REGION_H
#define SC_DIAGNOSIS_PARAMETER_REGION_H

#include "suite/run/check_run.h"

// A closed interval of each parameter. A bound is infinite if it is unrestricted.
typedef struct {
    float lower[MAX_PARAMS], upper[MAX_PARAMS];
} parameter_region_t;

// Returns a region that separates `failed_points` from `passed_points`, as far as they give
// evidence. Both hold arrays of parameter values. If the failed points form several regions, it
// returns the one with the most points. It contains at least one failed point.
parameter_region_t parameter_region_fit(const contract_t *contract, const GPtrArray *failed_points,
                                        const GPtrArray *passed_points);

// Moves each bound of `region` outward for as long as `single_call_task` still fails the check
// there, since another seed may test the values between the sweep's points.
void parameter_region_extend(check_run_t *run, check_index_t check_index,
                             const task_t *single_call_task, parameter_region_t *region);

// Returns whether `region` contains the parameter values `params`.
bool parameter_region_contains(const contract_t *contract, const parameter_region_t *region,
                               const float *params);

#endif
