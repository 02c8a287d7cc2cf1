// Comparison of batches with an allowance for input rounding.
//
// Rounding a direction to float changes a sharp lobe's value by up to 1%. Each input component is
// therefore perturbed, and the sum of the resulting changes is the item's slack. Only the part of a
// difference beyond the slack counts as an error.
#include "suite/probes/compare.h"

#include "suite/numerics/direction.h"
#include "suite/numerics/random.h"

#include <gsl/gsl_sort_float.h>
#include <math.h>

enum {
    // An empirical allowance for the subject's own arithmetic, in ulps of a component in [0.5, 1).
    // More would hide faults on sharp lobes; fewer would reject correct float code.
    PERTURBATION_ULPS = 16,
    INPUT_COMPONENT_COUNT = 2 * VEC3_SIZE, // wo and wi

    AXIS_PERTURBATION_COUNT = 2 * INPUT_COMPONENT_COUNT,
    CHUNK_SIZE = 64,                // items whose perturbations share one batch
    RANDOM_PERTURBATION_COUNT = 64, // used to confirm a failure
    MAX_MINOR_CANDIDATES = 16,      // items below half the tolerance that get a slack
    MIN_BIAS_SAMPLE_COUNT = 32,     // the fewest items that the sign test accepts
};

#define PERTURBATION_SIZE (PERTURBATION_ULPS * 0x1p-24f)

// The spacing, in radians, of the points that search for quantization steps. They span 1e-3
// radians, about three times the widest step of a float cosine, sqrt(2 * 2^-24).
constexpr double STEP_SPACING = 1.6e-5;
// A larger relative error is never attributed to quantization. The value is empirical.
constexpr double MAX_QUANTIZATION_STEP = 0.1;
// If the slack exceeds this multiple of the value, the perturbations have crossed a lobe that is
// only a few ulps wide. Its height between them is unknown, so the slack becomes infinite.
constexpr float UNRESOLVED_SLACK_RATIO = 2;
// Relative differences up to this, about 8 FLT_EPSILON, are reported without computing a slack.
constexpr float NEGLIGIBLE_ERROR = 1e-6f;

typedef struct {
    const batch_comparison_t *comparison;
    probe_t *probe;
    color_batch_t measured, perturbed_values;
    input_batch_t perturbed_inputs;
    alignas(64) float floor[BATCH_CAPACITY], raw_errors[BATCH_CAPACITY];
    color_batch_t slack;
} compare_buffers_t;

static float *get_input_component(input_batch_t *inputs, int component_index) {
    return component_index < VEC3_SIZE ? inputs->wo.row[component_index]
                                       : inputs->arg.row[component_index - VEC3_SIZE];
}

static void copy_input(compare_buffers_t *buffers, const input_batch_t *inputs, size_t index,
                       size_t slot) {
    vec3_batch_set(vec3_batch_get(&inputs->wo, index), slot, &buffers->perturbed_inputs.wo);
    vec3_batch_set(vec3_batch_get(&inputs->arg, index), slot, &buffers->perturbed_inputs.arg);
    for (int input_slot = SLOT_WI + 1; buffers->comparison->fixed_slot_mask >> input_slot;
         input_slot++)
        if (buffers->comparison->fixed_slot_mask >> input_slot & 1)
            vec3_batch_set(vec3_batch_get(&inputs->slots[input_slot], index), slot,
                           &buffers->perturbed_inputs.slots[input_slot]);
}

// Adds `offset` to a component, keeping it in [-1, 1] and the direction on its side of the surface.
static void perturb_component(compare_buffers_t *buffers, size_t slot, int component_index,
                              float offset) {
    if (buffers->comparison->fixed_slot_mask >> (component_index / VEC3_SIZE) & 1)
        return;
    float *x = &get_input_component(&buffers->perturbed_inputs, component_index)[slot];
    float perturbed = CLAMP(*x + offset, -1, 1);
    *x = component_index % VEC3_SIZE == 2 && perturbed * *x <= 0 ? *x / 2 : perturbed;
}

