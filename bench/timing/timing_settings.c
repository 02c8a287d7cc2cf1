// Plans the settings of a paired timing, and converts them to and from text.
#include "bench/timing/timing_settings.h"

#include "reports/result.h"

#include <math.h>

static unsigned add_setting(GArray *settings, const timing_setting_t *setting) {
    for (unsigned index = 0; index < settings->len; index++) {
        bool is_equal = true;
        for (int i = 0; i < MAX_PARAMS; i++)
            is_equal &=
                g_array_index(settings, timing_setting_t, index).params[i] == setting->params[i];
        if (is_equal)
            return index;
    }
    g_array_append_vals(settings, setting, 1);
    return settings->len - 1;
}

static timing_setting_t get_default_setting(const contract_t *contract) {
    timing_setting_t setting = {};
    for (int i = 0; i < contract->param_count; i++)
        setting.params[i] = contract->params[i].default_value;
    return setting;
}

// Returns the value nearest to `value` that `param` and its namesake in `before_contract` both
// accept, or the default of `param` if there is none.
static float restrict_value(const contract_t *before_contract, const parameter_t *param,
                            float value) {
    int index = contract_find_param(before_contract, param->name, nullptr);
    if (index < 0)
        return param->default_value;
    const float *range = before_contract->params[index].declared_range;
    value = CLAMP(value, range[0], range[1]);
    bool is_accepted = param->value_count == 0 && value >= param->min && value <= param->max;
    for (int k = 0; k < param->value_count; k++)
        is_accepted |= param->values[k] == value;
    return is_accepted ? value : param->default_value;
}

// Adds the setting in which a parameter is at its maximum if its index has the bit `index_mask`,
// and otherwise at its minimum. Then adds the opposite setting.
static void add_opposite_corners(const contract_t *before_contract, const contract_t *contract,
                                 int index_mask, GArray *settings) {
    timing_setting_t corners[2] = {};
    for (int i = 0; i < contract->param_count; i++) {
        const parameter_t *param = &contract->params[i];
        bool has_bit = i & index_mask;
        corners[has_bit].params[i] = restrict_value(before_contract, param, param->min);
        corners[!has_bit].params[i] = restrict_value(before_contract, param, param->max);
    }
    add_setting(settings, &corners[0]);
    add_setting(settings, &corners[1]);
}

GArray *timing_settings_plan(const contract_t *before_contract, const contract_t *after_contract) {
    GArray *settings = g_array_new(FALSE, FALSE, sizeof(timing_setting_t));
    const timing_setting_t default_setting = get_default_setting(after_contract);
    add_setting(settings, &default_setting);
    // One parameter at a time, since another parameter's end may disable the code that it enables.
    for (int i = 0; i < after_contract->param_count; i++) {
        const parameter_t *param = &after_contract->params[i];
        const float *values =
            param->value_count ? param->values : (float[]){param->min, param->max};
        for (int k = 0; k < (param->value_count ? param->value_count : 2); k++) {
            timing_setting_t setting = default_setting;
            setting.params[i] = restrict_value(before_contract, param, values[k]);
            add_setting(settings, &setting);
        }
    }
    // A mask of 0 gives all minima and all maxima. Any two indices differ in some bit, whose mask
    // gives the other two combinations of those parameters.
    for (int mask = 0; mask < after_contract->param_count; mask = MAX(2 * mask, 1))
        add_opposite_corners(before_contract, after_contract, mask, settings);
    return settings;
}

unsigned timing_settings_add_text(GArray *settings, const contract_t *contract, const char *text) {
    timing_setting_t setting = get_default_setting(contract);
    g_auto(GStrv) tokens = g_strsplit_set(text, " =", -1);
    for (char **token = tokens; token[0] && token[1]; token += 2) {
        int index = contract_find_param(contract, token[0], nullptr);
        float value = (float)g_ascii_strtod(token[1], nullptr);
        if (index >= 0 && isfinite(value))
            setting.params[index] = value;
    }
    return add_setting(settings, &setting);
}

char *timing_setting_format(const GArray *settings, unsigned index, const contract_t *contract) {
    const float *params = g_array_index(settings, timing_setting_t, index).params;
    GString *text = g_string_new(nullptr);
    for (int i = 0; i < contract->param_count; i++)
        g_string_append_printf(text, "%s%s=%s", i ? " " : "", contract->params[i].name,
                               result_format_float(params[i]).text);
    return g_string_free(text, FALSE);
}
