#include "suite/runner/worker_context.h"

#include <math.h>
#include <string.h>

worker_context_t *worker_context_create(const subject_t *subject, call_trace_t *trace,
                                        GError **error) {
    g_autofree worker_context_t *worker = g_new0(worker_context_t, 1);
    if (!instance_load(&worker->instance, subject, trace, error))
        return nullptr;
    worker->scratch = scratch_create();
    worker->probe = probe_create(&worker->instance, worker->scratch);
    worker->view = view_create();
    worker->model_view = view_create();
    worker->cubature = cubature_create();
    return g_steal_pointer(&worker);
}

void worker_context_set_params(worker_context_t *worker, const float params[MAX_PARAMS]) {
    memmove(worker->params, params, sizeof worker->params);
    probe_configure(worker->probe, worker->instance.subject->entries, worker->params, NAN);
}

void worker_context_reset_scratch(worker_context_t *worker) {
    scratch_release(&(scratch_mark_t){.scratch = worker->scratch});
}