static void evaluate_perturbed(compare_buffers_t *buffers, size_t count) {
    input_batch_init(count, &buffers->perturbed_inputs);
    buffers->perturbed_inputs.stream = buffers->comparison->inputs->stream;
    buffers->probe->skip_validation = true;
    buffers->comparison->function(buffers->probe, &buffers->perturbed_inputs,
                                  &buffers->perturbed_values);
    buffers->probe->skip_validation = false;
}

// A non-finite perturbed value marks the edge of the function's domain. It counts as 0, so that the
// slack covers the whole value.
static float get_perturbation_effect(const compare_buffers_t *buffers, const color_batch_t *values,
                                     size_t index, size_t slot, int channel) {
    float perturbed_value = buffers->perturbed_values.row[channel][slot];
    return fabsf((isfinite(perturbed_value) ? perturbed_value : 0) - values->row[channel][index]);
}

static void compute_slack(compare_buffers_t *buffers, const size_t *indices, size_t count) {
    for (size_t k = 0; k < count; k++) {
        for (int n = 0; n < AXIS_PERTURBATION_COUNT; n++) {
            copy_input(buffers, buffers->comparison->inputs, indices[k],
                       k * AXIS_PERTURBATION_COUNT + (size_t)n);
            perturb_component(buffers, k * AXIS_PERTURBATION_COUNT + (size_t)n, n / 2,
                              n % 2 ? PERTURBATION_SIZE : -PERTURBATION_SIZE);
        }
    }
    evaluate_perturbed(buffers, count * AXIS_PERTURBATION_COUNT);
    for (size_t k = 0; k < count; k++) {
        for (int c = 0; c < CHANNEL_COUNT; c++) {
            float sum = 0;
            for (size_t slot = k * AXIS_PERTURBATION_COUNT;
                 slot < (k + 1) * AXIS_PERTURBATION_COUNT; slot += 2)
                sum += MAX(
                    get_perturbation_effect(buffers, &buffers->measured, indices[k], slot, c),
                    get_perturbation_effect(buffers, &buffers->measured, indices[k], slot + 1, c));
            bool is_resolved =
                sum <= UNRESOLVED_SLACK_RATIO * fabsf(buffers->measured.row[c][indices[k]]) ||
                fabsf(buffers->measured.row[c][indices[k]]) < buffers->floor[indices[k]];
            buffers->slack.row[c][indices[k]] = is_resolved ? sum : INFINITY;
        }
    }
}

// Widens the slack with random perturbations. A quantized value, such as a high power of a rounded
// cosine, can be unchanged by all twelve axis perturbations by chance.
static void widen_slack_randomly(compare_buffers_t *buffers, const input_batch_t *inputs,
                                 const color_batch_t *values, size_t index) {
    uint64_t random_state = index;
    for (size_t slot = 0; slot < RANDOM_PERTURBATION_COUNT; slot++) {
        copy_input(buffers, inputs, index, slot);
        for (int component_index = 0; component_index < INPUT_COMPONENT_COUNT; component_index++)
            perturb_component(buffers, slot, component_index,
                              PERTURBATION_SIZE * (float)(2 * random_next(&random_state) - 1));
    }
    evaluate_perturbed(buffers, RANDOM_PERTURBATION_COUNT);
    for (int c = 0; c < CHANNEL_COUNT; c++)
        for (size_t slot = 0; slot < RANDOM_PERTURBATION_COUNT; slot++)
            buffers->slack.row[c][index] =
                fmaxf(buffers->slack.row[c][index],
                      2 * get_perturbation_effect(buffers, values, index, slot, c));
}

