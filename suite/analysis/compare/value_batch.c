// The worker's part of the value comparison: generates inputs, evaluates them and measures errors.
#include "suite/analysis/compare/value_batch.h"

#include "suite/numerics/direction.h"
#include "suite/numerics/random.h"
#include "suite/numerics/sobol.h"
#include "suite/probes/edge_cases.h"
#include "suite/probes/input_generation.h"

#include <math.h>

constexpr unsigned DIRECTION_SLOTS = 1u << SLOT_WO | 1u << SLOT_WI;

// Returns the slots from which `entry` reads an input other than wo and wi.
static unsigned get_non_direction_slots(entry_t entry) {
    unsigned slot_mask = 0;
    for (int i = 0; i < ENTRIES[entry].argument_count; i++) {
        const entry_argument_t *argument = &ENTRIES[entry].arguments[i];
        if (argument->input != INPUT_INDEX_WO && argument->input != INPUT_INDEX_WI)
            slot_mask |= 1u << argument->slot;
    }
    return slot_mask;
}

// Evaluates the only entry point that `probe` has enabled, and returns any output as three
// channels.
static void evaluate_entry(probe_t *probe, const input_batch_t *inputs, color_batch_t *values) {
    entry_t entry = probe_select_entry(probe, probe->entries);
    if (probe->entries & ENTRIES_VALUE) {
        probe_evaluate_value_cos(probe, inputs, values);
        return;
    }
    probe_call_entry(probe, entry, inputs, &probe->scratch_outputs);
    for (size_t i = 0; i < inputs->count; i++) {
        call_output_t output = output_batch_get_item(&probe->scratch_outputs, entry, i);
        const float *direction = output.direction.v;
        color_batch_set(ENTRIES[entry].output_mask & OUTPUT_VALUE ? output.value
                        : ENTRIES[entry].output_mask & OUTPUT_DIRECTION
                            ? (color_t){{direction[0], direction[1], direction[2]}}
                            : (color_t){{output.scalar, output.scalar, output.scalar}},
                        i, values);
    }
}

// Sets the parameters of `batch`, and restricts the probe to directions that both subjects accept.
static void configure_probe(worker_context_t *worker, const side_context_t *side_context,
                            value_batch_t *batch) {
    probe_t *probe = worker->probe;
    float side_params[MAX_PARAMS], other_params[MAX_PARAMS];
    resolved_properties_t other_properties = subject_pair_resolve_properties(
        side_context->pair, !side_context->side, batch->params, other_params);
    subject_pair_map_params(side_context->pair, side_context->side, batch->params, side_params);
    worker_context_set_params(worker, side_params);
    resolved_properties_t *properties = &probe->properties;
    properties->transmits &= other_properties.transmits;
    properties->is_two_sided &= other_properties.is_two_sided;
    properties->is_one_sided &= other_properties.is_one_sided;
    batch->is_stochastic = (properties->is_stochastic || other_properties.is_stochastic) &&
                           (batch->entries & (ENTRIES_VALUE | ENTRIES_PDF));
}

// Overwrites the first inputs with exact mirror, retroreflection and normal directions. Returns
// their count.
static size_t add_special_inputs(float min_cosine, input_batch_t *inputs) {
    const vec3_t pole = {{0, 0, 1}}, views[] = {pole,
                                                direction_normalize(1, 0, 1),
                                                direction_normalize(0, 2, 1),
                                                direction_normalize(1, 1, 2 * min_cosine),
                                                {{1, 0, 0}}};
    size_t count = 0;
    for (size_t k = 0; k < G_N_ELEMENTS(views); k++) {
        vec3_t w = views[k], mirror = {{0 - w.v[0], 0 - w.v[1], w.v[2]}};
        const vec3_t pairs[][2] = {{w, mirror}, {w, w}, {w, pole}, {pole, w}};
        for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++, count++) {
            vec3_batch_set(pairs[i][0], count, &inputs->wo);
            vec3_batch_set(pairs[i][1], count, &inputs->arg);
        }
    }
    return count;
}

