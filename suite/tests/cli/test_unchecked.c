// Tests that an entry point or declaration that no check uses, and a black subject, do not pass.
#include "suite/tests/harness.h"

TestSuite(unchecked, .timeout = SUITE_TIMEOUT_SECONDS);

#define EVAL "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) { return grey(above(wo, wi) * rho / PI); }\n"
#define BLACK_EVAL "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) { return grey(wi.z < 0); }\n"
#define NDF "float sc_ndf(sc_vec3 m) { return 1 / PI; }\n"
#define ALBEDO(value) "sc_rgb sc_albedo(sc_vec3 wo) { return grey(" value "); }\n"
#define MIRROR(condition)                                                                          \
    "sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {\n"                                              \
    "    return (sc_scatter){mirrored(wo), grey(rho * (" condition ")), " condition ", 1};\n}\n"
#define DECLARE(line) "// shadecheck: " line "\n"

typedef struct {
    const char *source, *options;
    int exit_status;
    const char *check_id, *status;
} scenario_t;

static void expect_scenarios(const scenario_t *scenarios, size_t count) {
    for (const scenario_t *scenario = scenarios; scenario < scenarios + count; scenario++) {
        g_autofree char *source =
            g_strconcat("#include <lobes.h>\n" DECLARE("param rho 0 1") "float rho;\n",
                        scenario->source, nullptr);
        write_file("subject.c", source);
        g_auto(command_result_t) run =
            run_shell("shadecheck check $TMP/subject.c --declare \"path '$PWD/" SUBJECTS_DIRECTORY
                      "'\" --effort quick --json - %s",
                      scenario->options);
        cr_assert_eq(run.exit_status, scenario->exit_status, "exit status %d for\n%s%s",
                     run.exit_status, scenario->source, run.stderr_text);
        cr_expect_str_eq(get_check_status(&run, scenario->check_id), scenario->status, "%s",
                         scenario->source);
    }
}

Test(unchecked, albedo_without_eval_is_compared_with_the_declarations) {
    // A nearly smooth white GGX loses less than 1e-3 at normal incidence.
#define EXPECT_GGX DECLARE("expect albedo_ggx_correlated alpha=0.01 r0=1 where cos_o > 0.9")
    const scenario_t scenarios[] = {
        {ALBEDO("3") EXPECT_GGX, "", 1, "albedo-table", "fail"},
        {ALBEDO("1") EXPECT_GGX, "", 0, "albedo-table", "pass"},
        {ALBEDO("rho") DECLARE("claim lossless"), "", 1, "albedo-table", "fail"},
        {ALBEDO("rho") DECLARE("claim lossless where rho = 1"), "", 0, "albedo-table", "pass"},
    };
    expect_scenarios(scenarios, G_N_ELEMENTS(scenarios));
}

Test(unchecked, unused_entry_point_is_inconclusive) {
    const scenario_t scenarios[] = {
        {ALBEDO("3"), "", 3, "albedo-table", "inconclusive"},
        {ALBEDO("3"), "--only finite", 0, "finite", "pass"},
        {EVAL "float sc_g1(sc_vec3 w, sc_vec3 m) { return 2; }\n", "", 3, "masking",
         "inconclusive"},
        {EVAL "sc_vec3 sc_refract(sc_vec3 wo) { return wo; }\n", "", 3, "refraction",
         "inconclusive"},
        {EVAL "float sc_eta(void) { return 1.5f; }\n", "", 3, "refraction", "inconclusive"},
        {EVAL "sc_rgb sc_eval_cos(sc_vec3 wo, sc_vec3 wi) { return grey(9); }\n", "", 3,
         "energy-gain", "inconclusive"},
        {"sc_rgb sc_area_light(sc_vec3 wo, sc_vec3 a, sc_vec3 b, sc_vec3 c, sc_vec3 d) {\n"
         "    return grey(9);\n}\n",
         "", 3, "area-light", "inconclusive"},
    };
    expect_scenarios(scenarios, G_N_ELEMENTS(scenarios));
}

Test(unchecked, unused_declaration_is_inconclusive) {
    const scenario_t scenarios[] = {
        {NDF DECLARE("claim isotropic"), "", 3, "isotropy", "inconclusive"},
        {NDF DECLARE("claim linear rho"), "", 3, "linearity", "inconclusive"},
        {EVAL DECLARE("claim lossless where rho > 1"), "", 3, "energy-loss", "inconclusive"},
        {EVAL DECLARE("claim lossless where rho = 1"), "", 0, "energy-loss", "pass"},
        {EVAL DECLARE("claim lossless where rho = 1"), "--set rho=0.5", 0, "energy-loss",
         "skipped"},
        {EVAL DECLARE("claim isotropic where cos_i < 0"), "", 3, "isotropy", "inconclusive"},
        {EVAL DECLARE("transmits thin where rho > 1"), "", 3, "energy-gain", "inconclusive"},
        {EVAL DECLARE("expect brdf_lambert rho=rho"), "", 0, "reference", "pass"},
        {EVAL DECLARE("expect brdf_lambert rho=rho") DECLARE("expect ndf_ggx alpha=0.5"), "", 3,
         "reference", "inconclusive"},
        {EVAL DECLARE("expect brdf_lambert rho=rho")
             DECLARE("expect brdf_lambert rho=1 where rho > 1"),
         "", 3, "reference", "inconclusive"},
    };
    expect_scenarios(scenarios, G_N_ELEMENTS(scenarios));
}

Test(unchecked, narrow_condition_is_tested) {
    const scenario_t scenarios[] = {
        {EVAL DECLARE("claim lossless where rho = 0.37"), "", 1, "energy-loss", "fail"},
        {EVAL DECLARE("claim isotropic where rho > 0.6 and rho < 0.6001"), "", 0, "isotropy",
         "pass"},
    };
    expect_scenarios(scenarios, G_N_ELEMENTS(scenarios));
}

Test(unchecked, sidedness_of_a_sampler_without_eval_is_checked) {
    const scenario_t scenarios[] = {
        {MIRROR("wo.z > 0") DECLARE("claim one-sided"), "", 0, "support", "pass"},
        {MIRROR("1") DECLARE("claim one-sided"), "", 1, "support", "fail"},
        {MIRROR("1") DECLARE("claim two-sided"), "", 0, "support", "pass"},
        {MIRROR("wo.z > 0") DECLARE("claim two-sided"), "", 1, "support", "fail"},
    };
    expect_scenarios(scenarios, G_N_ELEMENTS(scenarios));
}

Test(unchecked, black_subject_is_inconclusive) {
    const scenario_t scenarios[] = {
        {BLACK_EVAL, "", 3, "energy-gain", "inconclusive"},
        {EVAL, "--set rho=0", 0, "energy-gain", "pass"},
        {EVAL, "--declare 'param rho 0 1e-4'", 0, "energy-gain", "pass"},
        {EVAL DECLARE("transmits thin"), "", 3, "energy-gain", "inconclusive"},
        {MIRROR("0"), "", 3, "energy-gain", "inconclusive"},
        {"sc_rgb sc_fresnel(float cos_i) { return grey(0); }\n", "", 3, "fresnel", "inconclusive"},
    };
    expect_scenarios(scenarios, G_N_ELEMENTS(scenarios));
}
