// Tests the view estimator and the albedo probe against closed-form integrals.
#include "suite/probes/albedo_probe.h"
#include "suite/tests/harness.h"
#include "suite/tests/unit/probe_fixture.h"

#include <math.h>

TestSuite(view_estimator, .timeout = SUITE_TIMEOUT_SECONDS);

// The rounding of float integrands, which the error bounds do not include.
constexpr double ROUNDING_ERROR = 1e-6;

static view_estimator_t *configure_view(const fixture_subject_t *subject, vec3_t wo,
                                        unsigned component_mask) {
    worker_context_t *worker = fixture_load_subject(subject);
    view_configure(worker->view, &(view_config_t){worker->probe, wo, 1, component_mask});
    return worker->view;
}

static albedo_estimate_t integrate_albedo(worker_context_t *worker, double target_error) {
    return probe_integrate_albedo(worker->probe, worker->view,
                                  &(albedo_config_t){FIXTURE_OBLIQUE_VIEW, 1, target_error});
}

Test(view_estimator, lambert_albedo_is_within_error_bound) {
    albedo_estimate_t albedo = integrate_albedo(
        fixture_load_subject(&(fixture_subject_t){.eval = fixture_evaluate_lambert}), 1e-5);
    const float expected[] = {LAMBERT_ALBEDO.r, LAMBERT_ALBEDO.g, LAMBERT_ALBEDO.b};
    cr_expect(albedo.is_resolved);
    cr_expect_leq(albedo.error_bound, 1e-5);
    for (int c = 0; c < CHANNEL_COUNT; c++)
        cr_expect_float_eq(albedo.channels[c].value, expected[c],
                           albedo.error_bound + ROUNDING_ERROR);
}

// Chooses a mirror of reflectance 0.15 with probability 0.3, and the Lambertian lobe otherwise.
static sc_scatter sample_mirror_or_lambert(sc_vec3 wo, sc_vec3 u) {
    if (u.z < 0.3f)
        return (sc_scatter){{-wo.x, -wo.y, wo.z}, {0.5f, 0.5f, 0.5f}, 0.3f, 1};
    sc_scatter sample = fixture_sample_lambert(wo, u);
    sample.weight =
        (sc_rgb){sample.weight.r / 0.7f, sample.weight.g / 0.7f, sample.weight.b / 0.7f};
    sample.pdf *= 0.7f;
    return sample;
}

Test(view_estimator, albedo_adds_delta_lobe_to_integral) {
    worker_context_t *worker = fixture_load_subject(
        &(fixture_subject_t){.eval = fixture_evaluate_lambert, .sample = sample_mirror_or_lambert});
    albedo_estimate_t albedo = integrate_albedo(worker, 0);
    cr_expect_lt(albedo.error_bound, 1e-3);
    cr_expect_float_eq(albedo.channels[1].value, LAMBERT_ALBEDO.g + 0.15, albedo.error_bound);
    estimate_t integral = view_estimate_integral(worker->view, COMPONENT_ALBEDO + 1);
    cr_expect_float_eq(integral.value, LAMBERT_ALBEDO.g, integral.error + ROUNDING_ERROR);
}

static sc_rgb evaluate_nan_near_horizon(sc_vec3, sc_vec3 wi) {
    return (sc_rgb){wi.z < 0.1f ? NAN : 0.1f, 0.1f, 0.1f};
}

Test(view_estimator, non_finite_band_is_unresolved) {
    cr_expect_not(
        integrate_albedo(
            fixture_load_subject(&(fixture_subject_t){.eval = evaluate_nan_near_horizon}), 0)
            .is_resolved);
}

static sc_scatter sample_mirror_without_delta_flag(sc_vec3 wo, sc_vec3) {
    return (sc_scatter){{-wo.x, -wo.y, wo.z}, {1, 1, 1}, 1};
}

Test(view_estimator, mirror_without_delta_flag_is_unresolved) {
    cr_expect_not(integrate_albedo(fixture_load_subject(&(fixture_subject_t){
                                       .eval = fixture_evaluate_lambert,
                                       .sample = sample_mirror_without_delta_flag}),
                                   0)
                      .is_resolved);
}

Test(view_estimator, correct_sampler_has_no_mismatch) {
    view_estimator_t *view =
        configure_view(&(fixture_subject_t){nullptr, fixture_evaluate_lambert,
                                            fixture_evaluate_cosine_pdf, fixture_sample_lambert},
                       FIXTURE_OBLIQUE_VIEW, COMPONENT_BIT(COMPONENT_PDF) | COMPONENTS_CAPPED);
    for (int component = 0; component < GRID_CHANNELS; component++) {
        estimate_t mismatch = view_estimate_mismatch(view, component, true);
        cr_expect_leq(mismatch.value, estimate_get_error_bound(&mismatch));
        cr_expect_lt(estimate_get_error_bound(&mismatch), 5e-3);
    }
}

static float evaluate_uniform_pdf(sc_vec3, sc_vec3 wi) {
    return wi.z > 0 ? (float)M_1_PI / 2 : 0;
}

// The cap wi.z > c holds 1 - c^2 of the samples and 1 - c of the pdf. The difference peaks at 1/4,
// for c = 1/2; the soft edge of a region lowers it slightly.
Test(view_estimator, normalized_wrong_pdf_mismatches_only_in_regions) {
    view_estimator_t *view = configure_view(
        &(fixture_subject_t){.pdf = evaluate_uniform_pdf, .sample = fixture_sample_lambert},
        FIXTURE_NORMAL, COMPONENT_BIT(COMPONENT_PDF));
    cr_expect_lt(view_estimate_mismatch(view, COMPONENT_PDF, false).value, 2e-4);
    estimate_t mismatch = view_estimate_mismatch(view, COMPONENT_PDF, true);
    cr_expect(mismatch.value > 0.24 && mismatch.value < 0.251, "%g", mismatch.value);
    cr_expect_gt(mismatch.sampled, mismatch.integrated);
}

static sc_rgb evaluate_lambert_on_both_sides(sc_vec3 wo, sc_vec3 wi) {
    return fixture_evaluate_lambert(wo, (sc_vec3){wi.x, wi.y, fabsf(wi.z)});
}

Test(view_estimator, leaked_energy_is_that_of_brightest_channel) {
    estimate_t leak = view_estimate_leaked_energy(
        configure_view(&(fixture_subject_t){"claim one-sided", evaluate_lambert_on_both_sides},
                       FIXTURE_OBLIQUE_VIEW, COMPONENTS_ALBEDO));
    cr_expect_eq(leak.channel, 2);
    cr_expect_float_eq(leak.value, LAMBERT_ALBEDO.b, leak.error + ROUNDING_ERROR);
}
