// Binds named arguments to a parameter array, and evaluates queries.
#include "reference/parameters.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_DIRECTION_ARGUMENTS = 4, MAX_ARGUMENTS = REF_MAX_PARAMETERS + MAX_DIRECTION_ARGUMENTS };

typedef struct {
    const ref_quantity *quantity;
    ref_error *error;
    int parameter_count;
    const ref_parameter *parameters[MAX_ARGUMENTS];
    bool is_bound[MAX_ARGUMENTS];
    double values[MAX_ARGUMENTS];
} argument_binding;

__attribute__((format(printf, 2, 3))) static bool set_error(argument_binding *binding,
                                                            const char *format, ...) {
    char *text = binding->error->text;
    size_t prefix_length =
        (size_t)snprintf(text, sizeof binding->error->text, "%s: ", binding->quantity->name);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + prefix_length, sizeof binding->error->text - prefix_length, format, arguments);
    va_end(arguments);
    return false;
}

static void add_parameters(argument_binding *binding, const ref_parameter *const *parameters) {
    while (*parameters)
        binding->parameters[binding->parameter_count++] = *parameters++;
}

static int find_slot(const argument_binding *binding, const char *name) {
    for (int slot = 0; slot < binding->parameter_count; slot++)
        if (strcasecmp(binding->parameters[slot]->name, name) == 0)
            return slot;
    return -1;
}

static bool set_unknown_argument_error(argument_binding *binding, const char *name) {
    char known_names[sizeof binding->error->text] = "";
    for (int slot = 0; slot < binding->parameter_count; slot++)
        snprintf(known_names + strlen(known_names), sizeof known_names - strlen(known_names), " %s",
                 binding->parameters[slot]->name);
    return set_error(binding, "unknown argument '%.40s'; it takes%s", name, known_names);
}

static bool bind_argument(argument_binding *binding, const char *name, double value) {
    int slot = find_slot(binding, name);
    if (slot < 0 && strcasecmp(name, "alpha") == 0 && find_slot(binding, "alpha_x") >= 0)
        return bind_argument(binding, "alpha_x", value) && bind_argument(binding, "alpha_y", value);
    if (slot < 0)
        return set_unknown_argument_error(binding, name);
    const ref_parameter *parameter = binding->parameters[slot];
    if (binding->is_bound[slot])
        return set_error(binding, "%s is given twice", parameter->name);
    // Accept a domain limit, such as pi / 2 or 1e-6, that rounding to float has moved out of the
    // domain.
    double clamped_value = fmin(fmax(value, parameter->min), parameter->max);
    if (value != clamped_value && value != (float)clamped_value)
        return set_error(binding, "%s=%.15g is outside its domain, %.15g to %.15g", parameter->name,
                         value, parameter->min, parameter->max);
    if (parameter->whole && value != floor(value))
        return set_error(binding, "%s=%.15g is not an integer", parameter->name, value);
    binding->is_bound[slot] = true;
    binding->values[slot] = clamped_value;
    return true;
}

static int find_replacement_slot(const argument_binding *binding, const char *name) {
    for (int slot = 0; slot < binding->parameter_count; slot++)
        if (binding->parameters[slot]->replaces &&
            strcmp(binding->parameters[slot]->replaces, name) == 0)
            return slot;
    return -1;
}

static bool finalize_slot(argument_binding *binding, int slot) {
    const ref_parameter *parameter = binding->parameters[slot];
    int replacement_slot = find_replacement_slot(binding, parameter->name);
    bool is_replaced = replacement_slot >= 0 && binding->is_bound[replacement_slot];
    if (binding->is_bound[slot] && is_replaced)
        return set_error(binding, "give %s or %s, not both", parameter->name,
                         binding->parameters[replacement_slot]->name);
    if (binding->is_bound[slot])
        return !parameter->needs || binding->is_bound[find_slot(binding, parameter->needs)] ||
               set_error(binding, "%s needs %s", parameter->name, parameter->needs);
    binding->values[slot] = parameter->absent;
    return true;
}

static bool check_required_arguments(argument_binding *binding) {
    char missing_names[sizeof binding->error->text] = "";
    int missing_count = 0;
    for (int slot = 0; slot < binding->parameter_count; slot++) {
        const ref_parameter *parameter = binding->parameters[slot];
        int replacement_slot = find_replacement_slot(binding, parameter->name);
        if (binding->is_bound[slot] || parameter->optional ||
            (replacement_slot >= 0 && binding->is_bound[replacement_slot]))
            continue;
        snprintf(missing_names + strlen(missing_names),
                 sizeof missing_names - strlen(missing_names), "%s%s%s%s",
                 missing_count++ ? ", " : "", parameter->name, replacement_slot < 0 ? "" : " or ",
                 replacement_slot < 0 ? "" : binding->parameters[replacement_slot]->name);
    }
    return missing_count == 0 ||
           set_error(binding, "the argument%s %s %s missing", missing_count > 1 ? "s" : "",
                     missing_names, missing_count > 1 ? "are" : "is");
}

