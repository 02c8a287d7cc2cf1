// Parses `claim` and `transmits` lines, which declare the physical properties of a subject.
#include "suite/declarations/grammar.h"
#include "suite/declarations/tokenizer.h"
#include "suite/platform/error.h"
#include "suite/platform/parse.h"

bool grammar_parse_claim(const declaration_targets_t *targets, clause_t clause, GError **error) {
    contract_t *contract = targets->contract;
    static const char *const NAMES[CLAIM_COUNT + 1] = {"isotropic",      "lossless", "one-sided",
                                                       "two-sided",      "linear",   "stochastic",
                                                       "approximate-pdf"};
    claim_declaration_t declaration = {};
    g_auto(GStrv) tokens =
        grammar_tokenize_with_conditions(contract, clause.text, &declaration.conditions, error);
    int index = tokens ? parse_find_keyword(tokens[0] ? tokens[0] : "", NAMES, "claim", error) : -1;
    if (index < 0)
        return false;
    declaration.kind = (claim_kind_t)index;
    if (g_strv_length(tokens) != (declaration.kind == CLAIM_LINEAR ? 2 : 1))
        return error_set(error, ERROR_SYNTAX, "expected 'claim %s%s [where ...]'", NAMES[index],
                         declaration.kind == CLAIM_LINEAR ? " PARAM" : "");
    if (declaration.kind == CLAIM_LINEAR &&
        (declaration.param_index = contract_find_param(contract, tokens[1], error)) < 0)
        return false;
    g_array_append_val(contract->claims, declaration);
    return true;
}

static bool validate_eta(const contract_t *contract, const expression_t *eta, GError **error) {
    double minimum = eta->param_index < 0 ? eta->number : contract->params[eta->param_index].min;
    return minimum > 0 || error_set(error, ERROR_SYNTAX, "eta must be above zero, got %g", minimum);
}

static bool parse_transmits_option(const contract_t *contract, char ***tokens,
                                   transmits_declaration_t *declaration, GError **error) {
    enum { THIN, ETA, TRANSPORT };
    static const char *const OPTIONS[] = {"thin", "eta", "transport", nullptr};
    static const char *const TRANSPORTS[] = {"radiance", "importance", nullptr};
    int option = parse_find_keyword(**tokens, OPTIONS, "option", error);
    const char *name, *text;
    if (option == THIN) {
        ++*tokens;
        declaration->is_thin = true;
        return true;
    }
    if (option < 0 || !tokenizer_read_assignment(tokens, &name, &text, error))
        return false;
    if (option == ETA) {
        declaration->has_eta = true;
        return grammar_parse_expression(contract, text, &declaration->eta, error) &&
               validate_eta(contract, &declaration->eta, error);
    }
    int transport = parse_find_keyword(text, TRANSPORTS, "transport", error);
    declaration->transports_importance = transport == 1;
    return transport >= 0;
}

bool grammar_parse_transmits(const declaration_targets_t *targets, clause_t clause,
                             GError **error) {
    contract_t *contract = targets->contract;
    transmits_declaration_t declaration = {};
    g_auto(GStrv) tokens =
        grammar_tokenize_with_conditions(contract, clause.text, &declaration.conditions, error);
    if (!tokens)
        return false;
    for (char **cursor = tokens; *cursor;)
        if (!parse_transmits_option(contract, &cursor, &declaration, error))
            return false;
    if (declaration.is_thin && declaration.has_eta)
        return error_set(
            error, ERROR_SYNTAX,
            "'thin' and 'eta' conflict: a thin surface does not change the index of refraction");
    g_array_append_val(contract->transmissions, declaration);
    return true;
}
