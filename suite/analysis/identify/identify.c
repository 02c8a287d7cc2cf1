// Selects the best candidate model for each entry point, and builds its model_match_t.
#include "suite/analysis/identify/identify.h"

#include "suite/analysis/identify/color_terms.h"
#include "suite/analysis/identify/expect_lines.h"
#include "suite/analysis/identify/expression_format.h"
#include "suite/platform/error.h"

#include <math.h>

// These limits are empirical. They trade run time, and a preference for simple models, against the
// risk of missing the correct model.
enum { MAX_MAPPED_CANDIDATES = 3 };
// If no candidate fits, the simplest one within this factor of the lowest residual is reported.
constexpr double NEAREST_RESIDUAL_RATIO = 1.05;
// Among inexact fits, a more complex candidate must reduce the base residual by this factor.
constexpr double COMPLEX_RESIDUAL_RATIO = 0.8;

enum {
    NEAREST_DIGIT_COUNT = 3
}; // significant digits in the arguments of a model that does not fit

// The result of a search that starts from one parameter setting.
typedef struct {
    bool has_values, is_mapped;
    sample_set_t base_samples;
    // Unless `is_mapped`, the residual and the expressions describe only the base setting.
    parameter_mapping_t best_mapping;
    const ref_quantity *runner_up;
    double runner_up_residual;
} search_result_t;

static bool is_significantly_lower(double residual, double other_residual) {
    return fit_get_equivalent_residual(residual) < other_residual;
}

// Prefers an exact mapping, then fewer fixed parameters, then a lower residual. A tie returns
// false, which keeps the simpler candidate because candidates are visited by increasing complexity.
static bool is_better_mapping(const parameter_mapping_t *mapping,
                              const parameter_mapping_t *other) {
    if ((mapping->residual <= RESIDUAL_EXACT) != (other->residual <= RESIDUAL_EXACT))
        return mapping->residual < other->residual;
    int fixed_count_difference =
        __builtin_popcountll(mapping->fixed_params) - __builtin_popcountll(other->fixed_params);
    return fixed_count_difference ? fixed_count_difference < 0
                                  : is_significantly_lower(mapping->residual, other->residual);
}

// Returns the channel of median brightness, which is nearest to the other two, or the brightest
// channel if the median one is black.
static int select_fit_channel(const sample_set_t *samples) {
    static_assert(CHANNEL_COUNT == 3);
    const double *brightness = samples->mean_log_value;
    int darkest_channel = 0, brightest_channel = CHANNEL_COUNT - 1;
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        darkest_channel = brightness[c] < brightness[darkest_channel] ? c : darkest_channel;
        brightest_channel = brightness[c] > brightness[brightest_channel] ? c : brightest_channel;
    }
    int median_channel = (0 + 1 + 2) - darkest_channel - brightest_channel;
    return samples->mean_log_value[median_channel] > 0 ? median_channel : brightest_channel;
}

// Finds the second-best quantity, ignoring those that contain the best model as a special case.
static void find_runner_up(const GArray *models, const fit_result_t *fits,
                           search_result_t *result) {
    result->runner_up_residual = INFINITY;
    for (guint i = 0; i < models->len; i++) {
        const candidate_model_t *other = &g_array_index(models, candidate_model_t, i);
        bool generalizes_best =
            result->is_mapped && other->complexity > result->best_mapping.model.complexity &&
            !is_significantly_lower(result->best_mapping.base_residual, fits[i].residual);
        if (other->quantity != result->best_mapping.model.quantity && !generalizes_best &&
            fits[i].residual + RESIDUAL_EPSILON < result->runner_up_residual) {
            result->runner_up = other->quantity;
            result->runner_up_residual = fits[i].residual;
        }
    }
}

