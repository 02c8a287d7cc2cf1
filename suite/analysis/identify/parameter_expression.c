// Expressions are proposed from the fitted values, but tested on the observations: the expression
// is imposed at every setting, and the remaining free slots are fitted again. This also resolves
// redundant slots, such as a scale and a ks.
#include "suite/analysis/identify/parameter_expression.h"

#include <gsl/gsl_fit.h>
#include <math.h>

// A float has about 7 significant decimal digits.
enum { MAX_DIGITS = 7, MAX_REGRESSION_POINTS = 8 };
// A slot that changes by less than this does not depend on the varied parameter. Empirical: it lies
// above the scatter of exact fits, and below the effect of a real dependency.
constexpr double MIN_RELATIVE_CHANGE = 1e-3;

typedef struct {
    const candidate_model_t *model;
    int channel;
    fitted_setting_t *settings;
    size_t setting_count;
    fit_slot_set_t free_slots;
    double max_residual; // the largest residual that an expression may cause at any setting
    parameter_expression_t *expressions;
} expression_search_t;

double parameter_expression_evaluate(const parameter_expression_t *expression,
                                     const float *params) {
    if (expression->form == EXPRESSION_CONSTANT)
        return expression->factor;
    double x = params[expression->param_index];
    if (expression->form == EXPRESSION_AFFINE)
        return pow(expression->offset + expression->factor * x, expression->exponent);
    return expression->factor * pow(x, expression->exponent) *
           (expression->form == EXPRESSION_PRODUCT ? params[expression->second_param_index] : 1);
}

static double round_to_digits(double x, int digit_count) {
    if (x == 0 || !isfinite(x))
        return x;
    double scale = pow(10, digit_count - 1 - floor(log10(fabs(x))));
    return round(x * scale) / scale;
}

void parameter_expression_init_constants(const fit_result_t *fit, int digit_count,
                                         parameter_expression_t expressions[FIT_SLOT_COUNT]) {
    for (int slot = 0; slot < FIT_SLOT_COUNT; slot++)
        expressions[slot] = (parameter_expression_t){
            EXPRESSION_CONSTANT, round_to_digits(fit->values[slot], digit_count)};
}

static double compute_relative_difference(double a, double b) {
    return fabs(a - b) / (fmax(fabs(a), fabs(b)) + MIN_RELATIVE_CHANGE * MIN_RELATIVE_CHANGE);
}

// Imposes `expression` on `slot` at all settings, and accepts it if every refit is within the
// limit.
static bool refit_with_expression(expression_search_t *search, int slot,
                                  parameter_expression_t expression) {
    g_autofree fit_result_t *fits = g_new(fit_result_t, search->setting_count);
    fit_slot_set_t free_slots = search->free_slots & ~FIT_SLOT_BIT(slot);
    for (size_t s = search->setting_count; s-- > 0;) {
        const fitted_setting_t *setting = &search->settings[s];
        fits[s] = setting->fit;
        fits[s].values[slot] =
            parameter_expression_evaluate(&expression, setting->samples->setting.params);
        if (!candidate_accepts_value(search->model, slot, fits[s].values[slot]))
            return false;
        fit_refine(search->model, setting->samples, search->channel, free_slots, &fits[s]);
        if (fits[s].residual > search->max_residual)
            return false;
    }
    for (size_t s = 0; s < search->setting_count; s++)
        search->settings[s].fit = fits[s];
    search->free_slots = free_slots;
    expression.dependencies = search->expressions[slot].dependencies;
    search->expressions[slot] = expression;
    return true;
}

// Like refit_with_expression, but first rejects an expression that is far from the fitted values.
static bool try_expression(expression_search_t *search, int slot,
                           parameter_expression_t expression) {
    for (size_t s = 0; s < search->setting_count; s++) {
        const fitted_setting_t *setting = &search->settings[s];
        double value = parameter_expression_evaluate(&expression, setting->samples->setting.params),
               fitted_value = setting->fit.values[slot];
        if (!(compute_relative_difference(value, fitted_value) < 0.5 ||
              fabs(value - fitted_value) < 10 * MIN_RELATIVE_CHANGE))
            return false;
    }
    return refit_with_expression(search, slot, expression);
}

// Returns the parameter other than `excluded_param_index` that changes `slot` most, or -1 if none
// does. Records the dependencies of the slot.
static int find_dominant_param(expression_search_t *search, int slot, int excluded_param_index) {
    int param_index = -1;
    double max_change = 0;
    for (size_t s = 1; s < search->setting_count; s++) {
        const fitted_setting_t *setting = &search->settings[s];
        double change = compute_relative_difference(setting->fit.values[slot],
                                                    search->settings->fit.values[slot]);
        if (change < fmax(MIN_RELATIVE_CHANGE, 3 * search->max_residual) ||
            setting->varied_param_index < 0 || setting->varied_param_index == excluded_param_index)
            continue;
        search->expressions[slot].dependencies |= PARAM_BIT(setting->varied_param_index);
        param_index = change > max_change ? setting->varied_param_index : param_index;
        max_change = fmax(max_change, change);
    }
    return param_index;
}

typedef struct {
    double intercept, slope, slope_through_origin;
} linear_regression_t;

