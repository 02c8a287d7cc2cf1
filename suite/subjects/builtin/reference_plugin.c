// Wraps each reference BRDF and BTDF in the plugin ABI.
#include "suite/subjects/builtin/reference_plugin.h"

#include "reference/quantities.h"
#include "suite/declarations/parameter.h"
#include "suite/numerics/vec3_batch.h"

#include <float.h>
#include <glib.h>
#include <string.h>

static_assert((int)REF_MAX_PARAMETERS <= (int)MAX_PARAMS,
              "a generated manifest must not declare more than MAX_PARAMS parameters");

typedef struct {
    const ref_quantity *model;
    sc_plugin plugin;
    sc_plugin_kernel kernels[4];
    double arguments[REF_MAX_PARAMETERS];
} model_wrapper_t;

static ref_vec3 load_vector(const float *const rows[VEC3_SIZE], size_t i) {
    return (ref_vec3){rows[0][i], rows[1][i], rows[2][i]};
}

static ref_vec3 load_direction(const float *const rows[VEC3_SIZE], size_t i) {
    return ref_normalize(load_vector(rows, i));
}

// Near the horizon, a finite double-precision value can exceed FLT_MAX.
static float clamp_to_float(double value) {
    return (float)(value > FLT_MAX ? FLT_MAX : value);
}

static void store_gray(double value, size_t i, const sc_batch *batch) {
    batch->value[0][i] = batch->value[1][i] = batch->value[2][i] = clamp_to_float(value);
}

static void evaluate_batch(const model_wrapper_t *wrapper, const sc_batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        store_gray(wrapper->model->at(wrapper->arguments, load_direction(batch->wo, i),
                                      load_direction(batch->wi, i)),
                   i, batch);
}

static void evaluate_pdf_batch(const model_wrapper_t *wrapper, const sc_batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        batch->pdf[i] = clamp_to_float(wrapper->model->pdf(
            wrapper->arguments, load_direction(batch->wo, i), load_direction(batch->wi, i)));
}

static void sample_batch(const model_wrapper_t *wrapper, const sc_batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        ref_scatter scatter = ref_sample(wrapper->model, wrapper->arguments,
                                         load_direction(batch->wo, i), load_vector(batch->u, i));
        batch->direction[0][i] = (float)scatter.wi.x;
        batch->direction[1][i] = (float)scatter.wi.y;
        batch->direction[2][i] = (float)scatter.wi.z;
        store_gray(scatter.weight, i, batch);
        batch->pdf[i] = clamp_to_float(scatter.pdf);
        batch->delta[i] = scatter.delta;
    }
}

// Clamps `value` to the parameter's domain. --set may exceed the sweep range, which is narrower.
static int set_param(model_wrapper_t *wrapper, const char *name, float value) {
    for (size_t i = 0; wrapper->model->parameters[i]; i++) {
        const ref_parameter *param = wrapper->model->parameters[i];
        if (strcmp(param->name, name) == 0) {
            wrapper->arguments[i] = CLAMP(value, param->min, param->max);
            return 1;
        }
    }
    return 0;
}

// The plugin ABI passes no context, and two subjects may be loaded at once, so each quantity has
// its own functions and its own file-scope state.
#define DEFINE_WRAPPER(id)                                                                         \
    static model_wrapper_t wrapper_##id;                                                           \
    static void eval_##id(const sc_batch *batch) {                                                 \
        evaluate_batch(&wrapper_##id, batch);                                                      \
    }                                                                                              \
    static void pdf_##id(const sc_batch *batch) {                                                  \
        evaluate_pdf_batch(&wrapper_##id, batch);                                                  \
    }                                                                                              \
    static void sample_##id(const sc_batch *batch) {                                               \
        sample_batch(&wrapper_##id, batch);                                                        \
    }                                                                                              \
    static int set_param_##id(const char *name, float value) {                                     \
        return set_param(&wrapper_##id, name, value);                                              \
    }                                                                                              \
    static model_wrapper_t wrapper_##id = {                                                        \
        REF(id),                                                                                   \
        {SC_ABI_VERSION, nullptr, set_param_##id, nullptr, wrapper_##id.kernels},                  \
        {{"eval", eval_##id}, {"pdf", pdf_##id}, {"sample", sample_##id}}};
REF_EVERY_QUANTITY(DEFINE_WRAPPER)

#define WRAPPER_ADDRESS(id) &wrapper_##id,
static model_wrapper_t *const WRAPPERS[] = {REF_EVERY_QUANTITY(WRAPPER_ADDRESS)};

static char *generate_manifest(const ref_quantity *model) {
    GString *manifest = g_string_new(nullptr);
    for (const ref_parameter *const *cursor = model->parameters; *cursor; cursor++) {
        const ref_parameter *param = *cursor;
        if (param->optional)
            continue;
        if (param->low == param->high)
            g_string_append_printf(manifest, "param %s = %g\n", param->name, param->low);
        else
            g_string_append_printf(manifest, "param %s %g %g default=%g%s\n", param->name,
                                   param->low, param->high, param->preset,
                                   param->log ? " log" : "");
    }
    g_string_append(manifest, model->properties & REF_TRANSMITS ? "transmits eta=eta\n"
                                                                : "claim one-sided\n");
    if (model->properties & REF_ISOTROPIC)
        g_string_append(manifest, "claim isotropic\n");
    if (model->properties & REF_LOSSLESS)
        g_string_append(manifest, "claim lossless\n");
    if (model->properties & REF_STOCHASTIC)
        g_string_append(manifest, "claim stochastic\nclaim approximate-pdf\n");
    return g_string_free(manifest, FALSE);
}

const sc_plugin *reference_plugin_find(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(WRAPPERS); i++) {
        model_wrapper_t *wrapper = WRAPPERS[i];
        if (!wrapper->model->pdf || strcmp(wrapper->model->name, name) != 0)
            continue;
        if (!wrapper->plugin.manifest) {
            wrapper->plugin.manifest = generate_manifest(wrapper->model);
            ref_presets(wrapper->model, wrapper->arguments);
        }
        return &wrapper->plugin;
    }
    return nullptr;
}
