// Converts the outcome log to the result that the report writers read.
#ifndef SC_RUN_SUMMARY_H
#define SC_RUN_SUMMARY_H

#include "suite/run/check_run.h"

// Adds the check's result to `subject_result`, and returns it. The reported location is that of
// `shrunk_finding`, or of the worst outcome if `shrunk_finding` is NULL.
result_check_t *summary_add_check(const check_run_t *run, check_index_t check_index,
                                  const finding_t *shrunk_finding,
                                  result_subject_t *subject_result);

// Adds the subject's parameters and all logged test cases to `subject_result`.
void summary_add_cases(const check_run_t *run, result_subject_t *subject_result);

// Returns the location of `finding`, with its rerun command. The caller owns its contents.
result_location_t summary_build_location(const check_run_t *run, const finding_t *finding);

#endif
