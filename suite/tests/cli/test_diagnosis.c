// Tests that each bug fails its check, and that a hint names a bug only if it is the cause.
#include "suite/tests/harness.h"

TestSuite(diagnosis, .timeout = SUITE_TIMEOUT_SECONDS);

typedef struct {
    const char *subject_path, *macro, *check_id,
        *expected_hint; // an empty hint means that none is expected
} diagnosis_case_t;

static void expect_diagnoses(const diagnosis_case_t *cases, size_t case_count) {
    for (const diagnosis_case_t *test_case = cases; test_case < cases + case_count; test_case++) {
        g_auto(command_result_t) run =
            run_shell("shadecheck check " SUBJECTS_DIRECTORY
                      "%s --declare 'define %s' --only %s --effort quick --json -",
                      test_case->subject_path, test_case->macro, test_case->check_id);
        const char *hint = get_json_string(get_check(&run, test_case->check_id), "hint");
        cr_expect_str_eq(get_check_status(&run, test_case->check_id), "fail", "%s\n%s",
                         test_case->macro, run.stderr_text);
        cr_expect(*test_case->expected_hint ? strstr(hint, test_case->expected_hint) != nullptr
                                            : !*hint,
                  "%s\n%s", test_case->macro, run.stderr_text);
    }
}

Test(diagnosis, microfacet_faults_get_expected_hints) {
    static const diagnosis_case_t CASES[] = {
        {"faulty/engine.c", "FAULT=NO_PI", "reference", "π times"},
        {"faulty/engine.c", "FAULT=NO_PI", "ndf-area", "D is π times"},
        {"faulty/engine.c", "FAULT=NO_PI", "pdf-mass", "the pdf is π times"},
        {"faulty/engine.c", "FAULT=WITH_COSINE", "reciprocity", "name it sc_eval_cos"},
        {"faulty/engine.c", "FAULT=FRESNEL_TWICE", "reference", "Fresnel is applied twice"},
        {"faulty/engine.c", "FAULT=FRESNEL_TWICE", "energy-loss", ""},
        {"faulty/engine.c", "FAULT=EPSILON", "ndf-area", "an epsilon or a clamp"},
        {"faulty/engine.c", "FAULT=EPSILON", "energy-loss", "an epsilon or a clamp"},
        {"faulty/engine.c", "FAULT=CANCELLATION", "ndf-area", "cancellation"},
        {"faulty/engine.c", "FAULT=CANCELLATION", "pdf-mass", "cancellation"},
        {"faulty/engine.c", "FAULT=Y_UP", "reference", "Y-up"},
        {"faulty/engine.c", "FAULT=NO_JACOBIAN", "sample-density", "Jacobian"},
        {"faulty/engine.c", "FAULT=SAMPLER_SQUARES", "sample-density",
         "squares 'roughness' once more than the pdf"},
        {"faulty/engine.c", "FAULT=SAMPLER_WIDER", "sample-density", "by a factor of 1.1"},
        {"faulty/engine.c", "FAULT=SQUARED_BLEND", "linearity", ""},
        {"faulty/engine.c", "FAULT=OTHER_ALPHA_IN_G1", "masking", ""},
        {"faulty/engine.c", "FAULT=LEAKS_BEHIND", "support", ""},
        {"faulty/engine.c", "WITH_TABLE", "albedo-table", ""},
        {"faulty/engine.c", "FAULT=SAMPLER_WIDER", "sample-albedo", ""},
        {"faulty/ggx.c", "FAULT=ONE_WAY", "reciprocity", ""},
        {"faulty/diffuse.c", "FAULT=TWO_PARAMETER_GAIN", "energy-gain", ""},
    };
    expect_diagnoses(CASES, G_N_ELEMENTS(CASES));
}