// Widens the slack to cover quantization steps, found as second differences along two short lines
// through the input. A subject's rounding can keep its value constant over thousands of ulps and
// then jump, and two values that are one such step apart do not show an asymmetry.
static void widen_slack_for_quantization(compare_buffers_t *buffers, size_t index) {
    const vec3_t wi = vec3_batch_get(&buffers->comparison->inputs->arg, index);
    for (int axis = 0; axis < 2; axis++) {
        for (size_t slot = 0; slot < RANDOM_PERTURBATION_COUNT; slot++) {
            double xy[2] = {wi.v[0], wi.v[1]};
            xy[axis] += STEP_SPACING * ((double)slot - RANDOM_PERTURBATION_COUNT / 2.0);
            copy_input(buffers, buffers->comparison->inputs, index, slot);
            vec3_batch_set(direction_normalize(xy[0], xy[1], wi.v[2]), slot,
                           &buffers->perturbed_inputs.arg);
        }
        evaluate_perturbed(buffers, RANDOM_PERTURBATION_COUNT);
        for (int c = 0; c < CHANNEL_COUNT; c++)
            for (const float *f = buffers->perturbed_values.row[c] + 1;
                 f + 1 < buffers->perturbed_values.row[c] + RANDOM_PERTURBATION_COUNT; f++)
                buffers->slack.row[c][index] =
                    fmaxf(buffers->slack.row[c][index], 2 * fabsf(f[-1] - 2 * f[0] + f[1]));
    }
}

static float get_error_scale(const compare_buffers_t *buffers, size_t index, int channel) {
    return MAX(MAX(fabsf(buffers->comparison->expected->row[channel][index]),
                   fabsf(buffers->measured.row[channel][index])),
               buffers->floor[index]);
}

static difference_t get_channel_difference(const compare_buffers_t *buffers, size_t index, int c,
                                           float slack_fraction) {
    float expected = buffers->comparison->expected->row[c][index],
          measured = buffers->measured.row[c][index];
    float slack = slack_fraction > 0 ? slack_fraction * buffers->slack.row[c][index] : 0;
    return (difference_t){(fabsf(expected - measured) - slack) / get_error_scale(buffers, index, c),
                          index, c, expected, measured};
}

static difference_t get_excess_difference(const compare_buffers_t *buffers, size_t index,
                                          float slack_fraction) {
    difference_t worst = get_channel_difference(buffers, index, 0, slack_fraction);
    for (int c = 1; c < CHANNEL_COUNT; c++) {
        difference_t candidate = get_channel_difference(buffers, index, c, slack_fraction);
        if (candidate.error > worst.error)
            worst = candidate;
    }
    return worst;
}

// Runs a sign test, because the slack can hide an error of 1% on a sharp lobe. Rounding has no
// preferred sign, so a bias exists if most rounding-sensitive items deviate in the direction `sign`
// by more than one ulp explains. Returns the median deviation in that case.
static difference_t find_bias(const compare_buffers_t *buffers, const size_t *indices, size_t count,
                              int c, int sign) {
    float excess[BATCH_MAX];
    size_t source_indices[BATCH_MAX], order[BATCH_MAX], sensitive_count = 0;
    for (size_t k = 0; k < count; k++) {
        size_t index = indices[k];
        float slack = buffers->slack.row[c][index];
        if (slack <= buffers->comparison->tolerance * get_error_scale(buffers, index, c) ||
            isinf(slack))
            continue;
        difference_t candidate =
            get_channel_difference(buffers, index, c, 1.0f / PERTURBATION_ULPS);
        source_indices[sensitive_count] = index;
        excess[sensitive_count++] = (candidate.measured - candidate.expected) * (float)sign > 0
                                        ? (float)candidate.error
                                        : 0;
    }
    size_t biased_count = 0;
    for (size_t k = 0; k < sensitive_count; k++)
        biased_count += excess[k] > buffers->comparison->tolerance;
    // Chance gives n / 2 with a standard deviation of sqrt(n) / 2. Require six standard deviations
    // more.
    size_t required_count =
        (size_t)(0.5 * (double)sensitive_count + 3 * sqrt((double)sensitive_count));
    if (sensitive_count < MIN_BIAS_SAMPLE_COUNT || biased_count < required_count)
        return (difference_t){};
    gsl_sort_float_index(order, excess, 1, sensitive_count);
    return get_channel_difference(buffers, source_indices[order[sensitive_count / 2]], c,
                                  1.0f / PERTURBATION_ULPS);
}

