// Tests the installed files as users use them, and the manual against that installation.
#include "suite/tests/harness.h"

#define INSTALL_PREFIX "\"$TMP/my prefix\""
#define INSTALL_COMMAND "make -s install LIBDIR= DESTDIR= PREFIX=" INSTALL_PREFIX " >&2 && "
#define EXPORT_INSTALL_PATHS                                                                       \
    "cd $TMP && export PATH=" INSTALL_PREFIX "/bin:$PATH PKG_CONFIG_PATH=" INSTALL_PREFIX          \
    "/lib/pkgconfig && "

static void skip_if_sanitized(void) {
#ifdef __SANITIZE_ADDRESS__
    cr_skip_test("a user's program cannot link sanitized libraries");
#endif
}

TestSuite(install, .init = skip_if_sanitized, .timeout = SUITE_TIMEOUT_SECONDS);
TestSuite(docs, .init = skip_if_sanitized, .timeout = SUITE_TIMEOUT_SECONDS);

Test(install, respects_destdir_does_not_rebuild_and_uninstalls) {
    g_auto(command_result_t) run = run_shell(
        "set -e; go() { make $1 LIBDIR= PREFIX=$TMP/final DESTDIR=$TMP/stage CFLAGS=-Dother; }; "
        "examples=$TMP/stage$TMP/final/share/shadecheck/examples; (umask 077; go install); "
        "test ! -e $TMP/final; grep -rx prefix=$TMP/final $TMP/stage; "
        "test -z \"$(grep -rIl $TMP/stage $TMP/stage; find $TMP/stage ! -perm -o=r)\"; "
        "touch $examples/mine.c; go uninstall; "
        "test \"$(find $TMP/stage ! -type d)\" = $examples/mine.c");
    expect_exit_status(run, 0);
    cr_expect(!strstr(run.stdout_text, "  CC  "), "%s", run.stdout_text);
}

// The examples of area lights need their tables.
Test(install, examples_run_from_any_directory) {
    g_auto(command_result_t) run =
        run_shell(INSTALL_COMMAND EXPORT_INSTALL_PATHS
                  "for name in area_light.c area_light.glsl starter.py; do "
                  "shadecheck eval " INSTALL_PREFIX "/share/shadecheck/examples/$name "
                  "--wo 0,0,1 --wi 0,0,1 || exit 1; done");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "sc_eval");
}

Test(install, libraries_link_from_c_and_cxx_and_export_only_prefixed_symbols) {
    write_file("user.c",
               "#include <reference/reference.h>\n#include <shadecheck_kernels.h>\n"
               "int main(void) {\n"
               "    static sc_batch none;\n    sc_lambert grey = {0.5f};\n"
               "    sc_lambert_eval(&grey, &none);\n    double rho = 4;\n"
               "    double f = ref_find(\"brdf_lambert\")->at(&rho, REF_NORMAL, REF_NORMAL);\n"
               "    return fabs(f - 16 * REF_UNIFORM_SPHERE_DENSITY) > 1e-12;\n}\n");
    g_auto(command_result_t) run = run_shell(
        INSTALL_COMMAND EXPORT_INSTALL_PATHS
        "set -e; eval set -- $(pkg-config --cflags --libs shadecheck-kernels "
        "shadecheck-reference); "
        "for compiler in \"${CC:-cc} -std=c11\" \"${CXX:-c++} -std=c++11 -x c++\"; do "
        "$compiler -Wall -Wextra -pedantic -Werror user.c \"$@\" -o user; ./user; done; "
        "${CC:-cc} -shared -fPIC user.c \"$@\" -o user.so; "
        "nm -gj --defined-only " INSTALL_PREFIX "/lib/*.a | sed 's/_.*//' | sort -u | xargs");
    expect_exit_status(run, 0);
    cr_expect_str_eq(run.stdout_text, "ref sc\n");
}

Test(install, debian_package_version_matches_executable) {
    g_auto(command_result_t) run = run_shell(
        "set -e; tools/debian/build \"${SHADECHECK%%/*}\" $TMP >&2; cd $TMP; "
        "dpkg-deb -x *.deb root; dpkg-deb -f *.deb Depends; "
        "test \"$(root/usr/bin/shadecheck --version)\" = \"$(dpkg-deb -W *.deb | xargs)\"");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "libgsl");
}

Test(docs, examples_run_and_references_resolve) {
    g_auto(command_result_t) run =
        run_shell("python3 -B suite/tests/docs/main.py \"${SHADECHECK%%/*}\"");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "running README.md");
}

Test(docs, layering_violation_is_detected) {
    g_auto(command_result_t) run =
        run_shell("cp -r --parents docs/architecture.md reports/formats/text.h $TMP; "
                  "export PYTHONPATH=$PWD/suite/tests/docs; cd $TMP; mkdir reference; "
                  "echo '#include \"reports/formats/text.h\"' >reference/a.c; "
                  "python3 -B -c 'import layers; print(*layers.find_include_errors())'");
    expect_contains(run.stdout_text, "reference/ may not include reports/formats/text.h");
    expect_contains(run.stdout_text, "models/ lists suite/include/, but includes nothing from it");
}

Test(docs, call_cycle_is_detected) {
    write_file("a.c", "void b(void); void a(void) { b(); }");
    write_file("b.c", "void a(void); void b(void) { a(); }");
    g_auto(command_result_t) run =
        run_shell("export PYTHONPATH=$PWD/suite/tests/docs; cd $TMP; mkdir obj; (cd obj; cc -c "
                  "../a.c ../b.c); "
                  "python3 -B -c 'import layers; print(*layers.find_call_cycles(layers.Path()))'");
    expect_contains(run.stdout_text, "dependency cycle");
}

Test(docs, outdated_page_is_detected) {
    write_file("stale.md", "`shadecheck chek`, `check --efort`, `check --effort slow`, `make al`\n"
                           "`suite/gone.c`, [here](#nowhere)\n"
                           "```sh\nshadecheck check gxx\n```\n"
                           "```console\n$ shadecheck reference schlick r0=0.5 cos_i=1\n0.6\n```\n"
                           "```c\n// shadecheck: claim perfect\n```\n");
    g_auto(command_result_t) run =
        run_shell("python3 -B suite/tests/docs/main.py \"${SHADECHECK%%/*}\" $TMP/*.md");
    expect_exit_status(run, 1);
    const char *const expected_errors[] = {"'chek'",    "--efort",         "'slow'",
                                           "'make al'", "suite/gone.c",    "#nowhere",
                                           "'gxx'",     "\n0.6\nbut\n0.5", "perfect"};
    for (size_t i = 0; i < G_N_ELEMENTS(expected_errors); i++)
        expect_contains(run.stderr_text, expected_errors[i]);
}
