// `bench nightly` and `bench accept`. The thresholds are wide and the slowdowns are several-fold,
// so timing noise cannot change a verdict.
#include "suite/tests/harness.h"

TestSuite(nightly, .timeout = SUITE_TIMEOUT_SECONDS);

#define NIGHTLY_COMMAND "shadecheck bench nightly --threshold 50 --history $TMP/history "
#define GIT_COMMAND "git -C $TMP/repo -c user.name=test -c user.email=test@example.invalid "

static const char ADAPTER_SOURCE[] =
    "#include <shadecheck.h>\n#include \"engine.h\"\n"
    "// shadecheck: param rho 0 1\nfloat rho;\n"
    "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n"
    "    volatile float f = rho / 3.14159265f;\n"
    "    for (int i = 0; i < DELAY_ITERATIONS; i++) f = f / 2 * 2;\n"
    "    return (sc_rgb){f, f, f};\n}\n";

// Commits a change to an included header only, as in an engine. Returns the revision.
static char *create_commit(int delay_iterations) {
    write_file("repo/brdf.c", ADAPTER_SOURCE);
    g_auto(command_result_t) run =
        run_shell("echo '#define DELAY_ITERATIONS %d' >$TMP/repo/engine.h && " GIT_COMMAND
                  "init -q && " GIT_COMMAND "add . && " GIT_COMMAND
                  "commit -q --allow-empty -m change && " GIT_COMMAND "rev-parse --short=12 HEAD",
                  delay_iterations);
    cr_assert_eq(run.exit_status, 0, "%s", run.stderr_text);
    return g_strdup(g_strchomp(run.stdout_text));
}

static json_t *get_first_record(const command_result_t *run) {
    return json_array_get(json_object_get(run->json, "subjects"), 0);
}

Test(nightly, reports_slow_commit_until_accepted) {
    g_free(create_commit(10));
    g_auto(command_result_t) first_run = run_shell(NIGHTLY_COMMAND "$TMP/repo/brdf.c --json -");
    cr_expect_str_eq(get_json_string(first_run.json, "verdict"), "new");
    cr_expect_str_not_empty(get_json_string(first_run.json, "cpu"));
    cr_expect_str_not_empty(get_json_string(get_first_record(&first_run), "compiler"));
    expect_contains(get_json_string(get_first_record(&first_run), "flags"), "-O2");
    g_autofree char *good_revision = create_commit(10);
    g_auto(command_result_t) second_run = run_shell(NIGHTLY_COMMAND "$TMP/repo/brdf.c");
    expect_exit_status(second_run, 0);

    g_autofree char *slow_revision = create_commit(100);
    g_autofree char *expected_alert =
        g_strdup_printf("Slower since %s; the last good build is %s", slow_revision, good_revision);
    g_auto(command_result_t) third_run = run_shell(NIGHTLY_COMMAND "$TMP/repo/brdf.c");
    expect_exit_status(third_run, 1);
    expect_contains(third_run.stdout_text, expected_alert);
    expect_contains(third_run.stdout_text, "bench accept --history");

    g_free(create_commit(100));
    g_auto(command_result_t) fourth_run =
        run_shell(NIGHTLY_COMMAND "$TMP/repo/brdf.c --html $TMP/html --markdown $TMP/md "
                                  "--junit $TMP/xml --export - ");
    expect_exit_status(fourth_run, 1);
    cr_expect_str_eq(get_json_string(json_array_get(fourth_run.json, 0), "name"), "brdf.c eval");
    g_auto(command_result_t) grep_run =
        run_shell("cd $TMP && grep -c '%s' html md xml && grep -c '<failure' xml && "
                  "grep -c '<svg' html && grep -c 'Run 3: eval +.* at %s' html",
                  expected_alert, slow_revision);
    expect_exit_status(grep_run, 0);
    cr_expect_null(strstr(grep_run.stdout_text, ":0"), "%s", grep_run.stdout_text);

    g_auto(command_result_t) accept_run =
        run_shell("shadecheck bench accept --history $TMP/history >&2 && " NIGHTLY_COMMAND
                  "$TMP/repo/brdf.c --json -");
    expect_exit_status(accept_run, 0);
    cr_expect_str_eq(get_json_string(get_first_record(&accept_run), "verdict"), "same");
}

