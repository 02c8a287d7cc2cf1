// Tests the `area-light` check, and `eval` with a quad.
#include "suite/tests/harness.h"

#include <math.h>

#define LAMBERT_LIGHT_PATH SUBJECTS_DIRECTORY "correct/lambert_light.c"

TestSuite(area_light, .timeout = SUITE_TIMEOUT_SECONDS);

Test(area_light, eval_passes_each_quad_corner) {
    write_file("corners.c", "#include <shadecheck.h>\n"
                            "sc_rgb sc_area_light(sc_vec3 wo, sc_vec3 a, sc_vec3 b, sc_vec3 c, "
                            "sc_vec3 d) { return (sc_rgb){wo.z + a.x, b.y + c.z, d.x}; }\n");
    g_auto(command_result_t) run =
        run_shell("shadecheck eval $TMP/corners.c --wo 0,0,1 --quad 2,0,0:0,4,0:0,0,8:16,0,0");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, " 3 12 16\n");
    g_auto(command_result_t) incomplete_quad_run =
        run_shell("shadecheck eval $TMP/corners.c --wo 0,0,1 --quad 1,2,3");
    expect_exit_status(incomplete_quad_run, 2);
    expect_contains(incomplete_quad_run.stderr_text, "expected 4");
}

Test(area_light, examples_pass) {
    g_auto(command_result_t) run =
        run_shell("shadecheck check suite/examples/area_light.c "
                  "suite/examples/area_light.glsl --effort quick --seed 2 --json -");
    expect_exit_status(run, 0);
    cr_expect_str_eq(get_check_status(&run, "area-light"), "pass");
}

Test(area_light, polygon_faults_fail_and_reruns_reproduce_them) {
    const char *const faults[] = {"UNCLIPPED", "ONE_WINDING"};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        g_auto(command_result_t) run = run_shell(
            "shadecheck check " LAMBERT_LIGHT_PATH " --declare 'define %s' --effort quick "
            "--only area-light --json $TMP/out.json >/dev/null; "
            "shadecheck check " LAMBERT_LIGHT_PATH " --declare 'define %s' --effort quick "
            "--only area-light --baseline $TMP/out.json >/dev/null && "
            "cat $TMP/out.json",
            faults[i], faults[i]);
        cr_expect_str_eq(get_check_status(&run, "area-light"), "fail");
        json_t *location = json_object_get(get_check(&run, "area-light"), "at");
        cr_expect_eq(json_array_size(json_object_get(location, "quad")), 4);
        g_auto(command_result_t) rerun = run_shell("%s", get_json_string(location, "rerun"));
        expect_exit_status(rerun, 0);
        cr_assert(strstr(rerun.stdout_text, "area-light"), "%s", rerun.stdout_text);
        expect_contains(rerun.stdout_text, "integral of eval");
        cr_expect_gt(
            g_ascii_strtod(strstr(rerun.stdout_text, "area-light") + strlen("area-light"), nullptr),
            0.5);
    }
}

// A face of a cube, seen from the center, has the form factor (2 sqrt 2 / pi) atan(1 / sqrt 2).
Test(area_light, integral_equals_form_factor) {
    g_auto(command_result_t) run = run_shell("shadecheck eval " LAMBERT_LIGHT_PATH
                                             " --set rho=1 --declare 'define TOO_BRIGHT' "
                                             "--wo 1,2,1 --quad -1,-1,1:1,-1,1:1,1,1:-1,1,1");
    expect_exit_status(run, 0);
    cr_assert(strstr(run.stdout_text, "quad is "), "%s", run.stdout_text);
    cr_expect_float_eq(
        g_ascii_strtod(strstr(run.stdout_text, "quad is ") + strlen("quad is "), nullptr),
        2 * M_SQRT2 / M_PI * atan(M_SQRT1_2), 3e-3, "%s", run.stdout_text);
}

Test(area_light, ltc_lookup_faults_fail) {
    const char *const edits[] = {
        "s/texel\\[2\\] \\* p/texel[1] * p/; s/texel\\[1\\] \\* x/texel[2] * x/", // transposed
        "s/x = roughness \\*/x = roughness * roughness */",
        "s/sqrtf(fmaxf(1 - cos_view, 0))/fmaxf(1 - cos_view, 0)/",
        "s/ \\* (f0 \\* terms.*/;/", // no magnitude
    };
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_auto(command_result_t) run =
            run_shell("cp -r suite/examples/area_light.c suite/examples/engine "
                      "build/tables/ggx_ltc.h $TMP && cd $TMP && "
                      "sed -i '%s' area_light.c engine/ltc.h && shadecheck check "
                      "area_light.c --declare 'cflags -I.' --set f0=1 --only area-light "
                      "--effort quick",
                      edits[i]);
        expect_exit_status(run, 1);
    }
}

Test(area_light, unresolvable_lobe_is_inconclusive) {
    g_auto(command_result_t) run =
        run_shell("shadecheck check suite/examples/area_light.c --set roughness=1e-4 "
                  "--set f0=1 --only area-light --effort quick --json -");
    cr_expect_str_eq(get_check_status(&run, "area-light"), "inconclusive");
}

Test(area_light, horizon_size_and_dark_material_faults_fail) {
    const struct {
        const char *macro, *rho, *expected_status;
    } cases[] = {
        {"NO_FAULT", "0.8", "pass"},     {"NO_FAULT", "0.01", "pass"},
        {"ONLY_CULLED", "0.8", "fail"},  {"ONLY_CULLED", "0.01", "fail"},
        {"NO_PENTAGON", "0.8", "fail"},  {"SMALL_CUTOFF", "0.8", "fail"},
        {"DISTANT_GAIN", "0.8", "fail"}, {"TOO_BRIGHT", "0.04", "fail"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run =
            run_shell("shadecheck check " LAMBERT_LIGHT_PATH " --declare 'define %s' --set rho=%s "
                      "--only area-light --effort quick --seed 1 --json -",
                      cases[i].macro, cases[i].rho);
        cr_expect_str_eq(get_check_status(&run, "area-light"), cases[i].expected_status,
                         "%s at rho = %s", cases[i].macro, cases[i].rho);
    }
}

// A square of half-width h at the zenith has the form factor 4 h^2 / pi, up to a term in h^4.
Test(area_light, small_light_integral_equals_form_factor) {
    g_auto(command_result_t) run =
        run_shell("shadecheck eval " LAMBERT_LIGHT_PATH " --set rho=1 --wo 0,0,1 "
                  "--declare 'define SMALL_CUTOFF' --quad -1,-1,200:1,-1,200:1,1,200:-1,1,200");
    expect_exit_status(run, 0);
    const char *integral_text = strstr(run.stdout_text, "quad is ");
    cr_assert(integral_text, "%s", run.stdout_text);
    cr_expect_float_eq(g_ascii_strtod(integral_text + strlen("quad is "), nullptr),
                       4 / (M_PI * 200 * 200), 3e-8, "%s", run.stdout_text);
}
