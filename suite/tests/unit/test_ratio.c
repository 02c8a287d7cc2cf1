// The statistics of paired timing, on synthetic timings.
#include "bench/timing/ratio.h"
#include "suite/tests/harness.h"

#include <gsl/gsl_randist.h>
#include <math.h>

TestSuite(ratio, .timeout = SUITE_TIMEOUT_SECONDS);

static const ratio_config_t MEASUREMENT_CONFIG = {0.01, 16};

// A machine whose speed varies by a factor of two between pairs, and which stalls in 5% of timings.
typedef struct {
    gsl_rng *rng;
    double slowdown, noise;
    size_t pair_count, transient_pair_count; // the first transient_pair_count are 10% slower
} simulated_clock_t;

static double simulate_timing(simulated_clock_t *simulator, double true_time) {
    double stall_factor = gsl_rng_uniform(simulator->rng) < 0.05 ? 3 : 1;
    return true_time * stall_factor *
           exp(gsl_ran_gaussian(simulator->rng, simulator->noise / M_SQRT2));
}

static bool sample_timing_pair(void *context, unsigned series,
                               timing_pair_t pairs[RATIO_MAX_SERIES], GError **error) {
    (void)series, (void)error;
    simulated_clock_t *simulator = context;
    double speed = 1 + gsl_rng_uniform(simulator->rng);
    pairs[0].before = simulate_timing(simulator, speed);
    pairs[0].after = simulate_timing(
        simulator,
        speed * (simulator->pair_count++ < simulator->transient_pair_count ? 1.1
                                                                           : simulator->slowdown));
    return true;
}

// Returns how many of 1,000 simulated comparisons end in `verdict`.
static int count_verdicts(timing_verdict_t verdict, simulated_clock_t simulator) {
    simulator.rng = gsl_rng_alloc(gsl_rng_mt19937);
    int match_count = 0;
    for (int i = 0; i < 1000; i++) {
        timing_ratio_t estimates[RATIO_MAX_SERIES];
        simulator.pair_count = 0;
        cr_assert(ratio_measure_series(&MEASUREMENT_CONFIG, 1, sample_timing_pair, &simulator,
                                       estimates, nullptr));
        match_count += estimates[0].verdict == verdict;
    }
    gsl_rng_free(simulator.rng);
    return match_count;
}

Test(ratio, estimate_matches_hand_computed_trimmed_mean) {
    // Trimming leaves 1%, 2% and 3%. The Winsorized sum of squared deviations is 4, in units of
    // (1%)^2, and t(2, 0.995) = 9.9248.
    const double log_ratios[] = {0.02, -0.5, 0.03, 0.01, 0.9};
    timing_pair_t pairs[5];
    for (int i = 0; i < 5; i++)
        pairs[i] = (timing_pair_t){i + 1, (i + 1) * exp(log_ratios[i])};
    timing_ratio_t estimate = ratio_estimate_from_pairs(pairs, 5, 0.01);
    cr_expect_float_eq(log(estimate.value), 0.02, 1e-12);
    cr_expect_float_eq(log(estimate.high), 0.02 + 0.099248 * sqrt(4.0 / 6), 1e-6);
    cr_expect_float_eq(estimate.typical_times.before, 3, 1e-12);
    cr_expect_eq(estimate.verdict, TIMING_INCONCLUSIVE);
}

Test(ratio, equal_timings_are_not_slower_at_any_noise_level) {
    const double noise_levels[] = {0.002, 0.01, 0.03, 0.2};
    for (size_t i = 0; i < G_N_ELEMENTS(noise_levels); i++)
        cr_expect_leq(count_verdicts(TIMING_SLOWER,
                                     (simulated_clock_t){.slowdown = 1, .noise = noise_levels[i]}),
                      1);
    cr_expect_geq(count_verdicts(TIMING_SAME, (simulated_clock_t){.slowdown = 1, .noise = 0.02}),
                  990);
}

Test(ratio, detects_two_and_five_percent_changes) {
    cr_expect_geq(
        count_verdicts(TIMING_SLOWER, (simulated_clock_t){.slowdown = 1.02, .noise = 0.01}), 980);
    cr_expect_eq(
        count_verdicts(TIMING_SLOWER, (simulated_clock_t){.slowdown = 1.05, .noise = 0.02}), 1000);
    cr_expect_eq(
        count_verdicts(TIMING_FASTER, (simulated_clock_t){.slowdown = 0.95, .noise = 0.02}), 1000);
}

Test(ratio, change_below_threshold_is_same) {
    cr_expect_eq(
        count_verdicts(TIMING_SAME, (simulated_clock_t){.slowdown = 1.005, .noise = 0.002}), 1000);
}

Test(ratio, high_noise_is_inconclusive) {
    cr_expect_geq(
        count_verdicts(TIMING_INCONCLUSIVE, (simulated_clock_t){.slowdown = 1, .noise = 0.3}), 995);
    cr_expect_eq(count_verdicts(TIMING_SAME, (simulated_clock_t){.slowdown = 1.05, .noise = 0.1}),
                 0);
}

Test(ratio, transient_slowdown_is_discarded) {
    cr_expect_leq(count_verdicts(TIMING_SLOWER, (simulated_clock_t){.slowdown = 1,
                                                                    .noise = 0.002,
                                                                    .transient_pair_count = 16}),
                  5);
}