// Writes an adapter with a lobe that is off by default, and also when both parameters are at their
// minima or both at their maxima.
static void write_film_adapter(int delay_iterations, const char *film_value) {
    g_autofree char *source = g_strdup_printf(
        "#include <math.h>\n#include <shadecheck.h>\n"
        "// shadecheck: param film 0 20 default=0\n// shadecheck: param metal 0 1 default=0\n"
        "float film, metal;\n"
        "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n"
        "    int has_film = film > 0 && metal < 1;\n"
        "    volatile float f = has_film ? %s : 0.1f;\n"
        "    volatile int count = has_film ? %d : 5;\n"
        "    for (int i = 0; i < count; i++) f = f / 2 * 2;\n"
        "    return (sc_rgb){f, f, f};\n}\n",
        film_value, delay_iterations);
    write_file("film.c", source);
}

static void expect_film_verdict(const char *options, const char *expected_verdict,
                                int expected_status) {
    g_auto(command_result_t) run = run_shell(NIGHTLY_COMMAND "$TMP/film.c --json - %s", options);
    cr_expect_str_eq(get_json_string(run.json, "verdict"), expected_verdict, "%s", run.stderr_text);
    expect_exit_status(run, expected_status);
}

Test(nightly, slow_lobe_that_is_off_by_default_is_reported_under_any_set) {
    write_film_adapter(5, "0.2f");
    expect_film_verdict("", "new", 0);
    write_film_adapter(80, "0.2f");
    expect_film_verdict("--set film=0", "same", 0);
    expect_film_verdict("", "slower", 1);
    expect_film_verdict("--set film=0", "slower", 1);
    write_film_adapter(5, "0.2f");
    expect_film_verdict("--set film=0", "same", 0);
}

Test(nightly, different_outputs_fail_until_accepted) {
    write_film_adapter(5, "0.2f");
    expect_film_verdict("", "new", 0);
    write_film_adapter(5, "NAN");
    expect_film_verdict("", "different", 1);
    write_film_adapter(5, "0.6f");
    expect_film_verdict("--set film=0", "different", 1);
    g_auto(command_result_t) accept_run =
        run_shell("shadecheck bench accept --history $TMP/history");
    expect_film_verdict("", "same", 0);
}

Test(nightly, run_with_set_does_not_replace_baseline) {
    write_film_adapter(5, "0.2f");
    expect_film_verdict("", "new", 0);
    write_film_adapter(5, "0.6f");
    expect_film_verdict("--set film=0", "same", 0);
    expect_film_verdict("", "different", 1);
}

Test(nightly, history_without_readable_run_is_inconclusive) {
    write_film_adapter(5, "0.2f");
    write_file("history/runs/000001.json", "<<<<<<<");
    expect_film_verdict("", "inconclusive", 3);
}

Test(nightly, stores_script_of_interpreter) {
    const char command_format[] =
        "cd $TMP && echo '. \"$(dirname \"$0\")/common.sh\" && sleep %s' >scripts/work.sh && "
        "shadecheck bench nightly --threshold 100 --history history --command 'sh scripts/work.sh'";
    write_file("scripts/common.sh", "");
    g_auto(command_result_t) fast_run = run_shell(command_format, "0.01");
    expect_exit_status(fast_run, 0);
    // An archive of the history may drop the execute permissions.
    g_auto(command_result_t) chmod_run = run_shell("chmod 644 $TMP/history/builds/*");
    g_auto(command_result_t) slow_run = run_shell(command_format, "0.3");
    expect_exit_status(slow_run, 1);
    g_auto(command_result_t) list_run = run_shell("LC_ALL=C ls -A $TMP/scripts");
    cr_expect_str_eq(list_run.stdout_text, "common.sh\nwork.sh\n");
}

Test(nightly, git_bisect_finds_slow_commit) {
    g_autofree char *good_revision = create_commit(10);
    g_free(create_commit(10));
    g_autofree char *slow_revision = create_commit(100);
    g_free(create_commit(100));
    g_auto(command_result_t) run = run_shell(
        "cd $TMP/repo && git worktree add -q ../good %s && git bisect start HEAD %s && "
        "git bisect run shadecheck bench compare --threshold 50 --bisect ../good/brdf.c brdf.c "
        "&& git rev-parse --short=12 refs/bisect/bad >$TMP/found && grep -x %s $TMP/found",
        good_revision, good_revision, slow_revision);
    expect_exit_status(run, 0);
}

