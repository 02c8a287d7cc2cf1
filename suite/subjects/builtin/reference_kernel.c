// Finds and calls the SIMD kernel of a reference BRDF.
#include "suite/subjects/builtin/reference_kernel.h"

#include "models/models.h"

#include <glib.h>
#include <string.h>

// Returns the built-in plugin whose first kernel evaluates the BRDF `quantity`, or NULL.
static const sc_plugin *find_plugin(const ref_quantity *quantity) {
    for (size_t i = 0; quantity->role == REF_BRDF && sc_model_name(i); i++) {
        const sc_model *model = sc_model_get(i, sc_isa_current());
        if (strcmp(model->reference_model, quantity->name) == 0 &&
            strcmp(model->plugin.kernels[0].name, "eval") == 0)
            return &model->plugin;
    }
    return nullptr;
}

reference_kernel_t reference_kernel_find(const ref_quantity *quantity, const double *arguments) {
    reference_kernel_t kernel = {find_plugin(quantity), quantity};
    for (unsigned i = 0; kernel.plugin && quantity->parameters[i]; i++) {
        const ref_parameter *param = quantity->parameters[i];
        char *range = (char *)sc_model_find_range(kernel.plugin->manifest, param->name);
        bool is_supported = param->optional && arguments[i] == param->absent;
        if (range) {
            double min = g_ascii_strtod(range, &range), max = g_ascii_strtod(range, nullptr);
            is_supported = arguments[i] >= min && arguments[i] <= max;
            kernel.parameter_mask |= (reference_parameter_mask_t)1 << i;
        }
        if (!is_supported)
            return (reference_kernel_t){};
    }
    return kernel;
}

void reference_kernel_evaluate(const reference_kernel_t *kernel, const double *arguments,
                               const sc_batch *batch) {
    for (unsigned i = 0; kernel->quantity->parameters[i]; i++)
        if (kernel->parameter_mask >> i & 1u)
            kernel->plugin->set_param(kernel->quantity->parameters[i]->name, (float)arguments[i]);
    kernel->plugin->kernels[0].kernel(batch);
}
