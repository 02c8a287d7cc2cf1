// Tests the ways to accept known failures: `allow` lines, `tolerance` lines and --baseline.
#include "suite/tests/harness.h"

TestSuite(known_failures, .timeout = SUITE_TIMEOUT_SECONDS);

// Where wo.z < 0.1, the albedo is 1 + GAIN * gloss, which also breaks reciprocity. SECOND_FAULT
// adds a reciprocity error of 1% elsewhere. DIVIDE_BY_ZERO makes the value infinite where wo.z <=
// 0.
static const char ENGINE_SOURCE[] =
    "#include <shadecheck.h>\n"
    "// shadecheck: param gloss 0 1\nfloat gloss;\n"
    "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n"
    "    float f = (wo.z < 0.1f ? 1 + GAIN * gloss : 0.9f) / 3.14159265f;\n"
    "#ifdef SECOND_FAULT\n    f *= wo.z > 0.8f && wi.z > 0.1f && wi.z < 0.5f ? 0.99f : 1;\n#endif\n"
    "#ifdef DIVIDE_BY_ZERO\n    f /= wo.z > 0;\n#endif\n"
    "    return (sc_rgb){f, f, f};\n}\n"
    "#ifdef WITH_PDF\nfloat sc_pdf(sc_vec3 wo, sc_vec3 wi) { return 0.1f; }\n#endif\n";

static command_result_t run_engine_check(double gain, const char *options) {
    g_autofree char *source = g_strdup_printf("#define GAIN %gf\n%s", gain, ENGINE_SOURCE);
    write_file("engine.c", source);
    return run_shell("shadecheck check $TMP/engine.c --effort quick %s", options);
}

Test(known_failures, suggested_allow_lines_accept_failures_but_not_regressions) {
    g_auto(command_result_t) failing_run =
        run_engine_check(0.5, "--declare 'define DIVIDE_BY_ZERO' --json -");
    g_autoptr(GString) allow_options = g_string_new("--declare 'define DIVIDE_BY_ZERO' --json -");
    const char *const failed_check_ids[] = {"finite", "reciprocity", "energy-gain"};
    for (size_t i = 0; i < G_N_ELEMENTS(failed_check_ids); i++)
        g_string_append_printf(
            allow_options, " --declare '%s'",
            get_json_string(get_check(&failing_run, failed_check_ids[i]), "allow"));
    g_auto(command_result_t) accepted_run = run_engine_check(0.5, allow_options->str);
    expect_exit_status(accepted_run, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(failed_check_ids); i++)
        cr_expect_str_eq(get_check_status(&accepted_run, failed_check_ids[i]), "allowed");
    cr_expect_float_eq(get_worst_value(&accepted_run, "energy-gain"), 0.5, 1e-4);
    g_auto(command_result_t) regressed_run = run_engine_check(0.6, allow_options->str);
    cr_expect_str_eq(get_check_status(&regressed_run, "energy-gain"), "fail");
}

Test(known_failures, unbounded_allow_line_is_narrowed_or_omitted) {
    write_file("a.c", "#include <shadecheck.h>\n#include <stdlib.h>\n"
                      "// shadecheck: param gloss 0 1\nfloat gloss;\n"
                      "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n    if (CRASH)\n        abort();\n"
                      "    float f = BLACK && wo.z < wi.z ? 0 : 0.1f;\n"
                      "    return (sc_rgb){f, f, f};\n}\n");
    const struct {
        const char *check_id, *macros, *expected_condition;
    } cases[] = {{"runs", "-DBLACK=0 -DCRASH=wo.z==0", "where cos_o = 0 "},
                 {"runs", "-DBLACK=0 -DCRASH=1", nullptr},
                 {"reciprocity", "-DCRASH=0 -DBLACK=gloss>0.72f", "where gloss >= 0.6 "},
                 {"reciprocity", "-DCRASH=0 -DBLACK=1", nullptr}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *command = g_strdup_printf(
            "shadecheck check $TMP/a.c --only %s --declare 'cflags %s' --effort quick",
            cases[i].check_id, cases[i].macros);
        g_auto(command_result_t) run = run_shell("%s --json -", command);
        expect_exit_status(run, 1);
        const char *allow_line = get_json_string(get_check(&run, cases[i].check_id), "allow");
        if (!cases[i].expected_condition) {
            cr_expect_str_empty(allow_line);
            expect_contains(run.stderr_text, "would accept any failure");
            continue;
        }
        expect_contains(allow_line, cases[i].expected_condition);
        g_auto(command_result_t) accepted_run =
            run_shell("%s --declare '%s' --seed 2", command, allow_line);
        expect_exit_status(accepted_run, 0);
    }
}

