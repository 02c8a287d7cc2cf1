// Fits a model at several values of each parameter, and fixes the parameters that it cannot follow.
#include "suite/analysis/identify/parameter_mapping.h"

#include "suite/analysis/identify/expression_format.h"
#include "suite/numerics/random.h"

#include <math.h>

// Arbitrary, but away from the ends of a range, where a model degenerates and its arguments cannot
// be recovered.
static const double RANGE_FRACTIONS[] = {0.22, 0.43, 0.93};
enum {
    SETTINGS_PER_PARAM = G_N_ELEMENTS(RANGE_FRACTIONS),
    MAX_SETTINGS = 1 + SETTINGS_PER_PARAM * MAX_PARAMS
};

typedef struct {
    sample_collector_t *collector;
    parameter_mapping_t mapping;
    fit_result_t base_fit;
    double max_residual; // a residual above this means that the model does not fit there
} mapping_search_t;

// Starts from the base fit. Falls back to the slower multistart if the residual more than triples.
static fit_result_t refit_from_base(const mapping_search_t *search, const sample_set_t *samples) {
    const candidate_model_t *model = &search->mapping.model;
    fit_result_t warm_start_fit = search->base_fit;
    fit_refine(model, samples, search->mapping.channel, model->slot_mask, &warm_start_fit);
    if (warm_start_fit.residual <= 3 * search->base_fit.residual + RESIDUAL_EXACT / 10)
        return warm_start_fit;
    fit_result_t multistart_fit = fit_multistart(model, samples, search->mapping.channel);
    return multistart_fit.residual < warm_start_fit.residual ? multistart_fit : warm_start_fit;
}

// Lists the base setting, then RANGE_FRACTIONS of each parameter that is not fixed. Returns the
// count.
static size_t plan_settings(const mapping_search_t *search, parameter_setting_t *settings,
                            fitted_setting_t *fitted_settings) {
    const contract_t *contract = &search->collector->subject->contract;
    size_t setting_count = 1;
    settings[0] = search->mapping.base_setting;
    fitted_settings[0] = (fitted_setting_t){.varied_param_index = -1};
    for (int i = 0; i < contract->param_count; i++) {
        for (size_t k = 0; k < SETTINGS_PER_PARAM && !(search->mapping.fixed_params & PARAM_BIT(i));
             k++) {
            float value = parameter_from_fraction(&contract->params[i], RANGE_FRACTIONS[k]);
            if (value == settings[0].params[i] || value == settings[setting_count - 1].params[i])
                continue;
            settings[setting_count] = settings[0];
            settings[setting_count].params[i] = value;
            fitted_settings[setting_count++] = (fitted_setting_t){.varied_param_index = i};
        }
    }
    return setting_count;
}

// Fits each setting, and keeps those that differ from the base and that the model fits. Returns the
// parameters for which the model fails at most of the values.
static param_set_t fit_settings(mapping_search_t *search, const sample_set_t *sample_sets,
                                fitted_setting_t *fitted_settings, size_t *setting_count) {
    int vote_balance[MAX_PARAMS] = {};
    size_t retained_count = 0;
    for (size_t s = 0; s < *setting_count; s++) {
        int varied_param_index = fitted_settings[s].varied_param_index;
        search->mapping.is_colored |= sample_sets[s].is_colored;
        if (s > 0 && sample_set_is_equivalent(&sample_sets[s], sample_sets)) {
            vote_balance[varied_param_index]++;
            continue;
        }
        fit_result_t fit = refit_from_base(search, &sample_sets[s]);
        if (s > 0) {
            vote_balance[varied_param_index] += fit.residual <= search->max_residual ? 1 : -1;
            search->mapping.active_params |= PARAM_BIT(varied_param_index);
        }
        if (s == 0 || fit.residual <= search->max_residual)
            fitted_settings[retained_count++] =
                (fitted_setting_t){&sample_sets[s], varied_param_index, fit};
    }
    *setting_count = retained_count;
    param_set_t mismatched_params = 0;
    for (int i = 0; i < MAX_PARAMS; i++)
        mismatched_params |= vote_balance[i] < 0 ? PARAM_BIT(i) : 0;
    return mismatched_params;
}

