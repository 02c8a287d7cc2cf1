// A probe is the interface through which checks call a subject. The output validator inspects every
// call, so a NaN or a negative value is recorded whichever check caused it.
#ifndef SC_PROBES_PROBE_H
#define SC_PROBES_PROBE_H

#include "models/vector/isa.h"
#include "suite/platform/scratch.h"
#include "suite/probes/call_exclusion.h"
#include "suite/probes/correction.h"
#include "suite/probes/expectations.h"

// The worst invalid output of one kind. One that no `allow` line accepts ranks above any that is
// accepted.
typedef struct {
    int check_index; // the check whose `allow` lines apply
    size_t count;    // of all invalid outputs of this kind
    double magnitude;
    bool is_allowed;
    call_record_t call;
    const char *description;
    float value;
} violation_t;

struct probe {
    instance_t *instance;
    scratch_t *scratch;  // the worker's allocator, for SCRATCH
    entry_set_t entries; // the entry points that may be called
    resolved_properties_t properties;
    expectations_t expectations;
    bool can_use_reference_kernels;
    bool high_budget; // a refinement, which uses the double-precision reference and not its kernel
    correction_t correction;
    bool skip_validation;   // set while the inputs are outside of what the subject must accept
    bool has_color;         // the channels of an output or of the expected model have differed
    violation_t non_finite; // the first NaN or infinity
    violation_t negative;   // the lowest value
    violation_t malformed;  // the sample furthest from unit length, or on the wrong side
    GArray *causes; // of cause_t: the failed calls of the test case; NULL if they are not recorded
    const call_exclusions_t *exclusions; // the calls to omit, or NULL
    output_batch_t scratch_outputs;      // overwritten by every probe_evaluate_* function
    input_batch_t derived_inputs;
};

// The outputs of a sampler, classified as a renderer would use them.
typedef struct {
    output_batch_t outputs; // for sc_direction, the pdf and weight come from sc_pdf and eval
    vec3_batch_t wi;        // normalized; +Z for an item that is neither regular nor delta
    // 1 for a sample that the pdf describes, and otherwise 0.
    alignas(64) float regular_mask[BATCH_CAPACITY];
    // 1 for a sample of a delta lobe, and otherwise 0.
    alignas(64) float delta_mask[BATCH_CAPACITY];
    size_t non_finite_count; // items with a NaN or an infinity
    bool used_random;
} sample_batch_t;

// Returns a probe that borrows `instance` and `scratch`, and lives as long as the worker.
probe_t *probe_create(instance_t *instance, scratch_t *scratch);

// Starts a test case: sets the subject's `params`, which are borrowed, restricts calls to
// `entries`, and clears the violations. `cos_o` is NaN if the test case has several views.
void probe_configure(probe_t *probe, entry_set_t entries, const float *params, float cos_o);

// Mirrors the directions of `inputs` to above the surface, if the fold rule of `entry` requires it.
void probe_fold_directions(const probe_t *probe, entry_t entry, input_batch_t *inputs);

// Returns the first of `alternatives` that may be called. There must be one.
static inline entry_t probe_select_entry(const probe_t *probe, entry_set_t alternatives) {
    return entry_set_get_first(probe->entries & alternatives);
}

// Returns item `index` of `inputs` as a call of the selected member of `alternatives`.
static inline call_record_t probe_get_call_record(const probe_t *probe, entry_set_t alternatives,
                                                  const input_batch_t *inputs, size_t index) {
    return input_batch_get_call(inputs, probe_select_entry(probe, alternatives), index,
                                probe->instance->trace->used_random);
}

// Returns whether a subject with these `entries` gives its samples weights.
static inline bool entry_set_has_sample_weights(entry_set_t entries) {
    return (entries & ENTRY_BIT(ENTRY_SAMPLE)) ||
           ((entries & ENTRIES_SAMPLER) && (entries & ENTRIES_VALUE) && (entries & ENTRIES_PDF));
}

// Calls `entry` with the probe's correction applied, and validates the outputs.
void probe_call_entry(probe_t *probe, entry_t entry, const input_batch_t *inputs,
                      output_batch_t *outputs);

// A function of (wo, wi) with three channels. A scalar is repeated in each.
typedef void batch_function_t(probe_t *probe, const input_batch_t *inputs, color_batch_t *result);

// Evaluates f |wi.z|.
batch_function_t probe_evaluate_value_cos;

// Evaluates f |wi.z| of the expected model, or zero where no `expect` line applies.
batch_function_t probe_evaluate_expected_cos;

// Evaluates the pdf.
batch_function_t probe_evaluate_pdf;

// Evaluates D, with wi as the microfacet normal m.
batch_function_t probe_evaluate_ndf;

// Evaluates D m.z in channel 0 and G1 D max(0, wo.m) / wo.z in channel 1, with wi as m.
batch_function_t probe_evaluate_facet_areas;

// Evaluates the Fresnel reflectance at wo.z.
batch_function_t probe_evaluate_fresnel;

// Evaluates f |wi.z| / pdf.
batch_function_t probe_evaluate_weight;

// Calls the sampler, and validates and classifies its samples.
void probe_draw_samples(probe_t *probe, const input_batch_t *inputs, sample_batch_t *samples);

// Returns whether any of `count` values is non-finite or below `min_value`.
typedef bool probe_has_invalid_value_fn_t(size_t count, const float *values, float min_value);
SC_ISA_DECLARE(probe_has_invalid_value_fn_t, probe_has_invalid_value);
#define probe_has_invalid_value SC_ISA_SELECT_CURRENT(probe_has_invalid_value)

// Sets `result` to value * |factor|, or to value / factor if `should_divide`.
typedef void probe_scale_values_fn_t(size_t count, const color_batch_t *value, const float *factor,
                                     bool should_divide, color_batch_t *result);
SC_ISA_DECLARE(probe_scale_values_fn_t, probe_scale_values);
#define probe_scale_values SC_ISA_SELECT_CURRENT(probe_scale_values)

// Fills the other fields of `samples` from its outputs. Stores in `sample_errors` each item's
// relative length error, or 1 if it has a weight on the wrong side of the surface. Returns whether
// any error exceeds `threshold`.
typedef bool probe_classify_samples_fn_t(const input_batch_t *inputs, bool transmits,
                                         sample_batch_t *samples, float threshold,
                                         float *sample_errors);
SC_ISA_DECLARE(probe_classify_samples_fn_t, probe_classify_samples);
#define probe_classify_samples SC_ISA_SELECT_CURRENT(probe_classify_samples)

#endif