Test(known_failures, run_with_all_checks_skipped_exits_3) {
    g_auto(command_result_t) all_skipped_run =
        run_shell("shadecheck check lambert --only fresnel,area-light");
    expect_exit_status(all_skipped_run, 3);
    expect_contains(all_skipped_run.stderr_text, "every check was skipped");
    g_auto(command_result_t) partly_skipped_run =
        run_shell("shadecheck check lambert --only fresnel,finite --effort quick");
    expect_exit_status(partly_skipped_run, 0);
}

Test(known_failures, allowed_failure_does_not_mask_failure_outside_its_condition) {
    const char *const allow_options =
        "--only reciprocity --declare \"allow reciprocity up-to 0.5 where "
        "cos_o < 0.1 because it's known\"";
    g_autofree char *json_options = g_strconcat(allow_options, " --json -", nullptr);
    g_auto(command_result_t) allowed_run = run_engine_check(0.5, json_options);
    expect_exit_status(allowed_run, 0);
    cr_expect_str_eq(get_check_status(&allowed_run, "reciprocity"), "allowed");
    expect_contains(allowed_run.stderr_text, "because it's known");
    g_autofree char *extended_options =
        g_strconcat(allow_options, " --declare 'define SECOND_FAULT' --json -", nullptr);
    g_auto(command_result_t) second_fault_run = run_engine_check(0.5, extended_options);
    expect_exit_status(second_fault_run, 1);
    cr_expect_float_eq(get_worst_value(&second_fault_run, "reciprocity"), 0.01, 1e-4);
}

Test(known_failures, conditions_and_limits_bound_allow_lines) {
    const struct {
        const char *options;
        int expected_status;
    } cases[] = {
        {"--only energy-gain --declare 'allow energy-gain up-to 0.6 where cos_o<0.1 and gloss>0 "
         "because x'",
         0},
        {"--only energy-gain --declare 'allow energy-gain up-to 0.6 where gloss >= 0.5 because x'",
         1},
        {"--only energy-gain --declare 'tolerance energy-gain 0.6'", 0},
        {"--only energy-gain --declare 'tolerance energy-gain 0.4'", 1},
        {"--only energy-loss --declare 'claim lossless where cos_o < 0.1'", 0},
        {"--only energy-loss --declare 'claim lossless where cos_o < 0.5'", 1},
        {"--only finite --declare 'define DIVIDE_BY_ZERO' --declare 'allow finite up-to 1e9 where "
         "cos_o = 0 "
         "because x'",
         0},
        {"--only finite --declare 'define DIVIDE_BY_ZERO' --declare 'allow finite up-to 1e9 where "
         "cos_i = 0 "
         "because x'",
         1},
        {"--only finite --declare 'define DIVIDE_BY_ZERO' --declare 'allow finite up-to 1000 "
         "because x'",
         1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_engine_check(0.5, cases[i].options);
        cr_expect_eq(run.exit_status, cases[i].expected_status, "%s\n%s%s", cases[i].options,
                     run.stdout_text, run.stderr_text);
    }
}

Test(known_failures, inconclusive_check_can_be_allowed_and_unused_line_is_reported) {
    g_auto(command_result_t) run =
        run_shell("shadecheck check ggx --set alpha_x=1e-8 --set alpha_y=1e-8 --only "
                  "pdf-mass,finite --effort quick "
                  "--declare 'allow pdf-mass inconclusive because it is a mirror' "
                  "--declare 'allow finite up-to 1 because x'");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "because it is a mirror");
    expect_contains(run.stdout_text, "'allow finite' line is unused");
    cr_expect(!strstr(run.stdout_text, "'allow pdf-mass' line"));
}

