// Tests the `expect` and `claim linear` lines that were added since a baseline. A test case reports
// only the largest error among such lines, so a known fault would hide that of a new line.
#ifndef SC_RUN_BASELINE_PROPERTIES_H
#define SC_RUN_BASELINE_PROPERTIES_H

#include "suite/run/baseline_cases.h"

// Returns the properties that `contract` declares with those lines, such as "expect ndf" and
// "claim linear metallic". Free the result with g_strfreev.
char **baseline_list_properties(const contract_t *contract);

// Sweeps those of `known_checks` that test such lines, with only the properties that `baseline`
// lacks, and logs the failures. Does nothing if `baseline` did not store its properties.
void baseline_test_new_properties(check_run_t *run, const baseline_cases_t *baseline,
                                  check_set_t known_checks);

#endif
