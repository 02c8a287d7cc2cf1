// The failure that a hint detector examines, and the means to rerun it with a correction.
#ifndef SC_DIAGNOSIS_HINT_CONTEXT_H
#define SC_DIAGNOSIS_HINT_CONTEXT_H

#include "suite/run/check_run.h"

typedef struct {
    check_run_t *run;
    check_index_t check_index;
    const check_t *check; // CHECKS[check_index]
    const finding_t *worst_finding, *shrunk_finding;
} hint_context_t;

// A corrected albedo must match its limit this closely: twice the tolerance of the energy checks.
constexpr double CORRECTED_ALBEDO_TOLERANCE = 2e-3;

// Reruns the context's check on `failed_task`, with `correction` applied to the subject, and
// returns the outcome.
outcome_t hint_run_with_correction(const hint_context_t *context, const task_t *failed_task,
                                   correction_t correction);

// Returns whether hint_run_with_correction gives VERDICT_PASS.
bool hint_passes_with_correction(const hint_context_t *context, const task_t *failed_task,
                                 correction_t correction);

#endif
