// Tests `table albedo` and `table dfg`, the roughness axis and the output formats.
#include "suite/numerics/half.h"
#include "suite/tests/tsv.h"

TestSuite(tables, .timeout = SUITE_TIMEOUT_SECONDS);

#define GGX_ALPHA_1_ARGUMENTS "ggx --set alpha_x=1 --set alpha_y=1 --set r0=1"

Test(tables, albedo_and_mean_match_closed_form) {
    g_auto(command_result_t) run =
        run_shell("shadecheck table albedo " GGX_ALPHA_1_ARGUMENTS " --size 4 -o -");
    expect_exit_status(run, 0);
    g_autoptr(GArray) cosines = tsv_read_column(run.stdout_text, "cos_o"),
                      means = tsv_read_column(run.stdout_text, "mean");
    g_autoptr(GArray) albedos = tsv_read_column(run.stdout_text, "albedo"),
                      errors = tsv_read_column(run.stdout_text, "error");
    cr_assert_eq(albedos->len, 16);
    for (guint i = 0; i < albedos->len; i++) {
        double mu = TSV_CELL(cosines, i);
        cr_expect_eq(mu, (i % 4 + 0.5) / 4);
        cr_expect_lt(TSV_CELL(errors, i), 5e-4);
        cr_expect_float_eq(TSV_CELL(albedos, i), 1 - mu * log(1 + 1 / mu),
                           TSV_CELL(errors, i) + 1e-6);
        cr_expect_float_eq(TSV_CELL(means, i), 4 * (1 - M_LN2) / 3, TSV_CELL(errors, i) + 1e-6);
    }
}

Test(tables, dfg_terms_reconstruct_albedo) {
    g_auto(command_result_t) dfg_run = run_shell("shadecheck table dfg ggx --size 5 -o -");
    g_auto(command_result_t) albedo_run =
        run_shell("shadecheck table albedo ggx --set r0=0.2 --size 5 -o -");
    expect_exit_status(dfg_run, 0);
    g_autoptr(GArray) scale = tsv_read_column(dfg_run.stdout_text, "scale"),
                      bias = tsv_read_column(dfg_run.stdout_text, "bias");
    g_autoptr(GArray) albedos = tsv_read_column(albedo_run.stdout_text, "albedo");
    cr_assert_eq(scale->len, 25);
    for (guint i = 0; i < scale->len; i++)
        cr_expect_float_eq(0.2 * TSV_CELL(scale, i) + TSV_CELL(bias, i), TSV_CELL(albedos, i),
                           3e-4);
}

// Bakes the DFG table of GGX with Schlick's term at `r0_expression`, plus a Lambert lobe.
static command_result_t run_dfg(const char *declarations, const char *r0_expression,
                                const char *rho_expression, const char *options) {
    g_autofree char *source = g_strdup_printf(
        "#include \"lobes.h\"\n// shadecheck: param roughness 0.05 1\nfloat roughness;\n%s\n"
        "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n"
        "    if (!above(wo, wi)) return grey(0);\n"
        "    float r0 = %s, a = roughness * roughness;\n"
        "    float e = powf(fmaxf(1 - dot(wo, unit(add(wo, wi))), 0), 5);\n"
        "    return grey((r0 + (1 - r0) * e) * ggx_f(wo, wi, a, a) + (%s) / PI);\n}\n",
        declarations, r0_expression, rho_expression);
    write_file("lobe.c", source);
    return run_shell("cp " SUBJECTS_DIRECTORY "lobes.h $TMP && "
                     "shadecheck table dfg $TMP/lobe.c --size 2 --jobs 1 -o - %s",
                     options);
}

#define F0_DECLARATION "// shadecheck: param f0 0 1\nfloat f0;"

