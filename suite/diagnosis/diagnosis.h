// Checks one subject, and diagnoses its failures.
#ifndef SC_DIAGNOSIS_DIAGNOSIS_H
#define SC_DIAGNOSIS_DIAGNOSIS_H

#include "reports/result.h"
#include "suite/run/settings.h"

// Runs the selected checks on `subject`, and adds their results, hints and notes to
// `subject_result`. `baseline` is an earlier result of the same subject, or NULL. A failed check is
// not an error: returns false only in the cases that executor_check_error lists.
bool diagnosis_check_subject(const subject_t *subject, const run_settings_t *settings,
                             const result_subject_t *baseline, result_subject_t *subject_result,
                             GError **error);

#endif
