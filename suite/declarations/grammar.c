// Parses the expressions and `where` clauses that several kinds of declaration share.
#include "suite/declarations/grammar.h"

#include "suite/declarations/tokenizer.h"
#include "suite/platform/error.h"
#include "suite/platform/parse.h"

#include <string.h>

bool grammar_parse_expression(const contract_t *contract, const char *text,
                              expression_t *expression, GError **error) {
    *expression = (expression_t){-1, 1};
    if (!g_ascii_isalpha(*text) && *text != '_')
        return parse_double(text, &expression->number, error);
    g_auto(GStrv) parts = g_strsplit(text, "^", 2);
    if (!tokenizer_validate_identifier(parts[0], nullptr))
        return error_set(error, ERROR_SYNTAX,
                         "invalid value '%s': expected NUMBER, PARAM or PARAM^NUMBER", text);
    expression->param_index = contract_find_param(contract, parts[0], error);
    return expression->param_index >= 0 &&
           (!parts[1] || parse_double(parts[1], &expression->number, error));
}

// Returns whether `tokens` are LABEL = NAME, for a label that has no condition yet.
static bool set_label(char **tokens, condition_list_t *conditions) {
    for (int k = 0; k < CALL_LABEL_COUNT; k++) {
        if (g_ascii_strcasecmp(tokens[0], CALL_LABEL_NAMES[k]) == 0 && *tokens[1] == '=' &&
            g_ascii_isalpha(*tokens[2]) && !conditions->labels[k]) {
            conditions->labels[k] = g_intern_string(tokens[2]);
            return true;
        }
    }
    return false;
}

static bool add_condition(const contract_t *contract, char **tokens, bool has_call_variables,
                          condition_list_t *conditions, GError **error) {
    static const char *const OPERATORS[] = {"<", "<=", "=", "==", ">=", ">", nullptr};
    if (!tokens[0] || !tokens[1] || !tokens[2] || !g_strv_contains(OPERATORS, tokens[1]))
        return error_set(error, ERROR_SYNTAX,
                         "invalid condition at '%s': expected VARIABLE OPERATOR NUMBER, such as "
                         "'cos_o < 0.1', with the operator <, <=, =, >= or >",
                         tokens[0] ? tokens[0] : "end of line");
    if (has_call_variables && set_label(tokens, conditions))
        return true;
    int max_count = has_call_variables ? MAX_CALL_CONDITIONS : MAX_CONDITIONS;
    if (conditions->count == max_count)
        return error_set(error, ERROR_LIMIT, "a line has at most %d conditions", max_count);
    // The first match is used, so a parameter hides only the call variables after the cosines.
    enum { COSINE_COUNT = 2 };
    const char *names[MAX_PARAMS + CALL_VARIABLE_COUNT + 1] = {"cos_i", "cos_o"};
    for (int i = 0; i < contract->param_count; i++)
        names[COSINE_COUNT + i] = contract->params[i].name;
    for (int k = COSINE_COUNT; k < CALL_VARIABLE_COUNT && has_call_variables; k++)
        names[contract->param_count + k] = CALL_VARIABLE_NAMES[k];
    int index = parse_find_keyword(tokens[0], names, "variable", error);
    typeof(&conditions->items[0]) condition = &conditions->items[conditions->count++];
    condition->variable_index = index < COSINE_COUNT + contract->param_count
                                    ? index - COSINE_COUNT
                                    : -1 - (index - contract->param_count);
    condition->accepts_less = strchr(tokens[1], '<');
    condition->accepts_equal = strchr(tokens[1], '=');
    condition->accepts_greater = strchr(tokens[1], '>');
    return index >= 0 && parse_float(tokens[2], &condition->number, error);
}

static char **tokenize_clause(const contract_t *contract, const char *text, bool has_call_variables,
                              condition_list_t *conditions, GError **error) {
    g_auto(GStrv) tokens = tokenizer_split(text);
    *conditions = (condition_list_t){};
    char **keyword = tokens;
    while (*keyword && g_ascii_strcasecmp(*keyword, "where") != 0)
        keyword++;
    for (char **cursor = keyword; *cursor; cursor += 4) {
        if (cursor != keyword && g_ascii_strcasecmp(*cursor, "and") != 0) {
            error_set(error, ERROR_SYNTAX, "expected 'and' at '%s'", *cursor);
            return nullptr;
        }
        if (!add_condition(contract, cursor + 1, has_call_variables, conditions, error))
            return nullptr;
    }
    for (; *keyword; keyword++)
        g_clear_pointer(keyword, g_free);
    return g_steal_pointer(&tokens);
}

char **grammar_tokenize_with_conditions(const contract_t *contract, const char *text,
                                        condition_list_t *conditions, GError **error) {
    return tokenize_clause(contract, text, false, conditions, error);
}

char **grammar_tokenize_with_call_conditions(const contract_t *contract, const char *text,
                                             condition_list_t *conditions, GError **error) {
    return tokenize_clause(contract, text, true, conditions, error);
}
