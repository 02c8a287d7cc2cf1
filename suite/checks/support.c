// Checks the support of f and of the pdf: f is zero where a sidedness claim requires it, and the
// pdf is not zero or negligible where f carries energy.
#include "suite/checks/check.h"
#include "suite/checks/common/outcome.h"
#include "suite/checks/common/refine.h"
#include "suite/checks/common/skip_reason.h"
#include "suite/numerics/direction.h"
#include "suite/numerics/direction_sampling.h"
#include "suite/numerics/sobol.h"
#include "suite/probes/area_lights.h"
#include "suite/probes/input_generation.h"

#include <math.h>

static const char *get_skip_reason(const contract_t *contract, entry_set_t entries) {
    bool has_sidedness_claim = contract_has_claim(contract, CLAIM_ONE_SIDED) ||
                               contract_has_claim(contract, CLAIM_TWO_SIDED);
    if (has_sidedness_claim && entry_set_has_sample_weights(entries))
        return nullptr;
    return check_describe_missing_entries(entries,
                                          ENTRIES_VALUE | (has_sidedness_claim ? 0 : ENTRIES_PDF));
}

static estimate_t estimate_unsampled_energy(const test_case_t *test_case, int channel) {
    (void)channel;
    return view_estimate_integral(test_case->view, COMPONENT_UNSAMPLED);
}

static estimate_t estimate_leaked_energy(const test_case_t *test_case, int channel) {
    (void)channel;
    return view_estimate_leaked_energy(test_case->view);
}

// Tests that the sampler returns no weight for a view from below a one-sided surface.
static void test_back_face_samples(const test_case_t *test_case, outcome_t *outcome) {
    const input_batch_t *inputs;
    const sample_batch_t *samples = view_get_pilot_samples(test_case->view, &inputs);
    double albedo = 0, max_weight = 0;
    call_record_t call = {};
    for (size_t i = 0; i < inputs->count; i++) {
        color_t weight = color_batch_get(&samples->outputs.value, i);
        double max_component =
            samples->outputs.pdf[i] > 0 ? fmaxf(weight.v[0], fmaxf(weight.v[1], weight.v[2])) : 0;
        albedo += isfinite(max_component) ? max_component / (double)inputs->count : 0;
        if (max_component > max_weight) {
            max_weight = max_component;
            call = probe_get_call_record(test_case->probe, ENTRIES_SAMPLER, inputs, i);
        }
    }
    outcome_update_worst(test_case, albedo, &call, outcome,
                         "from under a one-sided surface, the samples carry an albedo of %.4g",
                         albedo);
}

static double compute_mean_value(const test_case_t *test_case, const input_batch_t *pairs) {
    SCRATCH(test_case->probe->scratch, color_batch_t, value);
    probe_evaluate_value_cos(test_case->probe, pairs, value);
    double sum = 0;
    for (size_t i = 0; i < pairs->count; i++)
        sum += fmaxf(value->row[0][i], fmaxf(value->row[1][i], value->row[2][i]));
    return sum / (double)pairs->count;
}

// Estimates the albedo at the view `wo` from one batch of values, or else of sample weights.
static double estimate_albedo_roughly(const test_case_t *test_case, vec3_t wo) {
    SCRATCH(test_case->probe->scratch, input_batch_t, inputs);
    SCRATCH(test_case->probe->scratch, sample_batch_t, samples);
    input_batch_init(BATCH_MAX, inputs);
    inputs_generate_views(test_case->probe, &wo, test_case->min_cosine, test_case->seed, BATCH_MAX,
                          inputs);
    sobol_fill_batch(sobol_create_stream(test_case->seed, 0), BATCH_MAX, &inputs->arg);
    if (test_case->probe->entries & ENTRIES_VALUE) {
        direction_sample_batch(DIRECTIONS_UNIFORM, test_case->min_cosine, 0, BATCH_MAX,
                               &inputs->arg, nullptr, &inputs->arg);
        return 2 * M_PI * compute_mean_value(test_case, inputs);
    }
    probe_draw_samples(test_case->probe, inputs, samples);
    double sum = 0;
    for (size_t i = 0; i < BATCH_MAX; i++) {
        color_t weight = color_batch_get(&samples->outputs.value, i);
        if (samples->outputs.pdf[i] > 0)
            sum += fmaxf(weight.v[0], fmaxf(weight.v[1], weight.v[2]));
    }
    return sum / BATCH_MAX;
}

