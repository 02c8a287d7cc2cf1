// Tests `compare` on pairs of adapters whose differences are known.
#include "suite/tests/harness.h"

TestSuite(compare, .timeout = SUITE_TIMEOUT_SECONDS);

#define ALPHA_DECLARATION "// shadecheck: param alpha 0.001 1 log\nfloat alpha;\n"
#define EVAL_SOURCE(f)                                                                             \
    "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) { return grey(above(wo, wi) ? " f " : 0); }\n"
#define GGX_EXPRESSION "ggx_f(wo, wi, alpha, alpha)"
#define DIRECTION_SOURCE(w) "sc_vec3 sc_direction(sc_vec3 wo, sc_vec3 u) { return " w "; }\n"

static command_result_t run_compare(const char *source_a, const char *source_b,
                                    const char *options) {
    write_file("a.c", source_a);
    write_file("b.c", source_b);
    return run_shell(
        "cp " SUBJECTS_DIRECTORY "lobes.h $TMP && cd $TMP && "
        "sed -i '1i #include \"lobes.h\"' a.c b.c && shadecheck compare a.c b.c --json - %s",
        options);
}

static json_t *get_entry(const command_result_t *run, size_t index) {
    return json_array_get(json_object_get(run->json, "entries"), index);
}

static double get_json_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

Test(compare, stochastic_subject_equals_itself) {
    g_auto(command_result_t) run =
        run_shell("shadecheck compare " SUBJECTS_DIRECTORY "correct/noisy.c " SUBJECTS_DIRECTORY
                  "correct/noisy.c");
    expect_exit_status(run, 0);
}

Test(compare, glass_adapter_equals_reference_at_critical_angle) {
    g_auto(command_result_t) run =
        run_shell("shadecheck compare " SUBJECTS_DIRECTORY
                  "correct/rough_glass.c bsdf_ggx --set eta=1.1 --set alpha=1");
    expect_exit_status(run, 0);
}

Test(compare, float_cancellation_is_not_a_difference) {
    g_auto(command_result_t) run = run_compare(
        ALPHA_DECLARATION EVAL_SOURCE(GGX_EXPRESSION),
        ALPHA_DECLARATION
        "sc_rgb sc_eval_cos(sc_vec3 wo, sc_vec3 wi) {\n"
        "  if (!above(wo, wi)) return grey(0);\n"
        "  float z = unit(add(wo, wi)).z, a2 = alpha * alpha, d = z * z * (a2 - 1) + 1;\n"
        "  return grey(a2 / (PI * d * d) * 0.5f / (sqrtf(a2 + wo.z * wo.z * (1 - a2)) +\n"
        "      wo.z / wi.z * sqrtf(a2 + wi.z * wi.z * (1 - a2))));\n}\n",
        "");
    expect_exit_status(run, 0);
    cr_expect_str_eq(get_json_string(get_entry(&run, 1), "unit"),
                     "relative error within float cancellation");
}

Test(compare, reports_difference_magnitude_location_and_rerun) {
    g_auto(command_result_t) run = run_compare(
        ALPHA_DECLARATION EVAL_SOURCE(GGX_EXPRESSION),
        ALPHA_DECLARATION EVAL_SOURCE(GGX_EXPRESSION " * (alpha > 0.5f ? 0.99f : 1)"), "");
    expect_exit_status(run, 1);
    json_t *entry_result = get_entry(&run, 0);
    cr_expect_float_eq(get_json_number(entry_result, "worst"), 0.01, 3e-4);
    cr_expect_gt(
        get_json_number(json_object_get(json_object_get(entry_result, "at"), "params"), "alpha"),
        0.5);
    double values[2];
    for (size_t side = 0; side < 2; side++) {
        g_auto(command_result_t) rerun = run_shell(
            "cd $TMP && %s | awk 'NR == 1 { print $3 }'",
            json_string_value(json_array_get(json_object_get(entry_result, "rerun"), side)));
        values[side] = g_ascii_strtod(rerun.stdout_text, nullptr);
    }
    cr_expect_float_eq(values[1] / values[0], 0.99, 1e-5);

    g_auto(command_result_t) relaxed_run =
        run_shell("cd $TMP && shadecheck compare a.c b.c --tolerance 0.011 && "
                  "shadecheck compare a.c b.c --set alpha=0.3");
    expect_exit_status(relaxed_run, 0);
}

