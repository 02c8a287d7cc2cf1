// The regression policy and the trends, on sequences of runs with synthetic ratios.
#include "bench/history/regression_policy.h"
#include "bench/history/trend.h"
#include "suite/tests/harness.h"

#include <math.h>

TestSuite(regression_policy, .timeout = SUITE_TIMEOUT_SECONDS);

static GPtrArray *benchmark_runs;
static benchmark_record_t *latest_record;

// Estimates a ratio from five pairs around `true_ratio`. Its confidence interval extends t(2,
// 0.995) * sqrt(4 / 6) = 8.1 times `log_spread` to each side.
static timing_ratio_t create_ratio(double true_ratio, double log_spread) {
    timing_pair_t pairs[5];
    for (int i = 0; i < 5; i++)
        pairs[i] = (timing_pair_t){1, true_ratio * exp((i - 2) * log_spread)};
    return ratio_estimate_from_pairs(pairs, 5, 0.01);
}

static benchmark_record_t *append_run(const benchmark_record_t *record) {
    benchmark_runs = benchmark_runs ? benchmark_runs : g_ptr_array_new();
    g_ptr_array_add(benchmark_runs,
                    benchmark_run_create(record->current_build.revision, "cpu", "isa"));
    return latest_record =
               benchmark_run_add_record(benchmark_runs->pdata[benchmark_runs->len - 1], record);
}

// Adds a run whose build takes `duration`. That string is also the build's revision and digest.
static benchmark_status_t simulate_run(const char *duration, double log_spread,
                                       double differing_fraction) {
    benchmark_record_t record = {
        .name = benchmark_intern_string("brdf"), .threshold = 0.01, .timing_count = 1};
    record.current_build =
        (build_info_t){benchmark_intern_string(duration), benchmark_intern_string(duration)};
    entry_timing_t *timing = record.timings;
    *timing = (entry_timing_t){benchmark_intern_string("eval"),
                               .control_ratio = create_ratio(1, log_spread),
                               .mismatch_fraction = differing_fraction};
    if (latest_record) {
        record.last_good_build = latest_record->last_good_build;
        record.pinned_build = latest_record->pinned_build;
        timing->last_good_ratio = create_ratio(
            strtod(duration, nullptr) / strtod(record.last_good_build.digest, nullptr), log_spread);
        timing->pinned_ratio = create_ratio(
            strtod(duration, nullptr) / strtod(record.pinned_build.digest, nullptr), log_spread);
    }
    regression_policy_apply(&record, latest_record);
    return append_run(&record)->status;
}

static benchmark_status_t simulate_low_noise_run(const char *duration) {
    return simulate_run(duration, 1e-4, 0);
}

Test(regression_policy, pinned_baseline_detects_gradual_slowdown) {
    cr_expect_eq(simulate_low_noise_run("100"), BENCHMARK_NEW);
    cr_expect_eq(simulate_low_noise_run("100.45"), BENCHMARK_SAME);
    cr_expect_eq(simulate_low_noise_run("100.9"), BENCHMARK_SAME);
    cr_expect_eq(simulate_low_noise_run("101.35"), BENCHMARK_SLOWER);
    cr_expect_eq(latest_record->timings[0].last_good_ratio.verdict, TIMING_SAME);
    cr_expect_str_eq(latest_record->pinned_build.revision, "100");
}

Test(regression_policy, regression_persists_until_fixed_or_accepted) {
    simulate_low_noise_run("100");
    cr_expect_eq(simulate_low_noise_run("101.2"), BENCHMARK_SLOWER);
    cr_expect_eq(simulate_low_noise_run("100.9"), BENCHMARK_SLOWER, "just under the threshold");
    cr_expect_eq(simulate_run("100", 0.01, 0), BENCHMARK_SLOWER, "too noisy to see a fix");
    cr_expect_str_eq(latest_record->first_slow_revision, "101.2");
    cr_expect_eq(simulate_low_noise_run("100.1"), BENCHMARK_SAME);
    cr_expect_eq(simulate_low_noise_run("120"), BENCHMARK_SLOWER);
    cr_expect_str_eq(latest_record->first_slow_revision, "120");
    regression_policy_accept_build(append_run(latest_record));
    cr_expect_eq(simulate_low_noise_run("120.1"), BENCHMARK_SAME);
}

Test(regression_policy, noisy_run_is_inconclusive_unless_change_is_significant) {
    simulate_low_noise_run("100");
    cr_expect_eq(simulate_run("101", 0.01, 0), BENCHMARK_INCONCLUSIVE);
    cr_expect_eq(simulate_run("112", 0.01, 0), BENCHMARK_INCONCLUSIVE);
    cr_expect_str_eq(latest_record->last_good_build.revision, "100");
    cr_expect_eq(simulate_run("200", 0.01, 0), BENCHMARK_SLOWER);
}

Test(regression_policy, speedup_updates_baseline_unless_outputs_differ) {
    simulate_low_noise_run("100");
    cr_expect_eq(simulate_run("10", 1e-4, 0.5), BENCHMARK_DIFFERENT);
    cr_expect(regression_policy_needs_acceptance(latest_record));
    cr_expect_eq(simulate_low_noise_run("50"), BENCHMARK_FASTER);
    cr_expect_eq(simulate_low_noise_run("50.4"), BENCHMARK_SAME);
    cr_expect_eq(simulate_low_noise_run("50.8"), BENCHMARK_SLOWER);
}

Test(regression_policy, trend_chains_across_baselines_and_marks_steps) {
    const char *const durations[] = {"100", "100.2", "150", "150.3", "75", "75.1"};
    for (size_t i = 0; i < G_N_ELEMENTS(durations); i++)
        if (simulate_low_noise_run(durations[i]) == BENCHMARK_SLOWER)
            regression_policy_accept_build(append_run(latest_record));
    g_autoptr(GHashTable) trends = trend_create_table();
    for (guint i = 0; i < benchmark_runs->len; i++)
        trend_add_run(trends, benchmark_runs->pdata[i]);
    const GArray *points = trend_get_points(trends, benchmark_runs->pdata[0], latest_record->name,
                                            benchmark_intern_string("eval"));
    cr_assert_eq(points->len, G_N_ELEMENTS(durations));
    for (guint i = 0; i < points->len; i++) {
        const trend_point_t *point = &g_array_index(points, trend_point_t, i);
        cr_expect_float_eq(point->relative_time, strtod(durations[i], nullptr) / 100, 1e-9);
        cr_expect_eq(point->step_ratio != 1, i == 2 || i == 4);
    }
}
