#include "suite/probes/output_validator.h"

#include "suite/numerics/direction.h"
#include "suite/probes/cause.h"

#include <math.h>
#include <string.h>

// Samplers divide by terms of the order of wo.z, so a float error of 6e-8 grows to 6e-5 at this
// cosine, and would approach the tolerance of `sample-values` below it.
constexpr float MIN_VALIDATED_VIEW_COSINE = 1e-3f;
// A length error below this, about 100 ulps, is ordinary rounding and is not recorded.
constexpr float SAMPLE_ERROR_THRESHOLD = 1e-5f;

typedef struct {
    entry_t entry;
    const input_batch_t *inputs;
    const output_batch_t *outputs;
} batch_call_t;

static float get_cos_i(const batch_call_t *call, size_t index) {
    const entry_info_t *info = &ENTRIES[call->entry];
    return info->input_mask & INPUT_WI            ? call->inputs->arg.row[2][index]
           : info->output_mask & OUTPUT_DIRECTION ? call->outputs->direction.row[2][index]
                                                  : NAN;
}

static void record_violation(probe_t *probe, violation_t *worst, const batch_call_t *call,
                             size_t index, double magnitude, const char *description, float value) {
    if (worst->count++ > 0 && !worst->is_allowed && magnitude <= worst->magnitude)
        return;
    float cos_i = get_cos_i(call, index);
    bool is_allowed = properties_allows_failure(&probe->properties, worst->check_index, magnitude,
                                                call->inputs->wo.row[2][index], cos_i);
    if (worst->count > 1 && is_allowed && (!worst->is_allowed || magnitude <= worst->magnitude))
        return;
    *worst =
        (violation_t){worst->check_index,
                      worst->count,
                      magnitude,
                      is_allowed,
                      probe_get_call_record(probe, ENTRY_BIT(call->entry), call->inputs, index),
                      description,
                      value};
    worst->call.cos_i = cos_i;
}

static void record_non_finite(probe_t *probe, const batch_call_t *call, size_t index,
                              const char *description, float value) {
    record_violation(probe, &probe->non_finite, call, index, 1, description, value);
    if (!probe->causes)
        return;
    call_record_t record =
        probe_get_call_record(probe, ENTRY_BIT(call->entry), call->inputs, index);
    record.cos_i = get_cos_i(call, index);
    cause_t cause = cause_create(probe->non_finite.check_index, CAUSE_NON_FINITE, call->entry,
                                 &record, probe->properties.contract, probe->properties.params);
    cause_t *element = cause_list_add(&cause, probe->causes);
    if (element->count == 1)
        g_snprintf(element->description, sizeof element->description, "%s gave %s for %s",
                   ENTRIES[call->entry].symbol,
                   isnan(value) ? "NaN"
                   : value > 0  ? "Inf"
                                : "-Inf",
                   description);
}

// Exactly on the horizon, any finite value is accepted: a renderer multiplies it by a zero cosine.
static bool is_on_horizon(const batch_call_t *call, size_t index) {
    return ((ENTRIES[call->entry].input_mask & INPUT_WO) && call->inputs->wo.row[2][index] == 0) ||
           get_cos_i(call, index) == 0;
}

void validator_check_outputs(probe_t *probe, entry_t entry, const input_batch_t *inputs,
                             const output_batch_t *outputs) {
    const struct {
        unsigned output_flag;
        const float *values;
        const char *description;
    } output_fields[] = {
        {OUTPUT_DIRECTION, outputs->direction.row[0], "wi.x"},
        {OUTPUT_DIRECTION, outputs->direction.row[1], "wi.y"},
        {OUTPUT_DIRECTION, outputs->direction.row[2], "wi.z"},
        {OUTPUT_SCALAR, outputs->scalar, entry_returns_sample(entry) ? "the pdf" : "the value"},
        {OUTPUT_VALUE, outputs->value.row[0],
         entry_returns_sample(entry) ? "the weight" : "the value"},
        {OUTPUT_VALUE, outputs->value.row[1], "the green channel"},
        {OUTPUT_VALUE, outputs->value.row[2], "the blue channel"},
    };
    for (int c = 1;
         c < CHANNEL_COUNT && !probe->has_color && (ENTRIES[entry].output_mask & OUTPUT_VALUE); c++)
        probe->has_color = memcmp(outputs->value.row[0], outputs->value.row[c],
                                  inputs->count * sizeof(float)) != 0;
    const batch_call_t call = {entry, inputs, outputs};
    bool is_counted[BATCH_MAX] = {};
    for (size_t k = 0; k < G_N_ELEMENTS(output_fields); k++) {
        float min_value = output_fields[k].output_flag == OUTPUT_DIRECTION ? -INFINITY : 0;
        if (!(ENTRIES[entry].output_mask & output_fields[k].output_flag) ||
            !probe_has_invalid_value(inputs->count, output_fields[k].values, min_value))
            continue;
        for (size_t i = 0; i < inputs->count; i++) {
            float x = output_fields[k].values[i];
            if (!isfinite(x) && !is_counted[i])
                record_non_finite(probe, &call, i, output_fields[k].description, x);
            else if (isfinite(x) && x < min_value && !is_on_horizon(&call, i))
                record_violation(probe, &probe->negative, &call, i, -x,
                                 output_fields[k].description, x);
            is_counted[i] |= !isfinite(x);
        }
    }
}

void validator_check_samples(probe_t *probe, const input_batch_t *inputs, sample_batch_t *samples) {
    alignas(64) float sample_errors[BATCH_CAPACITY];
    if (!probe_classify_samples(inputs, probe->properties.transmits, samples,
                                SAMPLE_ERROR_THRESHOLD, sample_errors) ||
        probe->skip_validation)
        return;
    const batch_call_t call = {probe_select_entry(probe, ENTRIES_SAMPLER), inputs,
                               &samples->outputs};
    for (size_t i = 0; i < inputs->count; i++) {
        float cos_o = inputs->wo.row[2][i];
        if (sample_errors[i] <= SAMPLE_ERROR_THRESHOLD || fabsf(cos_o) < MIN_VALIDATED_VIEW_COSINE)
            continue;
        vec3_t wi = vec3_batch_get(&samples->outputs.direction, i);
        if (!probe->properties.transmits && wi.v[2] * cos_o < 0 && sample_errors[i] == 1)
            record_violation(
                probe, &probe->malformed, &call, i, 1,
                "has a weight on the far side of the surface, which needs `transmits`; its z is",
                wi.v[2]);
        else
            record_violation(probe, &probe->malformed, &call, i, sample_errors[i], "has length",
                             (float)direction_get_length(wi));
    }
}
