// Presents code that runs in another process or on a device, such as a script or a shader, as a
// plugin. One callback serves every entry point, on plain rows of floats.
#ifndef SC_SUBJECTS_EXTERNAL_PLUGIN_H
#define SC_SUBJECTS_EXTERNAL_PLUGIN_H

#include "suite/subjects/kind.h"

enum {
    EXTERNAL_MAX_ARGUMENTS = INPUT_SLOT_COUNT,
    EXTERNAL_MAX_OUTPUTS = VEC3_SIZE + CHANNEL_COUNT + 2
};

typedef struct {
    entry_t entry; // ENTRY_SETUP, with no items, signals that the parameters have changed
    const float *params;
    size_t item_count;
    size_t argument_count, output_count;
    // One vector per argument. A scalar argument is the z component.
    const float *input_rows[EXTERNAL_MAX_ARGUMENTS][VEC3_SIZE];
    // Those of direction, value, scalar and delta that the entry point returns, in that order.
    float *output_rows[EXTERNAL_MAX_OUTPUTS];
} external_call_t;

// Runs `call`. On failure, returns false and fills `failure`; the worker then aborts its task.
typedef bool external_run_fn_t(const external_call_t *call, worker_failure_t *failure);

// Returns the plugin whose `entries` all call `run`. Call it once, in a worker.
const sc_plugin *external_plugin_create(const subject_t *subject, call_trace_t *trace,
                                        entry_set_t entries, external_run_fn_t *run);

#endif