// Prefers a parameter whose default is 0 or an end of its range. Such a parameter usually enables a
// feature, so fixing it loses the least coverage.
static param_set_t select_param_to_fix(const contract_t *contract, param_set_t candidate_params) {
    param_set_t selected_param = 0;
    for (int i = 0; i < contract->param_count; i++) {
        const parameter_t *param = &contract->params[i];
        if (!(candidate_params & PARAM_BIT(i)))
            continue;
        selected_param = PARAM_BIT(i);
        if (param->default_value == param->min || param->default_value == param->max ||
            param->default_value == 0)
            break;
    }
    return selected_param;
}

// Returns one parameter of the first unrepresentable expression, or the empty set. Fixing a single
// parameter may be enough to make the other expressions representable too.
static param_set_t find_unrepresentable_dependency(mapping_search_t *search,
                                                   const fitted_setting_t *fitted_settings,
                                                   size_t setting_count) {
    const contract_t *contract = &search->collector->subject->contract;
    param_set_t params_to_fix = 0, varied_params = 0;
    for (size_t s = 1; s < setting_count; s++)
        varied_params |= PARAM_BIT(fitted_settings[s].varied_param_index);
    for (int slot = 0; slot < FIT_SLOT_COUNT; slot++) {
        parameter_expression_t *expression = &search->mapping.expressions[slot];
        bool is_representable = expression_is_representable(expression, slot, contract);
        if (!is_representable && !expression->dependencies)
            expression->dependencies = varied_params;
        if (!is_representable && !params_to_fix)
            params_to_fix = select_param_to_fix(contract, expression->dependencies);
    }
    for (int slot = 0; slot < FIT_SLOT_COUNT; slot++) {
        parameter_expression_t *expression = &search->mapping.expressions[slot];
        if (expression->form != EXPRESSION_CONSTANT && (expression->dependencies & params_to_fix) &&
            !search->mapping.unconstrained_expressions[slot].dependencies)
            search->mapping.unconstrained_expressions[slot] = *expression;
        if (expression->form == EXPRESSION_UNKNOWN)
            *expression =
                (parameter_expression_t){EXPRESSION_CONSTANT, fitted_settings->fit.values[slot]};
    }
    return params_to_fix;
}

// Returns the parameters that must be fixed before all expressions are representable.
static param_set_t fit_expressions(mapping_search_t *search) {
    g_autofree parameter_setting_t *settings = g_new(parameter_setting_t, MAX_SETTINGS);
    g_autofree fitted_setting_t *fitted_settings = g_new(fitted_setting_t, MAX_SETTINGS);
    size_t setting_count = plan_settings(search, settings, fitted_settings);
    g_autofree sample_set_t *sample_sets =
        sample_collector_collect(search->collector, settings, setting_count);
    param_set_t mismatched_params =
        fit_settings(search, sample_sets, fitted_settings, &setting_count);
    search->mapping.mismatched_params |= mismatched_params;
    if (mismatched_params)
        return mismatched_params;
    parameter_mapping_t *mapping = &search->mapping;
    mapping->residual = parameter_expression_fit_slots(
        &mapping->model, mapping->channel, fitted_settings, setting_count, mapping->expressions);
    mapping->max_error = 0;
    for (size_t s = 0; s < setting_count; s++)
        mapping->max_error = fmax(mapping->max_error, fitted_settings[s].fit.max_error);
    return find_unrepresentable_dependency(search, fitted_settings, setting_count);
}

// Fixes `params` at their defaults if the model fits there, and otherwise at their base values.
static void fix_params(mapping_search_t *search, param_set_t params) {
    parameter_setting_t default_setting = search->mapping.base_setting;
    for (int i = 0; i < MAX_PARAMS; i++)
        if (params & PARAM_BIT(i))
            default_setting.params[i] =
                search->collector->subject->contract.params[i].default_value;
    g_autofree sample_set_t *samples =
        sample_collector_collect(search->collector, &default_setting, 1);
    fit_result_t default_fit = refit_from_base(search, samples);
    if (default_fit.residual <= search->max_residual &&
        samples->mean_log_value[search->mapping.channel] > 0) {
        search->mapping.base_setting = default_setting;
        search->base_fit = default_fit;
    }
    search->mapping.fixed_params |= params;
}

