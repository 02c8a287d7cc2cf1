// Tests that correct subjects pass, and that each faulty subject fails the expected check.
#include "suite/tests/harness.h"

#include <math.h>

#ifdef __aarch64__
#define NARROWEST_ISA "neon"
#else
#define NARROWEST_ISA "sse2"
#endif

TestSuite(verdicts, .timeout = SUITE_TIMEOUT_SECONDS);

Test(verdicts, subjects_match_expected_verdict_table) {
    g_auto(command_result_t) run = run_shell("suite/tests/soak shadecheck 1 %d", ROW_STRIDE);
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "1 of 1");
}

Test(verdicts, narrow_ggx_passes_with_other_seeds) {
    for (int seed = 2; seed <= 4; seed++) {
        g_auto(command_result_t) run =
            run_shell("shadecheck check " SUBJECTS_DIRECTORY "correct/ggx.c --seed %d", seed);
        expect_exit_status(run, 0);
    }
}

Test(verdicts, builtin_models_pass_on_widest_and_narrowest_isa) {
    g_auto(command_result_t) widest_isa_run = run_shell("shadecheck check ggx lambert");
    expect_exit_status(widest_isa_run, 0);
    g_auto(command_result_t) list_run =
        run_shell("SHADECHECK_ISA=" NARROWEST_ISA " shadecheck list");
    expect_exit_status(list_run, 0);
    expect_contains(list_run.stdout_text, ": " NARROWEST_ISA " (in use)");
    g_auto(command_result_t) narrowest_isa_run =
        run_shell("SHADECHECK_ISA=" NARROWEST_ISA " shadecheck check ggx lambert");
    expect_exit_status(narrowest_isa_run, 0);
}

Test(verdicts, result_is_independent_of_job_count) {
    const char *const subjects[] = {
        "faulty/ggx.c --declare 'define FAULT=BLIND_PDF' --effort quick",
        "faulty/unruly.c --declare 'define FAULT=CRASH'"};
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++) {
        g_auto(command_result_t) serial_run =
            run_shell("shadecheck check " SUBJECTS_DIRECTORY "%s --jobs 1 --json -", subjects[i]);
        g_auto(command_result_t) parallel_run =
            run_shell("shadecheck check " SUBJECTS_DIRECTORY "%s --jobs 5 --json -", subjects[i]);
        expect_exit_status(serial_run, 1);
        expect_exit_status(parallel_run, 1);
        cr_expect(strcmp(serial_run.stdout_text, parallel_run.stdout_text) == 0, "%s", subjects[i]);
    }
}

// At alpha = 1, correlated GGX has the albedo 1 - mu ln(1 + 1/mu), which is lowest at normal
// incidence. The loss there is ln 2.
Test(verdicts, worst_case_matches_closed_form) {
    g_auto(command_result_t) run =
        run_shell("shadecheck check " SUBJECTS_DIRECTORY "correct/ggx.c --declare 'claim lossless' "
                  "--only energy-loss --json -");
    expect_exit_status(run, 1);
    cr_expect_float_eq(get_worst_value(&run, "energy-loss"), log(2), 1e-4);
    cr_expect_eq(get_worst_parameter(&run, "energy-loss", "alpha"), 1);
}

Test(verdicts, anisotropic_lobe_is_integrated_without_sampler) {
    for (int step = 0; step < 6; step++) {
        g_auto(command_result_t) run = run_shell("shadecheck eval " SUBJECTS_DIRECTORY
                                                 "correct/brushed.c --set turn=%g --wo 0,0,1",
                                                 0.47 * step);
        expect_exit_status(run, 0);
        cr_assert(g_str_has_prefix(run.stdout_text, "energy-gain"), "%s", run.stdout_text);
        cr_expect_float_eq(g_ascii_strtod(run.stdout_text + strlen("energy-gain"), nullptr), -0.02,
                           3e-4, "%s", run.stdout_text);
    }
}

Test(verdicts, failure_shrinks_to_required_parameters) {
    g_auto(command_result_t) run =
        run_shell("shadecheck check " SUBJECTS_DIRECTORY "faulty/diffuse.c --only energy-gain "
                  "--declare 'define FAULT=TWO_PARAMETER_GAIN' --json -");
    expect_exit_status(run, 1);
    cr_expect_float_eq(get_worst_value(&run, "energy-gain"), 0.2, 1e-4);
    cr_expect_gt(get_worst_parameter(&run, "energy-gain", "gloss"), 0.9);
    cr_expect_lt(get_worst_parameter(&run, "energy-gain", "coat"), 0.1);
    cr_expect_eq(get_worst_parameter(&run, "energy-gain", "tint"), 0.5);
}

