// What is particular to Python adapters.
#include "suite/tests/harness.h"

TestSuite(python, .timeout = SUITE_TIMEOUT_SECONDS);

#define QUICK_OPTIONS " --effort quick --jobs 1 --only runs --json - "

Test(python, exception_is_reported_with_input_and_traceback) {
    write_file("lib/model.py", "def f(wo):\n    if (wo[:, 2] == 1).any():\n"
                               "        raise ValueError('at the pole')\n    return 0.1\n");
    write_file("a.py", "\"\"\"It's not here:\n# shadecheck: nonsense\n\"\"\"\n"
                       "text = '# shadecheck: nonsense'  # shadecheck: path lib\n"
                       "import model\ndef sc_eval(wo, wi):\n    return model.f(wo)\n");
    g_auto(command_result_t) run = run_shell("shadecheck check $TMP/a.py" QUICK_OPTIONS);
    expect_exit_status(run, 1);
    expect_contains(run.stderr_text, "sc_eval raised ValueError at model.py:3: at the pole");
    expect_contains(run.stderr_text, "a.py\", line 7, in sc_eval");
    g_auto(command_result_t) rerun =
        run_shell("%s", get_json_string(get_check(&run, "runs"), "rerun"));
    expect_exit_status(rerun, 1);
    expect_contains(rerun.stderr_text, "Traceback");
}

Test(python, load_errors_are_reported) {
    const char *const cases[][2] = {
        {"\nimport absent_module\n", "a.py\", line 2, in <module>"},
        {"def sc_eval(:\n", "SyntaxError"},
        {"def sc_evall(wo, wi): pass\n", "close to the entry point sc_eval"},
        {"import os\nos._exit(7)\n", "exited with status 7"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("a.py", cases[i][0]);
        g_auto(command_result_t) run = run_shell("shadecheck check $TMP/a.py");
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, cases[i][1]);
    }
    const char *const invalid_interpreters[] = {"absent-python", "\"$PYTHON -I -S\""};
    for (size_t i = 0; i < G_N_ELEMENTS(invalid_interpreters); i++) {
        g_auto(command_result_t) run =
            run_shell("PYTHON=%s shadecheck check $TMP/a.py", invalid_interpreters[i]);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, "python3-numpy");
    }
}

Test(python, invalid_return_value_or_timeout_is_reported) {
    const char *const cases[][2] = {{"return wo[:, :2]", "with shape (1, 2)"},
                                    {"return None", "NoneType"},
                                    {"while True: pass", "did not return within 0.5 s"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *source = g_strdup_printf("def sc_ndf(wo):\n    %s\n", cases[i][0]);
        write_file("a.py", source);
        g_auto(command_result_t) run = run_shell(
            "shadecheck eval $TMP/a.py --wo 0,0,1 --wi 0,0,1 --timeout %s", i == 2 ? "0.5" : "10");
        expect_exit_status(run, 1);
        expect_contains(run.stdout_text, cases[i][1]);
    }
}

Test(python, adapter_may_share_name_with_imported_module) {
    write_file("colorsys.py", "import colorsys\ndef sc_eta(): return 3 * colorsys.ONE_THIRD\n"
                              "def sc_ndf(m): return 1\n");
    g_auto(command_result_t) run =
        run_shell("cd $TMP; shadecheck eval colorsys.py --wo 0,0,-1 | tr -s ' '");
    expect_contains(run.stdout_text, "sc_eta() 1\n");
}

Test(python, parameters_are_globals_set_before_setup) {
    write_file("a.py", "\xef\xbb\xbf# shadecheck: param rho 0 1.5\r\nimport math\r\n"
                       "def sc_setup():\r\n    global f\r\n    f = [0, rho / math.pi, 0]\r\n"
                       "def sc_eval(wo, wi):\r\n    print('noise')\r\n    return f\r\n");
    g_auto(command_result_t) run =
        run_shell("shadecheck check $TMP/a.py --only energy-gain --effort quick --jobs 1 --json -");
    cr_expect_float_eq(get_worst_value(&run, "energy-gain"), 0.5, 1e-3);
    expect_contains(run.stderr_text, "in green");
}

Test(python, subject_is_plotted) {
    write_file("a.py", "def sc_eval(wo, wi):\n    return 0.5 / 3.14159265\n");
    g_auto(command_result_t) run =
        run_shell("cd $TMP; shadecheck check a.py --effort quick --jobs 1 --only "
                  "energy-gain --plots plots >&2 && test -s plots/a.py-energy-gain.svg && "
                  "cat plots/a.py-energy-gain.tsv");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "\n30\t0.5\t");
}