Test(tables, dfg_sets_fresnel_term_to_one) {
    const char *const cases[][3] = {
        {F0_DECLARATION, "f0", "0"},
        {"// shadecheck: param tint 0 1 default=0.95\nfloat tint;", "tint", "0"},
        {"// shadecheck: param base 0 1\n// shadecheck: param metal 0 1 default=0\nfloat base, "
         "metal;",
         "0.04f + metal * (base - 0.04f)", "base * (1 - metal)"},
    };
    g_auto(command_result_t) expected_run = run_dfg("", "1", "0", "");
    expect_exit_status(expected_run, 0);
    g_autoptr(GArray) expected_scale = tsv_read_column(expected_run.stdout_text, "scale");
    // At alpha = 1/16 and cos_o = 3/4 the lobe is almost a mirror.
    cr_expect_float_eq(TSV_CELL(expected_scale, 1), 1 - pow(0.25, 5), 0.01);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_dfg(cases[i][0], cases[i][1], cases[i][2], "");
        expect_exit_status(run, 0);
        g_autoptr(GArray) scale = tsv_read_column(run.stdout_text, "scale");
        for (guint k = 0; k < scale->len; k++)
            cr_expect_float_eq(TSV_CELL(scale, k), TSV_CELL(expected_scale, k), 1e-3, "%s",
                               run.stderr_text);
    }
}

Test(tables, dfg_is_inconclusive_unless_fresnel_term_is_one) {
    g_auto(command_result_t) constant_run = run_dfg("", "0.04f", "0", "");
    expect_exit_status(constant_run, 3);
    g_auto(command_result_t) diffuse_run = run_dfg("", "0", "0.5f", "");
    cr_expect_neq(diffuse_run.exit_status, 0);
    g_auto(command_result_t) override_run = run_dfg(F0_DECLARATION, "f0", "0", "--set f0=0.5");
    expect_exit_status(override_run, 3);
}

