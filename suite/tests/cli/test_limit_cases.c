// Tests the verdicts near the horizon, near an index of 1, and at the corners of the parameters.
#include "suite/tests/harness.h"

TestSuite(limit_cases, .timeout = SUITE_TIMEOUT_SECONDS);

#define HORIZON_SUBJECT SUBJECTS_DIRECTORY "faulty/horizon.c "
#define GLASS_SUBJECT SUBJECTS_DIRECTORY "faulty/matched_glass.c "

static command_result_t run_check(const char *arguments, const char *check_id) {
    return run_shell("shadecheck check %s --only %s --effort quick --json -", arguments, check_id);
}

static void expect_status(const char *arguments, const char *check_id,
                          const char *expected_status) {
    g_auto(command_result_t) run = run_check(arguments, check_id);
    cr_expect_str_eq(get_check_status(&run, check_id), expected_status, "%s: %s is %s", arguments,
                     check_id, get_check_status(&run, check_id));
}

Test(limit_cases, gain_past_89_degrees_fails) {
    expect_status(HORIZON_SUBJECT, "energy-gain", "pass");
    expect_status(HORIZON_SUBJECT "--declare 'define FAULT=CLAMPED_MASKING'", "energy-gain",
                  "fail");
    expect_status(HORIZON_SUBJECT "--declare 'define FAULT=CLAMPED_MASKING' "
                                  "--declare 'define EPSILON=1e-5f'",
                  "energy-gain", "fail");
}

Test(limit_cases, unbounded_albedo_fails_however_dark) {
    expect_status(HORIZON_SUBJECT "--declare 'define FAULT=DARK_WARD'", "energy-gain", "fail");
}

Test(limit_cases, clamped_view_fails_reciprocity_and_small_offset_passes) {
    expect_status(HORIZON_SUBJECT "--declare 'define FAULT=CLAMPED_VIEW'", "reciprocity", "fail");
    // The error is 1e-5 / cos_o: 5.7e-4 at 89 degrees.
    expect_status(HORIZON_SUBJECT "--declare 'define FAULT=OFFSET_VIEW' "
                                  "--declare 'define EPSILON=1e-5f'",
                  "reciprocity", "pass");
}

Test(limit_cases, sharp_lobes_are_not_inconclusive_at_the_horizon) {
    expect_status(HORIZON_SUBJECT "--declare 'param alpha 1e-4 1e-2 log'", "energy-gain", "pass");
}

Test(limit_cases, baseline_accepts_a_known_horizon_gain) {
    g_auto(command_result_t) run = run_shell(
        "set -- " HORIZON_SUBJECT "--declare 'define FAULT=CLAMPED_MASKING' --effort quick "
        "--only energy-gain; shadecheck check \"$@\" --json $TMP/baseline.json; "
        "shadecheck check \"$@\" --baseline $TMP/baseline.json");
    expect_exit_status(run, 0);
}

Test(limit_cases, suggested_line_accepts_only_the_horizon) {
    const char *arguments = HORIZON_SUBJECT "--declare 'define FAULT=CLAMPED_MASKING'";
    g_auto(command_result_t) run = run_check(arguments, "energy-gain");
    const char *line = get_json_string(get_check(&run, "energy-gain"), "allow");
    expect_contains(line, "cos_o < 0.01");
    g_autofree char *allowed_arguments = g_strdup_printf("%s --declare '%s'", arguments, line);
    expect_status(allowed_arguments, "energy-gain", "allowed");
    // With a clamp at 0.1, the albedo exceeds 1 at the sweep's views too.
    g_autofree char *wider_arguments =
        g_strconcat(allowed_arguments, " --declare 'define EPSILON=0.1f'", nullptr);
    expect_status(wider_arguments, "energy-gain", "fail");
}

Test(limit_cases, gain_at_indices_near_1_fails) {
    expect_status(GLASS_SUBJECT, "energy-gain", "pass");
    const double intervals[][2] = {{1, 1.002}, {1.02, 1.04}, {0.98, 0.99}};
    for (size_t i = 0; i < G_N_ELEMENTS(intervals); i++) {
        g_autofree char *arguments = g_strdup_printf(
            GLASS_SUBJECT "--declare 'define MIN_ETA=%g' --declare 'define MAX_ETA=%g'",
            intervals[i][0], intervals[i][1]);
        g_auto(command_result_t) run = run_check(arguments, "energy-gain");
        expect_exit_status(run, 1);
        // Nearly matched glass loses almost no energy, so the albedo is 1.5.
        cr_expect_float_eq(get_worst_value(&run, "energy-gain"), 0.5, 0.05);
    }
}

Test(limit_cases, quick_effort_finds_a_gain_at_one_corner_on_every_seed) {
    // The albedo is 1.09 near a = 0, b = 0, c = 1, and has a broad maximum of 1 at b = 1.
    write_file("corner.c", "#include <shadecheck.h>\n"
                           "// shadecheck: param a 0 1\n// shadecheck: param b 0 1\n"
                           "// shadecheck: param c 0 1\n// shadecheck: param d 0 1\n"
                           "// shadecheck: param e 0 1\nfloat a, b, c, d, e;\n"
                           "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n"
                           "    float f = (a + b + 1 - c < 0.05f ? 1.09f : b) / 3.14159265f;\n"
                           "    return (sc_rgb){f, f, f};\n}\n");
    for (int seed = 1; seed <= 6; seed++) {
        g_autofree char *arguments = g_strdup_printf("$TMP/corner.c --seed %d", seed);
        g_auto(command_result_t) run = run_check(arguments, "energy-gain");
        cr_expect_float_eq(get_worst_value(&run, "energy-gain"), 0.09, 1e-3, "seed %d", seed);
    }
}
