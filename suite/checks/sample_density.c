// Checks that the samples are distributed according to the pdf.
#include "suite/checks/check.h"
#include "suite/checks/common/outcome.h"
#include "suite/checks/common/refine.h"
#include "suite/checks/common/skip_reason.h"

static const char *get_skip_reason(const contract_t *contract, entry_set_t entries) {
    (void)contract;
    return check_describe_missing_entries(entries, ENTRIES_SAMPLER | ENTRIES_PDF);
}

static estimate_t estimate_density_mismatch(const test_case_t *test_case, int channel) {
    (void)channel;
    return view_estimate_mismatch(test_case->view, COMPONENT_PDF, true);
}

static void run_view_case(const test_case_t *test_case, outcome_t *outcome) {
    if (test_case->probe->properties.has_approximate_pdf)
        return;
    estimate_t estimate = refine_until_decided(
        test_case, &(estimator_t){estimate_density_mismatch, 1, COMPONENT_BIT(COMPONENT_PDF), true},
        outcome);
    outcome_set_description(outcome, "a region holds %.5f of the samples, and %.5f of the pdf",
                            estimate.sampled, estimate.integrated);
}

const check_t check_sample_density = {
    .id = "sample-density",
    .summary = "the samples follow the pdf",
    .unit = "probability misplaced",
    .order = 110,
    // Empirical: a smaller value detects smaller mismatches, but needs more samples.
    .tolerance = 5e-4,
    .get_skip_reason = get_skip_reason,
    .no_outcome_reason = "give an exact pdf",
    .is_expensive = true,
    .integrand_mask = COMPONENT_BIT(COMPONENT_PDF),
    .run_case[TEST_CASE_VIEW] = run_view_case,
    .hint_mask = HINTS_NORMALIZATION | HINT_JACOBIAN | HINT_SAMPLER_PARAMETER,
    .tested_term = TERM_PDF,
    .plot_kind = CHECK_PLOT_HISTOGRAM,
};
