// Checks Helmholtz reciprocity, of eval and of refracted delta lobes.
#include "suite/checks/common/reciprocity.h"

#include "suite/checks/common/outcome.h"
#include "suite/checks/common/pair_search.h"
#include "suite/checks/common/skip_reason.h"
#include "suite/numerics/direction.h"
#include "suite/numerics/sobol.h"

#include <math.h>

static const char *get_skip_reason(const contract_t *contract, entry_set_t entries) {
    bool may_refract = contract->transmissions->len > 0 && (entries & ENTRY_BIT(ENTRY_SAMPLE));
    return may_refract ? nullptr : check_describe_missing_entries(entries, ENTRIES_VALUE);
}

// Returns the factor that makes a transmitted f symmetric. The symmetric quantity is f / n², where
// n is the index of refraction on the side of wo, or of wi under importance transport.
static float get_ior_factor(const resolved_properties_t *properties, float cos_o, float cos_i) {
    bool is_inside =
        cos_o * cos_i < 0 && (properties->uses_importance_transport ? cos_i : cos_o) < 0;
    return is_inside ? (float)pow(properties_get_relative_eta(properties, -1), 2) : 1;
}

// Evaluates f |wo.z wi.z|, which needs no division by a cosine for either sc_eval or sc_eval_cos.
static void evaluate_throughput(probe_t *probe, const input_batch_t *inputs,
                                color_batch_t *result) {
    alignas(64) float factor[BATCH_CAPACITY];
    probe_evaluate_value_cos(probe, inputs, result);
    for (size_t i = 0; i < inputs->count; i++)
        factor[i] = inputs->wo.row[2][i] *
                    get_ior_factor(&probe->properties, inputs->wo.row[2][i], inputs->arg.row[2][i]);
    probe_scale_values(inputs->count, result, factor, false, result);
}

batch_comparison_t reciprocity_build_comparison(const test_case_t *test_case,
                                                [[maybe_unused]] const void *context,
                                                const input_batch_t *pairs,
                                                pair_buffers_t *buffers) {
    input_batch_t *swapped_pairs = &buffers->inputs;
    evaluate_throughput(test_case->probe, pairs, &buffers->expected_values);
    input_batch_init(pairs->count, swapped_pairs);
    swapped_pairs->stream = pairs->stream;
    swapped_pairs->wo = pairs->arg;
    swapped_pairs->arg = pairs->wo;
    return (batch_comparison_t){swapped_pairs, evaluate_throughput, &buffers->expected_values, true,
                                pairs};
}

static void test_pairs(const test_case_t *test_case, outcome_t *outcome) {
    if (!(test_case->probe->entries & ENTRIES_VALUE))
        return;
    difference_t worst_difference =
        pair_search_find_worst(test_case, reciprocity_build_comparison, nullptr, outcome);
    float cos_o = outcome->call.wo.v[2], cos_i = outcome->call.arg.v[2];
    double cosine_product = fabs((double)cos_o * cos_i);
    const char *scale_label =
        cos_o * cos_i < 0 && !test_case->probe->properties.is_thin ? "/n²" : "";
    if (outcome->has_call)
        outcome_set_description(outcome, "%sf(wo, wi)%s = %.6g but f(wi, wo)%s = %.6g%s",
                                pair_search_get_description_prefix(test_case), scale_label,
                                worst_difference.expected / cosine_product, scale_label,
                                worst_difference.measured / cosine_product,
                                outcome_format_channel(test_case, worst_difference.channel));
}

enum { SAMPLE_COUNT = 64 };
// Samples of one lobe have the same power, which is at most 1, to within float rounding.
constexpr float SAME_LOBE_POWER_TOLERANCE = 1e-5f;
// One lobe is sampled at 1 times its probability, and two identical lobes at 2 times.
constexpr double MAX_SINGLE_LOBE_FREQUENCY = 1.5;

