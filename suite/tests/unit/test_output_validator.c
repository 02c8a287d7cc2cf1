// Tests which invalid outputs a probe records as violations.
#include "suite/checks/check.h"
#include "suite/tests/harness.h"
#include "suite/tests/unit/probe_fixture.h"

#include <math.h>

TestSuite(output_validator, .timeout = SUITE_TIMEOUT_SECONDS);

static input_batch_t inputs;
static output_batch_t outputs;
static sample_batch_t samples;

// Each input's x component selects the output of the subjects below.
static void set_inputs(const vec3_t *args, size_t count) {
    input_batch_init(count, &inputs);
    vec3_batch_fill(FIXTURE_OBLIQUE_VIEW, count, &inputs.wo);
    for (size_t i = 0; i < count; i++)
        vec3_batch_set(args[i], i, &inputs.arg);
}

static sc_rgb evaluate_wi_x(sc_vec3, sc_vec3 wi) {
    return (sc_rgb){1, wi.x, 1};
}

Test(output_validator, records_lowest_negative_value_off_horizon) {
    probe_t *probe = fixture_load_subject(&(fixture_subject_t){.eval = evaluate_wi_x})->probe;
    set_inputs((vec3_t[]){{{0.6f, 0, 0.8f}}, {{-0.6f, 0, 0.8f}}, {{-0.8f, 0, 0.6f}}, {{-1, 0, 0}}},
               4);
    probe_call_entry(probe, ENTRY_EVAL, &inputs, &outputs);
    cr_expect_eq(probe->negative.count, 2);
    cr_expect_eq(probe->negative.value, -0.8f);
    cr_expect_eq(probe->negative.call.cos_i, 0.6f);
    cr_expect_eq(probe->non_finite.count, 0);
    cr_expect(probe->has_color);
}

Test(output_validator, forbidden_violation_outranks_larger_allowed_one) {
    probe_t *probe =
        fixture_load_subject(
            &(fixture_subject_t){
                "allow non-negative up-to 1 where cos_i < 0.7 because it is a test", evaluate_wi_x})
            ->probe;
    probe->negative.check_index = (int)check_get_index(&check_non_negative);
    set_inputs((vec3_t[]){{{-0.8f, 0, 0.6f}}, {{-0.6f, 0, 0.8f}}, {{-0.96f, 0, 0.28f}}}, 3);
    probe_call_entry(probe, ENTRY_EVAL, &inputs, &outputs);
    cr_expect_eq(probe->negative.count, 3);
    cr_expect_eq(probe->negative.value, -0.6f);
    cr_expect_not(probe->negative.is_allowed);
}

static sc_rgb evaluate_inverse_wi_x(sc_vec3, sc_vec3 wi) {
    return (sc_rgb){1 / wi.x, 1 / wi.x, 1 / wi.x};
}

Test(output_validator, counts_non_finite_item_once_unless_validation_is_skipped) {
    probe_t *probe =
        fixture_load_subject(&(fixture_subject_t){.eval = evaluate_inverse_wi_x})->probe;
    set_inputs((vec3_t[]){{{0.6f, 0, 0.8f}}, {{0, 0.8f, 0.6f}}, {{0, 0, 1}}}, 3);
    probe->skip_validation = true;
    probe_call_entry(probe, ENTRY_EVAL, &inputs, &outputs);
    cr_expect_eq(probe->non_finite.count, 0);
    probe->skip_validation = false;
    probe_call_entry(probe, ENTRY_EVAL, &inputs, &outputs);
    cr_expect_eq(probe->non_finite.count, 2);
    cr_expect_eq(probe->non_finite.call.cos_i, 0.6f);
    cr_expect_not(probe->has_color);
}

static sc_scatter sample_z_axis(sc_vec3, sc_vec3 u) {
    return (sc_scatter){{0, 0, 4 * u.x - 2}, {u.y, u.y, u.y}, 1};
}

Test(output_validator, records_wrong_length_and_weight_below_surface) {
    probe_t *probe = fixture_load_subject(&(fixture_subject_t){.sample = sample_z_axis})->probe;
    // z is 1, 1.25, and -1 with a weight of 0.
    set_inputs((vec3_t[]){{{0.75f, 0.5f}}, {{0.8125f, 0.5f}}, {{0.25f, 0}}}, 3);
    probe_draw_samples(probe, &inputs, &samples);
    cr_expect_eq(probe->malformed.count, 1);
    cr_expect_float_eq(probe->malformed.magnitude, 0.25 / 1.25, 1e-6);
    cr_expect_eq(samples.wi.row[2][1], 1);
    cr_expect_eq(samples.regular_mask[2], 0);

    set_inputs((vec3_t[]){{{0.25f, 0.5f}}}, 1);
    probe_draw_samples(probe, &inputs, &samples);
    cr_expect_eq(probe->malformed.magnitude, 1);
    cr_expect_eq(probe->malformed.value, -1);
}
