// Tests `identify` on adapters whose model and arguments are known.
#include "suite/tests/harness.h"

TestSuite(identify, .timeout = SUITE_TIMEOUT_SECONDS);

// Textbook formulas, independent of the reference library.
static const char BRDF_MACROS_SOURCE[] =
    "#include \"lobes.h\"\n"
    "#define SQ(x) ((x) * (x))\n"
    "#define SCHLICK(r0) ((r0) + (1 - (r0)) * powf(fmaxf(1 - dot(wo, h), 0), 5))\n"
    "#define GGX(a) ggx_f(wo, wi, a, a)\n"
    "#define SEPARABLE(a) (ggx_d(h, a, a) / (wo.z + ggx_smith(wo, a, a)) / (wi.z + ggx_smith(wi, "
    "a, a)))\n"
    "#define WARD(a, b) (expf(-(SQ(h.x / a) + SQ(h.y / b)) / SQ(h.z)) / (4 * PI * a * b * "
    "sqrtf(wo.z * wi.z)))\n";

// Runs `identify` on an adapter that starts with `preamble` and evaluates `color_expression`.
static command_result_t run_identify(const char *preamble, const char *color_expression) {
    g_autofree char *source = g_strdup_printf(
        "%s%s\nsc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n"
        "    sc_vec3 h = unit(add(wo, wi));\n    return above(wo, wi) ? %s : grey(0);\n}\n",
        BRDF_MACROS_SOURCE, preamble, color_expression);
    write_file("adapter.c", source);
    return run_shell("cp " SUBJECTS_DIRECTORY "lobes.h $TMP && shadecheck identify $TMP/adapter.c");
}

#define PARAMETER_DECLARATION(name, range)                                                         \
    "// shadecheck: param " #name " " range "\nfloat " #name ";\n"
#define ROUGHNESS_DECLARATION PARAMETER_DECLARATION(r, "0.05 1")

static void expect_suggested_lines_pass(const command_result_t *identify_run) {
    write_file("identify_output.txt", identify_run->stdout_text);
    g_auto(command_result_t) run = run_shell(
        "sed -n 's|^expect|// shadecheck: &|p' $TMP/identify_output.txt >>$TMP/adapter.c && "
        "shadecheck check $TMP/adapter.c --only reference --seed 5 --json -");
    cr_expect_str_eq(get_check_status(&run, "reference"), "pass", "%s%s", identify_run->stdout_text,
                     run.stderr_text);
}

static void expect_suggested_lines(const char *preamble, const char *color_expression,
                                   int expected_status, const char *expected_lines) {
    g_auto(command_result_t) run = run_identify(preamble, color_expression);
    expect_exit_status(run, expected_status);
    expect_contains(run.stdout_text, expected_lines);
    expect_suggested_lines_pass(&run);
}

Test(identify, recovers_parameter_exponent_and_scale) {
    expect_suggested_lines(
        PARAMETER_DECLARATION(gloss, "0.05 1"), "grey(GGX(SQ(gloss)) / PI)", 0,
        "\nexpect brdf_ggx_correlated alpha_x=gloss^2 alpha_y=gloss^2 r0=1 scale=0.31831\n");
}

Test(identify, recovers_separable_ggx_and_lambert_among_unused_parameters) {
    g_autoptr(GString) preamble = g_string_new(ROUGHNESS_DECLARATION);
    for (int i = 0; i < 12; i++)
        g_string_append_printf(preamble, "// shadecheck: param p%d 0 1\nfloat p%d;\n", i, i);
    expect_suggested_lines(preamble->str, "grey(SEPARABLE(r) * SCHLICK(p3) + p9 / PI)", 0,
                           "\nexpect brdf_ggx_separable alpha_x=r alpha_y=r r0=p3\n"
                           "expect brdf_lambert rho=p9\n");
}

Test(identify, recovers_narrow_anisotropic_lobe_plus_diffuse) {
    expect_suggested_lines("", "grey(0.2f * WARD(0.002f, 0.05f) + 0.3f / PI)", 0,
                           "\nexpect brdf_ward alpha_x=0.002 alpha_y=0.05 scale=0.2\n"
                           "expect brdf_lambert rho=0.3\n");
}

Test(identify, fixes_parameter_with_inexpressible_mapping) {
    g_auto(command_result_t) run =
        run_identify(PARAMETER_DECLARATION(gloss, "0 0.9 default=0.5"), "grey(GGX(SQ(1 - gloss)))");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "alpha_x=0.25 alpha_y=0.25 r0=1 where gloss = 0.5\n");
    expect_contains(run.stdout_text, "alpha_x = (1 - gloss)^2");
    expect_suggested_lines_pass(&run);
}

