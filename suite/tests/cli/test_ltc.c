// Tests `table ltc`: the fit, the error report, the file layout and the reader.
#include "reference/distributions.h"
#include "reference/quantities.h"
#include "suite/numerics/half.h"
#include "suite/tests/tsv.h"

TestSuite(ltc, .timeout = SUITE_TIMEOUT_SECONDS);

typedef struct {
    double mean_error, percentile_99, max_error, magnitude_error;
} error_statistics_t;

// Parses the numbers that follow the first occurrence of `label` in `report`.
static error_statistics_t parse_error_statistics(const char *report, const char *label) {
    char *cursor = (char *)strstr(report, label); // g_ascii_strtod takes a non-const end pointer
    cr_assert(cursor, "no '%s' in:\n%s", label, report);
    double numbers[4];
    cursor += strlen(label);
    for (int k = 0; k < 4; k++)
        numbers[k] = g_ascii_strtod(cursor, &cursor);
    return (error_statistics_t){numbers[0], numbers[1], numbers[2], numbers[3]};
}

static double get_cell(const command_result_t *run, const char *name, size_t row) {
    g_autoptr(GArray) column = tsv_read_column(run->stdout_text, name);
    return TSV_CELL(column, row);
}

Test(ltc, fit_recovers_known_ltc) {
    enum { TABLE_SIZE = 8 };
    const double skews[] = {0, 0.3, 1};
    for (size_t k = 0; k < G_N_ELEMENTS(skews); k++) {
        g_auto(command_result_t) run = run_shell("shadecheck table ltc " SUBJECTS_DIRECTORY
                                                 "one_ltc.c --set lean=%g --size %d "
                                                 "-o -",
                                                 skews[k], TABLE_SIZE);
        expect_exit_status(run, 0);
        for (size_t i = 0; i < (size_t)TABLE_SIZE * TABLE_SIZE; i++) {
            double sin_theta = sin(acos(get_cell(&run, "cos_o", i)));
            double width = 0.02 + 1.48 * (double)(i % TABLE_SIZE) / (TABLE_SIZE - 1);
            cr_expect_float_eq(get_cell(&run, "inv00", i), 1 - sin_theta * sin_theta / 2, 1e-4);
            cr_expect_float_eq(get_cell(&run, "inv02", i), 0.6 * sin_theta, 1e-4);
            cr_expect_float_eq(get_cell(&run, "inv20", i), -skews[k] * sin_theta * width, 1e-4);
            cr_expect_float_eq(get_cell(&run, "inv22", i), width, 1e-4);
            cr_expect_float_eq(get_cell(&run, "magnitude", i), 0.8, 1e-4);
        }
    }
}

static double compute_reference_albedo(double alpha, double cos_o) {
    const ref_quantity *albedo = REF(albedo_ggx_correlated);
    double arguments[REF_MAX_PARAMETERS];
    ref_error error;
    cr_assert(ref_bind(albedo, 1, (const char *const[]){"alpha"}, &alpha, arguments, &error));
    ref_vec3 wo = ref_spherical(acos(cos_o), 0);
    return ref_roughly(albedo, arguments, wo, wo);
}

// Integrates with the midpoint rule over the sphere, in double precision.
static double integrate_l1_error(const ref_matrix *inverse, double magnitude, double alpha,
                                 double cos_o) {
    enum { STEP_COUNT = 300 };
    double ggx_parameters[REF_MAX_PARAMETERS], albedo = 0, l1_distance = 0;
    ref_error error;
    cr_assert(ref_bind(REF(brdf_ggx_correlated), 2, (const char *const[]){"alpha", "r0"},
                       (const double[]){alpha, 1}, ggx_parameters, &error));
    for (int i = 0; i < STEP_COUNT; i++) {
        for (int j = 0; j < STEP_COUNT; j++) {
            double theta = M_PI * (i + 0.5) / STEP_COUNT;
            ref_vec3 wi = ref_spherical(theta, M_PI * (j + 0.5) / STEP_COUNT);
            double value =
                REF(brdf_ggx_correlated)->at(ggx_parameters, ref_spherical(acos(cos_o), 0), wi) *
                fmax(wi.z, 0);
            albedo += value * sin(theta);
            l1_distance += fabs(value - magnitude * ref_ltc_density(inverse, wi)) * sin(theta);
        }
    }
    return l1_distance / albedo;
}

