// The grammar of declarations: one rule for each keyword, and the clauses that the rules share.
#ifndef SC_DECLARATIONS_GRAMMAR_H
#define SC_DECLARATIONS_GRAMMAR_H

#include "suite/declarations/build_options.h"
#include "suite/declarations/contract.h"
#include "suite/declarations/shader_options.h"

// The structs that the rules write to.
typedef struct {
    contract_t *contract;
    build_options_t *build_options;
    shader_options_t *shader_options;
    // The NULL-terminated ids that `allow` and `tolerance` may name. `check_index` indexes them.
    const char *const *check_ids;
} declaration_targets_t;

// One declaration, without its keyword.
typedef struct {
    const char *text;
    int line_number;    // 0 for --declare
    const char *origin; // "FILE:LINE", or the --declare option
} clause_t;

// Parses `clause` and stores the result in `targets`. The rules are defined in rules/.
typedef bool grammar_rule_fn_t(const declaration_targets_t *targets, clause_t clause,
                               GError **error);

// The rules that write to the contract.
grammar_rule_fn_t grammar_parse_param, grammar_parse_claim, grammar_parse_transmits,
    grammar_parse_expect, grammar_parse_allow, grammar_parse_tolerance;

// The rules that write to the build options and the shader options.
grammar_rule_fn_t grammar_parse_cflags, grammar_parse_ldflags, grammar_parse_source,
    grammar_parse_path, grammar_parse_define, grammar_parse_replace, grammar_parse_texture,
    grammar_parse_device, grammar_parse_precision;

// Parses the trailing `where` clause of `text`, if any, into `conditions`. Returns the tokens
// before that clause, to be freed with g_strfreev, or NULL with `error` set.
char **grammar_tokenize_with_conditions(const contract_t *contract, const char *text,
                                        condition_list_t *conditions, GError **error);

// Does the same, and accepts every variable and label of a call in the conditions.
char **grammar_tokenize_with_call_conditions(const contract_t *contract, const char *text,
                                             condition_list_t *conditions, GError **error);

// Parses NUMBER, PARAM or PARAM^NUMBER into `expression`.
bool grammar_parse_expression(const contract_t *contract, const char *text,
                              expression_t *expression, GError **error);

#endif
