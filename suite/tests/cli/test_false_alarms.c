// Tests correct subjects that are hard to measure, each beside a faulty variant.
#include "suite/tests/harness.h"

#include <math.h>

TestSuite(false_alarms, .timeout = SUITE_TIMEOUT_SECONDS);

#define CHECK_CORRECT "shadecheck check --json - " SUBJECTS_DIRECTORY "correct/"

Test(false_alarms, tabulated_samplers_pass_unless_shifted) {
    const char *const tables[] = {"--declare 'define ROWS=64'",
                                  "--declare 'define ROWS=32' --declare 'define COLUMNS=32'"};
    const char *const command = CHECK_CORRECT
        "tabulated.c --only pdf-mass,sample-density --effort quick --set exponent=5.5";
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_auto(command_result_t) correct_run = run_shell("%s %s", command, tables[i]);
        expect_exit_status(correct_run, 0);
        g_auto(command_result_t) faulty_run =
            run_shell("%s %s --declare 'define SHIFTED_PDF'", command, tables[i]);
        expect_exit_status(faulty_run, 1);
        cr_expect_str_eq(get_check_status(&faulty_run, "sample-density"), "fail");
    }
}

Test(false_alarms, reciprocity_reports_asymmetry_of_subject) {
    const double asymmetries[] = {0, 1e-4, 6e-4, 3e-3};
    for (size_t i = 0; i < G_N_ELEMENTS(asymmetries); i++) {
        g_auto(command_result_t) run = run_shell(
            CHECK_CORRECT "rough_glass.c --only reciprocity --declare 'define ASYMMETRY=%.1ef'",
            asymmetries[i]);
        expect_exit_status(run, asymmetries[i] > 1e-3 ? 1 : 0);
        cr_expect_float_eq(get_worst_value(&run, "reciprocity"),
                           asymmetries[i] / (1 + asymmetries[i]), 2e-5, "%g for the asymmetry %g",
                           get_worst_value(&run, "reciprocity"), asymmetries[i]);
    }
}

Test(false_alarms, sample_values_evaluates_at_returned_direction) {
    const char *const command = CHECK_CORRECT "short_direction.c --only sample-values";
    g_auto(command_result_t) correct_run = run_shell("%s", command);
    expect_exit_status(correct_run, 0);
    cr_expect_lt(get_worst_value(&correct_run, "sample-values"), 1.1e-5);
    g_auto(command_result_t) faulty_run =
        run_shell("%s --declare 'define WEIGHT_FACTOR=0.997f'", command);
    expect_exit_status(faulty_run, 1);
    cr_expect_float_eq(get_worst_value(&faulty_run, "sample-values"), 0.003, 1e-5);
}

Test(false_alarms, russian_roulette_passes_unless_biased) {
    const char *const command =
        CHECK_CORRECT "roulette.c --only energy-gain,energy-loss --effort quick";
    g_auto(command_result_t) correct_run = run_shell("%s", command);
    expect_exit_status(correct_run, 0);
    g_auto(command_result_t) faulty_run = run_shell("%s --declare 'define GAIN=1.03f'", command);
    expect_exit_status(faulty_run, 1);
    cr_expect_str_eq(get_check_status(&faulty_run, "energy-gain"), "fail");
    cr_expect_float_eq(get_worst_value(&faulty_run, "energy-gain"), 0.03, 0.015);
}

// The value of a sampler check depends on the samples and cells, and so on the seed and on the
// other checks of its task.
Test(false_alarms, rerun_command_prints_reported_integrals) {
    g_auto(command_result_t) run = run_shell(
        CHECK_CORRECT "tabulated.c --declare 'define SHIFTED_PDF' --seed 7 --effort quick "
                      "--only pdf-mass,sample-density");
    expect_exit_status(run, 1);
    const char *const check_ids[] = {"pdf-mass", "sample-density"};
    for (size_t i = 0; i < G_N_ELEMENTS(check_ids); i++) {
        g_auto(command_result_t) rerun =
            run_shell("%s", get_json_string(get_check(&run, check_ids[i]), "rerun"));
        const char *description =
            get_json_string(json_object_get(get_check(&run, check_ids[i]), "at"), "seen");
        cr_expect_str_not_empty(description);
        expect_contains(rerun.stdout_text, description);
    }
}
