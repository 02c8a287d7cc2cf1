// Tests that each distinct cause is a finding, and that its `allow` line hides no other cause.
#include "suite/tests/harness.h"

TestSuite(findings, .timeout = SUITE_TIMEOUT_SECONDS);

static command_result_t run_check(const char *check_ids, const char *macros, const char *options) {
    return run_shell("shadecheck check " SUBJECTS_DIRECTORY "faulty/degenerate.c --effort quick "
                     "--only %s --declare 'cflags %s' %s --json -",
                     check_ids, macros, options);
}

static json_t *get_findings(const command_result_t *run, const char *check_id) {
    return json_object_get(get_check(run, check_id), "findings");
}

// Expects the failed findings to have `expected_regions`, a NULL-terminated array, in that order.
static void expect_regions(const json_t *findings, const char *const *expected_regions) {
    size_t count = 0;
    for (; expected_regions[count]; count++) {
        const json_t *finding = json_array_get(findings, count);
        expect_contains(get_json_string(finding, "allow"), expected_regions[count]);
        cr_expect_gt(json_integer_value(json_object_get(finding, "count")), 0);
    }
    cr_expect_str_neq(get_json_string(json_array_get(findings, count), "status"), "fail");
}

static GString *join_allow_options(const json_t *findings) {
    GString *options = g_string_new(nullptr);
    for (size_t i = 0; i < json_array_size(findings); i++)
        g_string_append_printf(options, " --declare '%s'",
                               get_json_string(json_array_get(findings, i), "allow"));
    return options;
}

Test(findings, correct_subject_has_none) {
    g_auto(command_result_t) run = run_check("runs,finite", "-DNONE", "");
    expect_exit_status(run, 0);
    cr_expect(json_is_array(get_findings(&run, "finite")));
    cr_expect_eq(json_array_size(get_findings(&run, "finite")), 0);
}

Test(findings, causes_are_ordered_and_their_lines_hide_no_other_cause) {
    for (int is_crash = 0; is_crash < 2; is_crash++) {
        const char *check_id = is_crash ? "runs" : "finite";
        g_autofree char *macros =
            g_strconcat(is_crash ? "-DCRASH " : "", "-DHORIZON -DSAMPLER", nullptr);
        g_auto(command_result_t) run = run_check("runs,finite", macros, "");
        const json_t *findings = get_findings(&run, check_id);
        expect_regions(findings,
                       (const char *[]){"u_x = 0 and roughness = 0 and entry = sc_direction",
                                        "where cos_o = 0 and", nullptr});
        g_autoptr(GString) options = join_allow_options(findings);
        g_string_append(options, " --seed 7");
        g_auto(command_result_t) accepted_run = run_check("runs,finite", macros, options->str);
        expect_exit_status(accepted_run, 0);

        g_autofree char *more_macros = g_strconcat(macros, " -DPOLE -DSAMPLER_HORIZON", nullptr);
        g_auto(command_result_t) new_run = run_check("runs,finite", more_macros, options->str);
        expect_exit_status(new_run, 1);
        expect_regions(get_findings(&new_run, check_id),
                       (const char *[]){"where cos_o = 1 and cos_i = 1 and entry = sc_eval",
                                        "where cos_o = 0 and entry = sc_direction", nullptr});
    }
}

Test(findings, faults_at_different_parameters_are_separate) {
    g_auto(command_result_t) run = run_check("finite", "-DSMOOTH -DMETAL -DHORIZON", "");
    const json_t *findings = get_findings(&run, "finite");
    cr_assert_eq(json_array_size(findings), 3, "%s", run.stderr_text);
    g_autoptr(GString) options = join_allow_options(findings);
    expect_contains(options->str, "metalness = 1 and entry");
    expect_contains(options->str, "roughness <= ");
    expect_contains(get_json_string(json_array_get(findings, 2), "allow"), "where cos_o = 0");
    g_string_append(options, " --seed 3");
    g_auto(command_result_t) accepted_run =
        run_check("finite", "-DSMOOTH -DMETAL -DHORIZON", options->str);
    expect_exit_status(accepted_run, 0);
}

Test(findings, baseline_accepts_only_its_causes) {
    g_auto(command_result_t) run = run_check("finite", "-DHORIZON", "");
    write_file("baseline.json", run.stdout_text);
    g_auto(command_result_t) same_run =
        run_check("finite", "-DHORIZON", "--baseline $TMP/baseline.json --seed 5");
    expect_exit_status(same_run, 0);
    g_auto(command_result_t) new_run =
        run_check("finite", "-DHORIZON -DPOLE", "--baseline $TMP/baseline.json");
    expect_exit_status(new_run, 1);
    expect_regions(get_findings(&new_run, "finite"),
                   (const char *[]){"where cos_o = 1 and cos_i = 1", nullptr});
}

Test(findings, every_report_lists_every_cause) {
    g_auto(command_result_t) run =
        run_check("finite", "-DHORIZON -DSAMPLER", "--junit $TMP/junit.xml");
    write_file("result.json", run.stdout_text);
    g_auto(command_result_t) page_run = run_shell(
        "shadecheck report $TMP/result.json --html $TMP/page.html >&2; cat $TMP/page.html");
    g_auto(command_result_t) junit_run = run_shell("cat $TMP/junit.xml");
    const char *const reports[] = {run.stderr_text, page_run.stdout_text, junit_run.stdout_text};
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++) {
        expect_contains(reports[i], "entry = sc_direction because");
        expect_contains(reports[i], "entry = sc_eval because");
    }
}

// The albedo is 1 + 0.1 + 0.4 (a + b): 1.9 at worst, and 1.1 at the defaults.
Test(findings, report_and_furnace_show_the_worst_case) {
    write_file("a.c", "#include <shadecheck.h>\n// shadecheck: param a 0 1 default=0\n"
                      "// shadecheck: param b 0 1 default=0\nfloat a, b;\n"
                      "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n"
                      "    float f = (1.1f + 0.4f * (a + b)) / 3.14159265f;\n"
                      "    return (sc_rgb){f, f, f};\n}\n");
    g_auto(command_result_t) run = run_shell(
        "shadecheck check $TMP/a.c --only energy-gain --effort quick --json - --html $TMP/a.html");
    cr_expect_eq(json_array_size(get_findings(&run, "energy-gain")), 1);
    cr_expect(g_regex_match_simple(
                  "albedo - 1: 0.9 .*\n.* is 1.9.*\n.*at a=1, b=1.*\n.*--set a=1 --set b=1",
                  run.stderr_text, 0, 0),
              "%s", run.stderr_text);
    const json_t *subject = json_array_get(json_object_get(run.json, "subjects"), 0);
    g_auto(command_result_t) fixed_run = run_shell(
        "shadecheck check $TMP/a.c --set a=1 --set b=1 --only energy-gain --effort quick --json - "
        "--html $TMP/b.html");
    const json_t *fixed_subject = json_array_get(json_object_get(fixed_run.json, "subjects"), 0);
    cr_expect_str_not_empty(get_json_string(subject, "furnace"));
    cr_expect_str_eq(get_json_string(subject, "furnace"),
                     get_json_string(fixed_subject, "furnace"));
}
