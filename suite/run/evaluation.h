// Evaluates a subject at one given input, to reproduce a finding. This is the work of `eval`.
#ifndef SC_RUN_EVALUATION_H
#define SC_RUN_EVALUATION_H

#include "suite/run/settings.h"

typedef enum {
    EVALUATION_CALL,           // an entry point returned `output`
    EVALUATION_OUTCOME,        // a check measured `value` at the input
    EVALUATION_WORKER_FAILURE, // the subject crashed, timed out or exited
    EVALUATION_NO_INTEGRALS,   // the subject does not scatter on the side of the view direction
} evaluation_step_kind_t;

typedef struct {
    evaluation_step_kind_t kind;
    char *label;       // the call, such as "sc_eval(wo, wi)", or the id of the check
    char *description; // of an outcome or a worker failure
    double value;
    entry_t entry;
    call_output_t output;
} evaluation_step_t;

// Calls the entry points of `subject` that take the inputs in `input_mask`, whose values are in
// `call`, at the default parameters. Also makes the related calls that the checks compare them
// with. Returns an array of evaluation_step_t, or NULL if no entry point takes those inputs. If a
// worker cannot be started, sets `error` and returns the steps so far.
GArray *evaluation_run(const subject_t *subject, const run_settings_t *settings,
                       unsigned input_mask, const call_record_t *call, GError **error);

#endif
