#include "suite/numerics/direction.h"
#include "suite/probes/probe.h"

#include <math.h>
#include <string.h>

static void swap_y_and_z(size_t count, vec3_batch_t *batch) {
    for (size_t i = 0; i < count; i++) {
        vec3_t w = vec3_batch_get(batch, i);
        vec3_batch_set((vec3_t){{w.v[0], w.v[2], w.v[1]}}, i, batch);
    }
}

static void call_y_up(probe_t *probe, entry_t entry, const input_batch_t *inputs,
                      output_batch_t *outputs) {
    SCRATCH(probe->scratch, input_batch_t, swapped_inputs);
    input_batch_copy(inputs, entry, swapped_inputs);
    for (int k = 0; k < ENTRIES[entry].argument_count; k++) {
        const entry_argument_t *argument = &ENTRIES[entry].arguments[k];
        if (!argument->is_scalar && domain_is_spatial(INPUTS[argument->input].domain))
            swap_y_and_z(inputs->count, &swapped_inputs->slots[argument->slot]);
    }
    instance_call(probe->instance, entry, swapped_inputs, outputs);
    swap_y_and_z(inputs->count, &outputs->direction);
}

static void call_with_param_override(probe_t *probe, entry_t entry, const input_batch_t *inputs,
                                     output_batch_t *outputs) {
    float params[MAX_PARAMS];
    memcpy(params, probe->properties.params, sizeof params);
    params[probe->correction.param_index] = (float)probe->correction.amount;
    instance_set_params(probe->instance, params);
    instance_call(probe->instance, entry, inputs, outputs);
    instance_set_params(probe->instance, probe->properties.params);
}

// Sets the numbers by which the correction divides one item's value and pdf.
static void compute_divisors(const probe_t *probe, entry_t entry, int channel, vec3_t wo, vec3_t wi,
                             double *value_divisor, double *density_divisor) {
    const correction_t *correction = &probe->correction;
    bool is_scattering_entry = ENTRY_BIT(entry) & (ENTRIES_VALUE | ENTRIES_PDF | ENTRIES_SAMPLER);
    bool is_transmission = is_scattering_entry && wo.v[2] * wi.v[2] < 0;
    // If eval exists, a constant factor is attributed to it and not to the Fresnel term.
    bool is_exempt = entry == ENTRY_FRESNEL && (probe->entries & ENTRIES_VALUE);
    if ((correction->kind == CORRECTION_SCALE && !is_exempt) ||
        (correction->kind == CORRECTION_SCALE_TRANSMITTED && is_transmission))
        *value_divisor = correction->amount;
    if ((correction->kind == CORRECTION_SCALE && entry == ENTRY_NDF) ||
        (correction->kind == CORRECTION_SCALE_DENSITY && is_scattering_entry))
        *density_divisor = correction->amount;
    if (correction->kind == CORRECTION_INVERTED_ETA && is_transmission)
        *value_divisor = pow(properties_get_relative_eta(&probe->properties, wo.v[2]), 4);
    if (correction->kind == CORRECTION_COSINE && is_scattering_entry)
        *value_divisor = pow(fabsf(wi.v[2]), correction->amount);
    if (correction->kind == CORRECTION_VIEW_COSINE && is_scattering_entry)
        *value_divisor = fabsf(wo.v[2] / wi.v[2]);
    if (correction->kind == CORRECTION_FRESNEL_TWICE && (ENTRY_BIT(entry) & ENTRIES_VALUE)) {
        double fresnel = expectations_evaluate_fresnel(&probe->expectations, channel, wo, wi);
        *value_divisor = fresnel > 0 ? fresnel : 1;
    }
    if (correction->kind == CORRECTION_JACOBIAN && is_scattering_entry &&
        !is_transmission) // 4 wo.h = 2 |wo + wi|
        *density_divisor = 2 * direction_get_length((vec3_t){
                                   {wo.v[0] + wi.v[0], wo.v[1] + wi.v[1], wo.v[2] + wi.v[2]}});
}

void correction_call_entry(probe_t *probe, entry_t entry, const input_batch_t *inputs,
                           output_batch_t *outputs) {
    if (probe->correction.kind == CORRECTION_Y_UP) {
        call_y_up(probe, entry, inputs, outputs);
        return;
    }
    if (probe->correction.kind == CORRECTION_SAMPLER_PARAM &&
        (ENTRY_BIT(entry) & ENTRIES_SAMPLER)) {
        call_with_param_override(probe, entry, inputs, outputs);
        return;
    }
    instance_call(probe->instance, entry, inputs, outputs);
    for (size_t i = 0; i < inputs->count; i++) {
        double density_divisor = 1;
        const vec3_batch_t *wi =
            ENTRIES[entry].input_mask & INPUT_U ? &outputs->direction : &inputs->arg;
        for (int c = 0; c < CHANNEL_COUNT; c++) {
            double value_divisor = 1;
            compute_divisors(probe, entry, c, vec3_batch_get(&inputs->wo, i), vec3_batch_get(wi, i),
                             &value_divisor, &density_divisor);
            outputs->value.row[c][i] = (float)(outputs->value.row[c][i] / value_divisor);
        }
        outputs->pdf[i] = (float)(outputs->pdf[i] / density_divisor);
    }
}