Test(identify, excludes_clamped_range_and_unknown_lobe) {
    expect_suggested_lines(PARAMETER_DECLARATION(r, "0 1")
                               PARAMETER_DECLARATION(sheen, "0 1 default=0"),
                           "grey(GGX(fmaxf(r, 0.1f)) + sheen * SQ(1 - h.z))", 0,
                           "alpha_x=r alpha_y=r r0=1 where sheen = 0 and r >= 0.1\n");
}

Test(identify, excludes_clamp_within_first_step_of_range) {
    expect_suggested_lines(PARAMETER_DECLARATION(r, "0 1"), "grey(GGX(SQ(fmaxf(r, 0.045f))))", 0,
                           "alpha_x=r^2 alpha_y=r^2 r0=1 where r >= 0.05\n");
}

Test(identify, epsilon_yields_approximate_fit) {
    expect_suggested_lines(ROUGHNESS_DECLARATION,
                           "grey(SEPARABLE(r) * wo.z * wi.z / (wo.z * wi.z + 1e-5f))", 3,
                           "\nexpect brdf_ggx_separable alpha_x=r alpha_y=r r0=1 within=0.3");
}

Test(identify, fits_each_color_channel) {
    expect_suggested_lines("", "(sc_rgb){0.8f / PI, 0.6f / PI, 0.5f / PI}", 0,
                           "\nexpect brdf_lambert rho=0.8,0.6,0.5\n");
    expect_suggested_lines(
        PARAMETER_DECLARATION(red, "0 1"),
        "(sc_rgb){GGX(0.3f) * SCHLICK(0.9f) + red / PI, GGX(0.3f) * SCHLICK(0.6f), "
        "GGX(0.3f) * SCHLICK(0.3f) + 0.2f / PI}",
        0,
        "\nexpect brdf_ggx_correlated alpha_x=0.3 alpha_y=0.3 r0=0.9,0.6,0.3\n"
        "expect brdf_lambert rho=red,red,0.2 scale=1,0,1\n");
}

Test(identify, accepts_subject_with_maximum_expect_lines) {
    g_autoptr(GString) preamble = g_string_new(nullptr);
    for (int line = 0; line < 16; line++)
        g_string_append(preamble, "// shadecheck: expect brdf_lambert rho=0.01\n");
    g_auto(command_result_t) run = run_identify(preamble->str, "grey(0.5f / PI)");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "\nexpect brdf_lambert rho=0.5\n");
}

Test(identify, recognizes_rough_glass) {
    g_auto(command_result_t) run =
        run_shell("shadecheck identify " SUBJECTS_DIRECTORY "correct/rough_glass.c");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "\nexpect bsdf_ggx alpha=alpha eta=eta\n");
}

Test(identify, recognizes_ndf_and_fresnel_terms) {
    g_auto(command_result_t) run =
        run_shell("shadecheck identify " SUBJECTS_DIRECTORY "correct/facets.c");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "\nexpect ndf_ggx alpha_x=ax alpha_y=ay\n");
    expect_contains(run.stdout_text, "\nexpect schlick r0=0.04\n");
}

Test(identify, prints_no_expect_line_without_match) {
    const char *const color_expressions[] = {"grey(powf(fmaxf(dot(wo, wi), 0), 8))", "grey(0)",
                                             "grey(NAN)"};
    for (size_t i = 0; i < G_N_ELEMENTS(color_expressions); i++) {
        g_auto(command_result_t) run = run_identify("", color_expressions[i]);
        expect_exit_status(run, 1);
        expect_contains(run.stdout_text, "nothing fits");
        cr_expect_not(strstr(run.stdout_text, "expect "), "%s", run.stdout_text);
    }
}

Test(identify, crash_or_missing_entry_point_exits_2) {
    g_auto(command_result_t) crash_run = run_identify("", "grey(*(volatile float *)0)");
    expect_exit_status(crash_run, 2);
    expect_contains(crash_run.stderr_text, "sc_eval crashed");
    write_file("pdf.c",
               "#include <shadecheck.h>\nfloat sc_pdf(sc_vec3 a, sc_vec3 b) { return 1; }");
    g_auto(command_result_t) pdf_only_run = run_shell("shadecheck identify $TMP/pdf.c");
    expect_exit_status(pdf_only_run, 2);
    expect_contains(pdf_only_run.stderr_text, "nothing to identify");
}