// Evaluates the fraction of the power that a delta lobe transmits from each view: its weight times
// its probability. Gives NaN if the samples show no such lobe, or more than one.
static void evaluate_refracted_power(probe_t *probe, const input_batch_t *inputs,
                                     color_batch_t *result) {
    SCRATCH(probe->scratch, input_batch_t, sampler_inputs);
    SCRATCH(probe->scratch, sample_batch_t, samples);
    input_batch_init(SAMPLE_COUNT, sampler_inputs);
    sobol_fill_batch(0, SAMPLE_COUNT, &sampler_inputs->arg);
    for (size_t i = 0; i < inputs->count; i++) {
        float cos_o = inputs->wo.row[2][i],
              scale = (float)properties_get_power_scale(&probe->properties, cos_o);
        vec3_batch_fill(vec3_batch_get(&inputs->wo, i), SAMPLE_COUNT, &sampler_inputs->wo);
        probe_draw_samples(probe, sampler_inputs, samples);
        color_t power = {{NAN, NAN, NAN}};
        double lobe_probability = 0, sample_fraction = 0;
        bool is_single_lobe = true;
        for (size_t k = 0; k < SAMPLE_COUNT; k++) {
            if (samples->delta_mask[k] == 0 || samples->wi.row[2][k] * cos_o >= 0)
                continue;
            for (int c = 0; c < CHANNEL_COUNT; c++) {
                float sample_power =
                    samples->outputs.value.row[c][k] * samples->outputs.pdf[k] * scale;
                is_single_lobe &= sample_fraction == 0 ||
                                  fabsf(sample_power - power.v[c]) < SAME_LOBE_POWER_TOLERANCE;
                power.v[c] = sample_power;
            }
            lobe_probability = samples->outputs.pdf[k];
            sample_fraction += 1.0 / SAMPLE_COUNT;
        }
        color_batch_set(is_single_lobe &&
                                sample_fraction < MAX_SINGLE_LOBE_FREQUENCY * lobe_probability
                            ? power
                            : (color_t){{NAN, NAN, NAN}},
                        i, result);
    }
}

// Smooth glass has no eval to compare, so this compares the transmitted power in the two directions
// along one ray.
static void compare_refracted_power(const test_case_t *test_case, outcome_t *outcome) {
    SCRATCH(test_case->probe->scratch, input_batch_t, forward_inputs);
    SCRATCH(test_case->probe->scratch, input_batch_t, reverse_inputs);
    SCRATCH(test_case->probe->scratch, color_batch_t, forward_values);
    const resolved_properties_t *properties = &test_case->probe->properties;
    vec3_t wi = properties_refract_direction(properties, test_case->wo);
    if (fabsf(wi.v[2]) < test_case->min_cosine)
        return;
    input_batch_from_call(&(call_record_t){.wo = test_case->wo, .arg = wi}, forward_inputs);
    input_batch_from_call(&(call_record_t){.wo = wi, .arg = test_case->wo}, reverse_inputs);
    evaluate_refracted_power(test_case->probe, forward_inputs, forward_values);
    if (isnan(forward_values->row[0][0]))
        return;
    difference_t difference = compare_batches(
        test_case->probe,
        &(batch_comparison_t){reverse_inputs, evaluate_refracted_power, forward_values, false,
                              forward_inputs, test_case->tolerance, test_case->check_index, true});
    outcome_t candidate = {.verdict = difference.error > test_case->tolerance ? VERDICT_FAIL
                                                                              : VERDICT_PASS,
                           .value = difference.error};
    outcome_set_description(
        &candidate,
        "the refracted delta lobe carries %.5g of the power, and %.5g along the reversed ray%s",
        difference.expected, difference.measured,
        outcome_format_channel(test_case, difference.channel));
    outcome_merge(test_case, &candidate, outcome);
}

static void run_view_case(const test_case_t *test_case, outcome_t *outcome) {
    const resolved_properties_t *properties = &test_case->probe->properties;
    test_pairs(test_case, outcome);
    if (properties->transmits && (test_case->probe->entries & ENTRY_BIT(ENTRY_SAMPLE)) &&
        !properties->is_stochastic && !properties->has_approximate_pdf)
        compare_refracted_power(test_case, outcome);
}

const check_t check_reciprocity = {
    .id = "reciprocity",
    .summary = "f(wo, wi) = f(wi, wo), with the squared indices in transmission",
    .unit = "relative error",
    .order = 50,
    // Empirical: far above float rounding, and well below a visible change.
    .tolerance = 1e-3,
    .get_skip_reason = get_skip_reason,
    .no_outcome_reason = "define sc_eval",
    .is_symmetric = true,
    .run_case = {[TEST_CASE_VIEW] = run_view_case, [TEST_CASE_RANDOM] = test_pairs},
    .hint_mask =
        HINT_TRANSPORT_MODE | HINT_INVERTED_IOR | HINT_COSINE | HINT_PEAK_QUANTIZATION | HINT_Y_UP,
    .plot_kind = CHECK_PLOT_RECIPROCITY,
    .is_fraction = true,
};
