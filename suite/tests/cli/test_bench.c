// `bench` and `bench compare`.
#include "models/vector/isa.h"
#include "suite/tests/harness.h"

TestSuite(bench, .timeout = SUITE_TIMEOUT_SECONDS);

// Lambert with albedo 1/2, sampled uniformly. SCALE multiplies its value, and DELAY_ITERATIONS
// slows it down.
static const char UNIFORM_SAMPLER_SOURCE[] =
    "#include <math.h>\n#include <shadecheck.h>\n"
    "// shadecheck: expect brdf_lambert rho=0.5\n"
    "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n"
    "    volatile float f = SCALE * 0.5f / M_PI;\n"
    "    for (int i = 0; i < DELAY_ITERATIONS; i++) f = f / 2 * 2;\n"
    "    return (sc_rgb){f, f, f};\n}\n"
    "sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {\n"
    "    float z = 1 - u.x, r = sqrtf(1 - z * z), phi = 2 * M_PI * u.y;\n"
    "    return (sc_scatter){{r * cosf(phi), r * sinf(phi), z}, {z, z, z}, 0.5f / M_PI};\n}\n";

static void write_uniform_sampler(const char *name, const char *scale, int delay_iterations) {
    g_autofree char *source = g_strdup_printf("#define SCALE %s\n#define DELAY_ITERATIONS %d\n%s",
                                              scale, delay_iterations, UNIFORM_SAMPLER_SOURCE);
    write_file(name, source);
}

static json_t *get_result(const command_result_t *run, size_t index) {
    return json_array_get(json_object_get(run->json, "results"), index);
}

static double get_required_number(const json_t *object, const char *key) {
    cr_assert(json_is_number(json_object_get(object, key)), "no number '%s'", key);
    return json_number_value(json_object_get(object, key));
}

Test(bench, error_and_variance_match_closed_form) {
    write_uniform_sampler("uniform.c", "1.25f", 0);
    g_auto(command_result_t) run =
        run_shell("shadecheck bench $TMP/uniform.c --batch 3000 --json -");
    expect_exit_status(run, 0);
    const json_t *eval = get_result(&run, 0), *sample = get_result(&run, 1);
    cr_expect_str_eq(get_json_string(eval, "subject"), "uniform.c");
    cr_expect_str_eq(get_json_string(eval, "entry"), "eval");
    cr_expect_gt(get_required_number(eval, "ns_per_item"), 0);
    cr_expect_float_eq(get_required_number(eval, "error"), 0.25 / 1.25, 1e-6);
    // The weight is uniform on (0, 1].
    cr_expect_float_eq(get_required_number(sample, "variance"), 1.0 / 12, 0.002);
    cr_expect_float_eq(get_required_number(sample, "variance_times_ns") /
                           get_required_number(sample, "ns_per_item"),
                       get_required_number(sample, "variance"), 1e-6);
}

Test(bench, sweeps_and_plots_batch_sizes_and_core_counts) {
    g_auto(command_result_t) run = run_shell(
        "isa=$(shadecheck list | sed -n 's/.* \\([a-z0-9]*\\) (in use).*/\\1/p') && "
        "SHADECHECK_ISA=$isa shadecheck bench lambert --json - --plots $TMP && "
        "grep -q '<svg' $TMP/lambert-eval-throughput.svg && grep -q '<svg' $TMP/speed-error.svg");
    expect_exit_status(run, 0);
    const json_t *sweep = json_object_get(get_result(&run, 0), "sweep");
    const json_t *last_point = json_array_get(sweep, json_array_size(sweep) - 1);
    cr_expect_eq(get_required_number(get_result(&run, 0), "batch"), 4096);
    cr_expect_eq(get_required_number(json_array_get(sweep, 0), "batch"), 16);
    cr_expect_eq(get_required_number(last_point, "cores") > 1, g_get_num_processors() > 1);
    cr_expect_leq(get_required_number(last_point, "low"), get_required_number(last_point, "high"));
}

Test(bench, times_builtin_model_on_each_isa) {
    g_auto(command_result_t) run =
        run_shell("env -u SHADECHECK_ISA shadecheck bench lambert --batch 64 --json -");
    expect_exit_status(run, 0);
    for (sc_isa isa = 0; isa < SC_ISA_COUNT; isa++) {
        int eval_count = 0;
        for (size_t i = 0; get_result(&run, i); i++) {
            const json_t *result = get_result(&run, i);
            cr_expect_gt(get_required_number(result, "ns_per_item"), 0);
            eval_count += strcmp(get_json_string(result, "entry"), "eval") == 0 &&
                          strcmp(get_json_string(result, "isa"), sc_isa_name(isa)) == 0;
        }
        cr_expect_eq(eval_count, sc_isa_supported(isa) ? 1 : 0, "%s: %d results for eval",
                     sc_isa_name(isa), eval_count);
    }
}

