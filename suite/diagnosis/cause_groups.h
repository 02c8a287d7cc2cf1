// Groups the causes of all test cases into the distinct causes of a run.
#ifndef SC_DIAGNOSIS_CAUSE_GROUPS_H
#define SC_DIAGNOSIS_CAUSE_GROUPS_H

#include "suite/diagnosis/parameter_region.h"

typedef struct {
    cause_t cause; // with the count of the whole run
    task_t task;   // the task of the cause's example
    bool is_allowed;
    call_bounds_t call_region;
    parameter_region_t parameter_region;
} cause_group_t;

// Returns an array of cause_group_t for the check: failures before allowed causes, and among those
// the causes that renderers reach most often first.
GArray *cause_groups_build(check_run_t *run, check_index_t check_index);

// Returns the region of `group` as the conditions of a `where` clause. Sets `is_restricted` if it
// has a condition on an input or a parameter.
char *cause_group_format_region(const contract_t *contract, const cause_group_t *group,
                                bool *is_restricted);

#endif
