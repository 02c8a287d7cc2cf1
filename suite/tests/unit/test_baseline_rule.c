// A seeded property test of the baseline rule. A subject with known faults gets random edits to its
// declarations and settings. Under its baseline it must pass, unless a new fault is planted, and it
// must run every test case that it runs without the baseline.
#include "suite/diagnosis/diagnosis.h"
#include "suite/runner/subject_open.h"
#include "suite/subjects/kind.h"
#include "suite/tests/harness.h"

#include <math.h>

TestSuite(baseline_rule, .timeout = SUITE_TIMEOUT_SECONDS);

enum {
    EDIT_ADD_PARAMETER = 1 << 0,
    EDIT_REMOVE_PARAMETER = 1 << 1,
    EDIT_RENAME_PARAMETER = 1 << 2,
    EDIT_ADD_LISTED_VALUE = 1 << 3,
    EDIT_WIDEN_RANGE = 1 << 4,
    EDIT_ADD_CLAIM = 1 << 5,
    EDIT_ADD_TRANSMITS = 1 << 6,
    EDIT_ADD_EXPECT = 1 << 7,
    EDIT_REORDER = 1 << 8,
    EDIT_SEED = 1 << 9,
    EDIT_EFFORT = 1 << 10,
    EDIT_END = 1 << 11,
};

typedef enum {
    FAULT_NONE,
    FAULT_GAIN_FROM_ADDED_PARAMETER,
    FAULT_NAN_FROM_ADDED_PARAMETER,
    FAULT_GAIN_AT_ADDED_VALUE,
    FAULT_GAIN_IN_WIDENED_RANGE,
    FAULT_ANISOTROPY,
    FAULT_TRANSMITTED_GAIN,
    FAULT_UNEXPECTED_ALBEDO,
    FAULT_GAIN_AT_NORMAL_VIEWS,
    FAULT_GROWTH_BELOW_WORST,
    FAULT_NAN_AT_POLE,
    FAULT_COUNT
} fault_t;

// Every planted fault is smaller than the known fault of its check.
static const struct {
    unsigned required_edit;
    const char *check_id;
} FAULTS[FAULT_COUNT] = {
    [FAULT_GAIN_FROM_ADDED_PARAMETER] = {EDIT_ADD_PARAMETER, "energy-gain"},
    [FAULT_NAN_FROM_ADDED_PARAMETER] = {EDIT_ADD_PARAMETER, "finite"},
    [FAULT_GAIN_AT_ADDED_VALUE] = {EDIT_ADD_LISTED_VALUE, "energy-gain"},
    [FAULT_GAIN_IN_WIDENED_RANGE] = {EDIT_WIDEN_RANGE, "energy-gain"},
    [FAULT_ANISOTROPY] = {EDIT_ADD_CLAIM, "isotropy"},
    [FAULT_TRANSMITTED_GAIN] = {EDIT_ADD_TRANSMITS, "energy-gain"},
    [FAULT_UNEXPECTED_ALBEDO] = {EDIT_ADD_EXPECT, "reference"},
    [FAULT_GAIN_AT_NORMAL_VIEWS] = {0, "energy-gain"},
    [FAULT_GROWTH_BELOW_WORST] = {0, "energy-gain"},
    [FAULT_NAN_AT_POLE] = {0, "finite"},
};

// File scope, because the plugin ABI passes no context. A worker inherits the values when it forks.
static fault_t planted_fault;
static float gloss, mode, sheen, thickness;

static int set_param(const char *name, float value) {
    gloss = strcmp(name, "gloss") == 0 || strcmp(name, "shine") == 0 ? value : gloss;
    mode = strcmp(name, "mode") == 0 ? value : mode;
    sheen = strcmp(name, "sheen") == 0 ? value : sheen;
    thickness = strcmp(name, "thickness") == 0 ? value : thickness;
    return true;
}