// At the lowest roughness the peak is quantized in steps of a third, with or without another bug.
Test(diagnosis, cancellation_hint_is_omitted_if_failure_persists) {
    write_file(
        "a.c",
        "#include \"lobes.h\"\n"
        "// shadecheck: param alpha 0.0007 1 log\nfloat alpha;\n"
        "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n"
        "    sc_vec3 h = unit(add(wo, wi));\n"
        "    float a = ACROSS ? 0.3f : alpha, t = h.y * h.y / (h.x * h.x + h.y * h.y + 1e-30f);\n"
        "    float d = (1 - h.z * h.z) * ((1 - t) / (a * a) + t / (alpha * alpha)) + h.z * h.z;\n"
        "    return grey(DIFFUSE / PI + 0.5f / (PI * a * alpha * d * d) /\n"
        "        (wi.z * ggx_smith(wo, a, alpha) + wo.z * ggx_smith(wi, a, alpha)));\n}\n");
    const char *const command =
        "shadecheck check $TMP/a.c --declare \"path $PWD/" SUBJECTS_DIRECTORY "\" --set "
        "alpha=0.0007 --effort quick --json -";
    for (int has_diffuse_term = 0; has_diffuse_term < 2; has_diffuse_term++) {
        g_auto(command_result_t) run =
            run_shell("%s --only energy-gain --declare 'cflags -DACROSS=0 -DDIFFUSE=%s'", command,
                      has_diffuse_term ? "0.5f" : "0");
        expect_exit_status(run, 1);
        const char *hint = get_json_string(get_check(&run, "energy-gain"), "hint");
        cr_expect_eq(strstr(hint, "cancellation") == nullptr, has_diffuse_term, "%s",
                     run.stderr_text);
    }
    g_auto(command_result_t) anisotropic_run =
        run_shell("%s --only reference --declare 'cflags -DACROSS=1 -DDIFFUSE=0' --declare "
                  "'expect brdf_ggx_correlated alpha_x=0.3 alpha_y=alpha r0=1'",
                  command);
    expect_contains(get_json_string(get_check(&anisotropic_run, "reference"), "hint"),
                    "cancellation");
}

Test(diagnosis, sampler_hint_ignores_coincidental_matches) {
    write_file("a.c",
               "#include \"lobes.h\"\n// shadecheck: param alpha 0.001 1 log\n"
               "// shadecheck: param mode = 3\nfloat alpha, mode;\n"
               "float sc_pdf(sc_vec3 wo, sc_vec3 wi) { return ggx_pdf(wo, wi, alpha, alpha); }\n"
               "sc_vec3 sc_direction(sc_vec3 wo, sc_vec3 u) {\n"
               "    return ggx_direction(wo, u.x, u.y, alpha * (X), alpha * (Y));\n}\n");
    const struct {
        const char *x_factor, *y_factor, *alpha, *expected_hint;
    } cases[] = {
        {"2", "2", "0.5", "by a factor of"},         // 0.5 / 2 also equals 0.5²
        {"mode==3?1.5f:1", "1", "0.3", ""},          // any other mode is correct
        {"alpha<0.002f?1.03f:1", "1", "0.0015", ""}, // a sharp peak without quantization
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run =
            run_shell("shadecheck check $TMP/a.c --declare \"path $PWD/" SUBJECTS_DIRECTORY
                      "\" --declare 'cflags -DX=%s -DY=%s' --set alpha=%s --only "
                      "sample-density --effort quick --json -",
                      cases[i].x_factor, cases[i].y_factor, cases[i].alpha);
        expect_exit_status(run, 1);
        const char *hint = get_json_string(get_check(&run, "sample-density"), "hint");
        cr_expect(*cases[i].expected_hint ? strstr(hint, cases[i].expected_hint) != nullptr
                                          : !*hint,
                  "%s", run.stderr_text);
    }
}

// Swapping y and z would move the error out of the tested directions.
Test(diagnosis, z_up_subject_gets_no_y_up_hint) {
    write_file("a.c", "#include \"lobes.h\"\n"
                      "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) { return grey(0.1f); }\n"
                      "float sc_pdf(sc_vec3 wo, sc_vec3 wi) {\n"
                      "    return (wo.z > 0.9f ? 0.9f : 1) / (4 * PI);\n}\n"
                      "sc_vec3 sc_direction(sc_vec3 wo, sc_vec3 u) {\n    float z = 2 * u.x - 1;\n"
                      "    return around(vec(0, 0, 1), sqrtf(1 - z * z), z, u.y);\n}\n");
    g_auto(command_result_t) run =
        run_shell("shadecheck check $TMP/a.c --declare \"path $PWD/" SUBJECTS_DIRECTORY
                  "\" --only pdf-mass --effort quick --json -");
    expect_exit_status(run, 1);
    cr_expect_str_empty(get_json_string(get_check(&run, "pdf-mass"), "hint"), "%s",
                        run.stderr_text);
}

Test(diagnosis, transport_hint_survives_small_second_fault) {
    write_file("a.c",
               "#define sc_sample exact_sample\n#include \"faulty/glass.c\"\n#undef sc_sample\n"
               "sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {\n"
               "    sc_scatter sample = exact_sample(wo, u);\n"
               "    sample.weight = grey(1.01f * sample.weight.r);\n    return sample;\n}\n");
    g_auto(command_result_t) run =
        run_shell("shadecheck check $TMP/a.c --declare \"path $PWD/" SUBJECTS_DIRECTORY
                  "\" --declare 'param eta = 1.5' --declare 'transmits eta=eta' --declare "
                  "'define FAULT=NO_RADIANCE_FACTOR' --only energy-gain --effort quick --json -");
    expect_exit_status(run, 1);
    expect_contains(get_json_string(get_check(&run, "energy-gain"), "hint"),
                    "nearly all of the gain disappears with transport=importance");
}