static void update_worst(const compare_buffers_t *buffers, difference_t candidate,
                         difference_t *worst) {
    const batch_comparison_t *comparison = buffers->comparison;
    const resolved_properties_t *properties = &buffers->probe->properties;
    float cos_o = comparison->inputs->wo.row[2][candidate.index],
          cos_i = comparison->inputs->arg.row[2][candidate.index];
    candidate.is_forbidden =
        candidate.error > comparison->tolerance &&
        !properties_allows_failure(properties, comparison->check_index, candidate.error, cos_o,
                                   cos_i) &&
        !(comparison->is_symmetric && properties_allows_failure(properties, comparison->check_index,
                                                                candidate.error, cos_i, cos_o));
    if (difference_is_worse(&candidate, worst))
        *worst = candidate;
}

// Returns whether a difference of size `error` could replace `worst`.
static bool can_replace_worst(const compare_buffers_t *buffers, double error,
                              const difference_t *worst) {
    return error > worst->error || (error > buffers->comparison->tolerance && !worst->is_forbidden);
}

static bool is_first_forbidden(const compare_buffers_t *buffers, difference_t candidate,
                               const difference_t *worst) {
    difference_t updated_worst = *worst;
    update_worst(buffers, candidate, &updated_worst);
    return updated_worst.is_forbidden && !worst->is_forbidden;
}

// Computes the slack of `candidates`, which are sorted by decreasing raw error, until none of the
// rest can be the worst.
static difference_t find_worst_candidate(compare_buffers_t *buffers, const size_t *candidates,
                                         size_t count) {
    difference_t worst = {};
    for (size_t first_index = 0;
         first_index < count &&
         can_replace_worst(buffers, buffers->raw_errors[candidates[first_index]], &worst);
         first_index += CHUNK_SIZE) {
        size_t end_index = MIN(first_index + CHUNK_SIZE, count);
        compute_slack(buffers, candidates + first_index, end_index - first_index);
        for (size_t k = first_index; k < end_index; k++) {
            double error = get_excess_difference(buffers, candidates[k], 1).error;
            // Every reported error gets the full slack. Otherwise, the worst case of correct code
            // would be the largest rounding error that is just too small to be examined.
            if (error > NEGLIGIBLE_ERROR &&
                (error > worst.error ||
                 is_first_forbidden(buffers, get_excess_difference(buffers, candidates[k], 1),
                                    &worst))) {
                widen_slack_randomly(buffers, buffers->comparison->inputs, &buffers->measured,
                                     candidates[k]);
                if (buffers->comparison->expected_inputs)
                    widen_slack_randomly(buffers, buffers->comparison->expected_inputs,
                                         buffers->comparison->expected, candidates[k]);
                if (buffers->comparison->expected_inputs && error < MAX_QUANTIZATION_STEP)
                    widen_slack_for_quantization(buffers, candidates[k]);
            }
            update_worst(buffers, get_excess_difference(buffers, candidates[k], 1), &worst);
        }
    }
    return worst;
}

static difference_t find_worst_bias(compare_buffers_t *buffers) {
    size_t indices[BATCH_MAX], count = 0;
    for (size_t i = 0; i < buffers->comparison->inputs->count; i++)
        if (isfinite(buffers->comparison->expected->row[0][i] + buffers->measured.row[0][i]))
            indices[count++] = i;
    for (size_t first_index = 0; first_index < count; first_index += CHUNK_SIZE)
        compute_slack(buffers, indices + first_index, MIN(CHUNK_SIZE, count - first_index));
    difference_t worst = {};
    for (int c = 0; c < CHANNEL_COUNT; c++)
        for (int sign = -1; sign <= 1; sign += 2)
            update_worst(buffers, find_bias(buffers, indices, count, c, sign), &worst);
    return worst;
}