Test(compare, detects_half_percent_alpha_change_in_narrow_lobe) {
    g_auto(command_result_t) run = run_compare(
        ALPHA_DECLARATION EVAL_SOURCE(GGX_EXPRESSION),
        ALPHA_DECLARATION EVAL_SOURCE("ggx_f(wo, wi, 1.005f * alpha, alpha)"), "--set alpha=0.001");
    expect_exit_status(run, 1);
}

#define PARAMETER_DECLARATION(name, range)                                                         \
    "// shadecheck: param " #name " " range "\nfloat " #name ";\n"

Test(compare, unmatched_parameter_is_inconclusive_if_it_changes_outputs) {
    const char *original_source = PARAMETER_DECLARATION(rho, "0 1") EVAL_SOURCE("rho / PI"),
               *inverted_source =
                   PARAMETER_DECLARATION(u_rho, "0 1") EVAL_SOURCE("(1 - u_rho) / PI"),
               *constant_source = EVAL_SOURCE("0.5f / PI");
    const struct {
        const char *source_a, *source_b, *options, *expected_verdict;
    } cases[] = {
        {original_source, inverted_source, "", "inconclusive"},
        {original_source, inverted_source, "--set rho=0.25 --set u_rho=0.75", "same"},
        {constant_source,
         PARAMETER_DECLARATION(mode, "= 0 1 2") EVAL_SOURCE("(mode == 1 ? 0.6f : 0.5f) / PI"), "",
         "inconclusive"},
        {PARAMETER_DECLARATION(unused, "0 1") EVAL_SOURCE("0.5f / PI"), constant_source, "",
         "same"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run =
            run_compare(cases[i].source_a, cases[i].source_b, cases[i].options);
        cr_expect_str_eq(get_json_string(run.json, "verdict"), cases[i].expected_verdict, "%s",
                         run.stderr_text);
        expect_exit_status(run, g_str_equal(cases[i].expected_verdict, "same") ? 0 : 3);
    }
}

Test(compare, nan_at_single_input_is_a_difference) {
    g_auto(command_result_t) run =
        run_compare(EVAL_SOURCE("0.1f"),
                    EVAL_SOURCE("(wo.z == 1 && wi.x == 0 && wi.y == wi.z ? NAN : 0.1f)"), "");
    expect_exit_status(run, 1);
    cr_expect_str_eq(get_json_string(get_entry(&run, 1), "unit"), "not finite on one side");
}

Test(compare, samplers_are_compared_by_density) {
    const char *cosine_source = DIRECTION_SOURCE("cosine_direction(u.x, u.y)");
    // The normal plus a point on the unit sphere is cosine-distributed too.
    g_auto(command_result_t) equivalent_run =
        run_compare(cosine_source,
                    DIRECTION_SOURCE("unit(add(vec(0, 0, 1.0000001f), around(vec(0, 0, 1), "
                                     "2 * sqrtf(u.z * (1 - u.z)), 1 - 2 * u.z, u.x)))"),
                    "");
    expect_exit_status(equivalent_run, 0);
    g_auto(command_result_t) biased_run =
        run_compare(cosine_source, DIRECTION_SOURCE("cosine_direction(powf(u.x, 1.05f), u.y)"), "");
    expect_exit_status(biased_run, 1);
}

Test(compare, area_lights_are_compared_with_same_quad) {
    const char source_format[] =
        "sc_rgb sc_area_light(sc_vec3 o, sc_vec3 a, sc_vec3 b, sc_vec3 c, sc_vec3 d)"
        " { return grey(1 / (1 + dot(%s, a))); }\n";
    g_autofree char *source_a = g_strdup_printf(source_format, "a"),
                    *source_b = g_strdup_printf(source_format, "scaled(a, 1.1f)");
    g_auto(command_result_t) run = run_compare(source_a, source_b, "");
    expect_exit_status(run, 1);
    const json_t *rerun_commands = json_object_get(get_entry(&run, 0), "rerun");
    expect_contains(json_string_value(json_array_get(rerun_commands, 0)), " --quad ");
    const json_t *location = json_object_get(get_entry(&run, 0), "at");
    cr_expect_eq(json_array_size(json_object_get(location, "quad")), 4);
}

Test(compare, invalid_arguments_exit_2) {
    const char *const cases[][2] = {
        {"ggx", "two subjects"},
        {"ggx lambert --tolerance -1", "--tolerance"},
        {"ggx lambert --set rh=1", "nearest is 'rho'"},
        {"ggx lambert --json $TMP/mine.c", "name of a subject"},
        {"lambert " SUBJECTS_DIRECTORY "correct/facets.c", "no entry point in common"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell("shadecheck compare %s", cases[i][0]);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, cases[i][1]);
    }
}
