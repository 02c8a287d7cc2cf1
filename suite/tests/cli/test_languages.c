// One GGX, right and wrong, gets the same verdicts in every language; and every starter passes.
#include "suite/tests/harness.h"

TestSuite(languages, .timeout = SUITE_TIMEOUT_SECONDS);

static const char *const GGX_PATHS[] = {"faulty/ggx.c", "languages/ggx.glsl", "languages/ggx.hlsl",
                                        "languages/ggx.py"};

static const struct {
    const char *fault, *failing_check_id, *passing_check_id;
} FAULT_CASES[] = {{"SAMPLER_ALPHA", "sample-density", "sample-values"},
                   {"LARGE_PDF", "pdf-mass", "reciprocity"},
                   {"ONE_WAY", "reciprocity", "isotropy"},
                   {"NAN_AT_NORMAL", "finite", "non-negative"},
                   {"HEAVY_WEIGHT", "sample-values", "reciprocity"}};

Test(languages, correct_ggx_passes) {
    for (size_t i = 1; i < G_N_ELEMENTS(GGX_PATHS); i++) {
        g_auto(command_result_t) run =
            run_shell("shadecheck check " SUBJECTS_DIRECTORY "%s --effort quick --jobs 1 --json - "
                      "--declare 'expect brdf_ggx_correlated alpha=alpha r0=1'",
                      GGX_PATHS[i]);
        expect_exit_status(run, 0);
        cr_expect_str_eq(get_check_status(&run, "sample-density"), "pass");
        cr_expect_str_eq(get_check_status(&run, "reference"), "pass");
    }
}

Test(languages, faulty_ggx_fails_same_check_in_every_language) {
    for (size_t k = 0; k < G_N_ELEMENTS(FAULT_CASES); k++) {
        for (size_t i = 0; i < G_N_ELEMENTS(GGX_PATHS); i++) {
            g_auto(command_result_t) run = run_shell(
                "FAULT=%s; export FAULT; shadecheck check " SUBJECTS_DIRECTORY
                "%s --json - --jobs 1 "
                "--declare \"define FAULT=$FAULT\" --set alpha=0.1 --effort quick --only %s,%s",
                FAULT_CASES[k].fault, GGX_PATHS[i], FAULT_CASES[k].failing_check_id,
                FAULT_CASES[k].passing_check_id);
            cr_expect_str_eq(get_check_status(&run, FAULT_CASES[k].failing_check_id), "fail",
                             "%s %s", GGX_PATHS[i], FAULT_CASES[k].fault);
            cr_expect_str_eq(get_check_status(&run, FAULT_CASES[k].passing_check_id), "pass",
                             "%s %s", GGX_PATHS[i], FAULT_CASES[k].fault);
        }
    }
}

Test(languages, every_starter_passes) {
    g_auto(command_result_t) run = run_shell(
        "cd $TMP && for e in glsl hlsl brdf py rs; do shadecheck init a.$e || exit; done && "
        "rustc -O -D warnings --crate-type cdylib a.rs -o brdf.so && "
        "shadecheck check a.glsl a.hlsl a.brdf a.py brdf.so --effort quick --jobs 1 --set "
        "albedo=0.5 "
        "--declare 'expect brdf_lambert rho=0.5'");
    expect_exit_status(run, 0);
}

Test(languages, entry_points_receive_correct_arguments) {
    write_file("all.glsl", "vec3 sc_area_light(vec3 wo, vec3 a, vec3 b, vec3 c, vec3 d) {\n"
                           "    return vec3(a.x + 10.0 * b.y, c.z + 10.0 * d.x, wo.z); }\n"
                           "vec3 sc_fresnel(float c) { return vec3(c, 2, 3); }\n"
                           "float sc_ndf(vec3 m) { return m.x; }\n"
                           "float sc_g1(vec3 w, vec3 m) { return w.z + m.y; }\n"
                           "float sc_eta() { return 1.25; }\n");
    write_file("all.hlsl", "#define vec3 float3\n#include \"all.glsl\"\n");
    write_file("all.py",
               "import numpy as np\n"
               "def sc_area_light(wo, a, b, c, d):\n"
               "    return np.c_[a[:, 0] + 10 * b[:, 1], c[:, 2] + 10 * d[:, 0], wo[:, 2]]\n"
               "def sc_fresnel(c): return np.c_[c, c * 0 + 2, c * 0 + 3]\n"
               "def sc_ndf(m): return m[:, 0]\n"
               "def sc_g1(w, m): return w[:, 2] + m[:, 1]\n"
               "def sc_eta(): return 1.25\n");
    const char *const files[] = {"all.glsl", "all.hlsl", "all.py"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_auto(command_result_t) run =
            run_shell("for a in '' '--wi 0.6,0.8,0' '--quad 1,0,1:0,2,1:0,0,3:4,0,1'; do "
                      "shadecheck eval $TMP/%s --wo 0.8,0,0.6 $a; done | tr -s ' '",
                      files[i]);
        expect_contains(run.stdout_text, "sc_eta() 1.25\nsc_fresnel(wo.z) 0.6 2 3\n");
        expect_contains(run.stdout_text, "sc_ndf(wi) 0.6\nsc_g1(wo, wi) 1.4");
        expect_contains(run.stdout_text, " 21 43 0.6\n");
    }
}