// Tests that the back of a two-sided surface is not black if its front reflects. The two may differ
// otherwise.
static void test_two_sided_back_face(const test_case_t *test_case, outcome_t *outcome) {
    for (int c = 0; c < CHANNEL_COUNT; c++)
        if (view_estimate_albedo(test_case->view, c).value != 0)
            return;
    double front_albedo =
        fmin(estimate_albedo_roughly(test_case, direction_fold_to_upper(test_case->wo)), 1);
    outcome_t candidate = {.verdict =
                               front_albedo > test_case->tolerance ? VERDICT_FAIL : VERDICT_PASS,
                           .value = front_albedo};
    outcome_set_description(
        &candidate, "the back reflects nothing, though the surface is claimed to be two-sided");
    outcome_merge(test_case, &candidate, outcome);
}

static void test_lights_below_horizon(const test_case_t *test_case, outcome_t *outcome) {
    SCRATCH(test_case->probe->scratch, input_batch_t, inputs);
    const color_batch_t *light_values = &test_case->probe->scratch_outputs.value;
    input_batch_init(0, inputs);
    area_lights_generate_for_view(test_case->wo, -1, test_case->seed, inputs);
    probe_call_entry(test_case->probe, ENTRY_AREA_LIGHT, inputs,
                     &test_case->probe->scratch_outputs);
    for (size_t i = 0; i < inputs->count; i++) {
        call_record_t call =
            probe_get_call_record(test_case->probe, ENTRY_BIT(ENTRY_AREA_LIGHT), inputs, i);
        for (int c = 0; c < CHANNEL_COUNT; c++) {
            float value = light_values->row[c][i];
            if (isfinite(value))
                outcome_update_worst(test_case, fabsf(value), &call, outcome,
                                     "sc_area_light gives %.4g for a quad wholly under the surface",
                                     value);
        }
    }
}

static void run_view_case(const test_case_t *test_case, outcome_t *outcome) {
    const resolved_properties_t *properties = &test_case->probe->properties;
    bool is_below_surface = test_case->wo.v[2] < 0,
         is_one_sided_back_face = is_below_surface && properties->is_one_sided;
    bool has_eval = test_case->probe->entries & ENTRIES_VALUE;
    // Without eval, only the samples from below are tested. sample-values tests their directions.
    if (!has_eval && is_below_surface && !properties->transmits)
        outcome->verdict = VERDICT_PASS;
    // An approximate or stochastic pdf may be zero at individual points.
    if (has_eval && (test_case->probe->entries & ENTRIES_PDF) && !is_one_sided_back_face &&
        !properties->has_approximate_pdf && !properties->is_stochastic) {
        estimate_t estimate = refine_until_decided(
            test_case,
            &(estimator_t){estimate_unsampled_energy, 1, COMPONENT_BIT(COMPONENT_UNSAMPLED)},
            outcome);
        outcome_set_description(
            outcome, "an albedo of %.4g lies where the pdf is zero or negligible", estimate.value);
    }
    if (has_eval && (properties->is_one_sided || properties->is_two_sided)) {
        outcome_t leak_outcome;
        estimate_t estimate = refine_until_decided(
            test_case, &(estimator_t){estimate_leaked_energy, 1, COMPONENTS_ALBEDO}, &leak_outcome);
        outcome_set_description(&leak_outcome, "an albedo of %.4g lies %s", estimate.value,
                                is_one_sided_back_face ? "behind a one-sided surface"
                                                       : "across a surface that does not transmit");
        outcome_merge(test_case, &leak_outcome, outcome);
        if (!is_below_surface && (test_case->probe->entries & ENTRY_BIT(ENTRY_AREA_LIGHT)))
            test_lights_below_horizon(test_case, outcome);
    }
    if (is_one_sided_back_face && (test_case->probe->entries & ENTRY_BIT(ENTRY_SAMPLE)))
        test_back_face_samples(test_case, outcome);
    if (is_below_surface && properties->is_two_sided)
        test_two_sided_back_face(test_case, outcome);
}

const check_t check_support = {
    .id = "support",
    .summary = "zero where declared zero; the pdf is above zero wherever f is",
    .unit = "energy affected",
    .order = 40,
    // Empirical: tighter than the energy checks, because the correct integral is exactly 0.
    .tolerance = 1e-4,
    .get_skip_reason = get_skip_reason,
    .no_outcome_reason = "give an exact pdf",
    .integrand_mask = COMPONENT_BIT(COMPONENT_UNSAMPLED) | COMPONENTS_ALBEDO,
    .is_expensive = true,
    .tests_back_face = true,
    .run_case[TEST_CASE_VIEW] = run_view_case,
    .hint_mask = HINT_Y_UP,
};
