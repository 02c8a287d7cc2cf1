// Checks that sc_refract and delta samples obey the law of reflection and Snell's law.
#include "suite/checks/check.h"
#include "suite/checks/common/outcome.h"
#include "suite/numerics/direction.h"
#include "suite/probes/input_generation.h"

#include <math.h>

static const char SKIP_REASON[] = "define sc_refract with 'transmits', or sample a delta lobe";

static const char *get_skip_reason(const contract_t *contract, entry_set_t entries) {
    (void)contract;
    return entries & (ENTRY_BIT(ENTRY_REFRACT) | ENTRY_BIT(ENTRY_SAMPLE)) ? nullptr : SKIP_REASON;
}

// Returns the angle between `a` and the unit vector `b`. The chord keeps its precision at small
// angles, where acos does not.
static double compute_angle(vec3_t a, vec3_t b) {
    double scale = 1 / direction_get_length(a), chord_squared = 0;
    for (int c = 0; c < VEC3_SIZE; c++)
        chord_squared += pow(a.v[c] * scale - b.v[c], 2);
    return 2 * asin(fmin(sqrt(chord_squared) / 2, 1));
}

static void test_refracted_direction(const test_case_t *test_case, const call_record_t *call,
                                     vec3_t wi, outcome_t *outcome) {
    const resolved_properties_t *properties = &test_case->probe->properties;
    double cos2 = properties_get_refracted_cos2(properties, call->wo.v[2]);
    double rounding_margin = properties_get_cos2_tolerance(properties, call->wo.v[2]);
    bool is_zero_vector = direction_get_length(wi) == 0;
    const char *symbol = ENTRIES[call->entry].symbol;
    if (fabs(cos2) <= rounding_margin || (is_zero_vector && cos2 < 0)) {
        outcome_update_worst(test_case, 0, call, outcome, "%s", "");
    } else if (is_zero_vector || cos2 < 0) {
        outcome_update_worst(test_case, M_PI_2, call, outcome,
                             is_zero_vector ? "%s gave no direction below the critical angle"
                                            : "%s transmits past the critical angle",
                             symbol);
    } else {
        vec3_t expected_wi = properties_refract_direction(properties, call->wo);
        double angle = compute_angle(wi, expected_wi),
               rounding_angle = sqrt(cos2) - sqrt(cos2 - rounding_margin);
        outcome_update_worst(test_case, fmax(angle - rounding_angle, 0), call, outcome,
                             "%s gave a direction at %.2f°, %.3g rad from Snell's at %.2f°", symbol,
                             direction_get_theta(wi) * 180 / M_PI, angle,
                             direction_get_theta(expected_wi) * 180 / M_PI);
    }
}

static void test_delta_samples(const test_case_t *test_case, const input_batch_t *inputs,
                               const sample_batch_t *samples, outcome_t *outcome) {
    for (size_t i = 0; i < inputs->count; i++) {
        vec3_t wi = vec3_batch_get(&samples->outputs.direction, i);
        color_t weight = color_batch_get(&samples->outputs.value, i);
        bool has_weight = weight.v[0] != 0 || weight.v[1] != 0 || weight.v[2] != 0;
        if (!samples->outputs.delta[i] || !(samples->outputs.pdf[i] > 0) || !has_weight ||
            !isfinite(direction_get_length(wi)))
            continue;
        call_record_t call = input_batch_get_call(inputs, ENTRY_SAMPLE, i, samples->used_random);
        call.cos_i = wi.v[2];
        if (direction_get_length(wi) == 0) {
            outcome_update_worst(
                test_case, M_PI_2, &call, outcome,
                "a delta sample has a weight, and the zero vector for its direction");
        } else if (wi.v[2] * call.wo.v[2] > 0) {
            double angle =
                compute_angle(wi, (vec3_t){{-call.wo.v[0], -call.wo.v[1], call.wo.v[2]}});
            outcome_update_worst(test_case, angle, &call, outcome,
                                 "a delta sample is %.3g rad from the mirror direction", angle);
        } else if (test_case->probe->properties.transmits) {
            test_refracted_direction(test_case, &call, wi, outcome);
        }
    }
}

static void test_sc_refract(const test_case_t *test_case, input_batch_t *inputs,
                            outcome_t *outcome) {
    SCRATCH(test_case->probe->scratch, output_batch_t, outputs);
    const resolved_properties_t *properties = &test_case->probe->properties;
    if (!(test_case->probe->entries & ENTRY_BIT(ENTRY_REFRACT)) ||
        (isnan(properties->eta) && !properties->is_thin))
        return;
    probe_fold_directions(test_case->probe, ENTRY_REFRACT, inputs);
    probe_call_entry(test_case->probe, ENTRY_REFRACT, inputs, outputs);
    for (size_t i = 0; i < inputs->count; i++) {
        call_record_t call =
            probe_get_call_record(test_case->probe, ENTRY_BIT(ENTRY_REFRACT), inputs, i);
        vec3_t wi = vec3_batch_get(&outputs->direction, i);
        if (isfinite(direction_get_length(wi)))
            test_refracted_direction(test_case, &call, wi, outcome);
    }
}

static void run_random_case(const test_case_t *test_case, outcome_t *outcome) {
    SCRATCH(test_case->probe->scratch, input_batch_t, inputs);
    SCRATCH(test_case->probe->scratch, sample_batch_t, samples);
    input_batch_init(BATCH_MAX, inputs);
    inputs_generate_views(test_case->probe, nullptr, test_case->min_cosine, test_case->seed,
                          BATCH_MAX, inputs);
    if (test_case->probe->entries & ENTRY_BIT(ENTRY_SAMPLE)) {
        inputs_generate_random_numbers(test_case->seed, inputs);
        probe_draw_samples(test_case->probe, inputs, samples);
        test_delta_samples(test_case, inputs, samples, outcome);
    }
    test_sc_refract(test_case, inputs, outcome);
}

const check_t check_refraction = {
    .id = "refraction",
    .summary = "sc_refract and delta samples obey the mirror law and Snell's",
    .unit = "radians",
    .order = 180,
    // Empirical: far above the rounding of a float direction, and only 0.06 degrees.
    .tolerance = 1e-3,
    .get_skip_reason = get_skip_reason,
    .no_outcome_reason = SKIP_REASON,
    .run_case[TEST_CASE_RANDOM] = run_random_case,
    .hint_mask = HINT_Y_UP,
};
