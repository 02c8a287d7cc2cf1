// Queries a contract, and evaluates its expressions and conditions.
#include "suite/declarations/contract.h"

#include "suite/declarations/tokenizer.h"
#include "suite/platform/error.h"
#include "suite/platform/parse.h"

#include <math.h>
#include <string.h>

const char *const CALL_VARIABLE_NAMES[CALL_VARIABLE_COUNT] = {"cos_o", "cos_i", "cos_h", "cos_oi",
                                                              "u_x",   "u_y",   "u_z"};
const char *const CALL_LABEL_NAMES[CALL_LABEL_COUNT] = {"entry", "failure"};

static void clear_expectation(void *item) {
    expect_declaration_t *expectation = item;
    for (size_t i = 0; i < expectation->argument_count; i++)
        g_free(expectation->argument_names[i]);
}

static void clear_allowance(void *item) {
    g_free(((allow_declaration_t *)item)->reason);
    g_free(((allow_declaration_t *)item)->origin);
}

void contract_init(contract_t *contract) {
    *contract =
        (contract_t){.claims = g_array_new(FALSE, FALSE, sizeof(claim_declaration_t)),
                     .transmissions = g_array_new(FALSE, FALSE, sizeof(transmits_declaration_t)),
                     .expectations = g_array_new(FALSE, FALSE, sizeof(expect_declaration_t)),
                     .allowances = g_array_new(FALSE, FALSE, sizeof(allow_declaration_t)),
                     .tolerances = g_array_new(FALSE, FALSE, sizeof(tolerance_declaration_t))};
    g_array_set_clear_func(contract->expectations, clear_expectation);
    g_array_set_clear_func(contract->allowances, clear_allowance);
}

void contract_clear(contract_t *contract) {
    for (int i = 0; i < contract->param_count; i++)
        g_free(contract->params[i].name);
    g_array_unref(contract->claims);
    g_array_unref(contract->transmissions);
    g_array_unref(contract->expectations);
    g_array_unref(contract->allowances);
    g_array_unref(contract->tolerances);
}

int contract_find_param(const contract_t *contract, const char *name, GError **error) {
    const char *names[MAX_PARAMS + 1] = {};
    for (int i = 0; i < contract->param_count; i++)
        names[i] = contract->params[i].name;
    return parse_find_keyword(name, names, "parameter", error);
}

bool contract_override_param(contract_t *contract, const char *assignment, GError **error) {
    g_auto(GStrv) tokens = tokenizer_split(assignment);
    if (g_strv_length(tokens) != 3 || strcmp(tokens[1], "=") != 0)
        return error_set(error, ERROR_SYNTAX, "expected NAME=X");
    int index = contract_find_param(contract, tokens[0], error);
    float value;
    if (index < 0 || !parse_float(tokens[2], &value, error))
        return false;
    parameter_t *param = &contract->params[index];
    param->value_count = 1;
    param->values[0] = param->min = param->max = param->default_value = value;
    return true;
}

bool contract_has_claim(const contract_t *contract, claim_kind_t kind) {
    for (guint i = 0; i < contract->claims->len; i++)
        if (g_array_index(contract->claims, claim_declaration_t, i).kind == kind)
            return true;
    return false;
}

const allow_declaration_t *contract_find_allowance(const contract_t *contract, int check_index,
                                                   double deviation, const float *params,
                                                   float cos_o, float cos_i) {
    for (guint i = 0; i < contract->allowances->len; i++) {
        const allow_declaration_t *declaration =
            &g_array_index(contract->allowances, allow_declaration_t, i);
        if (declaration->check_index == check_index &&
            (declaration->allows_inconclusive ? isnan(deviation)
                                              : deviation <= declaration->max_deviation) &&
            condition_list_evaluate(&declaration->conditions, params, cos_o, cos_i, false))
            return declaration;
    }
    return nullptr;
}

int contract_find_call_allowance(const contract_t *contract, int check_index, const float *params,
                                 const call_variables_t *variables) {
    const allow_declaration_t *lines = (const void *)contract->allowances->data;
    int best_index = -1;
    for (int i = 0; i < (int)contract->allowances->len; i++)
        if (lines[i].check_index == check_index && !lines[i].allows_inconclusive &&
            (best_index < 0 || lines[i].max_deviation > lines[best_index].max_deviation) &&
            condition_list_matches_call(&lines[i].conditions, params, variables))
            best_index = i;
    return best_index;
}

double expression_evaluate(const expression_t *expression, const float *params) {
    return expression->param_index < 0 ? expression->number
                                       : pow(params[expression->param_index], expression->number);
}

static bool evaluate_conditions(const condition_list_t *conditions, const float *params,
                                const call_variables_t *variables, bool result_if_unknown) {
    for (int k = 0; k < CALL_LABEL_COUNT; k++)
        if (conditions->labels[k] && g_strcmp0(conditions->labels[k], variables->labels[k]) != 0)
            return false;
    for (int k = 0; k < conditions->count; k++) {
        int variable_index = conditions->items[k].variable_index;
        float value =
            variable_index < 0 ? variables->values[-1 - variable_index] : params[variable_index];
        float threshold = conditions->items[k].number;
        if (!(isnan(value)        ? result_if_unknown
              : value < threshold ? conditions->items[k].accepts_less
              : value > threshold ? conditions->items[k].accepts_greater
                                  : conditions->items[k].accepts_equal))
            return false;
    }
    return true;
}

bool condition_list_evaluate(const condition_list_t *conditions, const float *params, float cos_o,
                             float cos_i, bool result_if_unknown) {
    return evaluate_conditions(conditions, params,
                               &(call_variables_t){{cos_o, cos_i, NAN, NAN, NAN, NAN, NAN}},
                               result_if_unknown);
}

bool condition_list_matches_call(const condition_list_t *conditions, const float *params,
                                 const call_variables_t *variables) {
    return evaluate_conditions(conditions, params, variables, false);
}

bool expect_declaration_bind_arguments(const expect_declaration_t *expectation, const float *params,
                                       double arguments[REF_MAX_PARAMETERS],
                                       ref_error *bind_error) {
    double values[REF_MAX_PARAMETERS];
    for (size_t i = 0; i < expectation->argument_count; i++)
        values[i] = expression_evaluate(&expectation->argument_values[i], params);
    return ref_bind(expectation->quantity, expectation->argument_count,
                    (const char *const *)expectation->argument_names, values, arguments,
                    bind_error);
}
