// Checks that sc_albedo equals the integrated albedo, or the declared one if there is nothing to
// integrate.
#include "suite/checks/common/energy.h"
#include "suite/checks/common/outcome.h"
#include "suite/checks/common/refine.h"

#include <math.h>

static const char *get_skip_reason(const contract_t *contract, entry_set_t entries) {
    if (!(entries & ENTRY_BIT(ENTRY_ALBEDO)))
        return "define sc_albedo";
    return expectations_is_role_declared(contract, REF_ALBEDO) ||
                   contract_has_claim(contract, CLAIM_LOSSLESS)
               ? nullptr
               : energy_get_skip_reason(contract, entries);
}

static double evaluate_reported_albedo(const test_case_t *test_case, int channel) {
    SCRATCH(test_case->probe->scratch, input_batch_t, inputs);
    input_batch_from_call(&(call_record_t){.wo = test_case->wo}, inputs);
    probe_call_entry(test_case->probe, ENTRY_ALBEDO, inputs, &test_case->probe->scratch_outputs);
    return test_case->probe->scratch_outputs.value.row[channel][0];
}

// Compares sc_albedo with the albedo that `claim lossless` or the `expect` lines give. The fraction
// that a line's `within` accepts is not counted.
static void compare_with_declared_albedo(const test_case_t *test_case, outcome_t *outcome) {
    const probe_t *probe = test_case->probe;
    bool is_lossless =
        properties_has_claim(&probe->properties, CLAIM_LOSSLESS, test_case->wo.v[2], NAN);
    for (int k = 0; k < CHANNEL_COUNT * (1 + is_lossless); k++) {
        int channel = k % CHANNEL_COUNT;
        bool is_model = k < CHANNEL_COUNT;
        double expected = is_model ? energy_get_expected_albedo(test_case, channel) : 1,
               reported = evaluate_reported_albedo(test_case, channel),
               margin = is_model ? expectations_get_tolerance(&probe->expectations, REF_ALBEDO, 0) *
                                       fmax(expected, reported)
                                 : 0;
        if (!isfinite(expected + reported))
            continue;
        outcome_t candidate = {.value = fmax(fabs(reported - expected) - margin, 0)};
        candidate.verdict = candidate.value > test_case->tolerance ? VERDICT_FAIL : VERDICT_PASS;
        outcome_set_description(&candidate, "sc_albedo gives %.4f%s, and %.4f is expected",
                                reported, outcome_format_channel(test_case, channel), expected);
        outcome_merge(test_case, &candidate, outcome);
    }
}

static estimate_t estimate_albedo_difference(const test_case_t *test_case, int channel) {
    double reported_albedo = evaluate_reported_albedo(test_case, channel);
    estimate_t albedo = view_estimate_albedo(test_case->view, channel);
    albedo.sampled = reported_albedo;
    // The check `finite` reports a non-finite output.
    albedo.value = isfinite(reported_albedo) ? fabs(albedo.value - reported_albedo) : 0;
    return albedo;
}

static void run_view_case(const test_case_t *test_case, outcome_t *outcome) {
    if (energy_get_skip_reason(nullptr, test_case->probe->entries)) {
        compare_with_declared_albedo(test_case, outcome);
        return;
    }
    estimate_t estimate = refine_until_decided(
        test_case, &(estimator_t){estimate_albedo_difference, CHANNEL_COUNT, COMPONENTS_ALBEDO},
        outcome);
    outcome_set_description(outcome, "sc_albedo gives %.4f, and the albedo is %.4f%s",
                            estimate.sampled, estimate.integrated,
                            outcome_format_channel(test_case, estimate.channel));
}

const check_t check_albedo_table = {
    .id = "albedo-table",
    .summary = "sc_albedo equals the albedo",
    .unit = "difference",
    .order = 190,
    // Empirical: it leaves room for the interpolation error of a baked table.
    .tolerance = 1e-2,
    .get_skip_reason = get_skip_reason,
    .integrand_mask = COMPONENTS_ALBEDO,
    .run_case[TEST_CASE_VIEW] = run_view_case,
    .is_searchable = true,
    .tests_approximation = true,
    .hint_mask = HINTS_VALUE_SCALE | HINT_PEAK_CLAMPING | HINT_Y_UP,
};