Test(bench, compare_detects_speed_changes_and_output_differences) {
    write_uniform_sampler("quick.c", "1", 0);
    write_uniform_sampler("slow.c", "1", 20);
    write_uniform_sampler("wrong.c", "1.01f", 0);
    g_auto(command_result_t) slower_run =
        run_shell("shadecheck bench compare $TMP/quick.c $TMP/slow.c --json -");
    expect_exit_status(slower_run, 1);
    cr_expect_str_eq(get_json_string(slower_run.json, "verdict"), "slower");
    cr_expect(json_is_false(json_object_get(slower_run.json, "outputs_differ")));

    g_auto(command_result_t) faster_run =
        run_shell("shadecheck bench compare $TMP/slow.c $TMP/wrong.c --json -");
    cr_expect_str_eq(get_json_string(get_result(&faster_run, 0), "verdict"), "faster");
    cr_expect_eq(get_required_number(get_result(&faster_run, 0), "differing"), 1);
    cr_expect_eq(get_required_number(get_result(&faster_run, 1), "differing"), 0);
    cr_expect(json_is_true(json_object_get(faster_run.json, "outputs_differ")));
    expect_contains(faster_run.stderr_text, "OUTPUTS DIFFER");
}

Test(bench, compare_times_every_listed_value) {
    const char source_format[] =
        "#include <shadecheck.h>\n// shadecheck: param mode = 0 1 2\nfloat mode;\n"
        "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n    volatile float f = 0.1f;\n"
        "    for (int i = 0; i < (mode == 1 ? %d : 5); i++) f = f / 2 * 2;\n"
        "    return (sc_rgb){f, f, f};\n}\n";
    g_autofree char *old_source = g_strdup_printf(source_format, 6),
                    *new_source = g_strdup_printf(source_format, 80);
    write_file("old.c", old_source);
    write_file("new.c", new_source);
    g_auto(command_result_t) run =
        run_shell("shadecheck bench compare $TMP/old.c $TMP/new.c --threshold 50 --json -");
    expect_exit_status(run, 1);
    cr_expect_str_eq(get_json_string(get_result(&run, 0), "at"), "mode=1");
}

Test(bench, crash_or_timeout_is_reported_and_other_subjects_run) {
    write_file("crash.c", "#include <shadecheck.h>\n"
                          "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) { __builtin_trap(); }\n");
    write_file("hang.c", "#include <shadecheck.h>\n#include <unistd.h>\n"
                         "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) { for (;;) pause(); }\n");
    g_auto(command_result_t) run = run_shell("shadecheck bench $TMP/crash.c lambert --batch 16");
    expect_exit_status(run, 2);
    expect_contains(run.stderr_text, "crash.c: sc_eval crashed");
    expect_contains(run.stdout_text, "lambert");
    g_auto(command_result_t) timeout_run =
        run_shell("shadecheck bench compare lambert $TMP/hang.c --timeout 1 --bisect");
    expect_exit_status(timeout_run, 125);
    expect_contains(timeout_run.stderr_text, "hang.c: sc_eval did not return");
}

Test(bench, invalid_arguments_exit_2) {
    write_file("ndf.c", "#include <shadecheck.h>\nfloat sc_ndf(sc_vec3 m) { return m.z; }\n");
    const char *const cases[][2] = {
        {"gxx", "nearest is 'ggx'"},
        {"ggx --batch 0", "--batch"},
        {"ggx --json $TMP/mine.c", "name of a subject"},
        {"ggx --json $TMP/no/such.json", "cannot write"},
        {"compare ggx", "two subjects"},
        {"compare ggx ggx --threshold 0", "--threshold"},
        {"compare lambert $TMP/ndf.c", "no entry point in common"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell("shadecheck bench %s", cases[i][0]);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, cases[i][1]);
    }
}

Test(bench, large_library_load_address_is_randomized) {
    write_file("large.c",
               "#include \"suite/examples/plugin.c\"\n#include <stdio.h>\n"
               "const char padding[3 << 20] = {1};\n"
               "__attribute__((constructor)) static void log_address(void) {\n"
               "    FILE *file = fopen(LOG, \"a\");\n"
               "    fprintf(file, \"%zu\\n\", (size_t)eval % (2 << 20)), fclose(file);\n}\n");
    g_auto(command_result_t) run = run_shell(
        "cc -shared -fPIC -I. -Isuite/include -DLOG=\\\"$TMP/log\\\" $TMP/large.c -o "
        "$TMP/large.so && "
        "shadecheck bench compare $TMP/large.so $TMP/large.so >&2; sort -u $TMP/log | wc -l");
    cr_expect_geq(strtol(run.stdout_text, nullptr, 10), 8, "%s%s", run.stdout_text,
                  run.stderr_text);
}
