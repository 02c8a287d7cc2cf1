#include "suite/probes/probe.h"

#include "suite/probes/output_validator.h"
#include "suite/subjects/builtin/builtin_registry.h"

#include <math.h>
#include <string.h>

probe_t *probe_create(instance_t *instance, scratch_t *scratch) {
    probe_t *probe = g_aligned_alloc0(1, sizeof *probe, alignof(probe_t));
    probe->instance = instance;
    probe->scratch = scratch;
    probe->can_use_reference_kernels = !builtin_is_simd_model(instance->subject);
    return probe;
}

void probe_configure(probe_t *probe, entry_set_t entries, const float *params, float cos_o) {
    instance_set_params(probe->instance, params);
    probe->entries = entries;
    probe->properties = properties_resolve(&probe->instance->subject->contract, params, cos_o);
    expectations_bind(&probe->properties, probe->can_use_reference_kernels && !probe->high_budget,
                      &probe->expectations);
    probe->correction = (correction_t){CORRECTION_NONE};
    probe->skip_validation = false;
    probe->has_color = expectations_has_color(&probe->expectations);
    violation_t *const violations[] = {&probe->non_finite, &probe->negative, &probe->malformed};
    for (size_t i = 0; i < G_N_ELEMENTS(violations); i++)
        *violations[i] = (violation_t){.check_index = violations[i]->check_index};
    if (entries & ENTRY_BIT(ENTRY_ETA)) {
        input_batch_from_call(&(call_record_t){ENTRY_ETA}, &probe->derived_inputs);
        probe_call_entry(probe, ENTRY_ETA, &probe->derived_inputs, &probe->scratch_outputs);
        if (isfinite(probe->scratch_outputs.scalar[0]) && probe->scratch_outputs.scalar[0] > 0)
            probe->properties.eta = probe->scratch_outputs.scalar[0];
    }
}

void probe_fold_directions(const probe_t *probe, entry_t entry, input_batch_t *inputs) {
    const entry_info_t *info = &ENTRIES[entry];
    bool should_fold = info->fold_rule == FOLD_ALWAYS ||
                       (info->fold_rule == FOLD_UNLESS_TRANSMITS && !probe->properties.transmits) ||
                       (info->fold_rule == FOLD_UNLESS_SCATTERS_BELOW &&
                        !properties_scatters_below(&probe->properties));
    // The checks treat wo and wi as a pair, so both fold even if the entry point takes only one.
    unsigned input_mask = info->input_mask;
    if (!(input_mask & ~(unsigned)SURFACE_INPUTS))
        input_mask |= INPUT_WO | INPUT_WI;
    for (input_index_t k = 0; k < INPUT_KIND_COUNT && should_fold; k++) {
        if (!(input_mask >> k & 1) || !domain_has_directions(INPUTS[k].domain))
            continue;
        float *z = inputs->slots[INPUTS[k].first_slot].row[2];
        for (size_t i = 0; i < inputs->count; i++)
            z[i] = fabsf(z[i]);
    }
}

void probe_call_entry(probe_t *probe, entry_t entry, const input_batch_t *inputs,
                      output_batch_t *outputs) {
    if (probe->exclusions)
        call_exclusions_call_entry(probe->exclusions, probe->instance, probe->scratch, entry,
                                   inputs, outputs);
    else if (probe->correction.kind == CORRECTION_NONE)
        instance_call(probe->instance, entry, inputs, outputs);
    else
        correction_call_entry(probe, entry, inputs, outputs);
    if (!probe->skip_validation)
        validator_check_outputs(probe, entry, inputs, outputs);
}

static void copy_rows(size_t count, const float *first, const float *second, const float *third,
                      float destination[][BATCH_CAPACITY]) {
    memcpy(destination[0], first, count * sizeof(float));
    memcpy(destination[1], second, count * sizeof(float));
    memcpy(destination[2], third, count * sizeof(float));
}

void probe_evaluate_value_cos(probe_t *probe, const input_batch_t *inputs, color_batch_t *result) {
    entry_t entry = probe_select_entry(probe, ENTRIES_VALUE);
    const color_batch_t *value = &probe->scratch_outputs.value;
    probe_call_entry(probe, entry, inputs, &probe->scratch_outputs);
    if (entry == ENTRY_EVAL)
        probe_scale_values(inputs->count, value, inputs->arg.row[2], false, result);
    else
        copy_rows(inputs->count, value->row[0], value->row[1], value->row[2], result->row);
}

void probe_evaluate_expected_cos(probe_t *probe, const input_batch_t *inputs,
                                 color_batch_t *result) {
    expectations_evaluate_cos_batch(&probe->expectations, inputs->count, &inputs->wo, &inputs->arg,
                                    result);
}

