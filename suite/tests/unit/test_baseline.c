// Tests how a run is matched with a baseline and compared with it, and how subjects are sharded.
#include "suite/diagnosis/diagnosis.h"
#include "suite/pipeline/baseline_match.h"
#include "suite/pipeline/shard.h"
#include "suite/runner/subject_open.h"
#include "suite/subjects/kind.h"
#include "suite/tests/harness.h"

TestSuite(baseline, .timeout = SUITE_TIMEOUT_SECONDS);

// File scope, because the plugin ABI passes no context. A worker inherits the value when it forks.
static float lambert_albedo;

static void evaluate_lambert(const sc_batch *batch) {
    for (size_t i = 0; i < batch->count; i++)
        for (int c = 0; c < CHANNEL_COUNT; c++)
            batch->value[c][i] = lambert_albedo / (float)G_PI;
}

static int accept_param(const char *name, float value) {
    (void)name, (void)value;
    return true;
}

static const sc_plugin *load_lambert(const subject_t *subject, call_trace_t *trace,
                                     GError **error) {
    (void)subject, (void)trace, (void)error;
    static const sc_plugin_kernel KERNELS[] = {{"eval", evaluate_lambert}, {}};
    static const sc_plugin PLUGIN = {
        .abi_version = SC_ABI_VERSION, .set_param = accept_param, .kernels = KERNELS};
    return &PLUGIN;
}

static const subject_kind_t LAMBERT_KIND = {.load = load_lambert};

// Runs energy-gain, whose value is `albedo` - 1 in every test case.
static result_t *check_lambert(float albedo, char *declaration, const result_t *baseline) {
    lambert_albedo = albedo;
    const subject_options_t options = {.extra_declarations = (char *[]){declaration, nullptr},
                                       .timeout_seconds = 60,
                                       .check_ids = check_get_ids()};
    g_autoptr(GError) error = nullptr;
    g_autoptr(subject_t) subject =
        subject_open_with_kind(&LAMBERT_KIND, "lambert", &options, &error);
    cr_assert(subject, "%s", error ? error->message : "");
    const run_settings_t settings = {.seed = 1,
                                     .effort = EFFORT_QUICK,
                                     .job_count = 1,
                                     .selected_checks = check_set_from_check(&check_energy_gain)};
    result_t *result = result_create(settings.seed, EFFORT_NAMES[settings.effort]);
    cr_assert(diagnosis_check_subject(subject, &settings,
                                      baseline ? baseline->subjects->pdata[0] : nullptr,
                                      result_add_subject(result, "lambert", "lambert"), nullptr));
    return result;
}

Test(baseline, growth_limit_is_1_percent_for_replayed_and_5_percent_for_new_cases) {
    const struct {
        float baseline_albedo, albedo;
        char *declaration;
        status_t expected_status;
    } cases[] = {
        {1.5f, 1.5f, "param a 0 1", STATUS_ALLOWED},
        {1.5f, 1.504f, "param a 0 1", STATUS_ALLOWED},
        {1.5f, 1.507f, "param a 0 1", STATUS_FAIL},
        {1.5f, 0.9f, "param a 0 1", STATUS_PASS},
        {0.9f, 1.01f, "param a 0 1", STATUS_FAIL},
        // No test case of the baseline is in this range, so all test cases are new.
        {1.5f, 1.52f, "param a 2 3", STATUS_ALLOWED},
        {1.5f, 1.54f, "param a 2 3", STATUS_FAIL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(result_t) baseline =
            check_lambert(cases[i].baseline_albedo, "param a 0 1", nullptr);
        g_autoptr(result_t) result = check_lambert(cases[i].albedo, cases[i].declaration, baseline);
        cr_expect_eq(result_find_check(result->subjects->pdata[0], "energy-gain")->status,
                     cases[i].expected_status, "case %zu", i);
    }
}

static void expect_matches(const char *stored_specs, const char *specs,
                           const char *expected_specs) {
    g_autoptr(result_t) baseline = result_create(1, "quick");
    g_auto(GStrv) stored_list = g_strsplit(stored_specs, " ", -1);
    g_auto(GStrv) spec_list = g_strsplit(specs, " ", -1);
    for (char **spec = stored_list; *spec; spec++)
        result_add_subject(baseline, *spec, *spec)->error_message =
            g_strdup(strstr(*spec, "broken") ? "cannot build" : nullptr);
    const subject_options_t options = {.check_ids = check_get_ids()};
    g_autoptr(baseline_match_t) match = baseline_match_create(baseline, spec_list, &options);
    g_autoptr(GString) matched_specs = g_string_new(nullptr);
    for (guint i = 0; spec_list[i]; i++)
        g_string_append_printf(matched_specs, "%s%s", i ? " " : "",
                               match->entry_indices[i] < 0 ? "none"
                                                           : stored_list[match->entry_indices[i]]);
    cr_expect_str_eq(matched_specs->str, expected_specs, "%s against %s matched %s", specs,
                     stored_specs, matched_specs->str);
}

Test(baseline, subjects_match_by_path_or_moved_checkout_or_as_only_subject) {
    expect_matches("x/a.c", "b.c", "x/a.c");
    expect_matches("x/a.c", "b.c c.c", "none none");
    expect_matches("x/a.c", "z/a.c x/a.c", "none x/a.c");
    expect_matches("x/a.c", "y/a.c z/a.c", "none none");
    expect_matches("x/a.c y/a.c ggx", "./y//a.c y/../x/a.c ggx", "y/a.c x/a.c ggx");
    expect_matches("x/a.c y/a.c", "z/a.c", "none");
    expect_matches("x/a.c y/b.c", "z/a.c", "none");
    expect_matches("/old/x/a.c /old/y/a.c ggx", "/new/y/a.c /new/x/a.c /new/z/a.c ggx",
                   "/old/y/a.c /old/x/a.c none ggx");
    expect_matches("/old/x/a.c /old/y/a.c", "y/a.c", "/old/y/a.c");
    expect_matches("x/a.c y/a.c", "../x/a.c", "x/a.c");
    expect_matches("a.c broken.c", "broken.c", "none");
}

Test(baseline, shards_partition_subjects_evenly) {
    for (guint subject_count = 1; subject_count <= 12; subject_count++) {
        for (guint shard_count = 1; shard_count <= 12; shard_count++) {
            guint next_index = 0, min_size = subject_count / shard_count;
            for (guint number = 1; number <= shard_count; number++) {
                shard_t shard = shard_select(number, shard_count, subject_count);
                guint size = shard.end_index - shard.first_index;
                cr_assert(shard.first_index == next_index &&
                              (size == min_size || size == min_size + 1),
                          "shard %u/%u of %u subjects", number, shard_count, subject_count);
                next_index = shard.end_index;
            }
            cr_assert_eq(next_index, subject_count);
        }
    }
}

static guint32 hash_run(char *spec, uint32_t seed) {
    return shard_compute_run_hash((char *[]){spec, nullptr}, &(subject_options_t){},
                                  &(run_settings_t){.seed = seed});
}

Test(baseline, run_hash_ignores_only_absolute_directories) {
    cr_expect_eq(hash_run("/job1/a.c", 1), hash_run("/job2/a.c", 1));
    cr_expect_neq(hash_run("x/a.c", 1), hash_run("y/a.c", 1));
    cr_expect_neq(hash_run("a.c", 1), hash_run("a.c", 2));
}
