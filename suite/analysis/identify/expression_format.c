// The grammar of `expect` allows only NUMBER, PARAM and PARAM^NUMBER as the value of an argument.
#include "suite/analysis/identify/expression_format.h"

#include <math.h>

static void append_power(const parameter_expression_t *expression, const contract_t *contract,
                         GString *text) {
    g_string_append(text, contract->params[expression->param_index].name);
    if (expression->exponent != 1)
        g_string_append_printf(text, "^%.7g", expression->exponent);
}

static void append_affine(const parameter_expression_t *expression, const contract_t *contract,
                          GString *text) {
    g_string_append_printf(text, "%s%.7g %c ", expression->exponent != 1 ? "(" : "",
                           expression->offset, expression->factor < 0 ? '-' : '+');
    if (fabs(expression->factor) != 1)
        g_string_append_printf(text, "%.7g * ", fabs(expression->factor));
    g_string_append(text, contract->params[expression->param_index].name);
    if (expression->exponent != 1)
        g_string_append_printf(text, ")^%.7g", expression->exponent);
}

char *expression_format_formula(const parameter_expression_t *expression,
                                const contract_t *contract) {
    GString *text = g_string_new(nullptr);
    if (expression->form == EXPRESSION_CONSTANT) {
        g_string_append_printf(text, "%.7g", expression->factor);
    } else if (expression->form == EXPRESSION_AFFINE) {
        append_affine(expression, contract, text);
    } else if (expression->form == EXPRESSION_UNKNOWN) {
        const char *separator = "some function of ";
        for (int i = 0; i < contract->param_count; i++) {
            if (expression->dependencies & PARAM_BIT(i)) {
                g_string_append_printf(text, "%s%s", separator, contract->params[i].name);
                separator = " and ";
            }
        }
    } else {
        if (expression->factor != 1)
            g_string_append_printf(text, "%.7g * ", expression->factor);
        append_power(expression, contract, text);
        if (expression->form == EXPRESSION_PRODUCT)
            g_string_append_printf(text, " * %s",
                                   contract->params[expression->second_param_index].name);
    }
    return g_string_free(text, FALSE);
}

// Returns whether param^exponent stays in [0, 1], the domain of rho.
static bool is_in_unit_interval(const parameter_expression_t *expression,
                                const contract_t *contract) {
    const parameter_t *param = &contract->params[expression->param_index];
    return expression->exponent > 0 && param->min >= 0 && param->max <= 1;
}

// The Lambert term allows more forms: rho and scale multiply, and two lines are summed.
bool expression_is_representable(const parameter_expression_t *expression, int slot,
                                 const contract_t *contract) {
    switch (expression->form) {
    case EXPRESSION_CONSTANT:
        return true;
    case EXPRESSION_POWER:
        return expression->factor == 1 ||
               (slot == FIT_SLOT_LAMBERT &&
                (expression->factor < 1 || is_in_unit_interval(expression, contract)));
    case EXPRESSION_PRODUCT:
        return slot == FIT_SLOT_LAMBERT && expression->factor == 1 &&
               is_in_unit_interval(expression, contract);
    case EXPRESSION_AFFINE:
        return slot == FIT_SLOT_LAMBERT && expression->exponent == 1 &&
               is_in_unit_interval(expression, contract);
    default:
        return false;
    }
}

static void add_lambert_terms(const parameter_expression_t *expression, const contract_t *contract,
                              GPtrArray *terms) {
    if (expression->form == EXPRESSION_AFFINE)
        add_lambert_terms(&(parameter_expression_t){EXPRESSION_CONSTANT, expression->offset},
                          contract, terms);
    if (expression->factor == 0)
        return;
    GString *term = g_string_new("brdf_lambert rho=");
    if (expression->form == EXPRESSION_CONSTANT) {
        g_string_append_printf(term, "%s%.7g",
                               expression->factor > 1 || expression->factor < 0 ? "1 scale=" : "",
                               expression->factor);
    } else if (!is_in_unit_interval(expression, contract)) {
        g_string_append_printf(term, "%.7g scale=", expression->factor);
        append_power(expression, contract, term);
    } else {
        append_power(expression, contract, term);
        if (expression->form == EXPRESSION_PRODUCT)
            g_string_append_printf(term, " scale=%s",
                                   contract->params[expression->second_param_index].name);
        else if (expression->factor != 1)
            g_string_append_printf(term, " scale=%.7g", expression->factor);
    }
    g_ptr_array_add(terms, g_string_free(term, FALSE));
}

static bool is_constant(const parameter_expression_t *expression, double value) {
    return expression->form == EXPRESSION_CONSTANT && expression->factor == value;
}

GPtrArray *expression_format_terms(const candidate_model_t *model,
                                   const parameter_expression_t expressions[FIT_SLOT_COUNT],
                                   const contract_t *contract) {
    GPtrArray *terms = g_ptr_array_new_with_free_func(g_free);
    if (!is_constant(&expressions[FIT_SLOT_SCALE], 0)) {
        GString *term = g_string_new(model->quantity->name);
        for (int slot = 0; slot <= FIT_SLOT_SCALE; slot++) {
            if (!(model->slot_mask & FIT_SLOT_BIT(slot)) ||
                (slot == FIT_SLOT_SCALE && is_constant(&expressions[slot], 1)))
                continue;
            g_autofree char *value = expression_format_formula(&expressions[slot], contract);
            g_string_append_printf(term, " %s=%s", candidate_get_slot_name(model, slot), value);
        }
        g_ptr_array_add(terms, g_string_free(term, FALSE));
    }
    add_lambert_terms(&expressions[FIT_SLOT_LAMBERT], contract, terms);
    if (terms->len == 0)
        g_ptr_array_add(terms, g_strdup("brdf_lambert rho=0"));
    return terms;
}
