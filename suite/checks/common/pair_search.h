// Searches the direction pairs (wo, wi) for the largest difference between two functions.
#ifndef SC_CHECKS_COMMON_PAIR_SEARCH_H
#define SC_CHECKS_COMMON_PAIR_SEARCH_H

#include "suite/checks/check.h"

// Storage for the batches that a comparison points to.
typedef struct {
    input_batch_t inputs;
    color_batch_t expected_values;
} pair_buffers_t;

// Builds the comparison for a batch of `pairs`, with its inputs in the same order. The result may
// point into `buffers`. `context` is the one passed to pair_search_find_worst.
typedef batch_comparison_t pair_comparison_fn_t(const test_case_t *test_case, const void *context,
                                                const input_batch_t *pairs,
                                                pair_buffers_t *buffers);

// Compares many pairs, and climbs from the worst to a local maximum. For a stochastic subject it
// compares means around one pair, and for a measured subject it takes the median difference.
// Sets all of `outcome` except the description.
difference_t pair_search_find_worst(const test_case_t *test_case,
                                    pair_comparison_fn_t *build_comparison, const void *context,
                                    outcome_t *outcome);

// Returns the prefix of a description. It is empty unless pair_search_find_worst compares means,
// which no single call reproduces.
const char *pair_search_get_description_prefix(const test_case_t *test_case);

#endif
