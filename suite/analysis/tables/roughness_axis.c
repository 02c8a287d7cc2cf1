// Parses or infers the bindings of the roughness axis, and converts between alpha and parameters.
#include "suite/analysis/tables/roughness_axis.h"

#include "suite/platform/error.h"
#include "suite/platform/parse.h"

#include <math.h>
#include <string.h>

// Float directions cannot resolve a narrower lobe at the most grazing view of a table.
constexpr double MIN_ALPHA = 1e-4;

static const char *const MAPPING_NAMES[] = {"alpha",    "roughness", "smoothness",
                                            "exponent", "range",     nullptr};
// In the order of MAPPING_NAMES, each with the parameter names that imply it.
static const struct {
    axis_mapping_t mapping;
    double power;
    const char *const param_names[5];
} MAPPINGS[] = {{AXIS_MAPPING_POWER, 1, {"alpha", "alpha_x", "alpha_y"}},
                {AXIS_MAPPING_POWER, 0.5, {"roughness", "roughness_x", "roughness_y"}},
                {AXIS_MAPPING_SMOOTHNESS, 0, {"smoothness", "gloss", "glossiness"}},
                {AXIS_MAPPING_EXPONENT, 0, {"n", "exponent", "shininess"}},
                {AXIS_MAPPING_RANGE, 0, {nullptr}}};

// Infers the mapping from an `expect` line that uses the parameter as alpha, or else from its name.
// Falls back to AXIS_MAPPING_RANGE.
static axis_binding_t infer_binding(const contract_t *contract, int param_index) {
    for (guint i = 0; i < contract->expectations->len; i++) {
        const expect_declaration_t *line =
            &g_array_index(contract->expectations, expect_declaration_t, i);
        for (size_t k = 0; k < line->argument_count; k++)
            if (line->argument_values[k].param_index == param_index &&
                line->argument_values[k].number != 0 &&
                g_strv_contains(MAPPINGS[0].param_names, line->argument_names[k]))
                return (axis_binding_t){param_index, AXIS_MAPPING_POWER,
                                        1 / line->argument_values[k].number};
    }
    g_autofree char *name = g_ascii_strdown(contract->params[param_index].name, -1);
    for (size_t k = 0; k < G_N_ELEMENTS(MAPPINGS); k++)
        if (g_strv_contains(MAPPINGS[k].param_names, name))
            return (axis_binding_t){param_index, MAPPINGS[k].mapping, MAPPINGS[k].power};
    return (axis_binding_t){param_index, AXIS_MAPPING_RANGE};
}

bool roughness_axis_is_bound(const roughness_axis_t *axis, int param_index) {
    for (int k = 0; k < axis->binding_count; k++)
        if (axis->bindings[k].param_index == param_index)
            return true;
    return false;
}

static bool parse_binding(const char *text, roughness_axis_t *axis, GError **error) {
    const contract_t *contract = &axis->subject->contract;
    g_auto(GStrv) tokens = g_strsplit(text, "=", 2);
    int param_index = contract_find_param(contract, tokens[0] ? g_strstrip(tokens[0]) : "", error);
    if (param_index < 0)
        return false;
    if (roughness_axis_is_bound(axis, param_index))
        return error_set(error, ERROR_USAGE, "parameter '%s' is named twice", tokens[0]);
    if (!parameter_is_variable(&contract->params[param_index]))
        return error_set(error, ERROR_USAGE,
                         "parameter '%s' is fixed at %g; expected a parameter with a range",
                         tokens[0], contract->params[param_index].default_value);
    int mapping_index =
        tokens[1] ? parse_find_keyword(g_strstrip(tokens[1]), MAPPING_NAMES, "mapping", error) : 0;
    if (mapping_index < 0)
        return false;
    axis->bindings[axis->binding_count++] =
        tokens[1] ? (axis_binding_t){param_index, MAPPINGS[mapping_index].mapping,
                                     MAPPINGS[mapping_index].power}
                  : infer_binding(contract, param_index);
    return true;
}

static bool infer_bindings(roughness_axis_t *axis, GError **error) {
    const contract_t *contract = &axis->subject->contract;
    int varying_count = 0;
    for (int i = 0; i < contract->param_count; i++)
        varying_count += parameter_is_variable(&contract->params[i]);
    for (int i = 0; i < contract->param_count; i++) {
        axis_binding_t binding = infer_binding(contract, i);
        if (parameter_is_variable(&contract->params[i]) &&
            (binding.mapping != AXIS_MAPPING_RANGE || varying_count == 1))
            axis->bindings[axis->binding_count++] = binding;
    }
    return axis->binding_count > 0 || varying_count == 0 ||
           error_set(error, ERROR_USAGE,
                     "cannot infer the roughness parameter of %s; name it with --axis",
                     axis->subject->spec);
}

