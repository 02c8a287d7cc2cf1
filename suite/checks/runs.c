// Checks that the same inputs and random state give the same outputs. The parent process detects
// crashes, timeouts and exits, and reports them under this check.
#include "suite/checks/check.h"
#include "suite/checks/common/outcome.h"
#include "suite/probes/cause.h"
#include "suite/probes/input_generation.h"

#include <math.h>

enum { INPUT_COUNT = 256 };

// A kernel may round an item differently at another index in its batch. A relative difference above
// this is attributed to state. It is empirical, and large because a sharp lobe amplifies rounding.
constexpr float MAX_ROUNDING_DIFFERENCE = 0.05f;
// Values below this are compared absolutely.
constexpr float MIN_VALUE_SCALE = 1e-2f;

// Returns whether two outputs for the same input differ by more than rounding explains.
static bool differs_beyond_rounding(call_output_t a, call_output_t b) {
    float max_difference = fabsf(a.pdf - b.pdf) / fmaxf(fabsf(a.pdf), 1);
    for (int c = 0; c < CHANNEL_COUNT; c++)
        max_difference = fmaxf(max_difference, fabsf(a.value.v[c] - b.value.v[c]) /
                                                   fmaxf(fabsf(a.value.v[c]), MIN_VALUE_SCALE));
    for (int k = 0; k < VEC3_SIZE; k++)
        max_difference = fmaxf(max_difference, fabsf(a.direction.v[k] - b.direction.v[k]));
    return max_difference > MAX_ROUNDING_DIFFERENCE && call_output_hash(a) != call_output_hash(b);
}

static void reverse_batch(const input_batch_t *inputs, input_batch_t *reversed_inputs) {
    input_batch_init(INPUT_COUNT, reversed_inputs);
    reversed_inputs->stream = inputs->stream + INPUT_COUNT - 1;
    reversed_inputs->is_stream_descending = true;
    for (size_t i = 0; i < INPUT_COUNT; i++) {
        for (int slot = 0; slot < INPUT_SLOT_COUNT; slot++)
            vec3_batch_set(vec3_batch_get(&inputs->slots[slot], i), INPUT_COUNT - 1 - i,
                           &reversed_inputs->slots[slot]);
    }
}

// Hidden state is not a property of one input, so the cause has no degenerate conditions.
static void record_mismatch(const test_case_t *test_case, call_record_t call) {
    const resolved_properties_t *properties = &test_case->probe->properties;
    cause_t cause = cause_create(test_case->check_index, CAUSE_NONDETERMINISM, call.entry, &call,
                                 properties->contract, properties->params);
    cause.condition_mask = 0;
    g_snprintf(cause.description, sizeof cause.description,
               "%s gave different outputs for one input: it keeps state, reads uninitialized "
               "memory, or uses a random source other than sc_random",
               ENTRIES[call.entry].symbol);
    cause_list_add(&cause, test_case->probe->causes);
}

static void test_determinism(const test_case_t *test_case, outcome_t *outcome) {
    (void)outcome; // outcome_report_causes fills it
    SCRATCH(test_case->probe->scratch, input_batch_t, inputs);
    SCRATCH(test_case->probe->scratch, input_batch_t, reversed_inputs);
    SCRATCH(test_case->probe->scratch, output_batch_t, first_outputs);
    SCRATCH(test_case->probe->scratch, output_batch_t, reversed_outputs);
    SCRATCH(test_case->probe->scratch, output_batch_t, repeated_outputs);
    input_batch_init(INPUT_COUNT, inputs);
    for (int slot = 0; slot < INPUT_SLOT_COUNT; slot++)
        vec3_batch_fill((vec3_t){}, INPUT_COUNT, &inputs->slots[slot]);
    for (entry_t entry = 0; entry < ENTRY_SETUP; entry++) {
        if (!(test_case->probe->entries & ENTRY_BIT(entry)))
            continue;
        inputs_generate_views(test_case->probe, nullptr, test_case->min_cosine, test_case->seed,
                              INPUT_COUNT, inputs);
        inputs_generate_for_entry(test_case->probe, entry, test_case->min_cosine, test_case->seed,
                                  inputs);
        reverse_batch(inputs, reversed_inputs);
        probe_call_entry(test_case->probe, entry, inputs, first_outputs);
        probe_call_entry(test_case->probe, entry, reversed_inputs, reversed_outputs);
        probe_call_entry(test_case->probe, entry, inputs, repeated_outputs);
        for (size_t i = 0; i < INPUT_COUNT; i++) {
            call_output_t output = output_batch_get_item(first_outputs, entry, i);
            bool is_mismatch =
                call_output_hash(output) !=
                    call_output_hash(output_batch_get_item(repeated_outputs, entry, i)) ||
                differs_beyond_rounding(
                    output, output_batch_get_item(reversed_outputs, entry, INPUT_COUNT - 1 - i));
            if (is_mismatch)
                record_mismatch(test_case, probe_get_call_record(test_case->probe, ENTRY_BIT(entry),
                                                                 inputs, i));
        }
    }
}

const check_t check_runs = {
    .id = "runs",
    .summary = "no crash, hang or exit; the same input gives the same output",
    .unit = "count",
    .order = 10,
    .run_case[TEST_CASE_RANDOM] = test_determinism,
    .finalize_case = outcome_report_causes,
    .is_additive = true,
};
