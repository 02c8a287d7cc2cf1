// Tests how the subject's outputs depend on its parameters.
#ifndef SC_DIAGNOSIS_PARAMETER_SENSITIVITY_H
#define SC_DIAGNOSIS_PARAMETER_SENSITIVITY_H

#include "suite/run/check_run.h"

// Logs a `runs` failure if the outputs depend on earlier parameter values. `baseline` may be NULL.
void sensitivity_check_stale_state(check_run_t *run, const result_subject_t *baseline);

// Adds a note about parameters that change no output. Reads the check results in `subject_result`,
// so those must be complete.
void sensitivity_warn_unused_parameters(check_run_t *run, result_subject_t *subject_result);

// Which outputs are nonzero at any of several settings of the parameters.
typedef struct {
    bool is_complete; // no worker failed
    entry_set_t nonzero_entries;
    bool reflects, transmits;
    bool should_transmit; // a `transmits` line applies to one of the settings
} output_summary_t;

// Evaluates the subject at the default parameters, and at others until every output was nonzero.
output_summary_t sensitivity_summarize_outputs(check_run_t *run);

#endif
