// Checks that the albedo is at least what `claim lossless` or an `expect` line declares.
#include "suite/checks/common/energy.h"
#include "suite/checks/common/outcome.h"
#include "suite/checks/common/refine.h"

#include <math.h>

static const char *get_skip_reason(const contract_t *contract, entry_set_t entries) {
    bool has_expected_albedo =
        contract_has_claim(contract, CLAIM_LOSSLESS) ||
        expectations_is_role_declared(contract, REF_ALBEDO) ||
        (expectations_is_role_declared(contract, REF_BRDF) && (entries & ENTRIES_VALUE));
    return has_expected_albedo ? energy_get_skip_reason(contract, entries)
                               : "declare 'claim lossless', or 'expect' a model";
}

// Returns the albedo of the expected model. The subject's view estimator has one component for the
// model, so a colored model is integrated in `model_view`, to a quarter of the tolerance.
static estimate_t estimate_model_albedo(const test_case_t *test_case, int channel) {
    if (!expectations_has_color(&test_case->probe->expectations))
        return view_estimate_integral(test_case->view, COMPONENT_EXPECTED);
    estimate_t albedo;
    do
        albedo = view_estimate_integral(test_case->model_view, COMPONENT_ALBEDO + channel);
    while (albedo.error > test_case->tolerance / 4 &&
           view_refine_estimate(test_case->model_view, &albedo));
    return albedo;
}

// Returns the albedo that the claims and `expect` lines require at this view, or NaN if they
// require none. The `within` margin of an `expect` line lowers it by that fraction.
static estimate_t estimate_expected_albedo(const test_case_t *test_case, int channel) {
    const expectations_t *expectations = &test_case->probe->expectations;
    if (properties_has_claim(&test_case->probe->properties, CLAIM_LOSSLESS, test_case->wo.v[2],
                             NAN))
        return (estimate_t){.value = 1};
    double expected_albedo = energy_get_expected_albedo(test_case, channel);
    if (!isnan(expected_albedo))
        return (estimate_t){.value = expected_albedo *
                                     (1 - expectations_get_tolerance(expectations, REF_ALBEDO, 0))};
    if (!expectations_has_role(expectations, REF_BRDF) ||
        !(test_case->probe->entries & ENTRIES_VALUE))
        return (estimate_t){.value = NAN};
    estimate_t albedo = estimate_model_albedo(test_case, channel);
    albedo.value *= 1 - expectations_get_tolerance(expectations, REF_BRDF, 0);
    return albedo;
}

static estimate_t estimate_energy_loss(const test_case_t *test_case, int channel) {
    estimate_t albedo = view_estimate_albedo(test_case->view, channel),
               expected = estimate_expected_albedo(test_case, channel);
    albedo.sampled = expected.value;
    albedo.value = expected.value - albedo.value;
    albedo.error += expected.error;
    return albedo;
}

static void run_view_case(const test_case_t *test_case, outcome_t *outcome) {
    if (expectations_has_color(&test_case->probe->expectations))
        view_configure(test_case->model_view,
                       &(view_config_t){test_case->probe, test_case->wo, test_case->seed,
                                        COMPONENTS_ALBEDO,
                                        .integrand = probe_evaluate_expected_cos});
    if (isnan(estimate_expected_albedo(test_case, 0).value))
        return;
    estimate_t estimate = refine_until_decided(
        test_case, &(estimator_t){estimate_energy_loss, CHANNEL_COUNT, COMPONENTS_ALBEDO}, outcome);
    outcome_set_description(outcome, "the albedo is %.5f ± %.1g%s, and should be %.5g",
                            estimate.integrated, outcome->error,
                            outcome_format_channel(test_case, estimate.channel), estimate.sampled);
}

const check_t check_energy_loss = {
    .id = "energy-loss",
    .summary = "the albedo is 1 if that is claimed, or as high as the expected model's",
    .unit = "albedo lost",
    .order = 70,
    // Empirical: several times the error of the cubature, and well below a visible change.
    .tolerance = 1e-3,
    .get_skip_reason = get_skip_reason,
    .integrand_mask = COMPONENTS_ALBEDO | COMPONENT_BIT(COMPONENT_EXPECTED),
    .run_case[TEST_CASE_VIEW] = run_view_case,
    .is_searchable = true,
    .hint_mask = HINTS_VALUE_SCALE | HINT_PEAK_CLAMPING | HINT_Y_UP,
    .albedo_limit = ALBEDO_LIMIT_LOWER,
    .plot_kind = CHECK_PLOT_ALBEDO,
    .is_fraction = true,
};
