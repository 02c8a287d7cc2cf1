// Wraps a plugin's kernel so that it repeats a fraction of its items.
#include "bench/scripts/soak/slowdown.h"

#include "bench/timing/throughput.h"
#include "bench/timing/workload.h"
#include "suite/subjects/kind.h"

#include <math.h>

enum { VECTOR_WIDTH = 16 }; // in items, of the widest instruction set

// The duration of one chunk of repeated items. An empirical choice: long enough to amortize the
// call, and short enough that each time slice of a paired timing has several chunks.
constexpr double CHUNK_NS = 150;

// File scope, because the plugin ABI passes no context to a kernel. Workers inherit it by fork.
static struct {
    const subject_kind_t *inner_kind;
    subject_kind_t kind;
    entry_t entry;
    const subject_t *slowed_subject;
    double slowdown_fraction;
    size_t chunk_size; // in items
    // Set in a worker:
    sc_plugin plugin;
    sc_plugin_kernel kernels[2];
    sc_kernel inner_kernel;
    double pending_item_count;
} injection;

static void run_slowed_kernel(const sc_batch *batch) {
    injection.inner_kernel(batch);
    injection.pending_item_count += injection.slowdown_fraction * (double)batch->count;
    if (injection.pending_item_count < (double)injection.chunk_size)
        return;
    sc_batch extra_batch = *batch;
    extra_batch.count =
        (size_t)injection.pending_item_count / injection.chunk_size * injection.chunk_size;
    injection.pending_item_count -= (double)extra_batch.count;
    injection.inner_kernel(&extra_batch);
}

static const sc_plugin *load_slowed_plugin(const subject_t *subject, call_trace_t *trace,
                                           GError **error) {
    sc_plugin_kernel *kernels = injection.kernels;
    const sc_plugin *inner_plugin = injection.inner_kind->load(subject, trace, error);
    if (!inner_plugin)
        return nullptr;
    kernels[0] = (sc_plugin_kernel){entry_get_name(injection.entry), run_slowed_kernel};
    for (const sc_plugin_kernel *kernel = inner_plugin->kernels; kernel->name; kernel++)
        if (strcmp(kernel->name, kernels[0].name) == 0)
            injection.inner_kernel = kernel->kernel;
    injection.slowdown_fraction *= subject == injection.slowed_subject;
    injection.plugin = *inner_plugin;
    injection.plugin.kernels = kernels;
    return &injection.plugin;
}

bool slowdown_inject(subject_t *before_subject, subject_t *after_subject, entry_t entry,
                     double slowdown_fraction, GError **error) {
    before_subject->entries = after_subject->entries = ENTRY_BIT(entry);
    g_autoptr(GArray) results = throughput_create_results();
    if (!throughput_measure_subject(before_subject, &(throughput_config_t){.batch_size = BATCH_MAX},
                                    results, error))
        return false;
    size_t chunk_size = (size_t)ceil(
        CHUNK_NS / g_array_index(results, throughput_result_t, 0).single_core_point.ns_per_item);
    bool is_scalar = before_subject->kind == &KIND_ADAPTER;
    injection.chunk_size =
        is_scalar ? chunk_size
                  : MIN((chunk_size + VECTOR_WIDTH - 1) / VECTOR_WIDTH * VECTOR_WIDTH, BATCH_MAX);
    injection.inner_kind = before_subject->kind;
    injection.kind = *before_subject->kind;
    injection.kind.load = load_slowed_plugin;
    injection.entry = entry;
    injection.slowed_subject = after_subject;
    injection.slowdown_fraction = slowdown_fraction;
    before_subject->kind = after_subject->kind = &injection.kind;
    return true;
}
