// Inputs that exceed a limit or are not regular files must be rejected with a specific message, in
// bounded time and memory.
#include "suite/tests/harness.h"

TestSuite(limits, .timeout = SUITE_TIMEOUT_SECONDS);

// ASan reserves terabytes of address space, so its virtual memory cannot be limited.
#ifdef __SANITIZE_ADDRESS__
#define RESOURCE_LIMITS "ulimit -t 60"
#else
#define RESOURCE_LIMITS "ulimit -t 20; ulimit -v 300000"
#endif

static void expect_rejected_within_limits(const char *setup_command, const char *command,
                                          const char *expected_message) {
    g_auto(command_result_t) run =
        run_shell("cd $TMP; %s\n" RESOURCE_LIMITS "; shadecheck %s", setup_command, command);
    expect_exit_status(run, 2);
    cr_expect(strstr(run.stderr_text, expected_message), "%s: no '%s' in:\n%s", command,
              expected_message, run.stderr_text);
}

Test(limits, non_regular_files_are_rejected) {
    const char *const read_cases[][2] = {
        {"x.c", "check x.c"},
        {"x.py", "check x.py"},
        {"x.glsl", "check x.glsl"},
        {"x.brdf", "check x.brdf"},
        {"x.so", "check x.so"},
        {"x.binary", "check x.binary"},
        {"x.bsdf", "check x.bsdf"},
        {"x.tsv", "table ltc ggx --judge x.tsv"},
        {"x.dds", "table ltc ggx --judge x.dds"},
        {"x.cc", "check a.c --declare 'source x.cc'"},
        {"x.json", "report x.json"}, // last, because a result may be a FIFO
    };
    const char *const create_commands[] = {"mkdir", "ln -s /dev/zero", "mkfifo"};
    write_file("a.c", "");
    const size_t kind_count = G_N_ELEMENTS(create_commands);
    for (size_t i = 0; i < kind_count * G_N_ELEMENTS(read_cases) - 1; i++) {
        g_autofree char *setup_command = g_strdup_printf(
            "rm -rf x.*; %s %s", create_commands[i % kind_count], read_cases[i / kind_count][0]);
        expect_rejected_within_limits(setup_command, read_cases[i / kind_count][1],
                                      "is not a regular file");
    }
}

Test(limits, oversized_files_are_rejected) {
    const char *const cases[][3] = {
        {"truncate -s 65M a.c", "check a.c", "limit of 64 MiB"},
        {"truncate -s 65M a.tsv", "table ltc ggx --judge a.tsv", "limit of 64 MiB"},
        {"truncate -s 2G a.json", "report a.json", "not JSON"},
        {"head -c 129M /dev/zero | tr '\\0' ' ' >a.json", "report a.json", "limit of 128 MiB"},
        {"echo '#include \"a.c\"' >a.glsl", "check a.glsl", "limit of 64 MiB"},
        {"truncate -s 2G a.bsdf", "check a.bsdf", "limit of 1024 MiB"},
        {"truncate -s 2G a.binary", "check a.binary", "limit of 1024 MiB"},
        {"printf '%070000d' 0 >lines", "reference - <lines", "limit of 65536 bytes"},
        {"printf '%0100000d' 0 | tr 0 [ >deep.json", "report deep.json", "depth"},
        {"yes alpha | head -2000000 >b.tsv", "table ltc ggx --judge b.tsv", "not a square table"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_rejected_within_limits(cases[i][0], cases[i][1], cases[i][2]);
}

Test(limits, declaration_limits_are_enforced) {
    const char *const cases[][2] = {
        {"seq -f '# shadecheck: param p%g 0 1' 65", "at most 64 parameters"},
        {"echo '# shadecheck: param p =' $(seq 65)", "at most 64 values"},
        {"yes '# shadecheck: expect brdf_lambert rho=1' | head -17", "at most 16 'expect'"},
        {"yes '# shadecheck: claim isotropic' | head -1025", "at most 1024 declarations"},
        {"echo '# shadecheck: claim lossless where' $(yes 'cos_o>0 and' | head -8) 'cos_o>0'",
         "at most 8 conditions"},
        {"echo '# shadecheck: cflags' $(seq 20000)", "at most 64 KiB"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *setup_command = g_strconcat(cases[i][0], " >a.py", nullptr);
        expect_rejected_within_limits(setup_command, "check a.py", cases[i][1]);
    }
}

Test(limits, result_array_limits_are_enforced) {
    const char *const cases[][3] = {{"params", "1024", "at most 1024 'params'"},
                                    {"cases", "1000000", "at most 1000000 'cases'"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *setup_command = g_strdup_printf(
            "(printf '{\"format\": 1, \"seed\": 1, \"effort\": \"quick\", \"subjects\": "
            "[{\"name\": \"a\", "
            "\"path\": \"a\", \"notes\": [], \"checks\": [], \"params\": [], \"%s\": ['; "
            "yes null, | head -%s; echo 'null]}]}') >a.json",
            cases[i][0], cases[i][1]);
        expect_rejected_within_limits(setup_command, "report a.json", cases[i][2]);
    }
}

Test(limits, shader_expansion_is_bounded) {
    const char *const cases[][2] = {
        {"for i in $(seq 70); do echo \"#include <$((i + 1))>\" >$i; done", "64 files deep"},
        {"for i in $(seq 40); do printf '#include <%d>\\n' $((i + 1)) $((i + 1)) >$i; done; "
         "printf '/*%09999d*/' 0 >41",
         "at most 16 MiB"},
        {"printf '// shadecheck: replace x y%060000d\\n' 0 >>a.glsl; yes x | head -999 >1",
         "at most 16 MiB"},
        {"echo '#include <2>' >1; echo '#include <a.glsl>' >2", "no entry point"},
        // These inputs must not need quadratic memory or stack.
        {"(echo uniform float; seq -f 'v%g,' 30000; echo 'w;') >1", "no entry point"},
        {"(echo 'float a['; seq -f '%g +' 30000; echo '1];') >1", "no entry point"},
        {"(yes 'uniform B {' | head -100000; yes '};' | head -100000) >1", "no entry point"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("a.glsl", "#include <1>\n");
        expect_rejected_within_limits(cases[i][0], "check a.glsl", cases[i][1]);
    }
}

Test(limits, invalid_header_sizes_are_rejected) {
    const char *const cases[][3] = {
        {"printf '\\377\\377\\377\\177Z\\0\\0\\0Z\\0\\0\\0' >a.binary", "check a.binary",
         "got 2147483647 x 90 x 90"},
        {"printf 'tensor_file\\0\\1\\0\\377\\377\\377\\377' >a.bsdf", "check a.bsdf",
         "declares 4294967295 fields"},
        {"printf 'tensor_file\\0\\1\\0\\1\\0\\0\\0\\1\\0x\\2\\0\\12\\0\\0\\0\\0\\0\\0\\0\\0%016d' "
         "0 >a.bsdf",
         "check a.bsdf", "extends past the end"},
        {"printf 'DDS %080dq\\0\\0\\0%040d' 0 0 >a.dds", "table ltc ggx --judge a.dds",
         "width and height from 1 to 4096"},
        {"echo 'version https://git-lfs.github.com/spec/v1' >a.binary", "check a.binary",
         "Git LFS pointer"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_rejected_within_limits(cases[i][0], cases[i][1], cases[i][2]);
}
