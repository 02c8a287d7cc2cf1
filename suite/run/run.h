// Runs the test cases of one subject: sweep, search, refinement and baseline replay.
#ifndef SC_RUN_RUN_H
#define SC_RUN_RUN_H

#include "suite/run/check_run.h"

// Returns those of `requested_checks` whose entry points and claims `subject` has.
check_set_t run_get_applicable_checks(const subject_t *subject, check_set_t requested_checks);

// Initializes `run`, which borrows `subject` and `settings`. Starts no worker yet.
void run_init(const subject_t *subject, const run_settings_t *settings, check_run_t *run);

// Stops the workers of `run`, and frees its outcome log.
void run_clear(check_run_t *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(check_run_t, run_clear)

// Runs all test cases and logs their outcomes. `baseline` is an earlier result of the same subject,
// or NULL. Errors are reported by executor_check_error.
void run_test_cases(check_run_t *run, const result_subject_t *baseline);

#endif
