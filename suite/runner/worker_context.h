// The state of a worker process: the loaded subject, and the buffers that its jobs reuse.
#ifndef SC_RUNNER_WORKER_CONTEXT_H
#define SC_RUNNER_WORKER_CONTEXT_H

#include "suite/numerics/cubature.h"
#include "suite/probes/view_estimator.h"

typedef struct {
    instance_t instance;
    probe_t *probe;               // calls `instance`
    scratch_t *scratch;           // also probe->scratch; empty at the start of each job
    float params[MAX_PARAMS];     // borrowed by `probe` after worker_context_set_params
    view_estimator_t *view;       // for any job, which must call view_configure first
    view_estimator_t *model_view; // a second one, for the expected model
    cubature_t *cubature;         // for any job; not used by `view`
} worker_context_t;

// Loads `subject` into the calling process, which must be a worker, and records its calls in
// `trace`. Sets no parameters. The context is never freed, since a subject cannot be unloaded.
// Returns NULL if the subject does not load.
worker_context_t *worker_context_create(const subject_t *subject, call_trace_t *trace,
                                        GError **error);

// Copies `params` and applies them to the subject. Enables all of its entry points, and clears the
// probe's correction and violations.
void worker_context_set_params(worker_context_t *worker, const float params[MAX_PARAMS]);

// Releases all scratch buffers, including those of a job that pool_abort_task interrupted.
void worker_context_reset_scratch(worker_context_t *worker);

#endif
