#include "suite/numerics/sobol.h"
#include "suite/platform/parse.h"
#include "suite/subjects/kind.h"

#include <pthread.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    sc_batch batch; // the first member, so that a pointer to it converts to this struct
    call_trace_t *trace;
    size_t first_index;
} traced_batch_t;

static float draw_random(const sc_batch *batch, size_t item_index, uint32_t draw_index) {
    const traced_batch_t *traced = (const traced_batch_t *)batch;
    traced->trace->used_random = true;
    // The input u occupies the first three dimensions of the Sobol point.
    return sobol_get_coordinate(
        input_batch_get_stream(&traced->trace->inputs, traced->first_index + item_index),
        VEC3_SIZE + draw_index);
}

// Set in a process that the subject has forked. File scope, because a fork handler has no context.
static bool is_forked_copy;

static void mark_forked_copy(void) {
    is_forked_copy = true;
}

// Switches to the floating-point mode, such as flush-to-zero, and the locale that the subject has
// set. leave_subject restores those of the checks.
static void enter_subject(instance_t *instance, entry_t entry) {
    instance->trace->entry = entry;
    instance->trace->item_index = -1;
    instance->trace->heartbeat.counter++;
    uselocale(instance->subject_locale);
    fesetmode(&instance->subject_fp_mode);
}

static void leave_subject(instance_t *instance) {
    // A copy that returned to the worker's loop would take its jobs and overwrite its results.
    if (is_forked_copy)
        _exit(0);
    fegetmode(&instance->subject_fp_mode);
    fesetmode(&instance->host_fp_mode);
    instance->subject_locale = uselocale(instance->host_locale);
    instance->trace->entry = ENTRY_COUNT;
}

static bool bind_kernels(instance_t *instance, GError **error) {
    const char *names[ENTRY_SETUP + 1] = {};
    for (entry_t e = 0; e < ENTRY_SETUP; e++)
        names[e] = entry_get_name(e);
    for (const sc_plugin_kernel *kernel = instance->plugin->kernels; kernel && kernel->name;
         kernel++) {
        int entry_index = parse_find_keyword(kernel->name, names, "entry point", error);
        if (entry_index < 0)
            return false;
        instance->kernels[entry_index] = kernel->kernel;
        instance->entries |= kernel->kernel ? ENTRY_BIT(entry_index) : 0;
    }
    instance->entries |= instance->plugin->setup ? ENTRY_BIT(ENTRY_SETUP) : 0;
    return true;
}

static bool apply_params(instance_t *instance, GError **error) {
    const contract_t *contract = &instance->subject->contract;
    for (int i = 0; i < contract->param_count; i++) {
        const char *name = contract->params[i].name;
        if (!instance->plugin->set_param || !instance->plugin->set_param(name, instance->params[i]))
            return error_set(error, ERROR_BUILD, "the plugin has no parameter '%s'", name);
    }
    return true;
}

static bool load_plugin(instance_t *instance, GError **error) {
    instance->plugin = instance->subject->kind->load(instance->subject, instance->trace, error);
    if (!instance->plugin)
        return false;
    if (instance->plugin->abi_version != SC_ABI_VERSION)
        return error_set(error, ERROR_BUILD, "the plugin has ABI version %u; expected version %d",
                         instance->plugin->abi_version, SC_ABI_VERSION);
    return bind_kernels(instance, error) && apply_params(instance, error);
}

bool instance_load(instance_t *instance, const subject_t *subject, call_trace_t *trace,
                   GError **error) {
    *instance = (instance_t){.subject = subject,
                             .trace = trace,
                             .host_locale = newlocale(LC_ALL_MASK, "C", nullptr),
                             .subject_locale = LC_GLOBAL_LOCALE};
    subject_get_default_params(subject, instance->params);
    is_forked_copy = false;
    pthread_atfork(nullptr, nullptr, mark_forked_copy);
    fegetmode(&instance->host_fp_mode);
    instance->subject_fp_mode = instance->host_fp_mode;
    enter_subject(instance, ENTRY_SETUP);
    bool is_loaded = load_plugin(instance, error);
    leave_subject(instance);
    return is_loaded;
}

void instance_set_params(instance_t *instance, const float params[MAX_PARAMS]) {
    bool is_unchanged = instance->is_configured;
    for (int i = 0; i < MAX_PARAMS; i++)
        is_unchanged &= instance->params[i] == params[i];
    if (is_unchanged)
        return;
    memcpy(instance->params, params, sizeof instance->params);
    instance->is_configured = false; // stays false if the setup aborts the task
    enter_subject(instance, ENTRY_SETUP);
    apply_params(instance, nullptr);
    if (instance->plugin->setup)
        instance->plugin->setup();
    leave_subject(instance);
    instance->is_configured = true;
}

static void call_items(instance_t *instance, entry_t entry, size_t first_index, size_t item_count,
                       output_batch_t *outputs) {
    const input_batch_t *inputs = &instance->trace->inputs;
    traced_batch_t traced = {.batch = {.count = item_count,
                                       .pdf = outputs->pdf + first_index,
                                       .delta = outputs->delta + first_index,
                                       .random = draw_random},
                             .trace = instance->trace,
                             .first_index = first_index};
    for (int c = 0; c < VEC3_SIZE; c++) {
        for (int slot = 0; slot < INPUT_SLOT_COUNT; slot++)
            plugin_batch_set_row(inputs->slots[slot].row[c] + first_index, slot, c, &traced.batch);
        traced.batch.direction[c] = outputs->direction.row[c] + first_index;
    }
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        traced.batch.value[channel] = outputs->value.row[channel] + first_index;
    enter_subject(instance, entry);
    if (item_count == 1)
        instance->trace->item_index = (long)first_index;
    instance->kernels[entry](&traced.batch);
    leave_subject(instance);
}

void instance_call(instance_t *instance, entry_t entry, const input_batch_t *inputs,
                   output_batch_t *outputs) {
    // The subject receives a copy, so that it cannot modify the inputs that the checks read.
    input_batch_copy(inputs, entry, &instance->trace->inputs);
    instance->trace->used_random = false;
    size_t items_per_call = instance->call_per_item ? 1 : inputs->count;
    for (size_t first_index = 0; first_index < inputs->count; first_index += items_per_call)
        call_items(instance, entry, first_index, items_per_call, outputs);
}

void instance_repeat_batches(instance_t *instance, entry_t entry, const sc_batch *batches,
                             size_t batch_count, size_t pass_count) {
    sc_kernel kernel = instance->kernels[entry];
    enter_subject(instance, entry);
    for (size_t pass = 0; pass < pass_count; pass++)
        for (size_t i = 0; i < batch_count; i++)
            kernel(&batches[i]);
    leave_subject(instance);
}
