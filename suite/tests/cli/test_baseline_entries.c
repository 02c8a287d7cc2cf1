// Tests which entry of a baseline a subject gets, and which runs may replace a baseline.
#include "suite/tests/harness.h"

TestSuite(baseline_entries, .timeout = SUITE_TIMEOUT_SECONDS);

static const char GAIN_SOURCE[] = "#include <shadecheck.h>\n#include <stdlib.h>\n"
                                  "// shadecheck: param tint 0 1\nfloat tint;\n"
                                  "#ifndef GAIN\n#define GAIN 1.2f\n#endif\n"
                                  "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n"
                                  "    float f = GAIN * tint / 3.14159265f;\n"
                                  "    return (sc_rgb){f, f, f};\n}\n";

// Runs `script` in $TMP/project, where `check` prints only its exit status to standard output.
static command_result_t run_script(const char *script) {
    const char *const paths[] = {"project/a/brdf.c", "project/b/brdf.c", "project/c/brdf.c"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        write_file(paths[i], GAIN_SOURCE);
    return run_shell("cd $TMP/project; checks=energy-gain; check() { shadecheck check \"$@\" "
                     "--effort quick --jobs 1 --only $checks >&2; printf $?; }; %s",
                     script);
}

#define expect_statuses(run, expected)                                                             \
    cr_expect_str_eq((run).stdout_text, expected, "%s\n%s", (run).stdout_text, (run).stderr_text)

Test(baseline_entries, new_file_does_not_use_entry_with_its_base_name) {
    g_auto(command_result_t) run =
        run_script("check $PWD/a/brdf.c $PWD/b/brdf.c --json $TMP/base.json; "
                   "check ./a/brdf.c a/../b/brdf.c --baseline $TMP/base.json; "
                   "check a/brdf.c b/brdf.c c/brdf.c --baseline $TMP/base.json; "
                   "check c/brdf.c --baseline $TMP/base.json; cp -r . ../copy; cd ../copy; "
                   "check b/brdf.c --baseline $TMP/base.json; "
                   "check c/brdf.c --baseline $TMP/base.json");
    expect_statuses(run, "101101");
}

Test(baseline_entries, sets_of_defines_do_not_share_an_entry) {
    g_auto(command_result_t) run = run_script(
        "gain() { value=$1; shift; check a/brdf.c --declare \"define GAIN=$value\" \"$@\"; }; "
        "gain 1.5f --json high.json; gain 1.2f --json low.json; "
        "shadecheck report high.json low.json --json both.json >&2; "
        "gain 1.5f --baseline both.json; gain 1.2f --baseline both.json; "
        "gain 1.2f --declare 'define UNUSED' --baseline both.json; "
        "gain 1.35f --baseline both.json; gain 1.2f --baseline high.json; "
        // Without the field, the defines come from the rerun commands.
        "sed -i 's/\"defines\"/\"ignored\"/' both.json; gain 1.2f --baseline both.json");
    expect_statuses(run, "11000110");
}

Test(baseline_entries, partial_run_does_not_replace_baseline) {
    g_auto(command_result_t) run =
        run_script("checks=energy-gain,finite; check a/brdf.c b/brdf.c --json base.json; "
                   "cp base.json saved.json; set -- --baseline base.json --json base.json; "
                   "check a/brdf.c \"$@\"; check a/brdf.c b/brdf.c --set tint=1 \"$@\"; "
                   "checks=finite; check a/brdf.c b/brdf.c \"$@\"; cmp base.json saved.json; "
                   "checks=energy-gain,finite,runs; check a/brdf.c b/brdf.c \"$@\"");
    expect_statuses(run, "12220");
    expect_contains(run.stderr_text, "omits b/brdf.c");
    expect_contains(run.stderr_text, "omits other values of tint");
    expect_contains(run.stderr_text, "omits the check energy-gain");
}

Test(baseline_entries, absent_subject_is_named) {
    g_auto(command_result_t) run =
        run_script("check a/brdf.c b/brdf.c --json base.json; check a/brdf.c --baseline base.json");
    expect_statuses(run, "10");
    expect_contains(run.stderr_text, "not in this run: b/brdf.c\n");
}

Test(baseline_entries, crash_is_accepted_only_if_something_was_measured) {
    g_auto(command_result_t) run =
        run_script("crash() { for option in --json --baseline; do check a/brdf.c "
                   "--declare \"define GAIN=($1 ? abort(), 0 : 1)\" $option base.json; done; }; "
                   "checks=runs,energy-gain; crash 1; crash tint==1; checks=runs; crash 1");
    expect_statuses(run, "131013");
}

Test(baseline_entries, replay_does_not_add_to_total_of_allow_line) {
    g_auto(command_result_t) run = run_script(
        "checks=finite; set -- a/brdf.c --declare 'define GAIN=1/(wo.z*wo.z+wi.z*wi.z>0?1:0.f)'; "
        "check \"$@\" --json base.json; count=$(grep -o '\"worst\": [0-9]*' base.json | tr -dc "
        "0-9); "
        "set -- \"$@\" --declare \"allow finite up-to $((count * 3 / 2)) because horizon\"; "
        "check \"$@\" --json base.json; check \"$@\" --seed 2 --baseline base.json");
    expect_statuses(run, "100");
}

// f is quadratic in `a`, and in `b` if BEND is not 0. The error in `b` is the smaller one.
Test(baseline_entries, known_fault_does_not_hide_failure_of_added_line) {
    write_file("project/blend.c",
               "#include <shadecheck.h>\nfloat a, b;\n// shadecheck: claim linear a\n"
               "// shadecheck: param a 0 1\n// shadecheck: param b 0 1\n"
               "// shadecheck: expect brdf_lambert rho=0.1\n"
               "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n"
               "    float f = 0.1f + 0.1f * a * a + BEND * a * (1 - a) * b * (1 - b);\n"
               "    return (sc_rgb){f, f, f};\n}\n"
               "float sc_ndf(sc_vec3 m) { return (1 + BEND) / 3.14159265f; }\n");
    g_auto(command_result_t) run =
        run_script("checks=linearity,reference; for bend in 0 0.02f; do "
                   "set -- blend.c --declare \"define BEND=$bend\"; check \"$@\" --json base.json; "
                   "for line in 'claim linear b' 'expect ndf_ggx alpha_x=1 alpha_y=1'; do "
                   "check \"$@\" --declare \"$line\" --baseline base.json; done; done");
    expect_statuses(run, "100111");
}
