// Matches the parameters and entry points of two subjects.
#include "suite/analysis/compare/subject_pair.h"

#include "suite/platform/error.h"

#include <math.h>

bool subject_pair_is_unswept_param(const subject_pair_t *pair, int side, int param_index) {
    bool is_matched = false;
    for (int i = 0; i < pair->shared_subject.contract.param_count; i++)
        is_matched |= pair->second_param_indices[i] >= 0 &&
                      (side == 0 ? i : pair->second_param_indices[i]) == param_index;
    return !is_matched &&
           parameter_is_variable(&pair->subjects[side]->contract.params[param_index]);
}

void subject_pair_map_params(const subject_pair_t *pair, int side, const float *shared_params,
                             float side_params[MAX_PARAMS]) {
    subject_get_default_params(pair->subjects[side], side_params);
    for (int i = 0; i < pair->shared_subject.contract.param_count; i++)
        if (pair->second_param_indices[i] >= 0 || (side == 0 && pair->is_swept_in_first_only[i]))
            side_params[side == 0 ? i : pair->second_param_indices[i]] = shared_params[i];
}

resolved_properties_t subject_pair_resolve_properties(const subject_pair_t *pair, int side,
                                                      const float *shared_params,
                                                      float side_params[MAX_PARAMS]) {
    subject_pair_map_params(pair, side, shared_params, side_params);
    return properties_resolve(&pair->subjects[side]->contract, side_params, NAN);
}

entry_set_t entry_get_equivalents(entry_t entry) {
    entry_set_t entry_bit = ENTRY_BIT(entry);
    return entry_bit & ENTRIES_VALUE     ? ENTRIES_VALUE
           : entry_bit & ENTRIES_SAMPLER ? ENTRIES_SAMPLER
                                         : entry_bit;
}

bool subject_pair_has_entries(const subject_pair_t *pair, entry_set_t entries) {
    return (pair->subjects[0]->entries & entries) && (pair->subjects[1]->entries & entries);
}

subject_runner_t *side_context_create_runner(side_context_t *side_context,
                                             subject_runner_job_fn_t *job_function,
                                             size_t job_size) {
    return subject_runner_create(&(subject_runner_config_t){
        side_context->pair->subjects[side_context->side], side_context->pair->settings->job_count,
        job_function, side_context, job_size, job_size});
}

static const char *get_entry_symbol(const subject_t *subject, entry_set_t entries) {
    return ENTRIES[entry_set_get_first(subject->entries & entries)].symbol;
}

comparison_result_t subject_pair_create_result(const subject_pair_t *pair, entry_set_t entries,
                                               const char *unit) {
    const char *a = get_entry_symbol(pair->subjects[0], entries),
               *b = get_entry_symbol(pair->subjects[1], entries);
    return (comparison_result_t){a == b ? g_strdup(a) : g_strconcat(a, "/", b, nullptr), unit,
                                 STATUS_PASS};
}

static bool accepts_value(const parameter_t *param, float x) {
    bool is_listed = param->value_count == 0;
    for (int i = 0; i < param->value_count; i++)
        is_listed |= param->values[i] == x;
    return is_listed && x >= param->min && x <= param->max;
}

// Restricts `param` to the values that `other` also accepts. Returns false if none remain.
static bool intersect_ranges(parameter_t *param, const parameter_t *other) {
    const parameter_t original = *param, *value_source = param->value_count ? &original : other;
    param->min = fmaxf(param->min, other->min);
    param->max = fminf(param->max, other->max);
    param->is_logarithmic |= other->is_logarithmic;
    param->value_count = 0;
    value_range_t common_range = {NAN, NAN};
    for (int i = 0; i < value_source->value_count; i++) {
        if (accepts_value(&original, value_source->values[i]) &&
            accepts_value(other, value_source->values[i])) {
            param->values[param->value_count++] = value_source->values[i];
            common_range = (value_range_t){fminf(common_range.min, value_source->values[i]),
                                           fmaxf(common_range.max, value_source->values[i])};
        }
    }
    if (value_source->value_count) {
        param->min = common_range.min;
        param->max = common_range.max;
    }
    if (!(param->min <= param->max))
        return false;
    param->default_value = accepts_value(param, param->default_value)
                               ? param->default_value
                               : parameter_from_fraction(param, 0.5);
    return true;
}

static void note_unmatched_param(subject_pair_t *pair, int side, const parameter_t *param) {
    g_ptr_array_add(pair->notes, g_strdup_printf("only %s has the parameter %s, which stays at %s",
                                                 pair->subjects[side]->spec, param->name,
                                                 result_format_float(param->default_value).text));
}

static bool match_parameters(subject_pair_t *pair, GError **error) {
    const contract_t *second_contract = &pair->subjects[1]->contract;
    bool is_matched[MAX_PARAMS] = {};
    pair->shared_subject = *pair->subjects[0];
    for (int i = 0; i < pair->shared_subject.contract.param_count; i++) {
        parameter_t *param = &pair->shared_subject.contract.params[i];
        if (pair->is_swept_in_first_only[i]) {
            pair->second_param_indices[i] = -1;
            continue;
        }
        int second_index = pair->second_param_indices[i] =
            contract_find_param(second_contract, param->name, nullptr);
        if (second_index < 0) {
            note_unmatched_param(pair, 0, param);
            param->min = param->max = param->default_value;
            param->value_count = 0;
            continue;
        }
        is_matched[second_index] = true;
        const parameter_t *first_param = &pair->subjects[0]->contract.params[i];
        const parameter_t *second_param = &second_contract->params[second_index];
        if (!intersect_ranges(param, second_param))
            return error_set(error, ERROR_USAGE,
                             "parameter '%s' has no common value: the ranges are %g to %g and %g "
                             "to %g; choose a value with --set",
                             param->name, first_param->min, first_param->max, second_param->min,
                             second_param->max);
    }
    for (int i = 0; i < second_contract->param_count; i++)
        if (!is_matched[i])
            note_unmatched_param(pair, 1, &second_contract->params[i]);
    return true;
}

static void note_unmatched_entries(subject_pair_t *pair) {
    for (entry_t entry = 0; entry < ENTRY_SETUP; entry++) {
        for (int side = 0; side < SIDE_COUNT; side++)
            if ((pair->subjects[side]->entries & ENTRY_BIT(entry)) &&
                !subject_pair_has_entries(pair, entry_get_equivalents(entry)))
                g_ptr_array_add(pair->notes,
                                g_strdup_printf("only %s has %s, which was not compared",
                                                pair->subjects[side]->spec, ENTRIES[entry].symbol));
    }
}

bool subject_pair_init(subject_pair_t *pair, GError **error) {
    pair->notes = g_ptr_array_new_with_free_func(g_free);
    pair->results = g_array_new(FALSE, FALSE, sizeof(comparison_result_t));
    g_array_set_clear_func(pair->results, comparison_result_clear);
    if (!match_parameters(pair, error))
        return false;
    note_unmatched_entries(pair);
    return true;
}

void subject_pair_clear(subject_pair_t *pair) {
    g_clear_pointer(&pair->results, g_array_unref);
    g_clear_pointer(&pair->notes, g_ptr_array_unref);
}

status_t subject_pair_get_status(const subject_pair_t *pair) {
    status_t worst = STATUS_SKIPPED;
    for (guint i = 0; i < pair->results->len; i++)
        worst = MAX(worst, g_array_index(pair->results, comparison_result_t, i).status);
    return worst;
}
