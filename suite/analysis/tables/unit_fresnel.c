// A specular lobe whose Fresnel term is 1 tends to a perfect mirror as alpha tends to 0. Its albedo
// then tends to 1, and the bias to the fraction (1 - cos_o)^5 of the albedo.
#include "suite/analysis/tables/unit_fresnel.h"

#include "suite/analysis/tables/albedo_tables.h"

#include <math.h>

// The axis coordinate of the test. At alpha = 0.01, GGX loses 1e-4 of its energy at normal
// incidence, and float rounding does not yet affect the integrals.
constexpr double SMOOTH_ROUGHNESS = 0.1;
// At this view the bias is 24% of a mirror's albedo, and 2% of a diffuse lobe's.
constexpr double GRAZING_COSINE = 0.25;

// Matches f0, r0, u_F0, _F0, specularF0, f0_r and the like.
static const char R0_NAME_PATTERN[] = "((^|_)[fFrR]|[a-z][FR])0(_?[rgbRGB])?$";

static bool is_r0_param(const contract_t *contract, int param_index) {
    for (guint i = 0; i < contract->expectations->len; i++) {
        const expect_declaration_t *line =
            &g_array_index(contract->expectations, expect_declaration_t, i);
        for (size_t k = 0; k < line->argument_count; k++)
            if (line->argument_values[k].param_index == param_index &&
                g_str_equal(line->argument_names[k], "r0"))
                return true;
    }
    return g_regex_match_simple(R0_NAME_PATTERN, contract->params[param_index].name, 0, 0);
}

void unit_fresnel_fix_named_params(contract_t *contract) {
    for (int i = 0; i < contract->param_count; i++) {
        g_autofree char *assignment = g_strconcat(contract->params[i].name, "=1", nullptr);
        if (parameter_is_variable(&contract->params[i]) && is_r0_param(contract, i))
            contract_override_param(contract, assignment, nullptr);
    }
}

typedef struct {
    double normal_albedo, bias_fraction;
    // The sum of both differences from a mirror, each divided by its tolerance. Infinite if an
    // integral is unresolved.
    double deviation;
    bool is_mirror;
} mirror_test_t;

static mirror_test_t run_mirror_test(const table_source_t *source, GError **error) {
    table_cell_t normal_cell, grazing_cell;
    if (*error || !dfg_table_compute_cell(source, SMOOTH_ROUGHNESS, 1, &normal_cell, error) ||
        !dfg_table_compute_cell(source, SMOOTH_ROUGHNESS, GRAZING_COSINE, &grazing_cell, error))
        return (mirror_test_t){.deviation = INFINITY};
    const float *normal = normal_cell.fields, *grazing = grazing_cell.fields;
    double grazing_albedo = grazing[DFG_SCALE] + grazing[DFG_BIAS], alpha = normal[FIELD_ALPHA];
    mirror_test_t test = {normal[DFG_SCALE] + normal[DFG_BIAS],
                          grazing_albedo > 0 ? grazing[DFG_BIAS] / grazing_albedo : 0};
    // A parameter's range may keep alpha above 0.01. At normal incidence, GGX loses less than
    // 1.5 alpha^2. Its bias fraction falls by less than alpha; masking barely affects that ratio.
    // The constant terms are empirical: they admit approximate normalizations, as Blinn-Phong's.
    double albedo_deviation = fabs(test.normal_albedo - 1) / (0.01 + 1.5 * alpha * alpha),
           bias_deviation = fabs(test.bias_fraction - pow(1 - GRAZING_COSINE, 5)) / (0.02 + alpha);
    bool is_resolved = isfinite(normal[FIELD_ERROR_BOUND] + grazing[FIELD_ERROR_BOUND]);
    test.deviation = is_resolved ? albedo_deviation + bias_deviation : INFINITY;
    test.is_mirror = is_resolved && albedo_deviation <= 1 && bias_deviation <= 1;
    return test;
}

// Moves the one default to an end of its range that lowers the deviation of `test` most, and
// updates `test`. Returns false if no move lowers it by a tenth of a tolerance, which keeps
// parameters without an effect at their defaults.
static bool apply_best_move(const table_source_t *source, contract_t *contract, mirror_test_t *test,
                            GError **error) {
    double max_deviation = test->deviation - 0.1;
    parameter_t *best_param = nullptr;
    float best_value = 0;
    for (int i = 0; i < contract->param_count; i++) {
        parameter_t *param = &contract->params[i];
        float initial_value = param->default_value;
        for (int end = 0; end < 2 && !roughness_axis_is_bound(&source->axis, i); end++) {
            param->default_value = end ? param->max : param->min;
            if (param->default_value == initial_value)
                continue;
            mirror_test_t moved_test = run_mirror_test(source, error);
            if (moved_test.deviation < max_deviation) {
                *test = moved_test;
                max_deviation = moved_test.deviation;
                best_param = param;
                best_value = param->default_value;
            }
        }
        param->default_value = initial_value;
    }
    if (best_param)
        best_param->default_value = best_value;
    return best_param != nullptr;
}

char *unit_fresnel_find_setting(const table_source_t *source, contract_t *contract,
                                GError **error) {
    for (int i = 0; i < contract->param_count; i++)
        if (is_r0_param(contract, i) && contract->params[i].default_value != 1)
            return g_strdup_printf("%s is fixed at %g", contract->params[i].name,
                                   contract->params[i].default_value);
    // Without an axis alpha is unknown, and the loss to masking cannot be told from a Fresnel term.
    if (source->axis.binding_count == 0 || !(source->axis.subject->entries & ENTRIES_VALUE))
        return nullptr;
    float initial_params[MAX_PARAMS];
    subject_get_default_params(source->axis.subject, initial_params);
    mirror_test_t initial_test = run_mirror_test(source, error), test = initial_test;
    for (int move_count = 0; move_count < contract->param_count && !test.is_mirror; move_count++)
        if (!apply_best_move(source, contract, &test, error))
            break;
    if (test.is_mirror || *error)
        return nullptr;
    for (int i = 0; i < contract->param_count; i++)
        contract->params[i].default_value = initial_params[i];
    if (isinf(initial_test.deviation))
        return g_strdup("its albedo cannot be integrated at the smooth end of the axis");
    return g_strdup_printf("at the smooth end of the axis, the albedo at cos_o=1 is %.3f and the "
                           "bias at cos_o=%g is %.3f of the albedo; expected 1 and %.3f",
                           initial_test.normal_albedo, GRAZING_COSINE, initial_test.bias_fraction,
                           pow(1 - GRAZING_COSINE, 5));
}
