#include "suite/subjects/external_plugin.h"

// A worker loads one subject, and the plugin ABI passes no context.
static struct {
    const contract_t *contract;
    call_trace_t *trace;
    external_run_fn_t *run;
    float params[MAX_PARAMS], delta[BATCH_MAX];
    sc_plugin_kernel kernels[ENTRY_COUNT];
} plugin_state;

static bool run_items(const sc_batch *batch, size_t first_index, size_t item_count,
                      worker_failure_t *failure) {
    const entry_info_t *info = &ENTRIES[plugin_state.trace->entry];
    external_call_t call = {plugin_state.trace->entry, plugin_state.params, item_count,
                            (size_t)info->argument_count};
    for (int k = 0; k < info->argument_count; k++)
        for (int c = 0; c < VEC3_SIZE; c++)
            call.input_rows[k][c] =
                plugin_batch_get_slot(batch, info->arguments[k].slot)[c] + first_index;
    unsigned output_mask = info->output_mask;
    for (int c = 0; c < VEC3_SIZE && (output_mask & OUTPUT_DIRECTION); c++)
        call.output_rows[call.output_count++] = batch->direction[c] + first_index;
    for (int channel = 0; channel < CHANNEL_COUNT && (output_mask & OUTPUT_VALUE); channel++)
        call.output_rows[call.output_count++] = batch->value[channel] + first_index;
    if (output_mask & OUTPUT_SCALAR)
        call.output_rows[call.output_count++] = batch->pdf + first_index;
    if (output_mask & OUTPUT_DELTA)
        call.output_rows[call.output_count++] = plugin_state.delta + first_index;
    plugin_state.trace->heartbeat.counter++;
    return plugin_state.run(&call, failure);
}

// Bisects a failed batch. Returns the index of an item that fails alone, or -1 if none is found.
static long find_failing_item(const sc_batch *batch, worker_failure_t *failure) {
    size_t first_index = 0;
    for (size_t item_count = batch->count; item_count > 1;) {
        size_t half_count = item_count / 2;
        bool succeeded = run_items(batch, first_index, half_count, failure);
        first_index += succeeded ? half_count : 0;
        item_count = succeeded ? item_count - half_count : half_count;
    }
    return run_items(batch, first_index, 1, failure) ? -1 : (long)first_index;
}

static void run_kernel(const sc_batch *batch) {
    worker_failure_t failure = {WORKER_TASK_ABORTED};
    if (batch->count > 0 && !run_items(batch, 0, batch->count, &failure)) {
        if (batch->count > 1)
            plugin_state.trace->item_index = find_failing_item(batch, &failure);
        pool_abort_task(&failure);
    }
    for (size_t i = 0; i < batch->count && entry_returns_sample(plugin_state.trace->entry); i++)
        batch->delta[i] = plugin_state.delta[i] != 0;
}

static int set_param(const char *name, float value) {
    plugin_state.params[contract_find_param(plugin_state.contract, name, nullptr)] = value;
    return 1;
}

static void run_setup(void) {
    worker_failure_t failure = {WORKER_TASK_ABORTED};
    if (!plugin_state.run(&(external_call_t){ENTRY_SETUP, plugin_state.params}, &failure))
        pool_abort_task(&failure);
}

const sc_plugin *external_plugin_create(const subject_t *subject, call_trace_t *trace,
                                        entry_set_t entries, external_run_fn_t *run) {
    plugin_state.contract = &subject->contract;
    plugin_state.trace = trace;
    plugin_state.run = run;
    static const sc_plugin plugin = {SC_ABI_VERSION, nullptr, set_param, run_setup,
                                     plugin_state.kernels};
    size_t kernel_count = 0;
    for (entry_t e = 0; e < ENTRY_SETUP; e++)
        if (entries & ENTRY_BIT(e))
            plugin_state.kernels[kernel_count++] =
                (sc_plugin_kernel){entry_get_name(e), run_kernel};
    return &plugin;
}
