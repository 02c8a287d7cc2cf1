// Tests that a crash, exit, hang or side effect of a subject is reported, and does not end the run.
#include "suite/platform/pool.h"
#include "suite/run/executor.h"
#include "suite/tests/harness.h"

TestSuite(workers, .timeout = SUITE_TIMEOUT_SECONDS);

static command_result_t run_check_with_fault(const char *fault) {
    return run_shell("shadecheck check " SUBJECTS_DIRECTORY
                     "faulty/unruly.c --declare 'define FAULT=%s' "
                     "--timeout 2 --json -",
                     fault);
}

static double get_direction_z(const json_t *location, const char *key) {
    return json_number_value(json_array_get(json_object_get(location, key), 2));
}

Test(workers, worker_failure_reports_input_and_preserves_other_results) {
    const char *const faults[][2] = {{"CRASH", "Segmentation fault"},
                                     {"ASSERT", "the light is too low"},
                                     {"EXIT", "exited with status 0"},
                                     {"HANG", "did not return"}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_auto(command_result_t) run = run_check_with_fault(faults[i][0]);
        expect_exit_status(run, 1);
        const json_t *location = json_object_get(get_check(&run, "runs"), "at");
        expect_contains(get_json_string(location, "seen"), faults[i][1]);
        cr_expect(get_worst_parameter(&run, "runs", "gloss") > 0.9 &&
                  get_direction_z(location, "wo") > 0.9 && get_direction_z(location, "wi") < 0.1);
        cr_expect_str_eq(get_check_status(&run, "energy-gain"), "fail");
        cr_expect_str_eq(get_check_status(&run, "reciprocity"), "inconclusive");
        g_auto(command_result_t) rerun =
            run_shell("%s --timeout 0.5", get_json_string(location, "rerun"));
        expect_exit_status(rerun, 1);
    }
}

Test(workers, subject_output_and_rounding_mode_do_not_affect_results) {
    for (int i = 0; i < 2; i++) {
        g_auto(command_result_t) run = run_check_with_fault(i ? "PRINT" : "ROUND_UP");
        cr_expect_str_eq(get_check_status(&run, "runs"), "pass");
        cr_expect_float_eq(get_worst_value(&run, "energy-gain"), 0.2, 1e-4);
        cr_expect(!strstr(run.stderr_text, "chatter"));
    }
}

Test(workers, hidden_state_and_setup_crash_fail) {
    const char *const faults[][2] = {{"OWN_RANDOM", "different outputs"},
                                     {"STALE", "depend on earlier calls"},
                                     {"BAD_SETUP", "sc_setup crashed"}};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_auto(command_result_t) run = run_check_with_fault(faults[i][0]);
        cr_expect_str_eq(get_check_status(&run, "runs"), "fail");
        expect_contains(get_json_string(json_object_get(get_check(&run, "runs"), "at"), "seen"),
                        faults[i][1]);
    }
}

Test(workers, sampler_crash_does_not_affect_eval_checks) {
    write_file("a.c", "#include <shadecheck.h>\n#include <stdlib.h>\n"
                      "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) { return (sc_rgb){.1f, .1f, .1f}; }\n"
                      "sc_vec3 sc_direction(sc_vec3 wo, sc_vec3 u) { abort(); }\n");
    g_auto(command_result_t) run = run_shell("shadecheck check $TMP/a.c --effort quick --json -");
    cr_expect_str_eq(get_check_status(&run, "runs"), "fail");
    cr_expect_str_eq(get_check_status(&run, "energy-gain"), "pass");
    cr_expect_str_eq(get_check_status(&run, "reciprocity"), "pass");
}

// The copy would report NaN if it ran a test case.
Test(workers, forked_copy_of_worker_runs_no_test_case) {
    write_file("a.c", "#include <shadecheck.h>\n#include <sys/wait.h>\n#include <unistd.h>\n"
                      "static int pid = -1;\n"
                      "void sc_setup(void) { if (pid < 0 && (pid = fork()) > 0) wait(0); }\n"
                      "float sc_pdf(sc_vec3 wo, sc_vec3 wi) { return 0.1f / (pid > 0); }\n");
    g_auto(command_result_t) run =
        run_shell("shadecheck check $TMP/a.c --only runs,finite --effort quick");
    expect_exit_status(run, 0);
}

Test(workers, subject_flush_to_zero_mode_is_preserved) {
    write_file("a.c", "#include <shadecheck.h>\n"
                      "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n"
                      "    volatile float tiny = 1e-30f, denormal = tiny * 1e-10f;\n"
                      "    return (sc_rgb){denormal * 1e30f, 1, 1};\n}\n"
                      "void sc_setup(void) {\n#ifdef __x86_64__\n"
                      "    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);\n#else\n"
                      "    __asm__(\"msr fpcr, %0\" :: \"r\"(1ul << 24));\n#endif\n}\n");
    g_auto(command_result_t) run = run_shell("shadecheck eval $TMP/a.c --wo 0,0,1 --wi 0,0,1");
    expect_contains(run.stdout_text, " 0 1 1\n");
}

static void simulate_compilation(void *context, const void *duration_microseconds, void *result,
                                 void *heartbeat) {
    (void)context;
    ((pool_heartbeat_t *)heartbeat)->is_compiling = true;
    g_usleep(*(const gulong *)duration_microseconds);
    *(bool *)result = true;
}

static void record_failure(void *context, size_t task_index, worker_failure_t failure,
                           const void *heartbeat) {
    (void)task_index, (void)heartbeat;
    *(worker_failure_t *)context = failure;
}

Test(workers, compilation_has_separate_timeout) {
    worker_failure_t failure = {};
    g_autoptr(pool_t) pool =
        pool_create(&(pool_config_t){sizeof(gulong), sizeof(bool), sizeof(pool_heartbeat_t), 2,
                                     0.25, -1, &failure, simulate_compilation, record_failure});
    const bool *is_done = pool_run_tasks(pool, (gulong[]){400000, 100000000}, 2, nullptr);
    cr_expect(is_done[0] && !is_done[1]);
    g_autofree char *description = pool_describe_failure(failure, 0.25);
    expect_contains(description, "not compiled within 1.5 s");
}

Test(workers, repeated_timeouts_disable_entry_point) {
    write_file("a.c", "#include <shadecheck.h>\n#include <unistd.h>\n"
                      "float sc_pdf(sc_vec3 wo, sc_vec3 wi) { return pause(); }\n");
    g_auto(command_result_t) run = run_shell("shadecheck check $TMP/a.c --timeout 1 --json -");
    expect_exit_status(run, 1);
    cr_expect_leq(get_worst_value(&run, "runs"), MAX_FAILURE_COUNT);
}