static void evaluate_inputs(probe_t *probe, const batch_comparison_t *comparison,
                            compare_buffers_t *buffers) {
    buffers->comparison = comparison;
    buffers->probe = probe;
    const input_batch_t *inputs = comparison->inputs;
    comparison->function(probe, inputs, &buffers->measured);
    for (size_t i = 0; i < inputs->count; i++)
        buffers->floor[i] =
            comparison->includes_cosines
                ? COMPARE_FLOOR * fabsf(inputs->wo.row[2][i] * inputs->arg.row[2][i])
                : COMPARE_FLOOR;
}

static difference_t find_channel_median(const compare_buffers_t *buffers, int channel) {
    float errors[BATCH_MAX] = {};
    size_t indices[BATCH_MAX], order[BATCH_MAX], count = 0;
    for (size_t index = 0; index < buffers->comparison->inputs->count; index++) {
        indices[count] = index;
        errors[count] = (float)get_channel_difference(buffers, index, channel, 0).error;
        count += isfinite(errors[count]) != 0;
    }
    gsl_sort_float_index(order, errors, 1, count);
    return count > 0 ? get_channel_difference(buffers, indices[order[count / 2]], channel, 0)
                     : (difference_t){};
}

difference_t compare_median(probe_t *probe, const batch_comparison_t *comparison) {
    SCRATCH(probe->scratch, compare_buffers_t, buffers);
    evaluate_inputs(probe, comparison, buffers);
    difference_t median = {};
    for (int c = 1; c <= CHANNEL_COUNT && !median.is_forbidden; c++)
        update_worst(buffers, find_channel_median(buffers, c % CHANNEL_COUNT), &median);
    return median;
}

difference_t compare_batches(probe_t *probe, const batch_comparison_t *comparison) {
    SCRATCH(probe->scratch, compare_buffers_t, buffers);
    evaluate_inputs(probe, comparison, buffers);
    const input_batch_t *inputs = comparison->inputs;
    compare_compute_raw_errors(inputs->count, comparison->expected, &buffers->measured,
                               buffers->floor, buffers->raw_errors);

    // Computing a slack is expensive, so only a few items well within the tolerance get one.
    float sort_keys[BATCH_MAX];
    size_t candidates[BATCH_MAX], order[BATCH_MAX];
    size_t count = 0, minor_count = 0, above_tolerance_count = 0;
    difference_t worst = {};
    for (size_t i = 0; i < inputs->count; i++) {
        above_tolerance_count += buffers->raw_errors[i] > comparison->tolerance;
        if (buffers->raw_errors[i] > comparison->tolerance / 2 ||
            (buffers->raw_errors[i] > NEGLIGIBLE_ERROR && minor_count++ < MAX_MINOR_CANDIDATES)) {
            sort_keys[count] = -buffers->raw_errors[i];
            candidates[count++] = i;
        } else if (buffers->raw_errors[i] <= NEGLIGIBLE_ERROR &&
                   buffers->raw_errors[i] > worst.error) {
            worst = get_excess_difference(buffers, i, 0);
        }
    }
    gsl_sort_float_index(order, sort_keys, 1, count);
    for (size_t k = 0; k < count; k++)
        order[k] = candidates[order[k]];
    update_worst(buffers, find_worst_candidate(buffers, order, count), &worst);
    if (worst.error <= comparison->tolerance && above_tolerance_count >= MIN_BIAS_SAMPLE_COUNT)
        update_worst(buffers, find_worst_bias(buffers), &worst);
    return worst;
}
