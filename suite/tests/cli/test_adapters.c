// Tests building C and C++ adapters and loading plugins.
#include "suite/tests/harness.h"

TestSuite(adapters, .timeout = SUITE_TIMEOUT_SECONDS);

#define INCLUDE_HEADER "#include <shadecheck.h>\n"
#define EVAL_SOURCE(expected_value)                                                                \
    "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) { sc_rgb f = {" expected_value ", 0, 0}; return f; "   \
    "}\n"
#define NORMAL_INCIDENCE_OPTIONS " --wo 0,0,1 --wi 0,0,1"

static void expect_eval_output(const char *arguments, const char *expected_value) {
    g_auto(command_result_t) run =
        run_shell("shadecheck eval %s" NORMAL_INCIDENCE_OPTIONS, arguments);
    g_autofree char *expected_line = g_strdup_printf(" %s 0 0\n", expected_value);
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, expected_line);
}

Test(adapters, starter_passes_as_c_and_cxx_and_init_does_not_overwrite) {
    g_auto(command_result_t) run =
        run_shell("cd $TMP && shadecheck init a.c && shadecheck init b.cpp && "
                  "shadecheck check a.c b.cpp --effort quick");
    expect_exit_status(run, 0);
    g_auto(command_result_t) second_run =
        run_shell("cd $TMP; echo original >a.c; shadecheck init a.c; echo $? $(cat a.c)");
    cr_expect_str_eq(second_run.stdout_text, "2 original\n");
}

Test(adapters, compiler_error_reports_source_line) {
    expect_subject_rejected("a.c", INCLUDE_HEADER "\n" EVAL_SOURCE("no_such_name"), "a.c:3:");
    expect_subject_rejected("b.c",
                            INCLUDE_HEADER
                            "float undefined_function(void);\n" EVAL_SOURCE("undefined_function()"),
                            "undefined_function");
}

Test(adapters, link_error_reports_source_files) {
    write_file(
        "adapter.cpp", INCLUDE_HEADER
        "// shadecheck: source extra.c\nfloat undefined_cxx();\n" EVAL_SOURCE("undefined_cxx()"));
    write_file("extra.c",
               "float undefined_c(void);\nfloat extra(void) { return undefined_c(); }\n");
    g_auto(command_result_t) run = run_shell("cd $TMP; shadecheck check adapter.cpp");
    expect_exit_status(run, 2);
    expect_contains(run.stderr_text, "adapter.cpp:(");
    expect_contains(run.stderr_text, "extra.c:(");
    expect_contains(run.stderr_text, "'source FILE'");
    cr_expect(!strstr(run.stderr_text, "sc-adapter") && !strstr(run.stderr_text, ".o:"), "%s",
              run.stderr_text);
}

Test(adapters, parameter_must_be_global_float) {
    const char *const invalid_definitions[] = {"double gloss;", "const float gloss = 1;",
                                               "int gloss;"};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(invalid_definitions); i++) {
        g_autofree char *source =
            g_strconcat(INCLUDE_HEADER "// shadecheck: param gloss 0 1\n",
                        invalid_definitions[i / 2], EVAL_SOURCE("0"), nullptr);
        expect_subject_rejected(i % 2 ? "a.cc" : "a.c", source, "must be a global float");
    }
    expect_subject_rejected(
        "a.c", INCLUDE_HEADER "// shadecheck: param gloss 0 1\n" EVAL_SOURCE("0"), "a.c:2:");
    write_file("s.c", INCLUDE_HEADER
               "// shadecheck: param gloss 0 1\nstatic float gloss;\n" EVAL_SOURCE("gloss"));
    expect_eval_output("$TMP/s.c --set gloss=0.25", "0.25");
}

Test(adapters, misspelled_entry_points_are_rejected) {
    expect_subject_rejected("a.c", INCLUDE_HEADER "int helper;\n", "no entry point");
    expect_subject_rejected("a.c", INCLUDE_HEADER "int sc_evaluate(void) { return 0; }\n",
                            "sc_rgb sc_eval(");
    expect_subject_rejected("a.c",
                            INCLUDE_HEADER EVAL_SOURCE("0") "float sc_pfd(void) { return 0; }\n",
                            "float sc_pdf(");
    expect_subject_rejected("a.c",
                            INCLUDE_HEADER EVAL_SOURCE("0") "float scSample(void) { return 0; }\n",
                            "sc_sample(");
    expect_subject_rejected(
        "a.cc",
        INCLUDE_HEADER EVAL_SOURCE(
            "0") "float sc_pdf(const sc_vec3 &, const sc_vec3 &) { return 0; }\n",
        "float sc_pdf(sc_vec3 wo");
    write_file("b.c", INCLUDE_HEADER
               "float sc_eval_lobe(void) { return 2; }\nfloat scale(void) { return 2; }\n"
               "float sample(void) { return 2; }\n" EVAL_SOURCE("sc_eval_lobe()"));
    expect_eval_output("$TMP/b.c", "2");
}