// A constant BRDF of rho / pi has the albedo rho.
Test(tables, albedo_outside_unit_interval_fails) {
    write_file("constant.c", "#include <shadecheck.h>\n// shadecheck: param rho = 1\nfloat rho;\n"
                             "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n"
                             "    float f = wi.z > 0 ? 1 / 3.14159265f : 0;\n"
                             "    return (sc_rgb){f, f, f * rho}; }\n");
    const struct {
        const char *arguments;
        int expected_status;
    } cases[] = {
        {"albedo", 0},
        {"albedo --set rho=1.01", 1},
        {"albedo --set rho=-1", 1},
        {"albedo --set rho=1.1 --declare 'allow energy-gain up-to 0.2 because it is a test'", 0},
        {"dfg --set rho=3.1", 1},
        {"ltc", 0},
        {"ltc --set rho=3.1", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell(
            "shadecheck table %s $TMP/constant.c --size 2 --jobs 1 -o -", cases[i].arguments);
        expect_exit_status(run, cases[i].expected_status);
    }
}

Test(tables, dfg_includes_delta_lobe) {
    write_file("mirror.c", "#include <shadecheck.h>\n"
                           "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) { return (sc_rgb){0}; }\n"
                           "sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {\n"
                           "    return (sc_scatter){{-wo.x, -wo.y, wo.z}, {1, 1, 1}, 1, 1}; }\n");
    g_auto(command_result_t) run = run_shell("shadecheck table dfg $TMP/mirror.c --size 2 -o -");
    expect_exit_status(run, 0);
    g_autoptr(GArray) scale = tsv_read_column(run.stdout_text, "scale"),
                      bias = tsv_read_column(run.stdout_text, "bias");
    cr_expect_float_eq(TSV_CELL(bias, 0), pow(0.75, 5), 1e-5);
    cr_expect_float_eq(TSV_CELL(scale, 0), 1 - pow(0.75, 5), 1e-5);
}

// The subject's albedo is its parameter divided by 1000, so the table reveals the parameter's
// value.
Test(tables, each_axis_mapping_sets_parameter) {
    write_file("gain.c", "#include <shadecheck.h>\n"
                         "// shadecheck: param gain 0 400\n// shadecheck: param unused 0 1\n"
                         "float gain, unused;\n"
                         "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {\n"
                         "    float f = gain / 3141.59265f; return (sc_rgb){f, f, f}; }\n");
    const struct {
        const char *options;
        double expected_smooth, expected_rough; // at 1/4 and 3/4 of the axis
    } cases[] = {
        {"--axis gain=alpha", 1.0 / 16, 9.0 / 16},
        {"--axis gain=roughness", 0.25, 0.75},
        {"--axis gain=smoothness", 0.75, 0.25},
        {"--axis gain=exponent", 400, 512.0 / 81 - 2},
        {"--set unused=0", 100, 300},
        {"--declare 'expect brdf_ggx_correlated alpha=gain^2 r0=1'", 0.25, 0.75},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run =
            run_shell("shadecheck table albedo $TMP/gain.c --size 2 -o - %s", cases[i].options);
        expect_exit_status(run, 0);
        g_autoptr(GArray) albedos = tsv_read_column(run.stdout_text, "albedo");
        cr_expect_float_eq(1000 * TSV_CELL(albedos, 0) / cases[i].expected_smooth, 1, 1e-3, "%s",
                           run.stderr_text);
        cr_expect_float_eq(1000 * TSV_CELL(albedos, 2) / cases[i].expected_rough, 1, 1e-3, "%s",
                           run.stderr_text);
    }
    g_auto(command_result_t) missing_axis_run =
        run_shell("shadecheck table albedo $TMP/gain.c -o -");
    expect_exit_status(missing_axis_run, 2);
    expect_contains(missing_axis_run.stderr_text, "--axis");
}

Test(tables, generated_header_compiles_and_contains_table) {
    write_file("use.c", "#include \"2 d.f.g.h\"\n#include <stdio.h>\n"
                        "int main(void) { printf(\"%d %.4f\", TABLE_2_D_F_G_SIZE,\n"
                        "    TABLE_2_D_F_G[0][1][0] + TABLE_2_D_F_G[0][1][1]); }\n");
    g_auto(command_result_t) run = run_shell(
        "cd $TMP && shadecheck table dfg " GGX_ALPHA_1_ARGUMENTS " --size 2 -o '2 d.f.g.h' "
        ">/dev/null && cc -Wall -Wconversion -Werror use.c && ./a.out");
    expect_exit_status(run, 0);
    g_autofree char *expected_output = g_strdup_printf("2 %.4f", 1 - 0.75 * log(1 + 1 / 0.75));
    cr_expect_str_eq(run.stdout_text, expected_output);
}

Test(tables, half_conversion_rounds_to_nearest) {
    cr_expect_eq(half_from_float(1), 0x3c00);
    cr_expect_eq(half_from_float(-2 + 0x1p-12f), 0xc000);
    cr_expect_eq(half_from_float(1 + 0x1p-11f), 0x3c00);
    cr_expect_eq(half_from_float(0x1p-24f), 1);
    cr_expect_eq(half_from_float(1e9f), 0x7bff);
    unsigned mismatch_count = 0;
    for (uint16_t bits = 0; bits < 0x7c00; bits++)
        mismatch_count += half_from_float(half_to_float(bits)) != bits;
    cr_expect_eq(mismatch_count, 0);
}

Test(tables, non_finite_cells_are_inconclusive) {
    write_file("nan.c", "#include <shadecheck.h>\n"
                        "sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) { return (sc_rgb){0.0f / 0}; }\n");
    g_auto(command_result_t) run =
        run_shell("shadecheck table albedo $TMP/nan.c --size 2 -o $TMP/out.dds");
    expect_exit_status(run, 3);
    expect_contains(run.stdout_text, "inconclusive: 4 cells");
}

Test(tables, invalid_arguments_exit_2) {
    const char *const cases[][2] = {
        {"ggx -o -", "needs a kind"},
        {"dgf ggx -o -", "nearest is 'dfg'"},
        {"dfg ggx", "-o FILE"},
        {"dfg ggx -o $TMP/out.png", "ends in .tsv, .h or .dds"},
        {"dfg ggx -o - --size 513", "2 to 512"},
        {"dfg ggx -o - --axis alpha", "nearest is 'alpha_x'"},
        {"dfg ggx -o - --axis alpha_x=rougness", "nearest is 'roughness'"},
        {"dfg ggx -o - --axis r0 --set r0=1", "'r0' is fixed at 1"},
        {"dfg ggx --size 2 -o $TMP/no/such.tsv", "cannot write"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell("shadecheck table %s", cases[i][0]);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, cases[i][1]);
    }
}
