// Checks that the pdf integrates to the fraction of valid samples that are not from a delta lobe.
#include "suite/checks/check.h"
#include "suite/checks/common/outcome.h"
#include "suite/checks/common/refine.h"
#include "suite/checks/common/skip_reason.h"

static const char *get_skip_reason(const contract_t *contract, entry_set_t entries) {
    (void)contract;
    return entries & ENTRIES_PDF
               ? nullptr
               : check_describe_missing_entries(entries, ENTRIES_SAMPLER | ENTRIES_PDF);
}

static estimate_t estimate_sample_mismatch(const test_case_t *test_case, int channel) {
    (void)channel;
    return view_estimate_mismatch(test_case->view, COMPONENT_PDF, false);
}

static estimate_t estimate_excess_mass(const test_case_t *test_case, int channel) {
    (void)channel;
    estimate_t mass = view_estimate_integral(test_case->view, COMPONENT_PDF);
    mass.value -= 1;
    return mass;
}

static void run_view_case(const test_case_t *test_case, outcome_t *outcome) {
    if (test_case->probe->properties.has_approximate_pdf)
        return;
    bool has_sampler = test_case->probe->entries & ENTRIES_SAMPLER;
    estimate_t estimate = refine_until_decided(
        test_case,
        &(estimator_t){has_sampler ? estimate_sample_mismatch : estimate_excess_mass, 1,
                       COMPONENT_BIT(COMPONENT_PDF)},
        outcome);
    if (has_sampler)
        outcome_set_description(outcome,
                                "the pdf integrates to %.5f, and %.5f of the samples are valid",
                                estimate.integrated, estimate.sampled);
    else if (outcome->verdict == VERDICT_FAIL)
        outcome_set_description(outcome, "the pdf integrates to %.5f, which no sampler can match",
                                estimate.integrated);
    else
        *outcome = (outcome_t){}; // without a sampler, a mass below 1 is undecidable
}

const check_t check_pdf_mass = {
    .id = "pdf-mass",
    .summary = "the pdf integrates to the fraction of valid samples",
    .unit = "difference",
    .order = 100,
    // Empirical: several times the error of the cubature, and well below a visible change.
    .tolerance = 1e-3,
    .get_skip_reason = get_skip_reason,
    .no_outcome_reason = "give a sampler with an exact pdf",
    .is_expensive = true,
    .integrand_mask = COMPONENT_BIT(COMPONENT_PDF),
    .run_case[TEST_CASE_VIEW] = run_view_case,
    .hint_mask = HINTS_NORMALIZATION | HINT_JACOBIAN,
    .tested_term = TERM_PDF,
};
