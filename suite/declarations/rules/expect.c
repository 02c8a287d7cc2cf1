// Parses `expect` lines, which name the reference quantity that a subject should equal.
#include "suite/declarations/grammar.h"
#include "suite/declarations/tokenizer.h"
#include "suite/numerics/color_batch.h"
#include "suite/platform/error.h"
#include "suite/platform/parse.h"

static const ref_quantity *find_quantity(const char *name, GError **error) {
    const ref_quantity *quantity = ref_find(name);
    if (quantity && (quantity->role == REF_PLAIN || (quantity->properties & REF_STOCHASTIC))) {
        error_set(
            error, ERROR_SYNTAX,
            "no entry point can be compared with %s: expected an exact BRDF, BTDF, albedo, NDF or "
            "Fresnel term",
            quantity->name);
        return nullptr;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; !quantity && ref_quantity_number(i); i++)
        if (ref_quantity_number(i)->role != REF_PLAIN)
            g_ptr_array_add(names, (char *)ref_quantity_number(i)->name);
    g_ptr_array_add(names, nullptr);
    if (!quantity)
        parse_find_keyword(name, (const char *const *)names->pdata, "quantity", error);
    return quantity;
}

// Parses a scalar expression, or the component of R,G,B for the channel of `expectation`.
static bool parse_channel_value(const contract_t *contract, const char *text,
                                expect_declaration_t *expectation, expression_t *value,
                                GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, ",", CHANNEL_COUNT + 1);
    if (g_str_has_suffix(text, ","))
        return error_set(error, ERROR_SYNTAX, "invalid color '%s': expected R,G,B, without spaces",
                         text);
    bool is_color = g_strv_length(parts) == CHANNEL_COUNT;
    expectation->is_per_channel |= is_color;
    return grammar_parse_expression(contract, is_color ? parts[expectation->channel] : text, value,
                                    error);
}

static bool parse_argument(const contract_t *contract, char ***tokens,
                           expect_declaration_t *expectation, GError **error) {
    const char *name, *text;
    if (!tokenizer_read_assignment(tokens, &name, &text, error))
        return false;
    if (g_ascii_strcasecmp(name, "scale") == 0)
        return parse_channel_value(contract, text, expectation, &expectation->scale, error);
    if (g_ascii_strcasecmp(name, "within") == 0)
        return parse_double(text, &expectation->tolerance, error) &&
               (expectation->tolerance > 0 ||
                error_set(error, ERROR_SYNTAX, "'within' must be above zero, got %s", text));
    if (expectation->argument_count == REF_MAX_PARAMETERS)
        return error_set(error, ERROR_LIMIT, "too many arguments at '%s': the limit is %d", name,
                         REF_MAX_PARAMETERS);
    expectation->argument_names[expectation->argument_count] = g_strdup(name);
    return parse_channel_value(contract, text, expectation,
                               &expectation->argument_values[expectation->argument_count++], error);
}

// Requires the arguments to be in the quantity's domain for at least one of several parameter
// values. A range may be partly outside the domain, such as a roughness range that includes 0.
static bool validate_domain(const contract_t *contract, const expect_declaration_t *expectation,
                            GError **error) {
    static const double FRACTIONS[] = {0, 1, 0.01, 0.25, 0.75, 0.5};
    float params[MAX_PARAMS] = {};
    double arguments[REF_MAX_PARAMETERS];
    ref_error bind_error;
    for (size_t k = 0; k <= G_N_ELEMENTS(FRACTIONS); k++) {
        for (int i = 0; i < contract->param_count; i++)
            params[i] = k < G_N_ELEMENTS(FRACTIONS)
                            ? parameter_from_fraction(&contract->params[i], FRACTIONS[k])
                            : contract->params[i].default_value;
        if (expect_declaration_bind_arguments(expectation, params, arguments, &bind_error))
            return true;
    }
    return error_set(error, ERROR_SYNTAX, "%s", bind_error.text);
}

static bool add_expectation(contract_t *contract, clause_t clause, int channel, GError **error) {
    g_array_append_vals(contract->expectations,
                        &(expect_declaration_t){.scale = {-1, 1}, .channel = channel}, 1);
    expect_declaration_t *expectation = &g_array_index(contract->expectations, expect_declaration_t,
                                                       contract->expectations->len - 1);
    g_auto(GStrv) tokens =
        grammar_tokenize_with_conditions(contract, clause.text, &expectation->conditions, error);
    if (!tokens || !(expectation->quantity = find_quantity(tokens[0] ? tokens[0] : "", error)))
        return false;
    for (char **cursor = tokens + 1; *cursor;)
        if (!parse_argument(contract, &cursor, expectation, error))
            return false;
    return validate_domain(contract, expectation, error);
}

bool grammar_parse_expect(const declaration_targets_t *targets, clause_t clause, GError **error) {
    contract_t *contract = targets->contract;
    guint expectation_count = 0;
    for (guint i = 0; i < contract->expectations->len; i++)
        expectation_count +=
            g_array_index(contract->expectations, expect_declaration_t, i).channel == 0;
    if (expectation_count == MAX_EXPECTATIONS)
        return error_set(error, ERROR_LIMIT, "a subject has at most %d 'expect' lines",
                         MAX_EXPECTATIONS);
    guint first_index = contract->expectations->len;
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!add_expectation(contract, clause, channel, error))
            return false;
        if (!g_array_index(contract->expectations, expect_declaration_t, first_index)
                 .is_per_channel)
            break;
    }
    return true;
}