Test(known_failures, baseline_fails_only_new_or_regressed_checks) {
    g_auto(command_result_t) baseline_run =
        run_engine_check(0.5, "--declare 'define WITH_PDF' --seed 5 --json $TMP/base.json");
    expect_exit_status(baseline_run, 1);
    const struct {
        double gain;
        const char *options, *check_id, *expected_status;
    } cases[] = {
        {0.5, "--declare 'define WITH_PDF'", "energy-gain", "allowed"},
        {0.4, "--declare 'define WITH_PDF'", "reciprocity", "allowed"},
        {0.5, "--declare 'define WITH_PDF' --set gloss=0.7", "energy-gain", "allowed"},
        {0.52, "--declare 'define WITH_PDF'", "energy-gain", "fail"},
        {0.5, "--declare 'define WITH_PDF' --declare 'define DIVIDE_BY_ZERO'", "finite", "fail"},
        {0.5, "--declare 'define WITH_PDF' --declare 'param gloss 0 2'", "energy-gain", "fail"},
        {0.5, "--declare 'define WITH_PDF' --declare 'claim lossless'", "energy-loss", "fail"},
        {0.5, "", "support", "fail"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *options =
            g_strconcat(cases[i].options, " --baseline $TMP/base.json --json -", nullptr);
        g_auto(command_result_t) run = run_engine_check(cases[i].gain, options);
        cr_expect_str_eq(get_check_status(&run, cases[i].check_id), cases[i].expected_status,
                         "%s\n%s", options, run.stderr_text);
        expect_exit_status(run, strcmp(cases[i].expected_status, "fail") == 0);
    }
}

Test(known_failures, baseline_can_be_updated_in_place) {
    g_auto(command_result_t) baseline_run =
        run_engine_check(0.5, "--declare 'define DIVIDE_BY_ZERO' --json $TMP/base.json");
    cr_assert_leq(baseline_run.exit_status, 1, "%s", baseline_run.stderr_text);
    for (int iteration = 0; iteration < 2; iteration++) {
        g_auto(command_result_t) update_run = run_engine_check(
            0.5,
            "--declare 'define DIVIDE_BY_ZERO' --baseline $TMP/base.json --json $TMP/base.json");
        expect_exit_status(update_run, 0);
    }
}

Test(known_failures, failing_run_does_not_overwrite_baseline) {
    g_auto(command_result_t) baseline_run =
        run_engine_check(0.5, "--only energy-gain --json $TMP/base.json");
    cr_assert_leq(baseline_run.exit_status, 1, "%s", baseline_run.stderr_text);
    for (int iteration = 0; iteration < 2; iteration++) {
        g_auto(command_result_t) regressed_run = run_engine_check(
            0.6, "--only energy-gain --baseline $TMP/base.json --json $TMP/base.json");
        expect_exit_status(regressed_run, 1);
    }
}

Test(known_failures, corrupt_baseline_is_rejected) {
    g_auto(command_result_t) baseline_run = run_shell(
        "shadecheck check lambert --only energy-gain --effort quick --json $TMP/base.json");
    expect_exit_status(baseline_run, 0);
    const char *const edits[][2] = {
        {"head -c 300", "not JSON"},
        {"sed 's/\"format\": 1/\"format\": 2/'", "newer shadecheck"},
        {"sed 's/\"case\": 3,/\"case\": 99999,/'", "'case' is missing or wrong"},
        {"sed '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/'", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_auto(command_result_t) run =
            run_shell("%s $TMP/base.json >$TMP/b.json; shadecheck check lambert --only "
                      "energy-gain --baseline $TMP/b.json",
                      edits[i][0]);
        expect_exit_status(run, *edits[i][1] ? 2 : 0);
        expect_contains(run.stderr_text, edits[i][1]);
    }
}

Test(known_failures, stale_state_is_accepted_by_baseline_or_allow_line) {
    g_auto(command_result_t) run = run_shell(
        "check() { shadecheck check " SUBJECTS_DIRECTORY
        "faulty/unruly.c --only runs --effort quick \"$@\"; }; "
        "stale() { check --declare 'define FAULT=STALE' \"$@\" >&2; echo -n $?; }; "
        "check --declare 'define FAULT=OWN_RANDOM' --json $TMP/other.json >&2; "
        "stale --json $TMP/known.json; stale --baseline $TMP/known.json; "
        "stale --declare 'allow runs up-to 1 because x'; stale --baseline $TMP/other.json");
    cr_expect_str_eq(run.stdout_text, "1001", "%s\n%s", run.stdout_text, run.stderr_text);
}

// The error peaks at 1.15 times the tolerance, at parameters that the sweep does not test.
Test(known_failures, search_uses_declared_tolerance) {
    write_file("peak.c",
               "#include <math.h>\n#include <shadecheck.h>\nfloat a, b, c, d;\n"
               "// shadecheck: param a 0 1\n// shadecheck: param b 0 1\n"
               "// shadecheck: param c 0 1\n// shadecheck: param d 0 1\n"
               "// shadecheck: tolerance reciprocity 1e-4\n"
               "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n"
               "    float distance = fabsf(a - .7f) + fabsf(b - .3f) + fabsf(c - .8f) + "
               "fabsf(d - .2f);\n"
               "    float f = .2f * (1 + 1.15e-4f * fmaxf(1 - distance, 0) * (wo.z > wi.z));\n"
               "    return (sc_rgb){f, f, f};\n}\n");
    g_auto(command_result_t) run = run_shell("shadecheck check $TMP/peak.c --only reciprocity");
    expect_exit_status(run, 1);
}
