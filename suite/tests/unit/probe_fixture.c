// A subject kind whose plugin calls the functions of a fixture_subject_t.
#include "suite/tests/unit/probe_fixture.h"

#include "suite/checks/check.h"
#include "suite/declarations/comment_scanner.h"
#include "suite/subjects/kind.h"
#include "suite/tests/harness.h"

#include <math.h>

// The plugin ABI passes no context. Each test is a separate process, with one subject.
static fixture_subject_t functions;
static sc_plugin_kernel kernels[4];
static call_trace_t trace;
static worker_context_t *worker;

static sc_vec3 load_vector(const float *const rows[VEC3_SIZE], size_t index) {
    return (sc_vec3){rows[0][index], rows[1][index], rows[2][index]};
}

static void store_color(sc_rgb color, size_t index, const sc_batch *batch) {
    batch->value[0][index] = color.r;
    batch->value[1][index] = color.g;
    batch->value[2][index] = color.b;
}

static void run_eval(const sc_batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        store_color(functions.eval(load_vector(batch->wo, i), load_vector(batch->wi, i)), i, batch);
}

static void run_pdf(const sc_batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        batch->pdf[i] = functions.pdf(load_vector(batch->wo, i), load_vector(batch->wi, i));
}

static void run_sample(const sc_batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        sc_scatter sample = functions.sample(load_vector(batch->wo, i), load_vector(batch->u, i));
        batch->direction[0][i] = sample.wi.x;
        batch->direction[1][i] = sample.wi.y;
        batch->direction[2][i] = sample.wi.z;
        store_color(sample.weight, i, batch);
        batch->pdf[i] = sample.pdf;
        batch->delta[i] = sample.delta;
    }
}

static int accept_param(const char *, float) {
    return 1;
}

static const sc_plugin *load_plugin(const subject_t *, call_trace_t *, GError **) {
    static const sc_plugin PLUGIN = {SC_ABI_VERSION, .set_param = accept_param, .kernels = kernels};
    kernels[0] = (sc_plugin_kernel){"eval", functions.eval ? run_eval : nullptr};
    kernels[1] = (sc_plugin_kernel){"pdf", functions.pdf ? run_pdf : nullptr};
    kernels[2] = (sc_plugin_kernel){"sample", functions.sample ? run_sample : nullptr};
    return &PLUGIN;
}

worker_context_t *fixture_load_subject(const fixture_subject_t *definition) {
    static const subject_kind_t KIND = {.load = load_plugin};
    functions = *definition;
    subject_t *subject =
        subject_create("fixture", &(subject_options_t){.check_ids = check_get_ids()});
    subject->kind = &KIND;
    GError *error = nullptr;
    const char *declarations = functions.declarations ? functions.declarations : "";
    if (comment_scanner_read(&subject->parser, declarations, COMMENT_STYLE_MANIFEST, "fixture",
                             &error) &&
        declaration_parser_finalize(&subject->parser, &error))
        worker = worker_context_create(subject, &trace, &error);
    cr_assert(worker, "%s", error ? error->message : "");
    subject->entries = worker->instance.entries;
    worker_context_set_params(worker, worker->instance.params);
    return worker;
}

sc_rgb fixture_evaluate_lambert(sc_vec3 wo, sc_vec3 wi) {
    float scale = wo.z > 0 && wi.z > 0 ? (float)M_1_PI : 0;
    return (sc_rgb){scale * LAMBERT_ALBEDO.r, scale * LAMBERT_ALBEDO.g, scale * LAMBERT_ALBEDO.b};
}

float fixture_evaluate_cosine_pdf(sc_vec3, sc_vec3 wi) {
    return fmaxf(wi.z, 0) * (float)M_1_PI;
}

sc_scatter fixture_sample_lambert(sc_vec3 wo, sc_vec3 u) {
    float radius = sqrtf(u.x), phi = 2 * (float)M_PI * u.y;
    sc_vec3 wi = {radius * cosf(phi), radius * sinf(phi), sqrtf(1 - u.x)};
    return (sc_scatter){wi, LAMBERT_ALBEDO, fixture_evaluate_cosine_pdf(wo, wi)};
}