// Regresses value^(1 / root) on parameter `param_index` or, if `root` is 0, log(value) on its
// logarithm.
static linear_regression_t fit_regression(const expression_search_t *search, int slot,
                                          int param_index, double root) {
    double x[MAX_REGRESSION_POINTS], y[MAX_REGRESSION_POINTS], unused;
    size_t n = 0;
    for (size_t s = 0; s < search->setting_count && n < MAX_REGRESSION_POINTS; s++) {
        const fitted_setting_t *setting = &search->settings[s];
        double p = setting->samples->setting.params[param_index], value = setting->fit.values[slot];
        x[n] = root == 0 ? log(p) : p;
        y[n] = root == 0 ? log(value) : pow(value, 1 / root);
        n += (s == 0 || setting->varied_param_index == param_index) && isfinite(x[n] + y[n]);
    }
    linear_regression_t regression = {NAN, NAN, NAN};
    gsl_fit_linear(x, 1, y, 1, n, &regression.intercept, &regression.slope, &unused, &unused,
                   &unused, &unused);
    gsl_fit_mul(x, 1, y, 1, n, &regression.slope_through_origin, &unused, &unused);
    return regression;
}

// Returns the least-squares factor for `expression`, whose own factor must be 1.
static double fit_factor(const expression_search_t *search, int slot,
                         const parameter_expression_t *expression) {
    double dot_product = 0, squared_norm = 0;
    for (size_t s = 0; s < search->setting_count; s++) {
        double x =
            parameter_expression_evaluate(expression, search->settings[s].samples->setting.params);
        dot_product += x * search->settings[s].fit.values[slot];
        squared_norm += x * x;
    }
    return dot_product / squared_norm;
}

static bool try_scaled_expression(expression_search_t *search, int slot,
                                  parameter_expression_t expression, int digit_count) {
    expression.factor = round_to_digits(fit_factor(search, slot, &expression), digit_count);
    return try_expression(search, slot, expression);
}

static bool find_simple_expression(expression_search_t *search, int slot, int param_index) {
    if (try_expression(search, slot, (parameter_expression_t){EXPRESSION_CONSTANT, 0}) ||
        (param_index >= 0 &&
         try_expression(search, slot,
                        (parameter_expression_t){EXPRESSION_POWER, 1, 1, 0, param_index})))
        return true;
    double exponent =
        param_index >= 0 ? fit_regression(search, slot, param_index, 0).slope_through_origin : NAN;
    for (int digit_count = 1; digit_count <= MAX_DIGITS; digit_count++)
        if (try_scaled_expression(search, slot, (parameter_expression_t){EXPRESSION_CONSTANT, 1},
                                  digit_count) ||
            (param_index >= 0 &&
             try_expression(search, slot,
                            (parameter_expression_t){EXPRESSION_POWER, 1,
                                                     round_to_digits(exponent, digit_count), 0,
                                                     param_index})))
            return true;
    return false;
}

static bool try_affine_expression(expression_search_t *search, int slot, int param_index,
                                  double exponent, int digit_count) {
    linear_regression_t regression = fit_regression(search, slot, param_index, exponent);
    return try_expression(
        search, slot,
        (parameter_expression_t){EXPRESSION_AFFINE, round_to_digits(regression.slope, digit_count),
                                 exponent, round_to_digits(regression.intercept, digit_count),
                                 param_index});
}

static bool try_product_expression(expression_search_t *search, int slot, int param_index,
                                   int second_param_index, int digit_count) {
    double exponent = round_to_digits(fit_regression(search, slot, param_index, 0).slope, 2);
    return try_scaled_expression(
        search, slot,
        (parameter_expression_t){second_param_index < 0 ? EXPRESSION_POWER : EXPRESSION_PRODUCT, 1,
                                 isfinite(exponent) ? exponent : 1, 0, param_index,
                                 second_param_index},
        digit_count);
}

static void find_expression(expression_search_t *search, int slot) {
    int param_index = find_dominant_param(search, slot, -1),
        second_param_index = find_dominant_param(search, slot, param_index);
    if (find_simple_expression(search, slot, param_index) || param_index < 0)
        return;
    for (int digit_count = 1; digit_count <= MAX_DIGITS; digit_count++)
        if (try_product_expression(search, slot, param_index, -1, digit_count) ||
            (second_param_index >= 0 &&
             (try_product_expression(search, slot, param_index, second_param_index, digit_count) ||
              try_product_expression(search, slot, second_param_index, param_index, digit_count))))
            return;
    for (int digit_count = 1; digit_count <= MAX_DIGITS; digit_count++)
        if (try_affine_expression(search, slot, param_index, 1, digit_count) ||
            try_affine_expression(search, slot, param_index, 2, digit_count))
            return;
}

static double get_max_residual(const expression_search_t *search) {
    double max_residual = 0;
    for (size_t s = 0; s < search->setting_count; s++)
        max_residual = fmax(max_residual, search->settings[s].fit.residual);
    return max_residual;
}

double parameter_expression_fit_slots(const candidate_model_t *model, int channel,
                                      fitted_setting_t *settings, size_t setting_count,
                                      parameter_expression_t expressions[FIT_SLOT_COUNT]) {
    expression_search_t search = {model, channel,    settings, setting_count, model->slot_mask,
                                  0,     expressions};
    search.max_residual = fit_get_equivalent_residual(get_max_residual(&search));
    for (int slot = 0; slot < FIT_SLOT_COUNT; slot++)
        expressions[slot] =
            model->slot_mask & FIT_SLOT_BIT(slot)
                ? (parameter_expression_t){EXPRESSION_UNKNOWN}
                : (parameter_expression_t){EXPRESSION_CONSTANT, model->default_values[slot]};
    // First try the values that an `expect` line omits: no Lambert term, and a scale of 1.
    for (int slot = FIT_SLOT_LAMBERT; slot >= FIT_SLOT_SCALE; slot--)
        if (search.free_slots & FIT_SLOT_BIT(slot))
            refit_with_expression(
                &search, slot,
                (parameter_expression_t){EXPRESSION_CONSTANT, slot == FIT_SLOT_SCALE});
    for (int slot = 0; slot < FIT_SLOT_COUNT; slot++)
        if (search.free_slots & FIT_SLOT_BIT(slot))
            find_expression(&search, slot);
    return get_max_residual(&search);
}