Test(verdicts, lobe_below_float_resolution_is_inconclusive) {
    g_auto(command_result_t) run = run_shell(
        "shadecheck check " SUBJECTS_DIRECTORY "correct/ggx.c --set alpha=1e-8 --effort quick "
        "--declare 'claim lossless' --only energy-loss,pdf-mass --json -");
    expect_exit_status(run, 3);
    cr_expect_str_eq(get_check_status(&run, "energy-loss"), "inconclusive");
    cr_expect_str_eq(get_check_status(&run, "pdf-mass"), "inconclusive");
}

Test(verdicts, float_resolution_causes_no_false_positive_or_negative) {
    const char *const command =
        "shadecheck check " SUBJECTS_DIRECTORY "correct/needle.c --only sample-values";
    g_auto(command_result_t) correct_run = run_shell("%s", command);
    expect_exit_status(correct_run, 0);
    g_auto(command_result_t) faulty_run =
        run_shell("%s --declare 'define TOO_DENSE' --set alpha=1e-4", command);
    expect_exit_status(faulty_run, 1);
}

Test(verdicts, ndf_area_runs_once_per_parameter_setting) {
    g_auto(command_result_t) run =
        run_shell("shadecheck check " SUBJECTS_DIRECTORY "faulty/engine.c --only ndf-area,masking "
                  "--set roughness=0.5 --set metal=0 --effort quick --json -");
    expect_exit_status(run, 0);
    cr_expect_eq(json_integer_value(json_object_get(get_check(&run, "ndf-area"), "cases")), 1);
    cr_expect_gt(json_integer_value(json_object_get(get_check(&run, "masking"), "cases")), 10);
}

Test(verdicts, pdf_mass_without_sampler_fails_or_is_skipped) {
    write_file("pdf.c",
               "#include <shadecheck.h>\n"
               "float sc_pdf(sc_vec3 wo, sc_vec3 wi) { return wi.z * MASS / 3.14159265f; }\n");
    g_auto(command_result_t) low_mass_run =
        run_shell("shadecheck check $TMP/pdf.c --declare 'define MASS=0.5f' --json -");
    cr_expect_str_eq(get_check_status(&low_mass_run, "pdf-mass"), "skipped");
    g_auto(command_result_t) high_mass_run =
        run_shell("shadecheck check $TMP/pdf.c --declare 'define MASS=1.5f' --json -");
    expect_exit_status(high_mass_run, 1);
    cr_expect_str_eq(get_check_status(&high_mass_run, "pdf-mass"), "fail");
    cr_expect_float_eq(get_worst_value(&high_mass_run, "pdf-mass"), 0.5, 1e-4);
}

Test(verdicts, zero_output_is_reported) {
    write_file("a.c", "#include <shadecheck.h>\n// shadecheck: param gloss 0 1\nfloat gloss;\n"
                      "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) { return (sc_rgb){0, 0, LIT}; }\n");
    const char *const cases[][3] = {
        {"0", "claim isotropic", "is black at all"},
        {"gloss>0.9f", "claim isotropic", ""},
        {"wo.z*wi.z>0", "transmits thin", "transmitted no light"},
        {"wo.z*wi.z>0||gloss>0.9f", "transmits thin", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run =
            run_shell("shadecheck check $TMP/a.c --only finite --effort quick --declare "
                      "'define LIT=%s' --declare '%s'",
                      cases[i][0], cases[i][1]);
        expect_exit_status(run, 0);
        cr_expect(*cases[i][2] ? strstr(run.stdout_text, cases[i][2]) != nullptr
                               : !strstr(run.stdout_text, "note"),
                  "%s", run.stdout_text);
    }
}

Test(verdicts, unused_parameters_are_reported) {
    g_auto(command_result_t) unused_parameter_run =
        run_shell("shadecheck check " SUBJECTS_DIRECTORY "faulty/diffuse.c --effort quick");
    expect_exit_status(unused_parameter_run, 0);
    expect_contains(unused_parameter_run.stdout_text, "'tint' changed no output");
    g_auto(command_result_t) used_parameter_run = run_shell("shadecheck check ggx --effort quick");
    expect_exit_status(used_parameter_run, 0);
    cr_expect(!strstr(used_parameter_run.stdout_text, "changed no output"));
}