// Maps several candidates, because models that tie at `base_setting` may differ elsewhere. For
// example, separable and correlated masking differ only on a rough surface.
static void search_from_setting(sample_collector_t *collector,
                                const parameter_setting_t *base_setting, search_result_t *result) {
    g_autofree sample_set_t *samples = sample_collector_collect(collector, base_setting, 1);
    int channel = select_fit_channel(samples);
    *result = (search_result_t){.has_values = samples->mean_log_value[channel] > 0,
                                .base_samples = *samples};
    if (!result->has_values)
        return;
    g_autoptr(GArray) models = candidate_list_models(samples);
    g_autofree fit_result_t *fits = g_new(fit_result_t, models->len);
    double min_residual = INFINITY;
    for (guint i = 0; i < models->len; i++) {
        fits[i] = fit_multistart(&g_array_index(models, candidate_model_t, i), samples, channel);
        min_residual = fmin(min_residual, fits[i].residual);
    }
    for (guint i = 0, mapped_count = 0; i < models->len && mapped_count < MAX_MAPPED_CANDIDATES;
         i++) {
        const candidate_model_t *model = &g_array_index(models, candidate_model_t, i);
        if (min_residual > RESIDUAL_NEAR &&
            fits[i].residual <= NEAREST_RESIDUAL_RATIO * min_residual) {
            result->best_mapping =
                (parameter_mapping_t){*model, channel, *base_setting, .residual = fits[i].residual,
                                      .base_residual = fits[i].residual};
            parameter_expression_init_constants(&fits[i], NEAREST_DIGIT_COUNT,
                                                result->best_mapping.expressions);
            break;
        }
        if (fits[i].residual > RESIDUAL_NEAR ||
            is_significantly_lower(min_residual, fits[i].residual))
            continue;
        if (result->is_mapped && min_residual > RESIDUAL_EXACT &&
            fits[i].residual > COMPLEX_RESIDUAL_RATIO * result->best_mapping.base_residual)
            continue;
        parameter_mapping_t mapping =
            mapping_fit_model(collector, model, channel, samples, &fits[i]);
        if (mapped_count++ == 0 || is_better_mapping(&mapping, &result->best_mapping))
            result->best_mapping = mapping;
        result->is_mapped = true;
        if (result->best_mapping.residual <= RESIDUAL_EPSILON && !result->best_mapping.fixed_params)
            break;
    }
    find_runner_up(models, fits, result);
}

static bool covers_defaults(const search_result_t *result,
                            const parameter_setting_t *default_setting) {
    for (int i = 0; i < MAX_PARAMS; i++)
        if ((result->best_mapping.fixed_params & PARAM_BIT(i)) &&
            result->best_mapping.base_setting.params[i] != default_setting->params[i])
            return false;
    return result->is_mapped;
}

// Starts from a generic setting, because default values often zero a term or make two parameters
// equal. Then tries the defaults, because they may disable a lobe that no candidate has.
static void find_best_model(sample_collector_t *collector, search_result_t *best_result) {
    const contract_t *contract = &collector->subject->contract;
    parameter_setting_t default_setting, generic_setting;
    subject_get_default_params(collector->subject, default_setting.params);
    generic_setting = default_setting;
    bool differs_from_defaults = false;
    for (int i = 0; i < contract->param_count; i++) {
        // Steps of the golden ratio give distinct fractions in [0.57, 0.82), away from the range's
        // ends.
        generic_setting.params[i] =
            parameter_from_fraction(&contract->params[i], 0.57 + 0.25 * fmod(0.618 * i, 1));
        differs_from_defaults |= generic_setting.params[i] != default_setting.params[i];
    }
    search_from_setting(collector, &generic_setting, best_result);
    bool are_defaults_covered = covers_defaults(best_result, &default_setting);
    if (!differs_from_defaults ||
        (are_defaults_covered && best_result->best_mapping.base_residual <= RESIDUAL_EXACT))
        return;
    g_autofree search_result_t *default_result = g_new(search_result_t, 1);
    search_from_setting(collector, &default_setting, default_result);
    bool is_more_exact = default_result->best_mapping.base_residual <= RESIDUAL_EXACT &&
                         default_result->best_mapping.residual <= RESIDUAL_EXACT &&
                         (best_result->best_mapping.fixed_params ||
                          best_result->best_mapping.residual > RESIDUAL_EXACT);
    if (best_result->is_mapped
            ? default_result->is_mapped &&
                  (!are_defaults_covered || is_more_exact ||
                   is_better_mapping(&default_result->best_mapping, &best_result->best_mapping))
            : default_result->has_values)
        *best_result = *default_result;
}

static void add_expression_notes(const parameter_mapping_t *mapping, const contract_t *contract,
                                 model_match_t *match) {
    for (int slot = 0; slot < FIT_SLOT_COUNT; slot++) {
        const parameter_expression_t *expression = &mapping->unconstrained_expressions[slot];
        if (!expression->dependencies)
            continue;
        g_autofree char *text = expression_format_formula(expression, contract);
        g_ptr_array_add(match->notes,
                        g_strdup_printf("Over the whole range %s = %s%s.",
                                        candidate_get_slot_name(&mapping->model, slot), text,
                                        expression_is_representable(expression, slot, contract)
                                            ? ""
                                            : ", which an expect line cannot represent"));
    }
    for (int i = 0; i < contract->param_count; i++)
        if (mapping->mismatched_params & PARAM_BIT(i))
            g_ptr_array_add(match->notes,
                            g_strdup_printf("The model does not fit at other values of %s.",
                                            contract->params[i].name));
}

