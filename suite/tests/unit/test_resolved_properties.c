// Tests the resolution of a contract, and the geometry of refraction.
#include "suite/probes/resolved_properties.h"
#include "suite/tests/harness.h"
#include "suite/tests/unit/probe_fixture.h"

#include <math.h>

TestSuite(resolved_properties, .timeout = SUITE_TIMEOUT_SECONDS);

static const contract_t *parse_contract(const char *declarations) {
    return &fixture_load_subject(&(fixture_subject_t){declarations})->instance.subject->contract;
}

Test(resolved_properties, last_applicable_transmission_wins) {
    const contract_t *contract = parse_contract(
        "param t 0 1\nclaim two-sided\n"
        "transmits eta=1.5 where t > 0.2\ntransmits eta=2 transport=importance where t > 0.6");
    resolved_properties_t properties = properties_resolve(contract, (float[MAX_PARAMS]){0.1f}, NAN);
    cr_expect(!properties.transmits && properties.is_two_sided && isnan(properties.eta));

    properties = properties_resolve(contract, (float[MAX_PARAMS]){0.5f}, NAN);
    cr_expect(properties.transmits && !properties.is_two_sided);
    cr_expect_float_eq(properties_get_power_scale(&properties, 1), 2.25, 1e-12);
    cr_expect_float_eq(properties_get_power_scale(&properties, -1), 1 / 2.25, 1e-12);

    properties = properties_resolve(contract, (float[MAX_PARAMS]){0.9f}, NAN);
    cr_expect_eq(properties.eta, 2);
    cr_expect_eq(properties_get_power_scale(&properties, 1), 1);
}

Test(resolved_properties, unknown_cosine_satisfies_condition) {
    const float params[MAX_PARAMS] = {};
    resolved_properties_t properties =
        properties_resolve(parse_contract("claim lossless where cos_o > 0.5"), params, NAN);
    cr_expect(properties_has_claim(&properties, CLAIM_LOSSLESS, 0.6f, NAN));
    cr_expect(properties_has_claim(&properties, CLAIM_LOSSLESS, NAN, NAN));
    cr_expect_not(properties_has_claim(&properties, CLAIM_LOSSLESS, 0.4f, NAN));
}

// At eta = 4/3, a sine of 0.8 refracts to 0.6, and the critical sine is 0.75.
Test(resolved_properties, refraction_follows_snells_law) {
    const resolved_properties_t properties = {.transmits = true, .eta = 4.0 / 3};
    const struct {
        vec3_t wo, wi;
    } cases[] = {
        {{{0.8f, 0, 0.6f}}, {{-0.6f, 0, -0.8f}}},
        {{{0, 0.6f, -0.8f}}, {{0, -0.8f, 0.6f}}},
        {{{0.8f, 0, -0.6f}}, {{0, 0, 0}}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        for (int axis = 0; axis < VEC3_SIZE; axis++)
            cr_expect_float_eq(properties_refract_direction(&properties, cases[i].wo).v[axis],
                               cases[i].wi.v[axis], 1e-6, "case %zu, axis %d", i, axis);
}
