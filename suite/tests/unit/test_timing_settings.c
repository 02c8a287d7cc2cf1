// The parameter settings of a paired timing.
#include "bench/timing/timing_settings.h"
#include "suite/tests/harness.h"

TestSuite(timing_settings, .timeout = SUITE_TIMEOUT_SECONDS);

static char PARAM_NAMES[][2] = {"a", "b", "c", "d", "e"};

// Returns a contract whose parameters range from 0 to `max`, with a default of 0.5.
static contract_t *create_contract(int param_count, float max) {
    contract_t *contract = g_new0(contract_t, 1);
    contract->param_count = param_count;
    for (int i = 0; i < param_count; i++)
        contract->params[i] =
            (parameter_t){PARAM_NAMES[i], 0, max, 0.5f, .declared_range = {0, max}};
    return contract;
}

static bool has_values(const GArray *settings, int first_index, float first_value, int second_index,
                       float second_value) {
    for (guint k = 0; k < settings->len; k++) {
        const float *params = g_array_index(settings, timing_setting_t, k).params;
        if (params[first_index] == first_value && params[second_index] == second_value)
            return true;
    }
    return false;
}

Test(timing_settings, cover_every_pair_of_ends) {
    g_autofree contract_t *contract = create_contract(G_N_ELEMENTS(PARAM_NAMES), 1);
    g_autoptr(GArray) settings = timing_settings_plan(contract, contract);
    for (int i = 0; i < contract->param_count; i++)
        for (int j = 0; j < i; j++)
            for (int ends = 0; ends < 4; ends++)
                cr_expect(has_values(settings, i, (float)(ends & 1), j, (float)(ends >> 1)));
}

Test(timing_settings, stay_within_older_declarations) {
    g_autofree contract_t *before_contract = create_contract(1, 1),
                          *after_contract = create_contract(2, 2);
    g_autoptr(GArray) settings = timing_settings_plan(before_contract, after_contract);
    cr_expect_eq(settings->len, 3);
    cr_expect(has_values(settings, 0, 0, 1, 0.5f) && has_values(settings, 0, 1, 1, 0.5f));
    g_autofree char *text = timing_setting_format(settings, 2, after_contract);
    cr_expect_eq(timing_settings_add_text(settings, after_contract, text), 2);
}