// Fits the other channels, and returns the merged terms. A parameter that is fixed or active in any
// channel becomes so in `mapping`.
static GPtrArray *fit_color_terms(sample_collector_t *collector, parameter_mapping_t *mapping) {
    g_autofree sample_set_t *samples =
        sample_collector_collect(collector, &mapping->base_setting, 1);
    g_autofree parameter_mapping_t *channel_mappings = g_new(parameter_mapping_t, CHANNEL_COUNT);
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        fit_result_t channel_fit = fit_multistart(&mapping->model, samples, c);
        channel_mappings[c] = c == mapping->channel ? *mapping
                                                    : mapping_fit_model(collector, &mapping->model,
                                                                        c, samples, &channel_fit);
        mapping->fixed_params |= channel_mappings[c].fixed_params;
        mapping->active_params |= channel_mappings[c].active_params;
        mapping->residual = fmax(mapping->residual, channel_mappings[c].residual);
    }
    return color_terms_merge_channels(channel_mappings, &collector->subject->contract);
}

static model_match_t identify_entry(sample_collector_t *collector, const run_settings_t *settings,
                                    entry_t entry) {
    const contract_t *contract = &collector->subject->contract;
    model_match_t match = {ENTRIES[entry].symbol, MATCH_NONE,
                           g_ptr_array_new_with_free_func(g_free),
                           g_ptr_array_new_with_free_func(g_free)};
    g_autofree search_result_t *result = g_new(search_result_t, 1);
    find_best_model(collector, result);
    if (!result->has_values || collector->error)
        return match;
    parameter_mapping_t *best_mapping = &result->best_mapping;
    match.residual = best_mapping->residual;
    match.runner_up_name = result->runner_up ? result->runner_up->name : nullptr;
    match.runner_up_residual = result->runner_up_residual;
    match.base_residual = best_mapping->base_residual;
    match.is_runner_up_tied =
        result->is_mapped &&
        !is_significantly_lower(best_mapping->base_residual, result->runner_up_residual);
    if (result->base_samples.properties.is_thin && collector->role == REF_BRDF)
        g_ptr_array_add(match.notes,
                        g_strdup("Only the reflection of the thin surface was fitted."));
    // An inexact fit that fails when a parameter changes is probably a coincidence.
    if (result->is_mapped &&
        !(best_mapping->mismatched_params && best_mapping->residual > RESIDUAL_NEAR / 3)) {
        add_expression_notes(best_mapping, contract, &match);
        g_autoptr(GPtrArray) terms =
            best_mapping->is_colored ? fit_color_terms(collector, best_mapping)
                                     : expression_format_terms(&best_mapping->model,
                                                               best_mapping->expressions, contract);
        match.residual = best_mapping->residual;
        expect_lines_verify(best_mapping, terms, collector, settings, &match);
        if (best_mapping->is_colored && match.quality == MATCH_EXACT)
            match.quality = MATCH_PER_CHANNEL;
    }
    match.nearest_model =
        match.quality == MATCH_NONE
            ? expect_lines_format_summary(&best_mapping->model, best_mapping->expressions, contract)
            : g_strdup(best_mapping->model.quantity->name);
    if (match.quality != MATCH_NONE && expectations_is_role_declared(contract, collector->role))
        g_ptr_array_add(
            match.notes,
            g_strdup("The subject already has expect lines for this entry "
                     "point. Replace them, because the terms of all lines are summed."));
    return match;
}

static void clear_model_match(void *item) {
    model_match_t *match = item;
    g_ptr_array_unref(match->expect_lines);
    g_ptr_array_unref(match->notes);
    g_free(match->nearest_model);
}

GArray *identify_subject(const subject_t *subject, const run_settings_t *settings, GError **error) {
    static const struct {
        entry_t entry;
        ref_role role;
    } ENTRY_ROLES[] = {{ENTRY_EVAL, REF_BRDF},
                       {ENTRY_EVAL_COS, REF_BRDF},
                       {ENTRY_NDF, REF_NDF},
                       {ENTRY_FRESNEL, REF_FRESNEL}};
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(model_match_t));
    g_array_set_clear_func(matches, clear_model_match);
    g_auto(sample_collector_t) collector = {subject, settings->seed};
    sample_collector_start(&collector, settings->job_count);
    for (size_t i = 0; i < G_N_ELEMENTS(ENTRY_ROLES); i++) {
        if (!(subject->entries & ENTRY_BIT(ENTRY_ROLES[i].entry)))
            continue;
        collector.role = ENTRY_ROLES[i].role;
        model_match_t match = identify_entry(&collector, settings, ENTRY_ROLES[i].entry);
        g_array_append_val(matches, match);
    }
    if (matches->len == 0)
        error_set(&collector.error, ERROR_SUBJECT,
                  "%s has nothing to identify: define sc_eval, sc_eval_cos, sc_ndf or sc_fresnel",
                  subject->spec);
    if (!collector.error)
        return g_steal_pointer(&matches);
    g_propagate_error(error, g_steal_pointer(&collector.error));
    return nullptr;
}
