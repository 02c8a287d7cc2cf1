// Results must not depend on the locale, byte order marks, line endings or letter case.
#include "suite/tests/harness.h"

TestSuite(encodings, .timeout = SUITE_TIMEOUT_SECONDS);

// Builds a locale with German number formats. It defines only LC_NUMERIC, so it compiles quickly.
static void create_decimal_comma_locale(void) {
    write_file("comma.def", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3;3\n"
                            "END LC_NUMERIC\n");
    g_auto(command_result_t) setup_run =
        run_shell("cd $TMP; printf '<code_set_name> ASCII\\nCHARMAP\\n<U002C> \\\\x2c\\n"
                  "<U002E> \\\\x2e\\nEND CHARMAP\\n' >map; "
                  "localedef -c -f ./map -i ./comma.def ./comma; "
                  "env -u LC_ALL LOCPATH=$TMP LC_NUMERIC=comma printf %%.1f 1");
    cr_assert_str_eq(setup_run.stdout_text, "1,0", "%s", setup_run.stderr_text);
}

Test(encodings, decimal_comma_locale_does_not_change_results) {
    create_decimal_comma_locale();
    write_file("a.c", "#include <locale.h>\n#include <shadecheck.h>\n#include <stdlib.h>\n"
                      "// shadecheck: param r 0.5 1\nfloat r, half;\n"
                      "void sc_setup(void) {\n    setlocale(LC_NUMERIC, \"\");\n"
                      "    half = strtof(getenv(\"HALF\"), 0);\n}\n"
                      "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) { return (sc_rgb){r * half}; }\n");
    write_file("a.py", "import locale\nlocale.setlocale(locale.LC_NUMERIC, '')\n"
                       "def sc_eval(wo, wi):\n    return 0.5\n");
    g_auto(command_result_t) run = run_shell(
        "cd $TMP; unset LC_ALL; export LOCPATH=$TMP; check() { mkdir $1; "
        "LC_NUMERIC=$2 HALF=$3 shadecheck check a.c a.py --effort quick --only energy-gain "
        "--jobs 1 --plots $1 --json $1/json >$1/text; }; "
        "check english C 0.5; check german comma 0,5; cat german/text; diff -r english german");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "the albedo is 1.57");
}

Test(encodings, brdf_explorer_file_accepts_bom_crlf_and_mixed_case) {
    write_file("-é 'x'/A.BRDF", "\xef\xbb\xbf\r\n# Ours.\rAnalytic\r\n\r\n::Begin\tParameters\r\n"
                                "FLOAT\u00a0a 0 1 .25\r\n::END parameters\r\n::begin shader\r\n"
                                "// shadecheck: define B=2.\r\n"
                                "vec3 BRDF(vec3 L, vec3 V, vec3 N, vec3 X, vec3 Y) {\r\n"
                                "\treturn vec3(a * B);\r\n}\r\n::end shader");
    g_auto(command_result_t) run =
        run_shell("cd $TMP; shadecheck eval --wo 0,0,1 --wi 0,0,1 -- */A.BRDF");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, " 0.5 0.5 0.5\n");
}

Test(encodings, ignored_declaration_is_reported) {
    write_file("a.py", "\"\"\"Ours.\n\nshadecheck: claim lossless\n\"\"\"\n# shadecheck: define A\n"
                       "def sc_eval(wo, wi):\n    return 0.1\n");
    write_file("common.h", "// shadecheck: claim lossless\n");
    write_file("a.glsl",
               "#include \"common.h\"\nvec3 sc_eval(vec3 wo, vec3 wi) { return vec3(0); }\n");
    write_file("a.c", "#include \"common.h\"\n#include <shadecheck.h>\n"
                      "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) { return (sc_rgb){0}; }\n");
    const char *const cases[][2] = {{"a.py", "a.py:3 looks like a declaration, but is not read"},
                                    {"a.py", "a.py:5: 'define' does nothing"},
                                    {"a.glsl", "common.h are not read"},
                                    {"a.c", "common.h are not read"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell(
            "shadecheck check $TMP/%s --only isotropy --effort quick --jobs 1", cases[i][0]);
        expect_contains(run.stdout_text, cases[i][1]);
    }
}

Test(encodings, tsv_accepts_bom_line_endings_quotes_and_mixed_case) {
    g_auto(command_result_t) unmodified_run =
        run_shell("cd $TMP; shadecheck table ltc ggx --size 2 -o a.tsv >&2; "
                  "cp a.tsv B.TSV; shadecheck table ltc ggx --judge B.TSV");
    expect_exit_status(unmodified_run, 0);
    const char *const filters[] = {"tr '\\na-z' '\\rA-Z'",
                                   "sed 's/[^\\t]*/\"&\"/g; 1s/^/\\xef\\xbb\\xbf/; s/$/\\r\\n/'"};
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++) {
        g_auto(command_result_t) run = run_shell(
            "cd $TMP; %s <a.tsv >B.TSV; shadecheck table ltc ggx --judge B.TSV", filters[i]);
        cr_expect_str_eq(run.stdout_text, unmodified_run.stdout_text, "%s: %s", filters[i],
                         run.stderr_text);
    }
    g_auto(command_result_t) semicolon_run =
        run_shell("cd $TMP; tr '\\t' ';' <a.tsv >B.TSV; shadecheck table ltc ggx --judge B.TSV");
    expect_contains(semicolon_run.stderr_text, "separated by tabs");
}

Test(encodings, reference_queries_accept_any_line_ending) {
    g_auto(command_result_t) run =
        run_shell("printf '# Ours.\\rfresnel_r0 eta=3\\r\\n\\rfresnel_r0 eta=1\\rwhat' | "
                  "shadecheck reference -");
    cr_expect_str_eq(run.stdout_text, "0.25\n0\n");
    expect_contains(run.stderr_text, "line 5: ");
}
