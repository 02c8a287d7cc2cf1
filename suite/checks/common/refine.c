// Refines an estimate until its verdict is decided. docs/methods.md states the decision rule.
#include "suite/checks/common/refine.h"

#include "suite/checks/common/outcome.h"

#include <math.h>

// The noise is estimated from 16 blocks of samples, so value / noise follows Student's t
// distribution with 15 degrees of freedom. A deviation of 8 then has a probability of about 1e-6,
// and one of 2 of about 0.06.
constexpr double SIGMAS_TO_FAIL = 8;
constexpr double SIGMAS_TO_PASS = 2;
// If moving the view by one ulp changes the estimate by more than this, floats do not resolve the
// lobe. Empirical: a larger value would widen the pass threshold by as much.
constexpr double MAX_ROUNDING_ERROR = 0.1;

// Returns whether the estimate is within `threshold`, and is precise enough that an error of twice
// the tolerance would have been detected.
static bool is_within_tolerance(const test_case_t *test_case, const estimate_t *estimate,
                                double threshold) {
    double noise = SIGMAS_TO_PASS * estimate->noise;
    if (test_case->probe->properties.is_stochastic &&
        estimate->error + noise <= STOCHASTIC_RESOLUTION &&
        estimate->value - estimate->error - noise <= threshold)
        return true;
    return estimate->value + estimate->error <= threshold &&
           estimate->value + estimate->error + noise <= threshold + test_case->tolerance;
}

static bool is_significant_excess(const estimate_t *estimate, double threshold,
                                  double sigma_count) {
    return estimate->value - 2 * estimate->error - sigma_count * estimate->noise > threshold;
}

estimate_t estimate_compute_relative_error(estimate_t estimate, double expected) {
    // Integrals below this are compared absolutely: the cubature bounds only the absolute error.
    const double min_scale = 1e-2;
    double scale = fmax(fmax(fabs(estimate.value), fabs(expected)), min_scale);
    estimate.sampled = expected;
    estimate.value = fabs(estimate.value - expected) / scale;
    estimate.error /= scale;
    estimate.noise /= scale;
    return estimate;
}

static estimate_t estimate_worst_channel(const test_case_t *test_case,
                                         const estimator_t *estimator) {
    estimate_t worst_estimate = estimator->compute_estimate(test_case, 0);
    for (int c = 1; c < estimator->channel_count; c++) {
        estimate_t channel_estimate = estimator->compute_estimate(test_case, c);
        if (channel_estimate.value + channel_estimate.error >
            worst_estimate.value + worst_estimate.error)
            worst_estimate = channel_estimate;
    }
    return worst_estimate;
}

estimate_t refine_until_decided(const test_case_t *test_case, const estimator_t *estimator,
                                outcome_t *outcome) {
    double rounding_error = 0;
    bool is_rechecked = false;
    estimate_t estimate;
    *outcome = (outcome_t){.verdict = VERDICT_UNDECIDED};
    for (;;) {
        estimate = estimate_worst_channel(test_case, estimator);
        const char *unresolved_reason = view_get_unresolved_reason(test_case->view, &estimate);
        if (unresolved_reason ||
            rounding_error > MAX_ROUNDING_ERROR * fmax(1, fabs(estimate.value))) {
            outcome_set_description(
                outcome, "%s",
                unresolved_reason ? unresolved_reason
                                  : "the integral is too sensitive to float rounding of the view");
            outcome->error = INFINITY;
            return estimate;
        }
        double threshold = test_case->tolerance + rounding_error;
        if (is_within_tolerance(test_case, &estimate, threshold)) {
            outcome->verdict = VERDICT_PASS;
            break;
        }
        if (is_rechecked && is_significant_excess(&estimate, threshold, SIGMAS_TO_FAIL)) {
            outcome->verdict = VERDICT_FAIL;
            break;
        }
        bool needs_recheck =
            !is_rechecked && is_significant_excess(&estimate, threshold, SIGMAS_TO_PASS);
        if (!needs_recheck && view_refine_estimate(test_case->view, &estimate))
            continue;
        if (is_rechecked)
            break;
        // Before reporting a failure, rule out a lobe that the cubature missed, and measure the
        // effect of rounding the view.
        is_rechecked = true;
        view_search_missed_lobes(test_case->view, &estimate);
        rounding_error = view_estimate_rounding_error(
            test_case->view, &estimate, estimator->integrand_mask, estimator->is_per_region);
    }
    outcome->error = estimate.error + SIGMAS_TO_PASS * estimate.noise + rounding_error;
    // The noise of a stochastic subject is as large as the tolerance, so its worst case would
    // otherwise be the largest noise that is just below the tolerance.
    double max_raw_value = test_case->probe->properties.is_stochastic ? 0 : test_case->tolerance;
    bool is_within_error = outcome->verdict == VERDICT_PASS && estimate.value > max_raw_value;
    outcome->value = is_within_error ? fmax(estimate.value - outcome->error, 0) : estimate.value;
    return estimate;
}
