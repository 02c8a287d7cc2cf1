// Parses `param` lines.
#include "suite/declarations/grammar.h"
#include "suite/declarations/tokenizer.h"
#include "suite/platform/error.h"
#include "suite/platform/parse.h"

#include <gsl/gsl_sort_float.h>
#include <math.h>
#include <string.h>

static const char PARAM_SYNTAX[] =
    "'param NAME MIN MAX [default=X] [log]' or 'param NAME = X [X...]'";

static bool parse_value_list(char **tokens, parameter_t *param, GError **error) {
    for (; *tokens; tokens++) {
        if (param->value_count == MAX_PARAM_VALUES)
            return error_set(error, ERROR_LIMIT, "a parameter lists at most %d values",
                             MAX_PARAM_VALUES);
        if (!parse_float(*tokens, &param->values[param->value_count++], error))
            return false;
    }
    param->default_value = param->values[0];
    gsl_sort_float(param->values, 1, (size_t)param->value_count);
    param->min = param->values[0];
    param->max = param->values[param->value_count - 1];
    return true;
}

static bool parse_range(char **tokens, parameter_t *param, GError **error) {
    if (!parse_float(tokens[0], &param->min, error) || !parse_float(tokens[1], &param->max, error))
        return false;
    if (param->min > param->max)
        return error_set(error, ERROR_SYNTAX, "the minimum %s is above the maximum %s", tokens[0],
                         tokens[1]);
    param->default_value = NAN;
    static const char *const OPTIONS[] = {"log", "default", nullptr};
    for (tokens += 2; *tokens; tokens++) {
        int option = parse_find_keyword(*tokens, OPTIONS, "option", error);
        if (option < 0)
            return false;
        param->is_logarithmic |= option == 0;
        if (option == 0)
            continue;
        if (g_strcmp0(tokens[1], "=") != 0 || !tokens[2])
            return error_set(error, ERROR_SYNTAX, "expected 'default=X'");
        tokens += 2;
        if (!parse_float(*tokens, &param->default_value, error))
            return false;
    }
    if (param->is_logarithmic && param->min <= 0)
        return error_set(error, ERROR_SYNTAX,
                         "the minimum of a 'log' range must be above zero, got %g", param->min);
    if (isnan(param->default_value))
        param->default_value = parameter_from_fraction(param, 0.5);
    return (param->default_value >= param->min && param->default_value <= param->max) ||
           error_set(error, ERROR_SYNTAX, "the default %g is outside the range [%g, %g]",
                     param->default_value, param->min, param->max);
}

bool grammar_parse_param(const declaration_targets_t *targets, clause_t clause, GError **error) {
    contract_t *contract = targets->contract;
    g_auto(GStrv) tokens = tokenizer_split(clause.text);
    if (g_strv_length(tokens) < 3)
        return error_set(error, ERROR_SYNTAX, "expected %s", PARAM_SYNTAX);
    parameter_t param = {.line_number = clause.line_number};
    bool is_list = strcmp(tokens[1], "=") == 0;
    if (!tokenizer_validate_identifier(tokens[0], error) ||
        !(is_list ? parse_value_list(tokens + 2, &param, error)
                  : parse_range(tokens + 1, &param, error)))
        return false;

    int index = 0;
    while (index < contract->param_count && strcmp(contract->params[index].name, tokens[0]) != 0)
        index++;
    if (index == MAX_PARAMS)
        return error_set(error, ERROR_LIMIT, "a subject has at most %d parameters", MAX_PARAMS);
    if (index < contract->param_count && clause.line_number > 0)
        return error_set(error, ERROR_SYNTAX, "'%s' is already declared on line %d", tokens[0],
                         contract->params[index].line_number);
    param.name = index < contract->param_count ? contract->params[index].name : g_strdup(tokens[0]);
    param.declared_range[0] = param.min;
    param.declared_range[1] = param.max;
    contract->params[index] = param;
    contract->param_count = MAX(contract->param_count, index + 1);
    return true;
}
