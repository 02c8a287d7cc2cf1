// Formats parameter expressions, as `expect` terms or in mathematical notation.
#ifndef SC_ANALYSIS_IDENTIFY_EXPRESSION_FORMAT_H
#define SC_ANALYSIS_IDENTIFY_EXPRESSION_FORMAT_H

#include "suite/analysis/identify/parameter_expression.h"

// Formats `expression` in mathematical notation, such as "(1 - gloss)^2". The caller frees it.
char *expression_format_formula(const parameter_expression_t *expression,
                                const contract_t *contract);

// Returns whether the grammar of `expect` can represent `expression` as the value of `slot`.
bool expression_is_representable(const parameter_expression_t *expression, int slot,
                                 const contract_t *contract);

// Returns the terms of `model`, each an `expect` line without the keyword. All `expressions` must
// be representable.
GPtrArray *expression_format_terms(const candidate_model_t *model,
                                   const parameter_expression_t expressions[FIT_SLOT_COUNT],
                                   const contract_t *contract);

#endif
