// Compares two functions on direction pairs: by the maximum difference, by the mean for a
// stochastic subject, and by the median for measured data.
#include "suite/checks/common/pair_search.h"

#include "suite/numerics/direction.h"
#include "suite/numerics/random.h"
#include "suite/probes/input_generation.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

// Empirical: larger counts find smaller regions of failure, at a proportional cost.
enum {
    PAIRS_PER_VIEW = 256,
    RANDOM_BATCH_COUNT = 2,
    SEARCH_STEP_COUNT = 8,
    PAIRS_PER_SEARCH_STEP = 32,
    MEDIAN_BATCH_COUNT = 7, // odd, so that one batch holds the median
};

// The radius of the local search falls from 0.2 to 0.2 * 0.55^7 = 0.003 radians.
constexpr double INITIAL_SEARCH_RADIANS = 0.2;
constexpr double SEARCH_RADIUS_FACTOR = 0.55;

// The limits of a comparison of means. All are empirical, and trade run time against the smallest
// detectable bias. The test for a failure is repeated after every batch, so it needs many standard
// deviations, and enough batches to estimate them.
enum { MIN_BATCH_COUNT_TO_FAIL = 4, MAX_BATCH_COUNT = 1024 };
constexpr double MEAN_SIGMAS_TO_FAIL = 7;
constexpr double MEAN_SIGMAS_TO_PASS = 2;
constexpr double NEIGHBORHOOD_RADIANS = 0.01;
constexpr double MAX_RELATIVE_NOISE = 0.02; // the standard deviation divided by the mean

typedef struct {
    const test_case_t *test_case;
    pair_comparison_fn_t *build_comparison;
    const void *context;
    input_batch_t *pairs; // the current batch
    pair_buffers_t *buffers;
} pair_search_t;

static batch_comparison_t prepare_comparison(const pair_search_t *search) {
    const test_case_t *test_case = search->test_case;
    batch_comparison_t comparison =
        search->build_comparison(test_case, search->context, search->pairs, search->buffers);
    comparison.tolerance = test_case->tolerance;
    comparison.check_index = test_case->check_index;
    comparison.is_symmetric = CHECKS[test_case->check_index]->is_symmetric;
    return comparison;
}

static void generate_pairs(const test_case_t *test_case, uint64_t batch_index, size_t count,
                           input_batch_t *pairs) {
    uint64_t seed = random_mix(test_case->seed, batch_index);
    inputs_generate_views(test_case->probe,
                          test_case->kind == TEST_CASE_VIEW ? &test_case->wo : nullptr,
                          test_case->min_cosine, seed, count, pairs);
    inputs_generate_light_directions(test_case->probe, test_case->min_cosine, seed, pairs);
}

static void update_worst_difference(const pair_search_t *search, difference_t *worst_difference,
                                    call_record_t *call) {
    const test_case_t *test_case = search->test_case;
    batch_comparison_t comparison = prepare_comparison(search);
    difference_t difference = compare_batches(test_case->probe, &comparison);
    if (difference_is_worse(&difference, worst_difference)) {
        *worst_difference = difference;
        *call =
            probe_get_call_record(test_case->probe, ENTRIES_VALUE, search->pairs, difference.index);
    }
}

static difference_t find_worst_difference(const pair_search_t *search, outcome_t *outcome) {
    const test_case_t *test_case = search->test_case;
    input_batch_t *pairs = search->pairs;
    bool is_random_case = test_case->kind == TEST_CASE_RANDOM;
    difference_t worst_difference = {};
    for (uint64_t batch_index = 0; batch_index < (is_random_case ? RANDOM_BATCH_COUNT : 1);
         batch_index++) {
        generate_pairs(test_case, batch_index, is_random_case ? BATCH_MAX : PAIRS_PER_VIEW, pairs);
        update_worst_difference(search, &worst_difference, &outcome->call);
    }
    double radius = INITIAL_SEARCH_RADIANS;
    // A difference below a tenth of the tolerance is treated as rounding, and is not searched.
    pairs->count = PAIRS_PER_SEARCH_STEP;
    for (uint64_t step = 0;
         step < SEARCH_STEP_COUNT && worst_difference.error > test_case->tolerance / 10; step++) {
        inputs_generate_neighborhood(outcome->call.wo, outcome->call.arg, is_random_case,
                                     test_case->min_cosine, radius,
                                     random_mix(test_case->seed, RANDOM_BATCH_COUNT + step), pairs);
        update_worst_difference(search, &worst_difference, &outcome->call);
        radius *= SEARCH_RADIUS_FACTOR;
    }
    outcome->verdict = worst_difference.error > test_case->tolerance ? VERDICT_FAIL : VERDICT_PASS;
    outcome->value = worst_difference.error;
    return worst_difference;
}

