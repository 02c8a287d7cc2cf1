// Tests the build cache: invalidation, permissions, eviction and concurrent use.
#include "suite/tests/harness.h"

static void write_fixtures(void) {
    write_file("a.c", "#include <shadecheck.h>\n#include \"value.h\"\n"
                      "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) { return (sc_rgb){VALUE, 0, 0}; }\n");
    write_file("engine/value.h", "#define VALUE 1\n");
}

TestSuite(cache, .init = write_fixtures, .timeout = SUITE_TIMEOUT_SECONDS);

// Runs `script` and asserts on its output. The shell function print_value prints the value that a.c
// returns. write_backdated writes a file with a fixed modification time, and the tests keep its
// size constant, so only the contents distinguish two versions.
static void expect_script_output(const char *script, const char *expected_output) {
    g_auto(command_result_t) run = run_shell(
        "cd $TMP; export SHADECHECK_CACHE=$TMP/cache; "
        "print_value() { shadecheck eval a.c --declare 'path first engine' --wo 0,0,1 --wi 0,0,1 "
        "\"$@\" | awk '/ 0 0$/ { printf \"%%s \", $(NF - 2); exit }'; }; "
        "write_backdated() { printf '%%s\\n' \"$2\" >$1; touch -d 2001-01-01 $1; }; %s",
        script);
    cr_expect_str_eq(run.stdout_text, expected_output, "'%s' from %s\n%s", run.stdout_text, script,
                     run.stderr_text);
}

Test(cache, invalidated_by_changed_or_shadowing_header) {
    expect_script_output("write_backdated engine/value.h '#define VALUE 1'; print_value; "
                         "write_backdated engine/value.h '#define VALUE 2'; print_value; "
                         "mkdir first; write_backdated first/value.h '#define VALUE 3'; "
                         "print_value; rm -r first; print_value",
                         "1 2 3 2 ");
}

Test(cache, invalidated_by_changed_source_or_static_library) {
    expect_script_output(
        "write_backdated value.h 'int other(void);\n#define VALUE other()'; for i in 1 2; do "
        "write_backdated b.c \"int other(void) { return $i; }\"; print_value --declare 'source "
        "b.c'; "
        "cc -fPIC -c b.c; ar rcs libb.a b.o; print_value --declare 'ldflags -L. -lb'; done",
        "1 1 2 2 ");
}

Test(cache, invalidated_by_changed_incbin_file) {
    write_file("value.h", "__asm__(\".pushsection .rodata\\ndigit: .incbin \\\"digit\\\"\\n"
                          ".popsection\");\n__attribute__((visibility(\"hidden\"))) extern char "
                          "digit;\n#define VALUE (digit - '0')\n");
    expect_script_output(
        "write_backdated digit 1; print_value; write_backdated digit 2; print_value", "1 2 ");
}

Test(cache, invalidated_by_changed_embed_file) {
    write_file("a.c", "#include <shadecheck.h>\nconst char TEXT[] = {\n#embed \"digit\"\n};\n"
                      "sc_rgb sc_eval(sc_vec3 o, sc_vec3 i) { return (sc_rgb){*TEXT - '0'}; }\n");
    expect_script_output(
        "write_backdated digit 1; print_value; write_backdated digit 2; print_value", "1 2 ");
}

// -fshort-enums changes the generated code without changing any macro.
Test(cache, invalidated_by_flags_from_any_source) {
    write_file("value.h", "#define VALUE sizeof(enum { SMALL })\n");
    write_file("cc", "#!/bin/sh\nexec cc $HIDDEN \"$@\"\n");
    expect_script_output(
        "chmod +x cc; for flag in -fno-short-enums -fshort-enums; do "
        "FLAG=$flag print_value --declare 'cflags $FLAG'; CC=\"cc $flag\" print_value; "
        "CC=./cc HIDDEN=$flag print_value; write_backdated flags $flag; print_value --declare "
        "'cflags @flags'; "
        "done",
        "4 4 4 4 1 1 1 1 ");
}

Test(cache, invalidated_by_replaced_compiler) {
    write_file("value.h", "#define VALUE sizeof(enum { SMALL })\n");
    expect_script_output(
        "export CC=./cc; for flag in -fno-short-enums -fshort-enums; do "
        "write_backdated cc '#!/bin/sh\ncase $* in *\" -c \"*) set -- '$flag' \"$@\"; esac; "
        "exec cc \"$@\"'; chmod +x cc; print_value; done",
        "4 1 ");
}

// Simulates another version by patching the glue code that is embedded in the executable.
Test(cache, invalidated_by_shadecheck_version) {
    expect_script_output("print_value; mkdir new; sed 's/random() : 0.5f/random() : 0.6f/' "
                         "$SHADECHECK >new/shadecheck; "
                         "chmod +x new/*; PATH=$TMP/new:$PATH; print_value; ls cache | wc -l",
                         "1 1 2\n");
}

Test(cache, unchanged_adapter_is_recompiled_only_if_entry_is_corrupt) {
    write_file("cc", "#!/bin/sh\necho \"$*\" >>$TMP/log\nexec cc \"$@\"\n");
    expect_script_output(
        "chmod +x cc; export CC=./cc; print_value; print_value; grep -c -e ' -c ' log; "
        "truncate -s 200 cache/*; print_value; print_value; grep -c -e ' -c ' log; ls cache | wc "
        "-l",
        "1 1 1\n1 1 2\n1\n");
}

Test(cache, concurrent_runs_load_correct_entries) {
    expect_script_output("write_backdated value.h ''; for i in 11 21 12 22 13 23; do "
                         "print_value --declare \"define VALUE=${i%?}\" >output$i & done; wait; "
                         "cat output*; ls cache | wc -l",
                         "1 1 1 2 2 2 2\n");
}

Test(cache, permissions_are_owner_only) {
    expect_script_output("umask 0; print_value; stat -c %a cache cache/*; chmod o+w cache; "
                         "print_value 2>&1 | grep -c 'is not private to you'",
                         "1 700\n600\n1\n");
}

Test(cache, evicts_by_age_and_size_and_preserves_unrelated_files) {
    expect_script_output(
        "mkdir -m 700 cache cache/sc-build-killed; cd cache; "
        "touch sc-build-killed/0.o; for i in 1 2 3; do name=$(printf sc-%040d.o $i); "
        "truncate -s 200M $name; touch -d \"$i hours ago\" $name; done; "
        "touch -d '15 days ago' sc-build-killed sc-notes; cd ..; print_value; "
        "ls cache | sed -n 's/^sc-0\\{39\\}//p; /sc-[bn][uo]/p'",
        "1 1.o\n2.o\nsc-notes\n");
}
