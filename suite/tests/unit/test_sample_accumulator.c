// Tests the region sums of the sample accumulator at normal incidence.
#include "suite/probes/sample_accumulator.h"
#include "suite/tests/harness.h"
#include "suite/tests/unit/probe_fixture.h"

#include <math.h>

TestSuite(sample_accumulator, .timeout = SUITE_TIMEOUT_SECONDS);

enum {
    INITIAL_SAMPLE_COUNT = ACCUMULATOR_BLOCK_COUNT * BATCH_MAX,
    WHOLE_CHART = GRID_DEFAULT_REGION_COUNT - 1
};

constexpr float MAX_WEIGHT = 8;

static hemisphere_config_t configs[ACCUMULATOR_MAX_SIDES];
static sample_accumulator_t accumulator;

static probe_t *start_accumulator(const fixture_subject_t *subject) {
    probe_t *probe = fixture_load_subject(subject)->probe;
    accumulator.side_count = 1 + probe->properties.transmits;
    for (int side = 0; side < accumulator.side_count; side++) {
        configs[side] = (hemisphere_config_t){
            .wo = FIXTURE_NORMAL,
            .chart = hemisphere_create_chart(&probe->properties, FIXTURE_NORMAL,
                                             side == ACCUMULATOR_TRANSMISSION),
            .grid = grid_create_default(),
            .power_scale = 1,
            .cap = {MAX_WEIGHT}};
        accumulator.sides[side].config = &configs[side];
    }
    accumulator_add_samples(&accumulator, probe);
    return probe;
}

// At normal incidence theta_i = (pi / 2) e^x, and a cosine sampler has the CDF sin^2(theta_i). A
// linear fade from x0 to x1 averages the CDF over that interval.
static double average_cosine_cdf(double x0, double x1) {
    enum { STEP_COUNT = 1000 };
    double sum = 0;
    for (int i = 0; i < STEP_COUNT; i++)
        sum += pow(sin(M_PI / 2 * exp(x0 + (x1 - x0) * (i + 0.5) / STEP_COUNT)), 2);
    return sum / STEP_COUNT;
}

Test(sample_accumulator, cosine_sampler_matches_cdf_before_and_after_doubling) {
    probe_t *probe = start_accumulator(&(fixture_subject_t){.sample = fixture_sample_lambert});
    const grid_t *grid = &configs[0].grid;
    for (int round = 0; round < 3; round++, accumulator_add_samples(&accumulator, probe)) {
        cr_expect_eq(accumulator.sample_count, (size_t)INITIAL_SAMPLE_COUNT << round);
        for (int i = 0; i < GRID_DEFAULT_PHI; i++) {
            for (int j = 0; j < GRID_DEFAULT_X; j++) {
                double expected =
                    (i + 0.5) / GRID_DEFAULT_PHI *
                    average_cosine_cdf(grid->knots[AXIS_X][j], grid->knots[AXIS_X][j + 1]);
                const double *mean =
                    accumulator.sides[0].mean.values[grid_get_region_index(grid, i, j)];
                cr_assert_float_eq(mean[COMPONENT_PDF], expected, 3e-4, "region %d, %d", i, j);
                cr_assert_float_eq(mean[COMPONENT_CAPPED], expected * LAMBERT_ALBEDO.r, 3e-4);
            }
        }
    }
}

// By quarters of u.z: a reflection with the weight 20, a transmission, a delta sample, and a NaN.
static sc_scatter sample_four_classes(sc_vec3 wo, sc_vec3 u) {
    sc_scatter sample = fixture_sample_lambert(wo, u);
    if (u.z < 0.25f)
        sample.weight.r = 20;
    else if (u.z < 0.5f)
        sample.wi.z = -sample.wi.z;
    else if (u.z < 0.75f)
        sample.delta = 1;
    else
        sample.weight.g = NAN;
    return sample;
}

// Each block has exactly a quarter of its points in each quarter of u.z, so there is no noise.
Test(sample_accumulator, separates_sides_delta_lobes_and_non_finite_samples) {
    start_accumulator(&(fixture_subject_t){"transmits eta=1.5", .sample = sample_four_classes});
    const double *reflected = accumulator.sides[ACCUMULATOR_REFLECTION].mean.values[WHOLE_CHART];
    const double *transmitted =
        accumulator.sides[ACCUMULATOR_TRANSMISSION].mean.values[WHOLE_CHART];
    cr_expect_eq(reflected[COMPONENT_PDF], 0.25);
    cr_expect_eq(transmitted[COMPONENT_PDF], 0.25);
    cr_expect_float_eq(reflected[COMPONENT_CAPPED], MAX_WEIGHT / 4, 1e-6);
    cr_expect_float_eq(transmitted[COMPONENT_CAPPED], LAMBERT_ALBEDO.r / 4, 1e-6);
    cr_expect_float_eq(accumulator.direct_mean[2], LAMBERT_ALBEDO.b / 4, 1e-6);
    cr_expect_lt(accumulator.direct_noise, 1e-6);
    cr_expect_eq(accumulator.non_finite_count, INITIAL_SAMPLE_COUNT / 4);
}
