// Loads scalar C functions as a subject in the test's own process, for unit tests of the probes.
#ifndef SC_TESTS_UNIT_PROBE_FIXTURE_H
#define SC_TESTS_UNIT_PROBE_FIXTURE_H

#include "suite/runner/worker_context.h"

// The entry points are optional. `declarations` has one declaration per line, and may be NULL.
typedef struct {
    const char *declarations;
    sc_rgb (*eval)(sc_vec3 wo, sc_vec3 wi);
    float (*pdf)(sc_vec3 wo, sc_vec3 wi);
    sc_scatter (*sample)(sc_vec3 wo, sc_vec3 u);
} fixture_subject_t;

constexpr vec3_t FIXTURE_NORMAL = {{0, 0, 1}};
constexpr vec3_t FIXTURE_OBLIQUE_VIEW = {{0.48f, 0.64f, 0.6f}};
constexpr sc_rgb LAMBERT_ALBEDO = {0.2f, 0.5f, 0.8f};

// Returns a worker whose probe is configured at the default parameters. Call it once per test.
worker_context_t *fixture_load_subject(const fixture_subject_t *definition);

// Returns the Lambertian BRDF with LAMBERT_ALBEDO.
sc_rgb fixture_evaluate_lambert(sc_vec3 wo, sc_vec3 wi);

// Returns the cosine-weighted density of the upper hemisphere.
float fixture_evaluate_cosine_pdf(sc_vec3 wo, sc_vec3 wi);

// Returns a cosine-weighted sample of the upper hemisphere, with the weight LAMBERT_ALBEDO.
sc_scatter fixture_sample_lambert(sc_vec3 wo, sc_vec3 u);

#endif
