// Parses `allow` and `tolerance` lines, which declare the deviations that are accepted.
#include "suite/declarations/grammar.h"
#include "suite/declarations/tokenizer.h"
#include "suite/platform/error.h"
#include "suite/platform/parse.h"

#include <math.h>

static const char ALLOW_SYNTAX[] =
    "'allow CHECK up-to X [where ...] because TEXT' or 'allow CHECK inconclusive because TEXT'";

static bool parse_limit(const char *text, double *limit, GError **error) {
    return parse_double(text, limit, error) &&
           (*limit >= 0 || error_set(error, ERROR_SYNTAX, "the limit %s is below zero", text));
}

bool grammar_parse_allow(const declaration_targets_t *targets, clause_t clause, GError **error) {
    contract_t *contract = targets->contract;
    static const char *const KINDS[] = {"up-to", "inconclusive", nullptr};
    g_autoptr(GRegex) reason_separator =
        g_regex_new("\\sbecause\\s+", G_REGEX_CASELESS | G_REGEX_RAW, 0, nullptr);
    g_auto(GStrv) parts = g_regex_split_full(reason_separator, clause.text, -1, 0, 0, 2, nullptr);
    if (g_strv_length(parts) != 2)
        return error_set(error, ERROR_SYNTAX, "expected %s", ALLOW_SYNTAX);
    allow_declaration_t declaration = {};
    // Only these checks match each failed call against the line.
    bool counts_calls = g_regex_match_simple("^\\s*(runs|finite)\\s+up-to\\s", parts[0],
                                             G_REGEX_CASELESS | G_REGEX_RAW, 0);
    g_auto(GStrv) tokens =
        (counts_calls ? grammar_tokenize_with_call_conditions : grammar_tokenize_with_conditions)(
            contract, parts[0], &declaration.conditions, error);
    if (!tokens)
        return false;
    if (g_strv_length(tokens) < 2)
        return error_set(error, ERROR_SYNTAX, "expected %s", ALLOW_SYNTAX);
    declaration.check_index = parse_find_keyword(tokens[0], targets->check_ids, "check", error);
    int kind =
        declaration.check_index < 0 ? -1 : parse_find_keyword(tokens[1], KINDS, "word", error);
    if (kind < 0)
        return false;
    declaration.allows_inconclusive = kind == 1;
    if (g_strv_length(tokens) != (declaration.allows_inconclusive ? 2 : 3))
        return error_set(error, ERROR_SYNTAX, "expected %s", ALLOW_SYNTAX);
    if (!declaration.allows_inconclusive &&
        !parse_limit(tokens[2], &declaration.max_deviation, error))
        return false;
    declaration.reason = g_strdup(parts[1]);
    declaration.origin = g_strdup(clause.origin);
    g_array_append_val(contract->allowances, declaration);
    return true;
}

bool grammar_parse_tolerance(const declaration_targets_t *targets, clause_t clause,
                             GError **error) {
    contract_t *contract = targets->contract;
    g_auto(GStrv) tokens = tokenizer_split(clause.text);
    if (g_strv_length(tokens) != 2)
        return error_set(error, ERROR_SYNTAX, "expected 'tolerance CHECK X'");
    tolerance_declaration_t declaration = {
        parse_find_keyword(tokens[0], targets->check_ids, "check", error), 0};
    if (declaration.check_index < 0 || !parse_limit(tokens[1], &declaration.value, error))
        return false;
    g_array_append_val(contract->tolerances, declaration);
    return true;
}
