#include "suite/probes/call_exclusion.h"

#include "suite/probes/cause.h"

static bool is_excluded_call(const call_exclusions_t *exclusions, const call_record_t *call) {
    unsigned condition_mask = cause_classify_call(call);
    for (unsigned k = 0; k < exclusions->count; k++)
        if (exclusions->items[k].entry == call->entry &&
            !(exclusions->items[k].condition_mask & ~condition_mask))
            return true;
    return false;
}

void call_exclusions_call_entry(const call_exclusions_t *exclusions, instance_t *instance,
                                scratch_t *scratch, entry_t entry, const input_batch_t *inputs,
                                output_batch_t *outputs) {
    SCRATCH(scratch, input_batch_t, safe_inputs);
    bool is_excluded[BATCH_MAX], has_substitute = false;
    call_record_t substitute = {};
    for (size_t i = 0; i < inputs->count; i++) {
        call_record_t call = input_batch_get_call(inputs, entry, i, false);
        is_excluded[i] = is_excluded_call(exclusions, &call);
        substitute = is_excluded[i] ? substitute : call;
        has_substitute |= !is_excluded[i];
    }
    // Replacing the items, and not removing them, keeps the random stream of the others.
    input_batch_copy(inputs, entry, safe_inputs);
    for (size_t i = 0; i < inputs->count; i++)
        if (is_excluded[i])
            input_batch_set_call(&substitute, i, safe_inputs);
    if (has_substitute)
        instance_call(instance, entry, safe_inputs, outputs);
    for (size_t i = 0; i < inputs->count; i++) {
        if (is_excluded[i]) {
            color_batch_set((color_t){}, i, &outputs->value);
            vec3_batch_set((vec3_t){}, i, &outputs->direction);
            outputs->scalar[i] = 0;
            outputs->delta[i] = 0;
        }
    }
}