// Returns pi f. Its known faults are NaN on the horizon, and an albedo of 0.9 + gloss / 2 where
// 0 < cos_o < 0.3.
static float compute_albedo(float cos_o, float cos_i, float wi_x) {
    bool is_grazing = cos_o > 0 && cos_o < 0.3f;
    const bool has_gain[FAULT_COUNT] = {
        [FAULT_GAIN_FROM_ADDED_PARAMETER] = sheen > 0.5f && !is_grazing,
        [FAULT_GAIN_AT_ADDED_VALUE] = mode == 1 && !is_grazing,
        [FAULT_GAIN_IN_WIDENED_RANGE] = thickness > 1.5f && !is_grazing,
        [FAULT_GAIN_AT_NORMAL_VIEWS] = cos_o > 0.9f};
    if ((cos_o == 0 && cos_i >= 0) ||
        (planted_fault == FAULT_NAN_AT_POLE && cos_o == 1 && cos_i == 1) ||
        (planted_fault == FAULT_NAN_FROM_ADDED_PARAMETER && sheen > 0 && cos_o == cos_i))
        return NAN;
    if (cos_o * cos_i < 0)
        return mode != 2 || gloss == 0 || is_grazing     ? 0
               : planted_fault == FAULT_TRANSMITTED_GAIN ? 0.15f
                                                         : 0.05f;
    if (has_gain[planted_fault])
        return 1.05f;
    if (planted_fault == FAULT_UNEXPECTED_ALBEDO && mode == 2 && gloss == 0)
        return 0.85f;
    float gain = planted_fault == FAULT_GROWTH_BELOW_WORST && gloss < 0.6f ? 0.6f : 0.5f,
          anisotropy = planted_fault == FAULT_ANISOTROPY && mode == 2 ? 0.05f * wi_x * wi_x : 0;
    return 0.9f + (is_grazing ? gain * gloss : 0) - anisotropy;
}

static void evaluate(const sc_batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        batch->value[0][i] = batch->value[1][i] = batch->value[2][i] =
            compute_albedo(batch->wo[2][i], batch->wi[2][i], batch->wi[0][i]) / (float)G_PI;
}

static const sc_plugin *load_plugin(const subject_t *subject, call_trace_t *trace, GError **error) {
    (void)subject, (void)trace, (void)error;
    static const sc_plugin_kernel KERNELS[] = {{"eval", evaluate}, {}};
    static const sc_plugin PLUGIN = {
        .abi_version = SC_ABI_VERSION, .set_param = set_param, .kernels = KERNELS};
    return &PLUGIN;
}

static const subject_kind_t PLUGIN_KIND = {.load = load_plugin};

// Returns a NULL-terminated array.
static GPtrArray *build_declarations(unsigned edits, GRand *random) {
    const char *gloss_name = edits & EDIT_RENAME_PARAMETER ? "shine" : "gloss";
    const char *const lines[] = {
        "param @ 0 1",
        edits & EDIT_ADD_LISTED_VALUE ? "param mode = 0 1 2" : "param mode = 0 2",
        edits & EDIT_WIDEN_RANGE ? "param thickness 0 2" : "param thickness 0 1",
        edits & EDIT_REMOVE_PARAMETER ? nullptr : "param unused 0 1",
        edits & EDIT_ADD_PARAMETER ? "param sheen 0 1 default=0" : nullptr,
        "expect brdf_lambert rho=0.9 where mode = 0",
        edits & EDIT_ADD_EXPECT ? "expect brdf_lambert rho=0.9 where mode = 2 and @ = 0" : nullptr,
        edits & EDIT_ADD_CLAIM ? "claim isotropic" : nullptr,
        edits & EDIT_ADD_TRANSMITS ? "transmits thin where mode = 2" : nullptr};
    GPtrArray *declarations = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        if (!lines[i])
            continue;
        GString *line = g_string_new(lines[i]);
        g_string_replace(line, "@", gloss_name, 0);
        int index =
            edits & EDIT_REORDER ? g_rand_int_range(random, 0, (int)declarations->len + 1) : -1;
        g_ptr_array_insert(declarations, index, g_string_free(line, FALSE));
    }
    g_ptr_array_add(declarations, nullptr);
    return declarations;
}

