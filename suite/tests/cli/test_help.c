// The version, the man page and shell completion.
#include "suite/tests/harness.h"

TestSuite(help, .timeout = SUITE_TIMEOUT_SECONDS);

Test(help, version_matches_version_file) {
    g_auto(command_result_t) run =
        run_shell("test \"$(shadecheck --version)\" = \"shadecheck $(cat VERSION)\"");
    expect_exit_status(run, 0);
}

Test(help, man_page_renders_without_warnings_and_with_ascii_options) {
    g_auto(command_result_t) run = run_shell("shadecheck --manual | groff -man -ww -Tutf8 -P-cbou");
    expect_exit_status(run, 0);
    cr_expect_str_empty(run.stderr_text);
    expect_contains(run.stdout_text, "--declare LINE");
    expect_contains(run.stdout_text, "'claim lossless'");
    expect_contains(run.stdout_text, "bench compare");
}

// Each case has the words as bash splits them, and the expected completions.
Test(help, bash_completes_commands_options_values_and_files) {
    const char *const cases[][2] = {
        {"be", "bench"},
        {"bench ni", "nightly"},
        {"bench nightly --hi", "--history"},
        {"check --effort t", "thorough"},
        {"check --effort = q", "quick"},
        {"check --only finite,energy-g", "finite,energy-gain"},
        {"check --jobs ''", ""},
        {"check --seed 1 ggx lam", "lambert lamp.c"},
        {"table l", "ltc"},
        {"table -o x.h ltc lam", "lambert lamp.c"},
        {"reference fresnel_con", "fresnel_conductor"},
        {"list ''", ""},
        {"nonsense ''", ""},
    };
    write_file("lamp.c", "");
    write_file("complete.sh", ". tools/completion/bash; cd $TMP; compopt() { :; }\n"
                              "COMP_WORDS=(shadecheck \"$@\") COMP_CWORD=$#\n"
                              "_shadecheck shadecheck \"${!#}\"; echo -n ${COMPREPLY[*]}\n");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell("bash $TMP/complete.sh %s", cases[i][0]);
        cr_expect_str_eq(run.stdout_text, cases[i][1], "%s: '%s' %s", cases[i][0], run.stdout_text,
                         run.stderr_text);
    }
}