static void generate_inputs(worker_context_t *worker, const side_context_t *side_context,
                            value_batch_t *batch) {
    probe_t *probe = worker->probe;
    SCRATCH(worker->scratch, input_batch_t, inputs);
    input_batch_init(INPUTS_PER_SIDE, inputs);
    int side = side_context->side;
    entry_t entry = probe_select_entry(probe, batch->entries);
    float min_cosine = (float)cos(settings_get_max_view_angle(side_context->pair->settings));
    uint64_t seed = random_mix(batch->seed, (uint64_t)side);
    inputs_generate_views(probe, entry == ENTRY_NDF ? &(vec3_t){{0, 0, 1}} : nullptr, min_cosine,
                          seed, INPUTS_PER_SIDE, inputs);
    inputs_generate_for_entry(probe, entry, min_cosine, seed, inputs);
    bool has_special_inputs = side == 0 && !(get_non_direction_slots(entry) & DIRECTION_SLOTS);
    size_t special_count = has_special_inputs ? add_special_inputs(min_cosine, inputs) : 0;

    // Input generation may have called the sampler. Clear the violations that it recorded.
    configure_probe(worker, side_context, batch);
    probe->entries &= batch->entries;
    edge_cases_run(probe, batch->seed);
    batch->has_non_finite_call[side] = probe->non_finite.count > 0;
    batch->non_finite_call[side] = probe->non_finite.call;
    if (batch->has_non_finite_call[side])
        input_batch_set_call(&batch->non_finite_call[side], special_count, inputs);
    for (size_t i = 0; i < INPUTS_PER_SIDE; i++)
        batch->items[(size_t)side * INPUTS_PER_SIDE + i] =
            (value_batch_item_t){input_batch_get_call(inputs, entry, i, false)};
}

static void load_inputs(const value_batch_t *batch, size_t first_index, size_t count,
                        input_batch_t *inputs) {
    input_batch_init(count, inputs);
    inputs->stream = sobol_create_stream(batch->seed, 0) + first_index;
    for (size_t i = 0; i < count; i++)
        input_batch_set_call(&batch->items[first_index + i].call, i, inputs);
}

static bool exceeds_tolerance(const value_batch_item_t *item, double tolerance) {
    for (int c = 0; c < CHANNEL_COUNT; c++)
        if (fabsf(item->values[0].v[c] - item->values[1].v[c]) >
            tolerance * fabsf(item->values[0].v[c]))
            return true;
    return false;
}

// Any finite value is acceptable on the horizon, and below half of the checks' lowest view cosine.
static bool is_well_defined(const value_batch_item_t *item, entry_t entry, float min_cosine) {
    unsigned input_flags = ENTRIES[entry].input_mask;
    return !((input_flags & INPUT_WO) && fabsf(item->call.wo.v[2]) < min_cosine / 2) &&
           !((input_flags & INPUT_WI) && fabsf(item->call.arg.v[2]) < min_cosine / 2);
}

// A float cosine near 1 resolves its angle only to sqrt(FLT_EPSILON), or 3e-4, so equivalent
// formulas that round it differently disagree on a sharp lobe. Averaging over opposite rotations of
// wi cancels the slope, and leaves the effect of a few ulps of that cosine. Returns this effect,
// relative to the larger of the two subjects' values.
static double estimate_cosine_rounding(probe_t *probe, const value_batch_item_t *item, int side) {
    enum { ROTATION_COUNT = 4 }; // both signs along two axes
    // The half vector rotates by half of this angle, and 1 - cos(7e-4) is 4 ulps.
    const double rotation_radians = 1.4e-3;
    SCRATCH(probe->scratch, input_batch_t, rotated_inputs);
    SCRATCH(probe->scratch, color_batch_t, values);
    ref_vec3 wi = {item->call.arg.v[0], item->call.arg.v[1], item->call.arg.v[2]};
    double phi = direction_get_phi(item->call.arg), sin_theta = hypot(wi.x, wi.y);
    const ref_vec3 axes[] = {{-sin(phi), cos(phi), 0},
                             {wi.z * cos(phi), wi.z * sin(phi), -sin_theta}};
    input_batch_init(ROTATION_COUNT, rotated_inputs);
    for (size_t k = 0; k < ROTATION_COUNT; k++) {
        ref_vec3 rotated_wi =
            ref_combine(1, wi, k % 2 ? rotation_radians : -rotation_radians, axes[k / 2]);
        input_batch_set_call(&item->call, k, rotated_inputs);
        vec3_batch_set(direction_normalize(rotated_wi.x, rotated_wi.y, rotated_wi.z), k,
                       &rotated_inputs->arg);
    }
    evaluate_entry(probe, rotated_inputs, values);
    double max_error = 0;
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        double side_value = item->values[side].v[c],
               scale = fmax(side_value, item->values[!side].v[c]);
        for (size_t k = 0; k < ROTATION_COUNT && scale > 0; k += 2)
            max_error =
                fmax(max_error,
                     fabs((values->row[c][k] + values->row[c][k + 1]) / 2 - side_value) / scale);
    }
    return max_error;
}