// Adds batches around one pair until the difference of the means is significantly inside or outside
// the tolerance.
static difference_t compute_mean_difference(const pair_search_t *search, outcome_t *outcome) {
    const test_case_t *test_case = search->test_case;
    input_batch_t *pairs = search->pairs;
    generate_pairs(test_case, 0, PAIRS_PER_VIEW, pairs);
    outcome->call = probe_get_call_record(test_case->probe, ENTRIES_VALUE, pairs,
                                          test_case->seed % PAIRS_PER_VIEW);
    outcome->verdict = VERDICT_UNDECIDED;
    running_means_t sums = {};
    difference_t difference = {};
    for (uint64_t batch_index = 1;
         batch_index <= MAX_BATCH_COUNT && outcome->verdict == VERDICT_UNDECIDED; batch_index++) {
        pairs->count = BATCH_MAX;
        pairs->stream += BATCH_MAX;
        inputs_generate_neighborhood(outcome->call.wo, outcome->call.arg, true,
                                     test_case->min_cosine, NEIGHBORHOOD_RADIANS,
                                     random_mix(test_case->seed, batch_index), pairs);
        batch_comparison_t comparison = prepare_comparison(search);
        difference = compare_means(test_case->probe, &comparison, &sums);
        if (difference.error - MEAN_SIGMAS_TO_FAIL * difference.noise > test_case->tolerance &&
            batch_index >= MIN_BATCH_COUNT_TO_FAIL)
            outcome->verdict = VERDICT_FAIL;
        else if (difference.error - MEAN_SIGMAS_TO_PASS * difference.noise <=
                     test_case->tolerance &&
                 difference.noise <= MAX_RELATIVE_NOISE)
            outcome->verdict = VERDICT_PASS;
    }
    outcome->error = MEAN_SIGMAS_TO_PASS * difference.noise;
    outcome->value = outcome->verdict == VERDICT_PASS ? MAX(difference.error - outcome->error, 0)
                                                      : difference.error;
    return difference;
}

static vec3_t sample_uniform_direction(float min_cosine, uint64_t *random_state) {
    double z = min_cosine + (1 - min_cosine) * random_next(random_state),
           phi = 2 * G_PI * random_next(random_state);
    return direction_normalize(sqrt(1 - z * z) * cos(phi), sqrt(1 - z * z) * sin(phi), z);
}

static difference_t compute_batch_median(const pair_search_t *search, uint64_t batch_index,
                                         call_record_t *call) {
    const test_case_t *test_case = search->test_case;
    input_batch_t *pairs = search->pairs;
    input_batch_init(BATCH_MAX, pairs);
    uint64_t random_state = random_mix(0, batch_index);
    for (size_t i = 0; i < BATCH_MAX; i++) {
        vec3_batch_set(sample_uniform_direction(test_case->min_cosine, &random_state), i,
                       &pairs->wo);
        vec3_batch_set(sample_uniform_direction(test_case->min_cosine, &random_state), i,
                       &pairs->arg);
    }
    batch_comparison_t comparison = prepare_comparison(search);
    difference_t median = compare_median(test_case->probe, &comparison);
    *call = probe_get_call_record(test_case->probe, ENTRIES_VALUE, pairs, median.index);
    return median;
}

// Measured data is scored by one median over all pairs. Every test case uses the same uniformly
// distributed pairs, because the maximum of many different medians would measure only their noise.
static difference_t compute_median_difference(const pair_search_t *search, outcome_t *outcome) {
    const test_case_t *test_case = search->test_case;
    if (test_case->kind != TEST_CASE_RANDOM)
        return (difference_t){};
    double errors[MEDIAN_BATCH_COUNT];
    size_t sorted_indices[MEDIAN_BATCH_COUNT];
    for (size_t batch_index = 0; batch_index < MEDIAN_BATCH_COUNT; batch_index++)
        errors[batch_index] = compute_batch_median(search, batch_index, &outcome->call).error;
    gsl_sort_index(sorted_indices, errors, 1, MEDIAN_BATCH_COUNT);
    difference_t median =
        compute_batch_median(search, sorted_indices[MEDIAN_BATCH_COUNT / 2], &outcome->call);
    outcome->verdict = median.error > test_case->tolerance ? VERDICT_FAIL : VERDICT_PASS;
    outcome->value = median.error;
    return median;
}

difference_t pair_search_find_worst(const test_case_t *test_case,
                                    pair_comparison_fn_t *build_comparison, const void *context,
                                    outcome_t *outcome) {
    SCRATCH(test_case->probe->scratch, input_batch_t, pairs);
    SCRATCH(test_case->probe->scratch, pair_buffers_t, buffers);
    input_batch_init(0, pairs);
    const pair_search_t search = {test_case, build_comparison, context, pairs, buffers};
    *outcome = (outcome_t){};
    difference_t worst_difference = test_case->probe->properties.is_stochastic
                                        ? compute_mean_difference(&search, outcome)
                                    : test_case->probe->instance->subject->is_measured
                                        ? compute_median_difference(&search, outcome)
                                        : find_worst_difference(&search, outcome);
    outcome->has_call = worst_difference.error > 0;
    return worst_difference;
}

const char *pair_search_get_description_prefix(const test_case_t *test_case) {
    return test_case->probe->properties.is_stochastic ? "on average around this pair, " : "";
}
