#include "suite/subjects/batch.h"

#include "suite/numerics/random.h"

#include <math.h>
#include <string.h>

// The checks read wo and arg of a call even where its entry point does not.
static bool is_slot_recorded(entry_t entry, int slot) {
    return slot < SLOT_QUAD || (ENTRIES[entry].slot_mask >> slot & 1);
}

void input_batch_copy(const input_batch_t *inputs, entry_t entry, input_batch_t *destination) {
    destination->count = inputs->count;
    destination->stream = inputs->stream;
    destination->is_stream_descending = inputs->is_stream_descending;
    for (int slot = 0; slot < INPUT_SLOT_COUNT; slot++)
        for (int c = 0; c < VEC3_SIZE && is_slot_recorded(entry, slot); c++)
            memcpy(destination->slots[slot].row[c], inputs->slots[slot].row[c],
                   inputs->count * sizeof(float));
}

call_record_t input_batch_get_call(const input_batch_t *inputs, entry_t entry, size_t index,
                                   bool used_random) {
    call_record_t call = {.entry = entry,
                          .cos_i = ENTRIES[entry].input_mask & INPUT_WI ? inputs->arg.row[2][index]
                                                                        : NAN,
                          .stream = input_batch_get_stream(inputs, index),
                          .used_random = used_random};
    for (int slot = 0; slot < INPUT_SLOT_COUNT; slot++)
        if (is_slot_recorded(entry, slot))
            call.slots[slot] = vec3_batch_get(&inputs->slots[slot], index);
    return call;
}

void input_batch_set_call(const call_record_t *call, size_t index, input_batch_t *inputs) {
    for (int slot = 0; slot < INPUT_SLOT_COUNT; slot++)
        vec3_batch_set(call->slots[slot], index, &inputs->slots[slot]);
}

void input_batch_from_call(const call_record_t *call, input_batch_t *inputs) {
    input_batch_init(1, inputs);
    inputs->stream = call->stream;
    input_batch_set_call(call, 0, inputs);
}

call_output_t output_batch_get_item(const output_batch_t *outputs, entry_t entry, size_t index) {
    unsigned mask = ENTRIES[entry].output_mask;
    call_output_t output = {.is_sample = entry_returns_sample(entry)};
    if (mask & OUTPUT_VALUE)
        output.value = color_batch_get(&outputs->value, index);
    if (mask & OUTPUT_DIRECTION)
        output.direction = vec3_batch_get(&outputs->direction, index);
    if (mask & OUTPUT_SCALAR)
        output.scalar = outputs->scalar[index];
    output.is_delta = output.is_sample && outputs->delta[index] != 0;
    return output;
}

uint64_t call_output_hash(call_output_t output) {
    if (output.is_sample && output.pdf == 0)
        return 0;
    float values[2 + CHANNEL_COUNT + VEC3_SIZE] = {output.scalar, output.is_delta};
    memcpy(values + 2, &output.value, sizeof output.value);
    memcpy(values + 2 + CHANNEL_COUNT, &output.direction, sizeof output.direction);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        values[i] = isnan(values[i]) ? NAN : values[i];
    return random_mix_floats(0, values, G_N_ELEMENTS(values));
}
