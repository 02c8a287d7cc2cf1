// Checks that the sampler is unbiased: in each region, its weights sum to the integral of f cos.
#include "suite/checks/check.h"
#include "suite/checks/common/outcome.h"
#include "suite/checks/common/refine.h"
#include "suite/checks/common/skip_reason.h"

static const char *get_skip_reason(const contract_t *contract, entry_set_t entries) {
    (void)contract;
    bool is_direction_only = entries & ENTRY_BIT(ENTRY_DIRECTION);
    return check_describe_missing_entries(entries, ENTRIES_VALUE | ENTRIES_SAMPLER |
                                                       (is_direction_only ? ENTRIES_PDF : 0));
}

static estimate_t estimate_weight_mismatch(const test_case_t *test_case, int channel) {
    estimate_t mismatch = view_estimate_mismatch(test_case->view, COMPONENT_CAPPED + channel, true);
    mismatch.channel = channel;
    return mismatch;
}

static void run_view_case(const test_case_t *test_case, outcome_t *outcome) {
    estimate_t estimate = refine_until_decided(
        test_case, &(estimator_t){estimate_weight_mismatch, CHANNEL_COUNT, COMPONENTS_CAPPED, true},
        outcome);
    outcome_set_description(outcome, "over a region the weights add up to %.5f, and eval to %.5f%s",
                            estimate.sampled, estimate.integrated,
                            outcome_format_channel(test_case, estimate.channel));
}

const check_t check_sample_albedo = {
    .id = "sample-albedo",
    .summary = "the weights add up to the integral of eval, region by region",
    .unit = "difference",
    .order = 130,
    // Empirical: looser than that of `sample-density`, because weights add variance.
    .tolerance = 2e-3,
    .get_skip_reason = get_skip_reason,
    .is_expensive = true,
    .integrand_mask = COMPONENTS_CAPPED,
    .run_case[TEST_CASE_VIEW] = run_view_case,
    .hint_mask = HINT_PEAK_QUANTIZATION | HINT_Y_UP,
};