static result_t *check_subject(unsigned edits, fault_t fault, guint32 trial_seed,
                               const result_t *baseline) {
    planted_fault = fault;
    g_autoptr(GRand) random = g_rand_new_with_seed(trial_seed);
    g_autoptr(GPtrArray) declarations = build_declarations(edits, random);
    const subject_options_t options = {.extra_declarations = (char **)declarations->pdata,
                                       .timeout_seconds = 60,
                                       .check_ids = check_get_ids()};
    g_autoptr(GError) error = nullptr;
    g_autoptr(subject_t) subject = subject_open_with_kind(&PLUGIN_KIND, "plugin", &options, &error);
    cr_assert(subject, "%s", error ? error->message : "");
    run_settings_t settings = {.seed = edits & EDIT_SEED ? g_rand_int(random) : 1,
                               .effort = edits & EDIT_EFFORT ? EFFORT_NORMAL : EFFORT_QUICK,
                               .job_count = 1};
    const check_t *const checks[] = {&check_finite, &check_energy_gain, &check_isotropy,
                                     &check_reference};
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)
        check_set_add(&settings.selected_checks, check_get_index(checks[i]));
    result_t *result = result_create(settings.seed, EFFORT_NAMES[settings.effort]);
    cr_assert(diagnosis_check_subject(subject, &settings,
                                      baseline ? baseline->subjects->pdata[0] : nullptr,
                                      result_add_subject(result, "plugin", "plugin"), nullptr));
    return result;
}

// Each edit has a probability of 1/2, except the slow change of effort, which has 1/8.
static unsigned draw_edits(GRand *random) {
    unsigned edits = g_rand_int(random) % EDIT_END;
    return g_rand_int(random) % 4 ? edits & ~(unsigned)EDIT_EFFORT : edits;
}

enum { TRIAL_COUNT = FAULT_COUNT - 1 };

Test(baseline_rule, random_edits_pass_unless_a_fault_is_planted) {
    g_autoptr(result_t) baseline = check_subject(0, FAULT_NONE, 0, nullptr);
    cr_assert_eq(result_get_verdict(baseline), STATUS_FAIL);
    for (guint32 trial = 0; trial < TRIAL_COUNT; trial += ROW_STRIDE) {
        g_autoptr(GRand) random = g_rand_new_with_seed(trial);
        fault_t fault = 1 + trial % (FAULT_COUNT - 1);
        unsigned edits = draw_edits(random) | FAULTS[fault].required_edit;
        g_autoptr(result_t) harmless_result = check_subject(edits, FAULT_NONE, trial, baseline);
        const GArray *checks = ((result_subject_t *)harmless_result->subjects->pdata[0])->checks;
        for (guint i = 0; i < checks->len; i++) {
            const result_check_t *check = &g_array_index(checks, result_check_t, i);
            cr_expect_leq(check->status, STATUS_ALLOWED, "trial %u, edits %#x: %s: %s", trial,
                          edits, check->id, check->location.rerun_command);
        }
        g_autoptr(result_t) faulty_result = check_subject(edits, fault, trial, baseline);
        cr_expect_eq(
            result_find_check(faulty_result->subjects->pdata[0], FAULTS[fault].check_id)->status,
            STATUS_FAIL, "trial %u, edits %#x: fault %d passed", trial, edits, fault);
    }
}

Test(baseline_rule, baseline_removes_no_test_case) {
    g_autoptr(result_t) baseline = check_subject(0, FAULT_NONE, 0, nullptr);
    const unsigned edit_sets[] = {0, EDIT_SEED | EDIT_ADD_EXPECT | EDIT_ADD_PARAMETER};
    for (guint32 i = 0; i < G_N_ELEMENTS(edit_sets); i++) {
        g_autoptr(result_t) plain_result = check_subject(edit_sets[i], FAULT_NONE, i, nullptr);
        g_autoptr(result_t) result = check_subject(edit_sets[i], FAULT_NONE, i, baseline);
        const GArray *plain_cases = ((result_subject_t *)plain_result->subjects->pdata[0])->cases,
                     *cases = ((result_subject_t *)result->subjects->pdata[0])->cases;
        // An unchanged subject needs no separate replay.
        cr_assert(edit_sets[i] ? cases->len > plain_cases->len : cases->len == plain_cases->len,
                  "edits %#x: %u cases, and %u without the baseline", edit_sets[i], cases->len,
                  plain_cases->len);
        for (guint k = 0; k < plain_cases->len; k++)
            cr_assert_eq(g_array_index(cases, result_case_t, k).seed,
                         g_array_index(plain_cases, result_case_t, k).seed);
    }
}
