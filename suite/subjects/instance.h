// A subject loaded in a worker: the batch interface to every kind of subject.
#ifndef SC_SUBJECTS_INSTANCE_H
#define SC_SUBJECTS_INSTANCE_H

#include "suite/platform/pool.h"
#include "suite/subjects/batch.h"
#include "suite/subjects/subject.h"

#include <fenv.h>
#include <locale.h>
#include <shadecheck.h>

// The call in progress, in shared memory, so that the parent can read it after a crash or timeout.
typedef struct {
    pool_heartbeat_t heartbeat;
    entry_t entry;            // ENTRY_COUNT between calls
    volatile long item_index; // -1 if the subject processes the batch as a whole
    bool used_random;
    input_batch_t inputs;
} call_trace_t;

typedef struct {
    const subject_t *subject;
    const sc_plugin *plugin;
    entry_set_t entries;
    sc_kernel kernels[ENTRY_COUNT];
    call_trace_t *trace;
    bool call_per_item; // slow, but the trace then identifies the item for every kind of subject
    bool is_configured;
    float params[MAX_PARAMS];
    femode_t host_fp_mode, subject_fp_mode;
    locale_t host_locale, subject_locale;
} instance_t;

// Loads `subject` into the calling process. Every later call of it is recorded in `trace`.
bool instance_load(instance_t *instance, const subject_t *subject, call_trace_t *trace,
                   GError **error);

// Sets the parameters and calls sc_setup, unless `params` are already in effect.
void instance_set_params(instance_t *instance, const float params[MAX_PARAMS]);

// Calls `entry` on a batch, and fills the fields of `outputs` that the entry point returns.
void instance_call(instance_t *instance, entry_t entry, const input_batch_t *inputs,
                   output_batch_t *outputs);

// Runs the kernel of `entry` on the caller's `batches`, `pass_count` times, for timing.
void instance_repeat_batches(instance_t *instance, entry_t entry, const sc_batch *batches,
                             size_t batch_count, size_t pass_count);

#endif
