// Tests that bugs that shipped in renderers are detected, and that their corrected versions pass.
#include "suite/tests/harness.h"

#define FAULTS_DIRECTORY "suite/tests/faults/"

TestSuite(faults, .timeout = SUITE_TIMEOUT_SECONDS);

Test(faults, each_fault_fails_and_corrected_version_passes) {
    g_auto(command_result_t) run =
        run_shell(FAULTS_DIRECTORY "run shadecheck quick %d", ROW_STRIDE);
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "| numeric-singularity |");
}

Test(faults, shrinking_isolates_two_of_thirty_parameters) {
    const char *command =
        "shadecheck check " FAULTS_DIRECTORY "layered.c --only reciprocity --effort quick";
    g_auto(command_result_t) correct_run = run_shell("%s", command);
    expect_exit_status(correct_run, 0);
    g_auto(command_result_t) faulty_run =
        run_shell("%s --declare 'define SHEEN_UNDER_COAT' --json -", command);
    expect_exit_status(faulty_run, 1);
    json_t *subject = json_array_get(json_object_get(faulty_run.json, "subjects"), 0);
    json_t *params = json_object_get(subject, "params");
    cr_expect_eq(json_array_size(params), 30);
    for (size_t i = 0; i < json_array_size(params); i++) {
        json_t *param = json_array_get(params, i);
        const char *name = get_json_string(param, "name");
        bool is_required = g_str_equal(name, "sheen_weight") || g_str_equal(name, "coat_weight");
        double default_value = json_number_value(json_object_get(param, "default"));
        cr_expect_eq(get_worst_parameter(&faulty_run, "reciprocity", name) != default_value,
                     is_required, "%s", name);
    }
}
