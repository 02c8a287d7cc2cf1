// Suggests the `allow` line that accepts a known failure.
#ifndef SC_DIAGNOSIS_ALLOW_SUGGESTION_H
#define SC_DIAGNOSIS_ALLOW_SUGGESTION_H

#include "suite/diagnosis/cause_groups.h"

// Sets the suggested `allow` line of a failed or inconclusive `check_result`. If that line would
// also accept any other failure, adds a note to `subject_result` instead.
void allow_suggestion_add_line(const check_run_t *run, check_index_t check_index,
                               result_check_t *check_result, result_subject_t *subject_result);

// Returns the `allow` line for the region of element `group_index` of `groups`, an array of
// cause_group_t. If it would accept any failure of an entry point, adds a note and returns NULL.
char *allow_suggestion_format_cause(const check_run_t *run, const GArray *groups, guint group_index,
                                    result_subject_t *subject_result);

#endif
