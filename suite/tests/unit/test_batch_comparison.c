// Tests the comparison of batches, and its allowance for input rounding.
#include "suite/checks/check.h"
#include "suite/numerics/direction.h"
#include "suite/probes/compare.h"
#include "suite/tests/harness.h"
#include "suite/tests/unit/probe_fixture.h"

#include <math.h>

TestSuite(batch_comparison, .timeout = SUITE_TIMEOUT_SECONDS);

constexpr double TOLERANCE = 1e-3;

static input_batch_t inputs;
static color_batch_t expected;
static batch_comparison_t comparison;

// Starts a comparison of f cos with its own exact values, at polar angles from 0 to `max_theta`.
static probe_t *start_comparison(const fixture_subject_t *subject, double max_theta) {
    probe_t *probe = fixture_load_subject(subject)->probe;
    input_batch_init(BATCH_MAX, &inputs);
    vec3_batch_fill(FIXTURE_NORMAL, BATCH_MAX, &inputs.wo);
    for (size_t i = 0; i < BATCH_MAX; i++) {
        vec3_t wi = direction_from_spherical(max_theta * (double)i / BATCH_MAX, 0);
        vec3_batch_set(wi, i, &inputs.arg);
        sc_rgb f = subject->eval((sc_vec3){0, 0, 1}, (sc_vec3){wi.v[0], wi.v[1], wi.v[2]});
        color_batch_set((color_t){{f.r * wi.v[2], f.g * wi.v[2], f.b * wi.v[2]}}, i, &expected);
    }
    comparison = (batch_comparison_t){.inputs = &inputs,
                                      .function = probe_evaluate_value_cos,
                                      .expected = &expected,
                                      .tolerance = TOLERANCE,
                                      .check_index = (int)check_get_index(&check_reference)};
    return probe;
}

static void scale_expected(int channel, size_t first_index, size_t stride, float factor) {
    for (size_t i = first_index; i < BATCH_MAX; i += stride)
        expected.row[channel][i] *= factor;
}

Test(batch_comparison, finds_single_wrong_channel_and_skips_nan) {
    probe_t *probe = start_comparison(&(fixture_subject_t){.eval = fixture_evaluate_lambert}, 1.5);
    expected.row[0][5] = NAN;
    cr_expect_eq(compare_batches(probe, &comparison).error, 0);
    expected.row[2][700] *= 0.99f;
    difference_t difference = compare_batches(probe, &comparison);
    cr_expect(difference.is_forbidden);
    cr_expect_eq(difference.index, 700);
    cr_expect_eq(difference.channel, 2);
    cr_expect_float_eq(difference.error, 0.01, 1e-5);
    cr_expect_eq(compare_median(probe, &comparison).error, 0);
}

Test(batch_comparison, forbidden_difference_outranks_larger_allowed_one) {
    probe_t *probe = start_comparison(
        &(fixture_subject_t){"allow reference up-to 0.6 where cos_i < 0.5 because it is a test",
                             fixture_evaluate_lambert},
        1.5);
    expected.row[0][1000] *= 0.5f;
    difference_t difference = compare_batches(probe, &comparison);
    cr_expect(difference.index == 1000 && !difference.is_forbidden);
    expected.row[0][10] *= 0.99f;
    difference = compare_batches(probe, &comparison);
    cr_expect(difference.index == 10 && difference.is_forbidden);
}

// One ulp of wi.z changes this lobe by 2^14 * 2^-24 = 0.1%, so the slack of 16 ulps is 1.6%.
static sc_rgb evaluate_sharp_lobe(sc_vec3, sc_vec3 wi) {
    float value = powf(wi.z, 0x1p14f);
    return (sc_rgb){value, value, value};
}

Test(batch_comparison, slack_accepts_unbiased_errors_on_sharp_lobe) {
    probe_t *probe = start_comparison(&(fixture_subject_t){.eval = evaluate_sharp_lobe}, 0.02);
    scale_expected(1, 0, 2, 1.008f);
    scale_expected(1, 1, 2, 0.992f);
    cr_expect_not(compare_batches(probe, &comparison).is_forbidden);
}

Test(batch_comparison, sign_test_finds_bias_within_slack) {
    probe_t *probe = start_comparison(&(fixture_subject_t){.eval = evaluate_sharp_lobe}, 0.02);
    scale_expected(1, 0, 1, 0.992f);
    difference_t difference = compare_batches(probe, &comparison);
    cr_expect(difference.is_forbidden);
    cr_expect_float_eq(difference.error, 0.008 - 0x1p-10, 1e-4);
}

// The differences are 0 and 0.2 of the value in turn: their mean and standard deviation are 0.1.
Test(batch_comparison, means_report_difference_and_standard_error) {
    probe_t *probe = start_comparison(&(fixture_subject_t){.eval = fixture_evaluate_lambert}, 0);
    scale_expected(1, 0, 2, 0.8f);
    difference_t difference = compare_means(probe, &comparison, &(running_means_t){});
    cr_expect_eq(difference.channel, 1);
    cr_expect_float_eq(difference.error, 0.1, 1e-6);
    cr_expect_float_eq(difference.noise, 0.1 / sqrt(BATCH_MAX - 1), 1e-6);
}
