// Compares each built-in plugin with its reference model.
#include "models/models.h"
#include "suite/numerics/random.h"
#include "suite/tests/kernels/accuracy.h"
#include "suite/tests/kernels/kernel_test.h"

#include <stdio.h>
#include <stdlib.h>

// The declarations are weak, because the quantities that need GSL are not linked into this program.
#define DECLARE_WEAK_QUANTITY(id)                                                                  \
    extern __attribute__((weak)) typeof(ref_quantity_##id) ref_quantity_##id;
REF_EVERY_QUANTITY(DECLARE_WEAK_QUANTITY) // NOLINT(readability-redundant-declaration)

typedef struct {
    const sc_plugin *plugin;
    sc_kernel kernel;
    const ref_quantity *reference;
} kernel_binding_t;

static const ref_quantity *find_quantity(const char *name) {
#define QUANTITY_ADDRESS(id) REF(id),
    const ref_quantity *const quantities[] = {REF_EVERY_QUANTITY(QUANTITY_ADDRESS)};
    // NOLINTNEXTLINE(bugprone-sizeof-expression)
    for (size_t i = 0; i < sizeof quantities / sizeof *quantities; i++)
        if (quantities[i] && strcmp(quantities[i]->name, name) == 0)
            return quantities[i];
    return nullptr;
}

// The parameters of a built-in model have the same names as those of its reference model.
static void configure_plugin(kernel_test_t *test, uint64_t *rng_state) {
    const kernel_binding_t *binding = test->context;
    ref_presets(binding->reference, test->parameters);
    for (const char *line = binding->plugin->manifest; *line; line = strchr(line, '\n') + 1) {
        char name[64], range[128], *cursor;
        if (sscanf(line, "param %63s %127[^\n]", name, range) != 2)
            continue;
        double low = strtod(range, &cursor), high = strtod(cursor, &cursor);
        float value = kernel_test_sample_parameter(rng_state, low, high, strstr(cursor, "log"));
        binding->plugin->set_param(name, value);
        for (size_t i = 0; binding->reference->parameters[i]; i++)
            if (strcmp(binding->reference->parameters[i]->name, name) == 0)
                test->parameters[i] = value;
    }
}

static const ref_quantity *get_reference_model(const kernel_test_t *test) {
    return ((const kernel_binding_t *)test->context)->reference;
}

static ref_vec3 sample_signed_direction(uint64_t *rng_state, double below_probability) {
    return ref_scale(random_next(rng_state) < below_probability ? -1 : 1,
                     kernel_test_sample_direction(rng_state));
}

// wi is the exact mirror direction, where every lobe peaks, a sample of the lobe, or a random
// direction.
static void generate_plugin_input(const kernel_test_t *test, uint64_t *rng_state, double *inputs) {
    double below_probability = get_reference_model(test)->properties & REF_TRANSMITS ? 0.5 : 0.05,
           selector = random_next(rng_state);
    ref_vec3 wo = sample_signed_direction(rng_state, below_probability),
             arg = kernel_test_sample_uniforms(rng_state);
    if (!test->is_sampler && get_reference_model(test)->pdf) {
        arg = selector < 0.2 ? ref_reflect(wo, REF_NORMAL)
                             : ref_sample(get_reference_model(test), test->parameters, wo, arg).wi;
        if (selector > 0.7 || arg.z == 0)
            arg = sample_signed_direction(rng_state, below_probability);
    }
    store_vector(wo, inputs + INPUT_WO);
    store_vector(arg, inputs + INPUT_ARGUMENT);
}

static void call_plugin_kernel(const kernel_test_t *test, size_t count, float *const *inputs,
                               float *const *outputs) {
    sc_batch batch = kernel_test_create_batch(count, inputs, outputs);
    ((const kernel_binding_t *)test->context)->kernel(&batch);
}

static void store_gray(double value, double *outputs) {
    store_vector((ref_vec3){value, value, value}, outputs + OUTPUT_VALUE);
}

static void store_scatter(ref_scatter scatter, double *outputs) {
    store_gray(scatter.weight, outputs);
    store_vector(scatter.wi, outputs + OUTPUT_DIRECTION);
    outputs[OUTPUT_PDF] = scatter.pdf;
    outputs[OUTPUT_DELTA] = scatter.delta;
}

static void compute_reference_eval(const kernel_test_t *test, const double *inputs,
                                   double *outputs) {
    store_gray(get_reference_model(test)->at(test->parameters, load_vector(inputs + INPUT_WO),
                                             load_vector(inputs + INPUT_ARGUMENT)),
               outputs);
}

static void compute_reference_pdf(const kernel_test_t *test, const double *inputs,
                                  double *outputs) {
    outputs[OUTPUT_PDF] = get_reference_model(test)->pdf(
        test->parameters, load_vector(inputs + INPUT_WO), load_vector(inputs + INPUT_ARGUMENT));
}

static void compute_reference_sample(const kernel_test_t *test, const double *inputs,
                                     double *outputs) {
    store_scatter(ref_sample(get_reference_model(test), test->parameters,
                             load_vector(inputs + INPUT_WO), load_vector(inputs + INPUT_ARGUMENT)),
                  outputs);
}

static void compute_reference_weight(const kernel_test_t *test, const double *inputs,
                                     double *outputs) {
    store_scatter(ref_weigh(get_reference_model(test), test->parameters,
                            load_vector(inputs + INPUT_WO), load_vector(inputs + INPUT_ARGUMENT)),
                  outputs);
}

static void compute_reference_fresnel(const kernel_test_t *test, const double *inputs,
                                      double *outputs) {
    store_gray(get_reference_model(test)->at(test->parameters, load_vector(inputs + INPUT_WO),
                                             REF_NO_DIRECTION),
               outputs);
}

static void compute_reference_refract(const kernel_test_t *test, const double *inputs,
                                      double *outputs) {
    store_vector(ref_refract(load_vector(inputs + INPUT_WO), REF_NORMAL, test->parameters[0]),
                 outputs + OUTPUT_DIRECTION);
}

static double measure_entry_error(const char *model_name, const char *entry_name,
                                  kernel_binding_t *binding) {
    static const kernel_test_t ENTRY_TESTS[] = {
        {.entry_name = "eval",
         .output_mask = 7 << OUTPUT_VALUE,
         .direction_count = 2,
         .reference = compute_reference_eval},
        {.entry_name = "pdf",
         .output_mask = 1 << OUTPUT_PDF,
         .direction_count = 2,
         .reference = compute_reference_pdf},
        {.entry_name = "sample",
         .output_mask = 0xff,
         .is_sampler = true,
         .direction_count = 1,
         .reference = compute_reference_sample,
         .reference_at_direction = compute_reference_weight},
        {.entry_name = "fresnel",
         .output_mask = 7 << OUTPUT_VALUE,
         .reference = compute_reference_fresnel},
        {.entry_name = "refract",
         .output_mask = 7 << OUTPUT_DIRECTION,
         .reference = compute_reference_refract}};
    for (size_t i = 0; binding->reference && i < sizeof ENTRY_TESTS / sizeof *ENTRY_TESTS; i++) {
        kernel_test_t test = ENTRY_TESTS[i];
        test.model_name = model_name, test.input_count = 6, test.context = binding;
        test.configure = configure_plugin, test.generate_input = generate_plugin_input,
        test.call_kernel = call_plugin_kernel;
        if (strcmp(test.entry_name, entry_name) == 0)
            return kernel_test_measure_error(&test);
    }
    printf("%s %s: no reference model or no test for this entry point\n", model_name, entry_name);
    return INFINITY;
}

double measure_plugin_error(void) {
    double max_error = 0;
    for (size_t i = 0; sc_model_name(i); i++) {
        const sc_model *model = sc_model_get(i, sc_isa_current());
        const sc_plugin *plugin = &model->plugin;
        for (const sc_plugin_kernel *kernel = plugin->kernels; kernel->name; kernel++)
            max_error = fmax(
                max_error,
                measure_entry_error(sc_model_name(i), kernel->name,
                                    &(kernel_binding_t){plugin, kernel->kernel,
                                                        find_quantity(model->reference_model)}));
    }
    return max_error;
}