Test(nightly, corrupt_history_files_are_reported_and_skipped) {
    g_free(create_commit(10));
    g_auto(command_result_t) initial_run =
        run_shell(NIGHTLY_COMMAND "$TMP/repo/brdf.c && " NIGHTLY_COMMAND "$TMP/repo/brdf.c");
    expect_exit_status(initial_run, 0);
    g_free(create_commit(100));
    // A truncated run, the temporary file of a killed run, and a run in a later format.
    g_auto(command_result_t) corrupt_history_run = run_shell(
        "cd $TMP/history/runs && truncate -s 100 000002.json && "
        "echo '{' >000003.json.Ab12Cd && echo '{\"format\": 2}' >000003.json; " NIGHTLY_COMMAND
        "$TMP/repo/brdf.c; echo \"exit $?\"; ls");
    expect_contains(corrupt_history_run.stderr_text, "000002.json is corrupt");
    expect_contains(corrupt_history_run.stderr_text, "000003.json has format 2");
    expect_contains(corrupt_history_run.stdout_text,
                    "exit 1\n000001.json\n000002.json\n000003.json\n000004.json\n");

    g_auto(command_result_t) corrupt_build_run = run_shell(
        "for f in $TMP/history/builds/*; do echo >>$f; done; " NIGHTLY_COMMAND "$TMP/repo/brdf.c");
    expect_exit_status(corrupt_build_run, 3);
    expect_contains(corrupt_build_run.stdout_text, "is missing or corrupt");
}

Test(nightly, failed_write_preserves_history) {
    g_auto(command_result_t) run =
        run_shell(NIGHTLY_COMMAND "lambert >/dev/null && cp -r $TMP/history $TMP/before && "
                                  "(trap '' XFSZ; ulimit -f 0; " NIGHTLY_COMMAND
                                  "lambert; echo \"exit $?\") && "
                                  "diff -r $TMP/before $TMP/history");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "exit 2");
    expect_contains(run.stderr_text, "000002.json");
}

Test(nightly, concurrent_runs_serialize_and_new_cpu_starts_new_series) {
    g_auto(command_result_t) concurrent_run =
        run_shell(NIGHTLY_COMMAND "lambert & " NIGHTLY_COMMAND "lambert; wait");
    expect_contains(concurrent_run.stdout_text, "lambert: new");
    expect_contains(concurrent_run.stdout_text, "lambert: same");
    g_auto(command_result_t) other_cpu_run =
        run_shell("sed -i 's/\"cpu\": \"/&<i>other /' $TMP/history/runs/* && " NIGHTLY_COMMAND
                  "lambert --revision '<i>|' --html $TMP/html --markdown - && "
                  "test $(grep -c '<h2>' $TMP/html) = 2 && ! grep '<i>' $TMP/html");
    expect_exit_status(other_cpu_run, 0);
    expect_contains(other_cpu_run.stderr_text, "lambert: new");
    expect_contains(other_cpu_run.stdout_text, "Revision \\<i\\>\\| on");
}

Test(nightly, stores_executable_and_times_it_with_hyperfine) {
    const char command_format[] =
        "printf '#!/bin/sh\\n%s\\n' >\"$TMP/my tool\" && chmod +x \"$TMP/my tool\" && "
        "shadecheck bench nightly --threshold 100 --history $TMP/history "
        "--command \"'$TMP/my tool' 'a b'\"";
    g_auto(command_result_t) fast_run =
        run_shell(command_format, "test \"$1\" = \"a b\" && sleep 0.01");
    expect_contains(fast_run.stdout_text, "my tool a b: new");
    g_auto(command_result_t) slow_run = run_shell(command_format, "sleep 0.3");
    expect_exit_status(slow_run, 1);
    g_auto(command_result_t) failing_run = run_shell(command_format, "exit 1");
    expect_exit_status(failing_run, 2);
    expect_contains(failing_run.stdout_text, "non-zero exit");
}

Test(nightly, invalid_arguments_exit_2) {
    const char *const cases[][2] = {
        {"nightly ggx", "--history DIR"},
        {"nightly ggx --history README.md/history", "cannot write"},
        {"nightly gxx --history $TMP", "nearest is 'ggx'"},
        {"nightly --command no-such-program --history $TMP", "no program"},
        {"accept --history $TMP/absent", "no history"},
        {"accept lambert --history $TMP", "no subject or command 'lambert'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell("shadecheck bench %s 2>&1", cases[i][0]);
        expect_exit_status(run, 2);
        expect_contains(run.stdout_text, cases[i][1]);
    }
}
