// Decides the verdict on an estimate that has an integration error and sampling noise.
#ifndef SC_CHECKS_COMMON_REFINE_H
#define SC_CHECKS_COMMON_REFINE_H

#include "suite/checks/check.h"

// Computes a check's value from the integrals or samples of a view.
typedef struct {
    estimate_t (*compute_estimate)(const test_case_t *test_case, int channel);
    int channel_count;       // the worst channel decides
    unsigned integrand_mask; // the components that the estimate reads
    bool is_per_region;      // it compares regions, and not only the whole domain
} estimator_t;

// Converts `estimate` to its error relative to `expected`, which it stores in the field `sampled`.
estimate_t estimate_compute_relative_error(estimate_t estimate, double expected);

// Refines the estimate until it is significantly inside or outside the tolerance, or the budget is
// exhausted, and returns the last estimate. Sets the verdict, value and error of `outcome`. Sets
// its description only if the integral is unresolved.
estimate_t refine_until_decided(const test_case_t *test_case, const estimator_t *estimator,
                                outcome_t *outcome);

#endif
