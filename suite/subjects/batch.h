// The inputs and outputs of entry points: as batches, and as records of single calls.
#ifndef SC_SUBJECTS_BATCH_H
#define SC_SUBJECTS_BATCH_H

#include "suite/numerics/color_batch.h"
#include "suite/subjects/entries.h"

#include <shadecheck.h>
#include <stdint.h>

typedef struct {
    size_t count;
    // Item i takes the numbers of sc_random from Sobol point stream + i, or from stream - i if the
    // stream is descending.
    uint64_t stream;
    bool is_stream_descending;
    union {
        vec3_batch_t slots[INPUT_SLOT_COUNT];
        // The slots as the surface inputs use them. `arg` is wi or u.
        struct {
            vec3_batch_t wo, arg;
            quad_batch_t light;
        };
    };
} input_batch_t;

typedef struct {
    color_batch_t value;
    vec3_batch_t direction;
    union {
        alignas(64) float scalar[BATCH_CAPACITY]; // of an entry point that returns float
        alignas(64) float pdf[BATCH_CAPACITY];    // of sc_pdf and of a sample
    };
    alignas(64) int32_t delta[BATCH_CAPACITY];
} output_batch_t;

// One item of an output batch. The fields that its entry point does not return are zero.
typedef struct {
    color_t value;
    vec3_t direction;
    union {
        float scalar, pdf;
    };
    bool is_delta;
    bool is_sample; // it is an sc_scatter, so a pdf of zero means that there is no sample
} call_output_t;

// One call, with everything that is needed to repeat it.
typedef struct {
    entry_t entry;
    union {
        vec3_t slots[INPUT_SLOT_COUNT];
        struct {
            vec3_t wo, arg;
            quad_light_t light;
        };
    };
    float cos_i; // NaN if the call has no wi
    uint64_t stream;
    bool used_random; // the subject called sc_random, so the result depends on `stream`
} call_record_t;

// Sets the item count of a batch, and starts its random stream at 0.
static inline void input_batch_init(size_t count, input_batch_t *inputs) {
    inputs->count = count;
    inputs->stream = 0;
    inputs->is_stream_descending = false;
}

// Returns the Sobol point from which item `index` takes the numbers of sc_random.
static inline uint64_t input_batch_get_stream(const input_batch_t *inputs, size_t index) {
    return inputs->is_stream_descending ? inputs->stream - index : inputs->stream + index;
}

// Copies the header of `inputs`, its slots wo and arg, and any other slot that `entry` reads.
void input_batch_copy(const input_batch_t *inputs, entry_t entry, input_batch_t *destination);

// Returns item `index` of `inputs` as a call of `entry`.
call_record_t input_batch_get_call(const input_batch_t *inputs, entry_t entry, size_t index,
                                   bool used_random);

// Stores all slots of `call` as item `index` of `inputs`. The batch's header does not change.
void input_batch_set_call(const call_record_t *call, size_t index, input_batch_t *inputs);

// Makes `inputs` a batch of one item, which repeats `call`.
void input_batch_from_call(const call_record_t *call, input_batch_t *inputs);

// Returns item `index` of the outputs of `entry`.
call_output_t output_batch_get_item(const output_batch_t *outputs, entry_t entry, size_t index);

// Returns a hash that is equal for equivalent outputs: any two NaNs, and any two absent samples.
uint64_t call_output_hash(call_output_t output);

// Returns the three rows of `slot` in a batch of the plugin ABI.
static inline const float *const *plugin_batch_get_slot(const sc_batch *batch, int slot) {
    return slot == SLOT_WO   ? batch->wo
           : slot == SLOT_WI ? batch->wi
                             : batch->corner[slot - SLOT_QUAD];
}

// Points component `component` of `slot` in a batch of the plugin ABI at `row`.
static inline void plugin_batch_set_row(const float *row, int slot, int component,
                                        sc_batch *batch) {
    if (slot == SLOT_WO)
        batch->wo[component] = row;
    else if (slot == SLOT_WI)
        batch->wi[component] = batch->u[component] = row;
    else
        batch->corner[slot - SLOT_QUAD][component] = row;
}

#endif