static void evaluate_scalar_entry(probe_t *probe, entry_t entry, const input_batch_t *inputs,
                                  color_batch_t *result) {
    const float *scalars = probe->scratch_outputs.scalar;
    probe_call_entry(probe, entry, inputs, &probe->scratch_outputs);
    copy_rows(inputs->count, scalars, scalars, scalars, result->row);
}

void probe_evaluate_pdf(probe_t *probe, const input_batch_t *inputs, color_batch_t *result) {
    evaluate_scalar_entry(probe, ENTRY_PDF, inputs, result);
}

void probe_evaluate_ndf(probe_t *probe, const input_batch_t *inputs, color_batch_t *result) {
    evaluate_scalar_entry(probe, ENTRY_NDF, inputs, result);
}

void probe_evaluate_fresnel(probe_t *probe, const input_batch_t *inputs, color_batch_t *result) {
    probe_call_entry(probe, ENTRY_FRESNEL, inputs, &probe->scratch_outputs);
    *result = probe->scratch_outputs.value;
}

void probe_evaluate_weight(probe_t *probe, const input_batch_t *inputs, color_batch_t *result) {
    probe_evaluate_value_cos(probe, inputs, result);
    probe_call_entry(probe, ENTRY_PDF, inputs, &probe->scratch_outputs);
    probe_scale_values(inputs->count, result, probe->scratch_outputs.pdf, true, result);
}

void probe_evaluate_facet_areas(probe_t *probe, const input_batch_t *inputs,
                                color_batch_t *result) {
    SCRATCH(probe->scratch, output_batch_t, masking);
    bool has_g1 = probe->entries & ENTRY_BIT(ENTRY_G1);
    probe_call_entry(probe, ENTRY_NDF, inputs, &probe->scratch_outputs);
    if (has_g1)
        probe_call_entry(probe, ENTRY_G1, inputs, masking);
    for (size_t i = 0; i < inputs->count; i++) {
        vec3_t w = vec3_batch_get(&inputs->wo, i), m = vec3_batch_get(&inputs->arg, i);
        float wo_dot_m = w.v[0] * m.v[0] + w.v[1] * m.v[1] + w.v[2] * m.v[2],
              d = probe->scratch_outputs.scalar[i];
        color_batch_set(
            (color_t){{d * m.v[2],
                       has_g1 && wo_dot_m > 0 ? masking->scalar[i] * d * wo_dot_m / w.v[2] : 0, 0}},
            i, result);
    }
}

// Completes the directions of sc_direction with the pdf and weight that a renderer would compute
// for them.
static void complete_samples(probe_t *probe, const input_batch_t *inputs, sample_batch_t *samples) {
    output_batch_t *outputs = &samples->outputs;
    size_t count = inputs->count;
    memset(outputs->delta, 0, count * sizeof *outputs->delta);
    color_batch_fill((color_t){}, count, &outputs->value);
    for (size_t i = 0; i < count; i++)
        outputs->pdf[i] =
            (float)((outputs->direction.row[0][i] != 0) | (outputs->direction.row[1][i] != 0) |
                    (outputs->direction.row[2][i] != 0));
    validator_check_samples(probe, inputs, samples);
    if (!(probe->entries & ENTRIES_PDF))
        return;

    input_batch_t *derived_inputs = &probe->derived_inputs;
    derived_inputs->count = count;
    derived_inputs->stream = inputs->stream;
    copy_rows(count, inputs->wo.row[0], inputs->wo.row[1], inputs->wo.row[2],
              derived_inputs->wo.row);
    copy_rows(count, samples->wi.row[0], samples->wi.row[1], samples->wi.row[2],
              derived_inputs->arg.row);
    if (probe->entries & ENTRIES_VALUE)
        probe_evaluate_weight(probe, derived_inputs, &outputs->value);
    else
        probe_call_entry(probe, ENTRY_PDF, derived_inputs, &probe->scratch_outputs);
    for (size_t i = 0; i < count; i++) {
        outputs->pdf[i] = samples->regular_mask[i] > 0 ? probe->scratch_outputs.pdf[i] : 0;
        if (outputs->pdf[i] == 0)
            color_batch_set((color_t){}, i, &outputs->value);
    }
    alignas(64) float unused[BATCH_CAPACITY];
    probe_classify_samples(inputs, probe->properties.transmits, samples, INFINITY, unused);
}

void probe_draw_samples(probe_t *probe, const input_batch_t *inputs, sample_batch_t *samples) {
    entry_t entry = probe_select_entry(probe, ENTRIES_SAMPLER);
    probe_call_entry(probe, entry, inputs, &samples->outputs);
    samples->used_random = probe->instance->trace->used_random;
    if (entry == ENTRY_DIRECTION)
        complete_samples(probe, inputs, samples);
    else
        validator_check_samples(probe, inputs, samples);
}
