// Ranks, merges and describes the outcomes of a test case.
#ifndef SC_CHECKS_COMMON_OUTCOME_H
#define SC_CHECKS_COMMON_OUTCOME_H

#include "suite/checks/check.h"

// Replaces `outcome` with an outcome for `value` at `call`, if that is worse. A failure that no
// `allow` line accepts is worse than any accepted one. `format` gives the description. `call` may
// be NULL if `value` is 0.
void outcome_update_worst(const test_case_t *test_case, double value, const call_record_t *call,
                          outcome_t *outcome, const char *format, ...) G_GNUC_PRINTF(5, 6);

// Sets `outcome` to the number of failed calls that the probe's causes hold for the running check.
check_fn_t outcome_report_causes;

// Replaces `outcome` with `candidate` if that is worse, in the order of outcome_update_worst.
void outcome_merge(const test_case_t *test_case, const outcome_t *candidate, outcome_t *outcome);

// Returns the `allow` line that accepts a failed, undecided or aborted `outcome`, or NULL.
// `view_direction` is wo of a TEST_CASE_VIEW, and NULL for other kinds.
const allow_declaration_t *outcome_find_allow_line(const outcome_t *outcome,
                                                   check_index_t check_index,
                                                   const contract_t *contract, const float *params,
                                                   const vec3_t *view_direction);

// Sets the description of `outcome`, unless it already has one or has no verdict.
void outcome_set_description(outcome_t *outcome, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Returns a suffix for a description, such as ", in red". Returns "" if all of the subject's
// outputs so far have been gray.
const char *outcome_format_channel(const test_case_t *test_case, int channel);

#endif