Test(ltc, reported_error_and_magnitude_match_reference) {
    g_auto(command_result_t) run = run_shell("shadecheck table ltc ggx --size 6 -o -");
    expect_exit_status(run, 0);
    for (size_t i = 0; i < 36; i++) {
        double alpha = get_cell(&run, "alpha", i), cos_o = get_cell(&run, "cos_o", i);
        double magnitude = get_cell(&run, "magnitude", i);
        cr_expect_float_eq(magnitude, compute_reference_albedo(alpha, cos_o), 5e-4);
        if (alpha < 0.1 || cos_o < 0.1)
            continue; // the midpoint rule does not resolve these lobes
        ref_matrix inverse = {{{get_cell(&run, "inv00", i), 0, get_cell(&run, "inv02", i)},
                               {0, 1, 0},
                               {get_cell(&run, "inv20", i), 0, get_cell(&run, "inv22", i)}}};
        cr_expect_float_eq(get_cell(&run, "error", i),
                           integrate_l1_error(&inverse, magnitude, alpha, cos_o), 4e-3);
    }
}

Test(ltc, textures_match_published_layout) {
    enum { TABLE_SIZE = 5, DDS_HEADER_SIZE = 128 };
    const char *const channels[] = {"inv00",     "inv20",   "inv02", "inv22",
                                    "magnitude", "fresnel", nullptr, "sphere"};
    g_auto(command_result_t) run =
        run_shell("shadecheck table ltc ggx --size %d -o $TMP/t_1.dds -o -", TABLE_SIZE);
    g_auto(command_result_t) dump_run =
        run_shell("for k in 1 2; do od -An -v -tu2 -j%d $TMP/t_$k.dds; done", DDS_HEADER_SIZE);
    char *cursor = dump_run.stdout_text;
    for (size_t i = 0; i < (size_t)8 * TABLE_SIZE * TABLE_SIZE; i++) {
        size_t texel = i / 4 % ((size_t)TABLE_SIZE * TABLE_SIZE);
        const char *name = channels[i % 4 + (i < (size_t)4 * TABLE_SIZE * TABLE_SIZE ? 0 : 4)];
        float stored_value = half_to_float((uint16_t)strtoul(cursor, &cursor, 10));
        cr_expect_eq(stored_value, name ? (float)get_cell(&run, name, texel) : 0, "%zu", i);
    }
    // At normal incidence the lobe is axisymmetric. A hemispherical light has the form factor (1 +
    // z) / 2.
    cr_expect_eq(get_cell(&run, "inv00", 3), 1);
    cr_expect_eq(get_cell(&run, "inv02", 3), 0);
    cr_expect_float_eq(get_cell(&run, "sphere", TABLE_SIZE * (TABLE_SIZE - 1) + 1), 0.25, 1e-3);
    // A mirror's half vector is the normal.
    cr_expect_float_eq(get_cell(&run, "fresnel", (size_t)3 * TABLE_SIZE), pow(9.0 / 16, 5), 1e-3);
}

Test(ltc, reloaded_table_has_same_error_as_fit) {
    g_auto(command_result_t) fit_run =
        run_shell("shadecheck table ltc ggx --size 6 -o $TMP/t.dds -o $TMP/t.tsv && "
                  "{ printf '\\357\\273\\277'; sed 's/$/\\r\\n/' $TMP/t.tsv; } "
                  ">$TMP/saved.TSV");
    const char *const names[] = {"t.dds", "t.tsv", "saved.TSV"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_auto(command_result_t) run =
            run_shell("shadecheck table ltc ggx --jobs 3 --judge $TMP/%s", names[i]);
        expect_exit_status(run, 0);
        cr_expect_str_eq(strstr(run.stdout_text, "at the cells"),
                         strstr(fit_run.stdout_text, "at the cells"));
    }
    g_auto(command_result_t) lambert_run =
        run_shell("shadecheck table ltc lambert --set rho=1 --judge $TMP/t.tsv");
    expect_exit_status(lambert_run, 1);
    expect_contains(lambert_run.stdout_text, "does not fit");
}

