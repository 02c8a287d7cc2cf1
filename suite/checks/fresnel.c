// Checks the range, the limits and the symmetry of sc_fresnel, and that delta lobes follow it.
#include "suite/checks/check.h"
#include "suite/checks/common/delta_fresnel.h"
#include "suite/checks/common/outcome.h"
#include "suite/numerics/direction.h"
#include "suite/numerics/random.h"

#include <math.h>

enum { COSINE_COUNT = 256 };

static const char SKIP_REASON[] = "define sc_fresnel";

static const char *get_skip_reason(const contract_t *contract, entry_set_t entries) {
    bool may_expect_delta_lobes =
        (entries & ENTRY_BIT(ENTRY_SAMPLE)) && expectations_is_role_declared(contract, REF_FRESNEL);
    return (entries & ENTRY_BIT(ENTRY_FRESNEL)) || may_expect_delta_lobes ? nullptr : SKIP_REASON;
}

static vec3_t make_direction(double cosine) {
    return direction_normalize(sqrt(1 - cosine * cosine), 0, cosine);
}

// Generates stratified cosines. Item 0 is grazing incidence, and item 1 is normal incidence.
static void generate_cosines(const test_case_t *test_case, input_batch_t *inputs) {
    uint64_t random_state = test_case->seed;
    input_batch_init(COSINE_COUNT, inputs);
    vec3_batch_fill((vec3_t){}, COSINE_COUNT, &inputs->arg);
    for (size_t i = 0; i < COSINE_COUNT; i++) {
        double cosine = i < 2 ? (double)i : ((double)i + random_next(&random_state)) / COSINE_COUNT;
        vec3_batch_set(make_direction(i > 1 && i % 2 && test_case->probe->properties.transmits
                                          ? -cosine
                                          : cosine),
                       i, &inputs->wo);
    }
}

static void test_range(const test_case_t *test_case, const input_batch_t *inputs,
                       const output_batch_t *outputs, outcome_t *outcome) {
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        const float *f = outputs->value.row[c];
        // Index-matched media reflect nothing at any angle, so F need not be 1 at grazing
        // incidence. The thresholds are empirical; F grows with the angle, so the one at a cosine
        // of 1/8 is larger.
        bool is_index_matched = fabsf(f[1]) < 1e-9f && fabsf(f[COSINE_COUNT / 8]) < 1e-6f;
        for (size_t i = 0; i < COSINE_COUNT; i++) {
            call_record_t call =
                probe_get_call_record(test_case->probe, ENTRY_BIT(ENTRY_FRESNEL), inputs, i);
            if (!isfinite(f[i]))
                continue;
            outcome_update_worst(test_case, fmax(fmaxf(f[i] - 1, -f[i]), 0), &call, outcome,
                                 "F = %.6g%s, outside [0, 1]", f[i],
                                 outcome_format_channel(test_case, c));
            if (i == 0 && !is_index_matched && test_case->probe->properties.eta != 1)
                outcome_update_worst(test_case, fabsf(f[i] - 1), &call, outcome,
                                     "F = %.6g at grazing incidence%s, not 1", f[i],
                                     outcome_format_channel(test_case, c));
        }
    }
}

// Compares F with its value along the reversed ray, at both ends of the interval that rounding
// allows. Past the critical angle, F must be 1.
static void test_reversed_ray(const test_case_t *test_case, const input_batch_t *inputs,
                              const output_batch_t *outputs, outcome_t *outcome) {
    SCRATCH(test_case->probe->scratch, input_batch_t, reversed_inputs);
    SCRATCH(test_case->probe->scratch, output_batch_t, lower_outputs);
    SCRATCH(test_case->probe->scratch, output_batch_t, upper_outputs);
    double cos2[COSINE_COUNT];
    input_batch_init(COSINE_COUNT, reversed_inputs);
    vec3_batch_fill((vec3_t){}, COSINE_COUNT, &reversed_inputs->arg);
    for (int bound_index = 0; bound_index < 2; bound_index++) {
        for (size_t i = 0; i < COSINE_COUNT; i++) {
            float cosine = inputs->wo.row[2][i];
            double rounding_margin =
                properties_get_cos2_tolerance(&test_case->probe->properties, cosine);
            cos2[i] = properties_get_refracted_cos2(&test_case->probe->properties, cosine);
            double perturbed_cos2 =
                CLAMP(cos2[i] + (bound_index ? rounding_margin : -rounding_margin), 1e-12, 1);
            vec3_batch_set(make_direction(-copysign(sqrt(perturbed_cos2), cosine)), i,
                           &reversed_inputs->wo);
        }
        probe_call_entry(test_case->probe, ENTRY_FRESNEL, reversed_inputs,
                         bound_index ? upper_outputs : lower_outputs);
    }
    for (size_t i = 1; i < COSINE_COUNT; i++) {
        call_record_t call =
            probe_get_call_record(test_case->probe, ENTRY_BIT(ENTRY_FRESNEL), inputs, i);
        // Close to the critical angle, rounding decides whether the ray refracts.
        for (int c = 0; c < CHANNEL_COUNT && fabs(cos2[i]) > 10 * COS2_ROUNDING; c++) {
            float f = outputs->value.row[c][i], lower_bound_value = lower_outputs->value.row[c][i],
                  upper_bound_value = upper_outputs->value.row[c][i];
            if (cos2[i] < 0 && isfinite(f))
                outcome_update_worst(test_case, fabsf(f - 1), &call, outcome,
                                     "F = %.6g past the critical angle%s, not 1", f,
                                     outcome_format_channel(test_case, c));
            else if (isfinite(f + lower_bound_value + upper_bound_value))
                outcome_update_worst(test_case,
                                     fmax(fmaxf(f - fmaxf(lower_bound_value, upper_bound_value),
                                                fminf(lower_bound_value, upper_bound_value) - f),
                                          0),
                                     &call, outcome, "F = %.6g, but %.6g along the reversed ray%s",
                                     f, (lower_bound_value + upper_bound_value) / 2,
                                     outcome_format_channel(test_case, c));
        }
    }
}

static void test_sc_fresnel(const test_case_t *test_case, outcome_t *outcome) {
    SCRATCH(test_case->probe->scratch, input_batch_t, inputs);
    SCRATCH(test_case->probe->scratch, output_batch_t, outputs);
    generate_cosines(test_case, inputs);
    probe_call_entry(test_case->probe, ENTRY_FRESNEL, inputs, outputs);
    test_range(test_case, inputs, outputs, outcome);
    if (test_case->probe->properties.transmits)
        test_reversed_ray(test_case, inputs, outputs, outcome);
}

static void run_random_case(const test_case_t *test_case, outcome_t *outcome) {
    if (test_case->probe->entries & ENTRY_BIT(ENTRY_FRESNEL))
        test_sc_fresnel(test_case, outcome);
    delta_fresnel_test(test_case, outcome);
}

const check_t check_fresnel = {
    .id = "fresnel",
    .summary = "F is in [0, 1], 1 at grazing and past the critical angle, and the same both ways",
    .unit = "difference",
    .order = 170,
    // Empirical: far above float rounding, and well below a visible change.
    .tolerance = 1e-3,
    .get_skip_reason = get_skip_reason,
    .no_outcome_reason = SKIP_REASON,
    .run_case[TEST_CASE_RANDOM] = run_random_case,
    .hint_mask = HINT_TRANSPORT_MODE | HINT_INVERTED_IOR | HINT_Y_UP,
    .plot_kind = CHECK_PLOT_FRESNEL,
};
