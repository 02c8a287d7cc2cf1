// Tests the argument handling, JSON output and terminal output of `check` and `eval`.
#include "suite/tests/harness.h"

TestSuite(cli, .timeout = SUITE_TIMEOUT_SECONDS);

Test(cli, every_command_has_help) {
    g_auto(command_result_t) run =
        run_shell("for name in $(shadecheck --help | awk '/^  [a-z]/ { print $1 }'); do "
                  "shadecheck $name --help | grep \"^  shadecheck $name\" || exit 1; done");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "shadecheck eval");
}

Test(cli, invalid_arguments_exit_2) {
    const char *const cases[][2] = {
        {"chek", "nearest is 'check'"},
        {"check", "needs a subject"},
        {"check gxx", "nearest is 'ggx'"},
        {"check absent.c", "absent.c: No such file"},
        {"check README.md", "ends in one of"},
        {"check ggx --only energy-gian", "nearest is 'energy-gain'"},
        {"check ggx --set alpha=1", "nearest is 'alpha_x'"},
        {"check ggx --jobs 0", "--jobs"},
        {"check ggx --seed -1", "--seed"},
        {"check ggx --shard 3/2", "'3/2'"},
        {"check ggx --only ,", "--only"},
        {"check ggx --timeout soon", "--timeout"},
        {"check ggx --bogus", "--bogus"},
        {"check ggx --json $TMP/mine.c", "name of a subject"},
        {"check lambert --only finite --json $TMP/no/such.json", "cannot write"},
        {"eval ggx --wo 0,0", "three numbers"},
        {"eval ggx --wo 0,0,0", "zero vector"},
        {"eval ggx --wo 0,0,1 --u 0,1,0", "in [0, 1)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell("shadecheck %s", cases[i][0]);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, cases[i][1]);
    }
}

Test(cli, json_has_required_fields_and_rerun_reproduces_failure) {
    g_auto(command_result_t) run =
        run_shell("cp -r suite/examples \"$TMP/it's\" && shadecheck check "
                  "$TMP/it*/plastic.c --seed 7 --json -");
    int format = 0, seed = 0, case_count = 0;
    const char *verdict = "", *name = "", *hint, *rerun_command = "";
    double worst_value = 0, tolerance = 0;
    json_t *series = nullptr, *wo;
    cr_assert_eq(json_unpack(run.json, "{s:i, s:i, s:s, s:[{s:s}]}", "format", &format, "seed",
                             &seed, "verdict", &verdict, "subjects", "name", &name),
                 0);
    cr_assert_eq(json_unpack(get_check(&run, "energy-gain"),
                             "{s:i, s:F, s:F, s:{s:o}, s:s, s:s, s:o}", "cases", &case_count,
                             "worst", &worst_value, "tolerance", &tolerance, "at", "wo", &wo,
                             "hint", &hint, "rerun", &rerun_command, "series", &series),
                 0);
    cr_expect(format == 1 && seed == 7 && tolerance == 1e-3 && case_count >= 64);
    cr_expect_eq(json_array_size(series), (size_t)case_count);
    cr_expect_str_eq(verdict, "fail");
    cr_expect_str_eq(name, "plastic.c");
    g_auto(command_result_t) second_run = run_shell("%s", rerun_command);
    cr_expect_float_eq(g_ascii_strtod(second_run.stdout_text + strlen("energy-gain"), nullptr),
                       worst_value, 0.01 * worst_value);
}

Test(cli, unreadable_subject_does_not_abort_other_subjects) {
    g_auto(command_result_t) run =
        run_shell("shadecheck check lambert absent.c --only finite --json -");
    expect_exit_status(run, 2);
    cr_expect_str_eq(get_check_status(&run, "finite"), "pass");
}

Test(cli, color_requires_terminal_and_respects_no_color) {
    const char *const command = "shadecheck check lambert --only finite";
    g_auto(command_result_t) piped_run = run_shell("%s", command);
    g_auto(command_result_t) terminal_run =
        run_shell("NO_COLOR= TERM=xterm script -qc '%s' /dev/null </dev/null", command);
    g_auto(command_result_t) no_color_run =
        run_shell("NO_COLOR=1 TERM=xterm script -qc '%s' /dev/null </dev/null", command);
    expect_contains(terminal_run.stdout_text, "\033[32m");
    expect_contains(no_color_run.stdout_text, "pass");
    cr_expect(!strchr(piped_run.stdout_text, '\033') &&
              !strstr(no_color_run.stdout_text, "\033[32m"));
}

Test(cli, eval_matches_closed_form) {
    // At normal incidence and reflection, GGX is D / 4 = 1 / (4 pi alpha^2).
    g_auto(command_result_t) run =
        run_shell("shadecheck eval ggx --set alpha_x=0.5 --set alpha_y=0.5 --wo 0,0,2 --wi 0,0,1");
    cr_expect_float_eq(g_ascii_strtod(run.stdout_text + strlen("sc_eval(wo, wi)"), nullptr),
                       1 / G_PI, 1e-6);
}

Test(cli, readme_example_matches_adapter_source) {
    g_auto(command_result_t) run =
        run_shell("sed -n '/^```c$/,/^```$/p' README.md | grep -v '^```' >$TMP/shown; "
                  "tail -n +2 suite/examples/plastic.c | diff - $TMP/shown");
    expect_exit_status(run, 0);
}