Test(ltc, corrupt_table_is_rejected) {
    const char *const cases[][3] = {
        {"head -n 9 t.tsv >bad.tsv", "bad.tsv", "not a square table"},
        {": >bad.tsv", "bad.tsv", "must name the columns"},
        {"sed s/inv20/other/ t.tsv >bad.tsv", "bad.tsv", "no column 'inv20'"},
        {"sed '3s/^0/x/' t.tsv >bad.tsv", "bad.tsv", "row 2"},
        {"sed '2{h;d};5G' t.tsv >bad.tsv", "bad.tsv", "expected alpha"},
        {"cp t.dds alone.dds", "alone.dds", "alone_2.dds"},
        {"head -c 150 t.dds >cut.dds", "cut.dds", "bytes of texels"},
        {":", "t.h", "read from .tsv or .dds"},
    };
    g_auto(command_result_t) setup_run =
        run_shell("cd $TMP && shadecheck table ltc ggx --size 3 -o t.dds -o t.tsv");
    expect_exit_status(setup_run, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell(
            "cd $TMP && %s && shadecheck table ltc ggx --judge %s", cases[i][0], cases[i][1]);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, cases[i][2]);
    }
}

Test(ltc, multi_lobe_and_anisotropic_subjects_are_reported) {
    const char *const fittable_models[] = {"beckmann", "ward", "phong --set kd=0", "lambert"};
    for (size_t i = 0; i < G_N_ELEMENTS(fittable_models); i++) {
        g_auto(command_result_t) run =
            run_shell("shadecheck table ltc %s --size 8 -o $TMP/t.tsv", fittable_models[i]);
        expect_exit_status(run, 0);
    }
    g_auto(command_result_t) two_lobe_run =
        run_shell("shadecheck table ltc phong --size 16 -o $TMP/t.tsv");
    expect_exit_status(two_lobe_run, 1);
    expect_contains(two_lobe_run.stdout_text, "one LTC cannot fit");
    g_auto(command_result_t) anisotropic_run =
        run_shell("shadecheck table ltc ggx --axis alpha_x --size 4 -o $TMP/t.tsv");
    expect_exit_status(anisotropic_run, 1);
    expect_contains(anisotropic_run.stdout_text, "not isotropic");
}

Test(ltc, plots_include_error_maps_and_worst_lobes) {
    g_auto(command_result_t) run = run_shell(
        "cd $TMP && shadecheck table ltc ggx --size 5 -o t.tsv --plots p >/dev/null && ls p");
    expect_contains(run.stdout_text, "ggx-fitted-error.svg");
    expect_contains(run.stdout_text, "ggx-fitted-halfway.svg");
    expect_contains(run.stdout_text, "ggx-fitted-worst-3.svg");
}

Test(ltc, ggx_fit_error_is_below_published_table) {
    const char *published_directory = g_getenv("SHADECHECK_LTC");
    if (!published_directory)
        cr_skip_test(
            "set SHADECHECK_LTC to the directory of the published ltc_1.dds and ltc_2.dds");
    g_auto(command_result_t) run = run_shell(
        "shadecheck table ltc ggx -o $TMP/ltc_1.dds --judge \"$SHADECHECK_LTC/ltc_1.dds\" && "
        "cmp -n 128 $TMP/ltc_1.dds \"$SHADECHECK_LTC/ltc_1.dds\"");
    expect_exit_status(run, 0);
    // The fitted table is also named ltc_1.dds, so search for the whole path.
    g_autofree char *published_heading = g_strdup_printf("  %s/ltc_1.dds\n", published_directory);
    const char *published_report = strstr(run.stdout_text, published_heading);
    cr_assert(published_report, "no '%s' in:\n%s", published_heading, run.stdout_text);
    error_statistics_t fitted_errors = parse_error_statistics(run.stdout_text, "at the cells");
    error_statistics_t published_errors = parse_error_statistics(published_report, "at the cells");
    cr_expect_lt(fitted_errors.mean_error, published_errors.mean_error);
    cr_expect_leq(fitted_errors.max_error, published_errors.max_error / 2);
    cr_expect_lt(fitted_errors.magnitude_error, 0.002);
    fitted_errors = parse_error_statistics(run.stdout_text, "halfway between");
    published_errors = parse_error_statistics(published_report, "halfway between");
    cr_expect_leq(fitted_errors.mean_error, published_errors.mean_error);
    cr_expect_leq(fitted_errors.max_error, published_errors.max_error);
}