// Measures each item that exceeds the tolerance individually, then all remaining items together.
static void compare_sides(probe_t *probe, const side_context_t *side_context,
                          value_batch_t *batch) {
    SCRATCH(probe->scratch, input_batch_t, inputs);
    SCRATCH(probe->scratch, color_batch_t, other_values);
    SCRATCH(probe->scratch, color_batch_t, remaining_values);
    int side = side_context->side;
    float min_cosine = (float)cos(settings_get_max_view_angle(side_context->pair->settings));
    entry_t entry = probe_select_entry(probe, batch->entries);
    batch_comparison_t comparison = {inputs,
                                     evaluate_entry,
                                     other_values,
                                     .tolerance = side_context->pair->tolerance,
                                     .check_index = -1,
                                     .fixed_slot_mask = get_non_direction_slots(entry)};
    for (size_t i = 0; i < INPUTS_PER_BATCH; i++) {
        value_batch_item_t *item = &batch->items[i];
        bool is_included = is_well_defined(item, entry, min_cosine);
        if (is_included && exceeds_tolerance(item, comparison.tolerance)) {
            load_inputs(batch, i, 1, inputs);
            color_batch_set(item->values[!side], 0, other_values);
            item->errors[side] = (float)compare_batches(probe, &comparison).error;
            double rounding_error = ENTRIES[entry].input_mask & INPUT_WI
                                        ? estimate_cosine_rounding(probe, item, side)
                                        : 0;
            item->is_cancellation |= rounding_error > comparison.tolerance / 2 &&
                                     item->errors[side] - rounding_error <= comparison.tolerance;
        }
        is_included &= item->errors[side] <= comparison.tolerance && !item->is_cancellation;
        color_batch_set(is_included ? item->values[!side] : (color_t){{NAN, NAN, NAN}}, i,
                        remaining_values);
    }
    load_inputs(batch, 0, INPUTS_PER_BATCH, inputs);
    comparison.expected = remaining_values;
    // The rounding of fixed inputs is not modeled, so differences within the tolerance mean nothing
    // there.
    if (!comparison.fixed_slot_mask)
        batch->residual_differences[side] = compare_batches(probe, &comparison);
}

void value_batch_run_step(worker_context_t *worker, void *context, const void *job, void *result) {
    probe_t *probe = worker->probe;
    const side_context_t *side_context = context;
    value_batch_t *batch = result;
    *batch = *(const value_batch_t *)job;
    configure_probe(worker, side_context, batch);
    if (batch->step == STEP_GENERATE_INPUTS) {
        generate_inputs(worker, side_context, batch);
        return;
    }
    probe->entries &= batch->entries;
    probe->skip_validation = true;
    if (batch->step == STEP_EVALUATE) {
        SCRATCH(worker->scratch, input_batch_t, inputs);
        SCRATCH(worker->scratch, color_batch_t, values);
        load_inputs(batch, 0, INPUTS_PER_BATCH, inputs);
        evaluate_entry(probe, inputs, values);
        for (size_t i = 0; i < INPUTS_PER_BATCH; i++)
            batch->items[i].values[side_context->side] = color_batch_get(values, i);
    } else if (!batch->is_stochastic) {
        compare_sides(probe, side_context, batch);
    }
}
