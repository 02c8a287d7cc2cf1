// Generic operations on a quantity: sampling, parameter presets, and the names of roles and
// properties.
#include "reference/quantity.h"

ref_scatter ref_weigh(const ref_quantity *model, const double *p, ref_vec3 wo, ref_vec3 wi) {
    double pdf = model->pdf(p, wo, wi);
    if (pdf <= 0)
        return (ref_scatter){};
    return (ref_scatter){wi, model->at(p, wo, wi) * fabs(wi.z) / pdf, pdf, false};
}

ref_scatter ref_sample(const ref_quantity *model, const double *p, ref_vec3 wo, ref_vec3 u) {
    if (model->scatter)
        return model->scatter(p, wo, u);
    return ref_weigh(model, p, wo, model->direction(p, wo, u));
}

double ref_roughly(const ref_quantity *quantity, const double *p, ref_vec3 wo, ref_vec3 wi) {
    return (quantity->rough ? quantity->rough : quantity->at)(p, wo, wi);
}

size_t ref_parameter_count(const ref_quantity *quantity) {
    size_t count = 0;
    while (quantity->parameters[count])
        count++;
    return count;
}

void ref_presets(const ref_quantity *quantity, double p[REF_MAX_PARAMETERS]) {
    for (size_t i = 0; quantity->parameters[i]; i++) {
        const ref_parameter *parameter = quantity->parameters[i];
        p[i] = parameter->optional ? parameter->absent : parameter->preset;
    }
}

const char *ref_role_name(ref_role role) {
    static const char *const ROLE_NAMES[] = {"value", "BRDF", "BTDF", "albedo", "NDF", "Fresnel"};
    return ROLE_NAMES[role];
}

const char *ref_property_name(int bit) {
    static const char *const PROPERTY_NAMES[REF_PROPERTY_COUNT] = {
        "reciprocal", "conserving", "lossless", "isotropic", "transmits", "delta", "stochastic"};
    return PROPERTY_NAMES[bit];
}