bool roughness_axis_init(const subject_t *subject, const char *axis_spec, roughness_axis_t *axis,
                         GError **error) {
    *axis = (roughness_axis_t){.subject = subject};
    if (!axis_spec)
        return infer_bindings(axis, error);
    g_auto(GStrv) items = g_strsplit(axis_spec, ",", -1);
    bool is_ok = *items || error_set(error, ERROR_USAGE, "expected the name of a parameter");
    for (char **item = items; is_ok && *item; item++)
        is_ok = parse_binding(*item, axis, error);
    if (!is_ok)
        g_prefix_error(error, "--axis %s: ", axis_spec);
    return is_ok;
}

// Unlike parameter_from_fraction, does not round a continuous parameter to a few digits.
static double interpolate_range(const parameter_t *param, double fraction) {
    double low = param->min, high = param->max;
    return param->value_count > 0 || fraction >= 1 ? parameter_from_fraction(param, fraction)
           : param->is_logarithmic                 ? low * pow(high / low, fraction)
                                                   : low + (high - low) * fraction;
}

static double compute_param_value(const axis_binding_t *binding, const parameter_t *param,
                                  double roughness, double alpha) {
    return binding->mapping == AXIS_MAPPING_POWER        ? pow(alpha, binding->power)
           : binding->mapping == AXIS_MAPPING_SMOOTHNESS ? 1 - sqrt(alpha)
           : binding->mapping == AXIS_MAPPING_EXPONENT   ? 2 / (alpha * alpha) - 2
                                                         : interpolate_range(param, roughness);
}

// Inverts compute_param_value, for a clamped value. AXIS_MAPPING_RANGE is never clamped.
static double compute_alpha(const axis_binding_t *binding, double value) {
    return binding->mapping == AXIS_MAPPING_POWER        ? pow(value, 1 / binding->power)
           : binding->mapping == AXIS_MAPPING_SMOOTHNESS ? (1 - value) * (1 - value)
                                                         : sqrt(2 / (value + 2));
}

axis_point_t roughness_axis_get_point(const roughness_axis_t *axis, double roughness) {
    double alpha = fmax(roughness * roughness, MIN_ALPHA);
    axis_point_t point = {.alpha = alpha};
    subject_get_default_params(axis->subject, point.params);
    for (int k = 0; k < axis->binding_count; k++) {
        const axis_binding_t *binding = &axis->bindings[k];
        const parameter_t *param = &axis->subject->contract.params[binding->param_index];
        float unclamped_value = (float)compute_param_value(binding, param, roughness, alpha);
        point.params[binding->param_index] = CLAMP(unclamped_value, param->min, param->max);
        if (point.params[binding->param_index] != unclamped_value) {
            point.is_clamped = true;
            point.alpha = compute_alpha(binding, point.params[binding->param_index]);
        }
    }
    return point;
}

static void append_mapping(const axis_binding_t *binding, const parameter_t *param, GString *text) {
    if (binding->mapping == AXIS_MAPPING_POWER)
        g_string_append_printf(text, binding->power == 1 ? "alpha" : "alpha^%g", binding->power);
    else if (binding->mapping == AXIS_MAPPING_RANGE)
        g_string_append_printf(text, "%g to %g along the axis", param->min, param->max);
    else
        g_string_append(text, binding->mapping == AXIS_MAPPING_SMOOTHNESS ? "1 - alpha^0.5"
                                                                          : "2 / alpha^2 - 2");
}

char *roughness_axis_describe(const roughness_axis_t *axis) {
    const contract_t *contract = &axis->subject->contract;
    GString *text = g_string_new(axis->binding_count ? "" : "no parameter follows alpha");
    for (int k = 0; k < axis->binding_count; k++) {
        const parameter_t *param = &contract->params[axis->bindings[k].param_index];
        g_string_append_printf(text, "%s%s = ", k ? ", " : "", param->name);
        append_mapping(&axis->bindings[k], param, text);
    }
    for (int i = 0; i < contract->param_count; i++)
        if (!roughness_axis_is_bound(axis, i))
            g_string_append_printf(text, ", %s = %g", contract->params[i].name,
                                   contract->params[i].default_value);
    return g_string_free(text, FALSE);
}
