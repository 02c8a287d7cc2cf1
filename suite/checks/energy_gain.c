// Checks energy conservation: the albedo is at most 1.
#include "suite/checks/common/energy.h"
#include "suite/checks/common/outcome.h"
#include "suite/checks/common/refine.h"

static estimate_t estimate_energy_gain(const test_case_t *test_case, int channel) {
    estimate_t albedo = view_estimate_albedo(test_case->view, channel);
    albedo.value -= 1;
    return albedo;
}

static void run_view_case(const test_case_t *test_case, outcome_t *outcome) {
    estimate_t estimate = refine_until_decided(
        test_case, &(estimator_t){estimate_energy_gain, CHANNEL_COUNT, COMPONENTS_ALBEDO}, outcome);
    outcome_set_description(outcome, "the albedo is %.5f ± %.1g%s", 1 + estimate.value,
                            outcome->error, outcome_format_channel(test_case, estimate.channel));
}

const check_t check_energy_gain = {
    .id = "energy-gain",
    .summary = "the albedo is at most 1 in each channel",
    .unit = "albedo - 1",
    .order = 60,
    // Empirical: several times the error of the cubature, and well below a visible change.
    .tolerance = 1e-3,
    .get_skip_reason = energy_get_skip_reason,
    .integrand_mask = COMPONENTS_ALBEDO,
    .run_case[TEST_CASE_VIEW] = run_view_case,
    .is_searchable = true,
    .hint_mask = HINTS_VALUE_SCALE,
    .albedo_limit = ALBEDO_LIMIT_UPPER,
    .plot_kind = CHECK_PLOT_ALBEDO,
};