// Call add_parameters first, starting with the parameters of the quantity.
static bool bind_arguments(argument_binding *binding, size_t argument_count,
                           const char *const *names, const double *values) {
    for (size_t i = 0; i < argument_count; i++)
        if (!bind_argument(binding, names[i], values[i]))
            return false;
    for (int slot = 0; slot < binding->parameter_count; slot++)
        if (!finalize_slot(binding, slot))
            return false;
    if (!check_required_arguments(binding))
        return false;
    const char *error_message =
        binding->quantity->objection ? binding->quantity->objection(binding->values) : nullptr;
    return !error_message || set_error(binding, "%s", error_message);
}

bool ref_bind(const ref_quantity *quantity, size_t count, const char *const *names,
              const double *values, double p[REF_MAX_PARAMETERS], ref_error *error) {
    argument_binding binding = {quantity, error};
    add_parameters(&binding, quantity->parameters);
    if (!bind_arguments(&binding, count, names, values))
        return false;
    memcpy(p, binding.values, (size_t)binding.parameter_count * sizeof *p);
    return true;
}

typedef const ref_parameter *const argument_list[];
static argument_list NO_ARGUMENTS = {nullptr};
static argument_list ANGLE_PAIR = {REF_POLAR("theta_i"), REF_AZIMUTH("phi_i"), REF_POLAR("theta_o"),
                                   REF_AZIMUTH("phi_o"), nullptr};
static argument_list COSINE_PAIR = {REF_FRACTION("cos_i", 1), REF_FRACTION("cos_o", 1), nullptr};
static argument_list SPHERICAL_ANGLES = {REF_POLAR("theta"), REF_AZIMUTH("phi"), nullptr};
static argument_list POLAR_ANGLE = {REF_POLAR_HEMISPHERE("theta"), nullptr};
static argument_list COSINE = {REF_FRACTION("cos_i", 1), nullptr};
static argument_list SIGNED_COSINE = {REF_PARAMETER("cos_i", -1, 1, -1, 1, 1), nullptr};

// NOLINTNEXTLINE(bugprone-sizeof-expression)
static_assert(sizeof ANGLE_PAIR / sizeof ANGLE_PAIR[0] - 1 <= MAX_DIRECTION_ARGUMENTS,
              "MAX_DIRECTION_ARGUMENTS must cover the longest list of direction arguments");

const ref_parameter *const *ref_direction_arguments(const ref_quantity *quantity) {
    switch (quantity->role) {
    case REF_BRDF:
    case REF_BTDF:
        return quantity->by_cosines ? COSINE_PAIR : ANGLE_PAIR;
    case REF_ALBEDO:
        return quantity->by_cosines ? COSINE : POLAR_ANGLE;
    case REF_NDF:
        return SPHERICAL_ANGLES;
    case REF_FRESNEL:
        return quantity->properties & REF_TRANSMITS ? SIGNED_COSINE : COSINE;
    default:
        return NO_ARGUMENTS;
    }
}

// `direction_values` holds the values of ref_direction_arguments(quantity), in order.
static double evaluate_quantity(const ref_quantity *quantity, const double *p,
                                const double *direction_values) {
    const ref_parameter *const *direction_arguments = ref_direction_arguments(quantity);
    if (direction_arguments == NO_ARGUMENTS)
        return quantity->value(p);
    if (direction_arguments == ANGLE_PAIR)
        return quantity->at(p, ref_spherical(direction_values[2], direction_values[3]),
                            ref_spherical(direction_values[0], direction_values[1]));
    if (direction_arguments == COSINE_PAIR)
        return quantity->at(p, ref_from_cosine(direction_values[1], 0),
                            ref_from_cosine(direction_values[0], M_PI));
    ref_vec3 w = direction_arguments == SPHERICAL_ANGLES
                     ? ref_spherical(direction_values[0], direction_values[1])
                 : direction_arguments == POLAR_ANGLE ? ref_spherical(direction_values[0], 0)
                                                      : ref_from_cosine(direction_values[0], 0);
    return quantity->at(p, w, w);
}

bool ref_query(const ref_quantity *quantity, size_t count, const char *const *names,
               const double *values, double *result, ref_error *error) {
    argument_binding binding = {quantity, error};
    add_parameters(&binding, quantity->parameters);
    const double *directions = binding.values + binding.parameter_count;
    add_parameters(&binding, ref_direction_arguments(quantity));
    if (!bind_arguments(&binding, count, names, values))
        return false;
    *result = evaluate_quantity(quantity, binding.values, directions);
    return isfinite(*result) ||
           set_error(&binding, "the result has no finite value at these arguments");
}