Test(diagnosis, ambiguous_hint_lists_all_causes) {
    write_file("a.c", "#include <shadecheck.h>\nsc_rgb NAME(sc_vec3 wo, sc_vec3 wi) {\n"
                      "    return (sc_rgb){(VALUE) / 3.14159265f, 0, 0};\n}\n");
    const char *const cases[][4] = {
        {"sc_eval_cos", "wo.z", "reciprocity", "wo and wi look swapped"},
        {"sc_eval", "wo.z", "reciprocity", "or it includes the view's cosine"},
        {"sc_eval", "1+1", "energy-gain", "or two white lobes are added"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run =
            run_shell("shadecheck check $TMP/a.c --declare 'cflags -DNAME=%s -DVALUE=%s' "
                      "--only %s --effort quick --json -",
                      cases[i][0], cases[i][1], cases[i][2]);
        expect_exit_status(run, 1);
        expect_contains(get_json_string(get_check(&run, cases[i][2]), "hint"), cases[i][3]);
    }
}

Test(diagnosis, color_model_is_checked_per_channel) {
    write_file("gold.c",
               "#include \"lobes.h\"\n// shadecheck: param blue 0.2 0.4\nfloat blue;\n"
               "// shadecheck: expect brdf_ggx_correlated alpha=0.3 r0=1,0.75,blue\n"
               "// shadecheck: expect schlick r0=1,0.75,blue\n"
               "static float f(float r0, float c) { return r0 + (1 - r0) * powf(1 - c, 5); }\n"
               "sc_rgb sc_fresnel(float c) { return (sc_rgb){f(1, c), f(.75f, c), f(blue, c)}; }\n"
               "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n"
               "    sc_rgb s = sc_fresnel(sqrtf(chord2(wo, scaled(wi, -1))) / 2);\n"
               "    float lobe = ggx_f(wo, wi, 0.3f, 0.3f);\n    return (sc_rgb){CHANNELS};\n}\n");
    const char *const command =
        "shadecheck check $TMP/gold.c --declare \"path $PWD/" SUBJECTS_DIRECTORY
        "\" --only reference,energy-loss --effort quick --json - --declare";
    g_auto(command_result_t) correct_run =
        run_shell("%s 'define CHANNELS=lobe*s.r,lobe*s.g,lobe*s.b'", command);
    expect_exit_status(correct_run, 0);
    // Swapping two channels preserves their mean.
    g_auto(command_result_t) swapped_run =
        run_shell("%s 'define CHANNELS=lobe*s.g,lobe*s.r,lobe*s.b'", command);
    cr_expect_float_eq(get_worst_value(&swapped_run, "reference"), 0.25, 1e-3);
    expect_contains(
        get_json_string(json_object_get(get_check(&swapped_run, "energy-loss"), "at"), "seen"),
        "in red");
    cr_expect_str_eq(get_check_status(&swapped_run, "energy-loss"), "fail");
    g_auto(command_result_t) double_fresnel_run =
        run_shell("%s 'define CHANNELS=lobe,lobe*s.g*s.g,lobe*s.b*s.b'", command);
    expect_contains(get_json_string(get_check(&double_fresnel_run, "reference"), "hint"),
                    "Fresnel is applied twice");
    g_auto(command_result_t) pi_scaled_run =
        run_shell("%s 'define CHANNELS=PI*lobe,PI*lobe*s.g,PI*lobe*s.b'", command);
    expect_contains(get_json_string(get_check(&pi_scaled_run, "reference"), "hint"), "π times");
    g_auto(command_result_t) invalid_syntax_run =
        run_shell("%s 'expect brdf_lambert rho=1, 0.5, 0'", command);
    expect_exit_status(invalid_syntax_run, 2);
    expect_contains(invalid_syntax_run.stderr_text, "without spaces");
}

Test(diagnosis, glass_faults_get_expected_hints) {
    static const diagnosis_case_t CASES[] = {
        {"faulty/glass.c", "FAULT=NO_RADIANCE_FACTOR", "energy-gain", "transport=importance"},
        {"faulty/glass.c", "FAULT=SCHLICK_FROM_INSIDE", "fresnel", ""},
        {"faulty/glass.c", "FAULT=INVERTED_ETA", "refraction", ""},
        {"faulty/glass.c", "FAULT=DIM_FROM_INSIDE", "reciprocity", ""},
        {"faulty/glass.c", "FAULT=DIM_FROM_INSIDE", "energy-loss", ""},
        {"faulty/glass.c", "FAULT=FACTOR_UPSIDE_DOWN", "energy-gain", "is inverted"},
        {"faulty/glass.c", "FAULT=WRONG_CHANCE", "sample-values", ""},
        {"correct/rough_glass.c", "IMPORTANCE", "reciprocity", "transport=importance"},
    };
    expect_diagnoses(CASES, G_N_ELEMENTS(CASES));
}

Test(diagnosis, subjects_pass_with_faults_disabled) {
    g_auto(command_result_t) run = run_shell(
        "cd " SUBJECTS_DIRECTORY
        "; shadecheck check faulty/engine.c faulty/glass.c correct/rough_glass.c --effort quick");
    expect_exit_status(run, 0);
    g_auto(command_result_t) importance_run =
        run_shell("shadecheck check " SUBJECTS_DIRECTORY
                  "correct/rough_glass.c --declare 'define IMPORTANCE' --set alpha=0.3 "
                  "--declare 'transmits eta=eta transport=importance' --only "
                  "reciprocity,energy-gain,reference --effort quick");
    expect_exit_status(importance_run, 0);
}

Test(diagnosis, stochastic_subject_is_checked_by_mean) {
    const char *const command = "shadecheck check " SUBJECTS_DIRECTORY
                                "correct/noisy.c --set rho=0.8 --only reciprocity,energy-loss";
    g_auto(command_result_t) correct_run = run_shell("%s", command);
    expect_exit_status(correct_run, 0);
    g_auto(command_result_t) biased_run =
        run_shell("%s --declare 'define SKEW' --effort quick --json -", command);
    cr_expect_str_eq(get_check_status(&biased_run, "reciprocity"), "fail");
    expect_contains(biased_run.stderr_text, "on average around this pair");
    cr_expect_str_eq(get_check_status(&biased_run, "energy-loss"), "fail");
}

Test(diagnosis, sidedness_claims_are_enforced) {
    g_auto(command_result_t) two_sided_run =
        run_shell("shadecheck check lambert --declare 'claim two-sided' --only support");
    expect_exit_status(two_sided_run, 1);
    expect_contains(two_sided_run.stdout_text, "the back reflects nothing");
    g_auto(command_result_t) one_sided_run =
        run_shell("shadecheck check lambert --declare 'claim one-sided' --only "
                  "support,finite --effort quick");
    expect_exit_status(one_sided_run, 0);
    write_file("a.c", "#include <shadecheck.h>\nsc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) { return "
                      "(sc_rgb){.1f, .1f, .1f}; }\n");
    g_auto(command_result_t) no_claim_run = run_shell("shadecheck check $TMP/a.c --effort quick");
    expect_exit_status(no_claim_run, 0);
    g_auto(command_result_t) leaking_run =
        run_shell("shadecheck check $TMP/a.c --declare 'claim two-sided' --only support --json -");
    cr_expect_float_eq(get_worst_value(&leaking_run, "support"), 0.1 * G_PI, 1e-4);
}

Test(diagnosis, expect_lines_sum_lobes_and_accept_albedo_quantities) {
    const char *const command =
        "shadecheck check " SUBJECTS_DIRECTORY
        "correct/mixture.c --set share=0.25 --only reference --effort quick "
        "--declare 'expect brdf_ggx_correlated alpha=alpha r0=1 scale=share'";
    g_auto(command_result_t) matching_run =
        run_shell("%s --declare 'expect brdf_lambert rho=0.75'", command);
    expect_exit_status(matching_run, 0);
    g_auto(command_result_t) mismatched_run =
        run_shell("%s --declare 'expect brdf_lambert rho=0.74'", command);
    expect_exit_status(mismatched_run, 1);
    g_auto(command_result_t) relaxed_run =
        run_shell("%s --declare 'expect brdf_lambert rho=0.74 within=0.02'", command);
    expect_exit_status(relaxed_run, 0);
    for (int is_correct = 0; is_correct < 2; is_correct++) {
        g_auto(command_result_t) albedo_run = run_shell(
            "shadecheck check " SUBJECTS_DIRECTORY "correct/ggx.c --only reference --effort quick "
            "--declare 'expect albedo_ggx_%s alpha=alpha'",
            is_correct ? "correlated" : "separable");
        expect_exit_status(albedo_run, !is_correct);
    }
}
