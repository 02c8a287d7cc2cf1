// Tests the MERL and RGL loaders, on generated files and, if available, on published measurements.
#include "suite/numerics/color_batch.h"
#include "suite/tests/harness.h"

#include <math.h>

TestSuite(measurements, .timeout = SUITE_TIMEOUT_SECONDS);

static void generate_measurement(const char *format, const char *name) {
    g_auto(command_result_t) run =
        run_shell("$PYTHON " SUBJECTS_DIRECTORY "make_measurement.py %s $TMP/%s", format, name);
    expect_exit_status(run, 0);
}

// Asserts that the first line of `eval` output equals `expected` within `tolerance`.
static void expect_color(const char *name, const double wo[VEC3_SIZE], const double wi[VEC3_SIZE],
                         const double expected[CHANNEL_COUNT], double tolerance) {
    g_auto(command_result_t) run =
        run_shell("shadecheck eval $TMP/%s --wo %.9f,%.9f,%.9f --wi %.9f,%.9f,%.9f", name, wo[0],
                  wo[1], wo[2], wi[0], wi[1], wi[2]);
    char *cursor = strchr(run.stdout_text, ')');
    cr_assert(cursor, "%s", run.stderr_text);
    for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
        double value = g_ascii_strtod(cursor + 1, &cursor);
        cr_expect_float_eq(value, expected[channel], tolerance, "%s: %s", name, run.stdout_text);
    }
}

static void rotate_2d(double *a, double *b, double angle) {
    double rotated_a = *a * cos(angle) - *b * sin(angle);
    *b = *a * sin(angle) + *b * cos(angle);
    *a = rotated_a;
}

Test(measurements, merl_indexing_matches_layout) {
    generate_measurement("merl", "a.binary");
    const double radians_per_degree = G_PI / 180,
                 cells[][3] = {{3, 70, 10}, {40, 20, 135}, {75, 5, 91}};
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++) {
        double directions[2][VEC3_SIZE];
        for (int k = 0; k < 2; k++) { // rotate +Z by the angles of Rusinkiewicz (1998)
            double *w = memcpy(directions[k], (double[]){0, 0, 1}, sizeof *directions);
            rotate_2d(&w[2], &w[0], (cells[i][1] + 0.5) * radians_per_degree);
            rotate_2d(&w[0], &w[1], (cells[i][2] + 0.5 + 180 * k) * radians_per_degree);
            rotate_2d(&w[2], &w[0], pow(cells[i][0] + 0.5, 2) / 90 * radians_per_degree);
            rotate_2d(&w[0], &w[1], 2.0 * (double)i);
        }
        const double expected[] = {cells[i][0] / 1000, cells[i][1] / 1000, cells[i][2] / 1000};
        expect_color("a.binary", directions[i % 2], directions[1 - i % 2], expected, 1e-6);
    }
}

Test(measurements, merl_export_round_trips) {
    g_auto(command_result_t) run = run_shell(
        "shadecheck table merl suite/examples/ggx.c --set roughness=0.6 -o $TMP/a.binary >&2 && "
        "shadecheck check $TMP/a.binary --effort quick --json - --declare "
        "'expect brdf_ggx_correlated alpha=0.36 r0=0.9 within=0.02' --only "
        "reference,reciprocity,energy-gain");
    expect_exit_status(run, 0);
    cr_expect_gt(get_worst_value(&run, "reference"), 1e-4, "cells are constant, and GGX is not");
    g_auto(command_result_t) wrong_extension_run =
        run_shell("shadecheck table merl ggx -o $TMP/a.c");
    expect_exit_status(wrong_extension_run, 2);
}

Test(measurements, every_rgl_variant_evaluates_correctly) {
    const char *const formats[] = {"rgb", "spectral", "full", "half", "quarter"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        generate_measurement(formats[i], "a.bsdf");
        for (int octant = 1; octant < 8; octant += 2) {
            double phi = octant * G_PI / 4, gray = 0.8 / G_PI * (i < 2 ? 1 : 1.1);
            expect_color("a.bsdf", (double[]){0.5 * cos(phi), 0.5 * sin(phi), sqrt(0.75)},
                         (double[]){0.36, 0.48, 0.8},
                         (double[]){0.2 * gray, 0.5 * gray, 0.8 * gray}, 5e-4);
        }
    }
    g_auto(command_result_t) run =
        run_shell("shadecheck check $TMP/a.bsdf --effort quick --json -");
    cr_expect_str_eq(get_check_status(&run, "sample-density"), "pass");
    cr_expect_str_eq(get_check_status(&run, "sample-albedo"), "pass");
    cr_expect_str_eq(get_check_status(&run, "reciprocity"), "fail");
}

Test(measurements, corrupt_file_is_rejected) {
    generate_measurement("rgb", "good");
    const char *const cases[][3] = {
        {"binary", ":", "truncated MERL file"},
        {"binary", "printf 'Z\\0\\0\\0Z\\0\\0\\0\\264\\0\\0\\0'", "truncated MERL file"},
        {"binary", "printf '\\377\\377\\377\\177ZZZZZZZZ'", "got 2147483647"},
        {"bsdf", "echo '<html>'", "expected the signature"},
        {"bsdf", "head -c 15 good", "truncated tensor header: expected 18 bytes, got 15"},
        {"bsdf", "head -c 30 good", "truncated field table"},
        {"bsdf", "head -c 9000 good", "'luminance' extends past the end"},
        {"bsdf", "head -c 14 good; printf '\\377\\377\\377\\377'", "declares 4294967295 fields"},
        {"bsdf",
         "head -c 42 good; printf '\\377\\377\\377\\377\\377\\377\\377\\377'; tail -c +51 good",
         "extends past the end"},
        {"bsdf", "sed s/sigma/sigmo/ good", "no field 'sigma'"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell("cd $TMP; { %s; } >a.%s; shadecheck check a.%s",
                                                 cases[i][1], cases[i][0], cases[i][0]);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, cases[i][2]);
    }
}

// The expected values were computed with the loader of the database's authors.
Test(measurements, published_rgl_files_match_known_values) {
    if (!g_getenv("SHADECHECK_MEASURED"))
        cr_skip_test("SHADECHECK_MEASURED is not set to a directory of RGL files");
    const struct {
        const char *name;
        double albedo, reciprocity;
    } files[] = {{"paper_white", 0.994, 0.027},
                 {"cc_ibiza_sunset", 0.474, 0.247},
                 {"satin_rosaline", 1.154, 0.032},
                 {"vch_golden_yellow", 0.522, 0.190}};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_auto(command_result_t) run =
            run_shell("shadecheck check \"$SHADECHECK_MEASURED/%s_rgb.bsdf\" --json - "
                      "--only energy-gain,reciprocity",
                      files[i].name);
        cr_expect_float_eq(1 + get_worst_value(&run, "energy-gain"), files[i].albedo, 0.003);
        cr_expect_float_eq(get_worst_value(&run, "reciprocity") / files[i].reciprocity, 1, 0.1,
                           "%s", files[i].name);
    }
}