parameter_mapping_t mapping_fit_model(sample_collector_t *collector, const candidate_model_t *model,
                                      int channel, const sample_set_t *base_samples,
                                      const fit_result_t *base_fit) {
    mapping_search_t search = {collector, {*model, channel, base_samples->setting}, *base_fit};
    search.mapping.base_residual = base_fit->residual;
    // Empirical: float cancellation can raise the residual 100-fold between a rough and a smooth
    // lobe.
    search.max_residual = CLAMP(100 * base_fit->residual, 2 * RESIDUAL_EXACT, RESIDUAL_NEAR);
    for (param_set_t params_to_fix;
         (params_to_fix = fit_expressions(&search)) && !collector->error;)
        fix_params(&search, params_to_fix);
    return search.mapping;
}

// Returns false also if an argument leaves its domain, as alpha does at roughness 0. A subject must
// clamp its parameter near such a value, possibly within one step of it.
static bool predicts_samples(const parameter_mapping_t *mapping, const sample_set_t *samples) {
    fit_result_t predicted_fit = {};
    for (int slot = 0; slot < FIT_SLOT_COUNT; slot++) {
        predicted_fit.values[slot] =
            parameter_expression_evaluate(&mapping->expressions[slot], samples->setting.params);
        if ((mapping->model.slot_mask & FIT_SLOT_BIT(slot)) &&
            !candidate_accepts_value(&mapping->model, slot, predicted_fit.values[slot]))
            return false;
    }
    fit_refine(&mapping->model, samples, mapping->channel, 0, &predicted_fit);
    // The margins are empirical: they trade the width of the range against failures at its ends.
    return predicted_fit.max_error <= 2 * mapping->max_error + 6 * RESIDUAL_EXACT;
}

void mapping_find_valid_range(const parameter_mapping_t *mapping, sample_collector_t *collector,
                              int param_index, float *low, float *high) {
    enum { STEP_COUNT = 20 };
    const parameter_t *swept_param = &collector->subject->contract.params[param_index];
    parameter_setting_t settings[STEP_COUNT + 1];
    for (int k = 0; k <= STEP_COUNT; k++) {
        settings[k] = mapping->base_setting;
        settings[k].params[param_index] =
            parameter_from_fraction(swept_param, (double)k / STEP_COUNT);
    }
    g_autofree sample_set_t *sample_sets =
        sample_collector_collect(collector, settings, STEP_COUNT + 1);
    float base_value = mapping->base_setting.params[param_index], lower_mismatch = -INFINITY,
          upper_mismatch = INFINITY;
    for (int k = 0; k <= STEP_COUNT; k++) {
        float x = settings[k].params[param_index];
        if (!predicts_samples(mapping, &sample_sets[k])) {
            lower_mismatch = x < base_value ? fmaxf(lower_mismatch, x) : lower_mismatch;
            upper_mismatch = x > base_value ? fminf(upper_mismatch, x) : upper_mismatch;
        }
    }
    *low = *high = base_value;
    for (int k = 0; k <= STEP_COUNT; k++) {
        float x = settings[k].params[param_index];
        if (x > lower_mismatch && x < upper_mismatch) {
            *low = fminf(*low, x);
            *high = fmaxf(*high, x);
        }
    }
}

param_set_t mapping_find_inactive_params(const parameter_mapping_t *mapping,
                                         sample_collector_t *collector) {
    // Two given extreme values never coincide with probability (3/4)^48, or 1e-6.
    enum { CORNER_COUNT = 48 };
    const contract_t *contract = &collector->subject->contract;
    param_set_t inactive_params = ~(mapping->fixed_params | mapping->active_params);
    parameter_setting_t settings[1 + CORNER_COUNT];
    uint64_t random_state = collector->seed;
    for (int k = 0; k <= CORNER_COUNT; k++) {
        settings[k] = mapping->base_setting;
        for (int i = 0; i < contract->param_count && k > 0; i++)
            if (inactive_params & PARAM_BIT(i))
                settings[k].params[i] = parameter_from_fraction(&contract->params[i],
                                                                round(random_next(&random_state)));
    }
    g_autofree sample_set_t *sample_sets =
        sample_collector_collect(collector, settings, 1 + CORNER_COUNT);
    for (int k = 1; k <= CORNER_COUNT; k++)
        if (!sample_set_is_equivalent(&sample_sets[k], sample_sets))
            return 0;
    return inactive_params;
}