Test(adapters, build_declarations_resolve_relative_to_adapter) {
    write_file("an engine/include/one.h", "#define ONE 1\n");
    write_file("an engine/ten.cpp",
               "#include <vector>\n"
               "extern \"C\" float ten() { return std::vector<int>(10).size(); }\n");
    write_file("lib/hundred.c", "float hundred(void) { return 100; }\n");
    write_file("adapter/a.c",
               INCLUDE_HEADER "// shadecheck: path \"$ENGINE/include\"\n"
                              "// shadecheck: source '../an engine/ten.cpp'\n"
                              "// shadecheck: ldflags -L../lib -lhundred\n"
                              "// shadecheck: cflags -std=c11 $EXTRA_FLAGS\n"
                              "// shadecheck: define TWICE(x)=(2 * (x))\n"
                              "// shadecheck: replace REAL float\n"
                              "#include <one.h>\nREAL ten(void), hundred(void);\n" EVAL_SOURCE(
                                  "ONE + ten() + hundred() + TWICE(A + B)"));
    g_auto(command_result_t) build_run =
        run_shell("cd $TMP/lib && cc -shared -fPIC hundred.c -o libhundred.so");
    expect_exit_status(build_run, 0);
    g_setenv("ENGINE", "../an engine", TRUE);
    g_setenv("EXTRA_FLAGS", "-DA=200 -DB=300", TRUE);
    expect_eval_output("$TMP/adapter/a.c", "1111");
}

Test(adapters, source_with_bom_crlf_and_unicode_name_loads) {
    write_file("é \"x\".C", "\xef\xbb\xbf/* ShadeCheck:\tPARAM\tgloss 0 1f Default = .25 */\r\n\r\n"
                            "#include <shadecheck.h>\r\nfloat gloss;\r\n" EVAL_SOURCE("gloss"));
    expect_eval_output("$TMP/*.C", "0.25");
    g_auto(command_result_t) utf16_run =
        run_shell("printf 'a\\0b\\0' >$TMP/w.c; shadecheck check $TMP/w.c");
    expect_contains(utf16_run.stderr_text, "UTF-16");
}

Test(adapters, rerun_reproduces_stochastic_failure) {
    write_file("a.c",
               INCLUDE_HEADER "#include <math.h>\n" EVAL_SOURCE("sc_random() > 0.99f ? NAN : 0"));
    g_auto(command_result_t) run = run_shell("shadecheck check $TMP/a.c --only finite --json -");
    g_auto(command_result_t) second_run =
        run_shell("%s", get_json_string(get_check(&run, "finite"), "rerun"));
    expect_contains(second_run.stdout_text, "nan");
}

#define BUILD_PLUGIN(edit)                                                                         \
    "sed '" edit "' suite/examples/plugin.c | cc -shared -fPIC -Isuite/include -x c - -o "         \
    "$TMP/p.so && cd $TMP && "

Test(adapters, plugin_is_checked_using_its_manifest) {
    g_auto(command_result_t) correct_run =
        run_shell(BUILD_PLUGIN("") "shadecheck check p.so --json -");
    expect_exit_status(correct_run, 0);
    cr_expect_str_eq(get_check_status(&correct_run, "isotropy"), "pass");
    g_auto(command_result_t) faulty_run =
        run_shell("shadecheck check $TMP/p.so --declare 'param albedo 0 2' --json -");
    cr_expect_float_eq(get_worst_value(&faulty_run, "energy-gain"), 1, 1e-4);
}

Test(adapters, plugin_rounding_may_vary_with_batch_index) {
    g_auto(command_result_t) run = run_shell(BUILD_PLUGIN(
        "s/albedo . 3.14159265f/(i %% 2 ? 0.3f : 0.30000004f)/") "shadecheck check p.so --only "
                                                                 "runs --effort quick");
    expect_exit_status(run, 0);
}

Test(adapters, batch_crash_reports_failing_input) {
    g_auto(command_result_t) run =
        run_shell(BUILD_PLUGIN("s/int lit =/if (batch->wi[0][i] == -1) __builtin_trap(); "
                               "&/") "shadecheck check p.so --effort quick --json -");
    expect_contains(get_json_string(get_check(&run, "runs"), "rerun"), "--wi -1,");
}

Test(adapters, invalid_plugins_are_rejected) {
    const char *const cases[][2] = {
        {BUILD_PLUGIN("s/= SC_ABI_VERSION/= 99/"), "ABI version 99"},
        {BUILD_PLUGIN("s/\"eval\"/\"evl\"/"), "nearest is 'eval'"},
        {BUILD_PLUGIN("s/param albedo/param rho/"), "no parameter 'rho'"},
        {BUILD_PLUGIN("s/claim isotropic/claim isotopic/"), "p.so:2: unknown claim"},
        {BUILD_PLUGIN("s/sc_plugin_entry/other/"), "sc_plugin_entry"},
        {BUILD_PLUGIN("$a __attribute__((constructor)) void crash(void) { __builtin_abort(); }"),
         "crashed"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell("%sshadecheck check p.so", cases[i][0]);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, cases[i][1]);
    }
}
