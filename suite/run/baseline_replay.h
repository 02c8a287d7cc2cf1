// Reruns the test cases of a baseline, and pairs each outcome with the one that it stored.
#ifndef SC_RUN_BASELINE_REPLAY_H
#define SC_RUN_BASELINE_REPLAY_H

#include "suite/run/baseline_cases.h"

// Runs and logs the replayable test cases of `baseline` that the log does not have yet. Returns,
// for each task of the log, the baseline_case_t that it repeats, or NULL.
GPtrArray *baseline_replay_cases(check_run_t *run, const baseline_cases_t *baseline);

// Returns, for each test case of `baseline`, whether its stored outcome of the check is a bound on
// that of its replay. It is not if a parameter that affected the check was removed, since the
// subject now behaves as at one value of that parameter. `repeated_cases` is the result of
// baseline_replay_cases. Free the array with g_free.
bool *baseline_find_comparable_cases(const check_run_t *run, const baseline_cases_t *baseline,
                                     const GPtrArray *repeated_cases, check_index_t check_index);

#endif
