// Tests of the plots, HTML and JUnit files that `check` and `report` write.
#include "suite/tests/harness.h"

#include <math.h>

TestSuite(reports, .timeout = SUITE_TIMEOUT_SECONDS);

#define RADIANS_PER_DEGREE (M_PI / 180)
#define INCLUDE_HEADERS "#include <math.h>\n#include <shadecheck.h>\n"
#define EVAL_SOURCE(f)                                                                             \
    "sc_rgb sc_eval(sc_vec3 o, sc_vec3 i) { float f = " f "; return (sc_rgb){f, f, f}; }\n"
#define QUICK_OPTIONS " --effort quick "

enum { COLUMN_COUNT = 3 };

// Returns the first COLUMN_COUNT numbers of each row of `series_name` in a plot's data table.
static GArray *read_series_rows(const char *table_name, const char *series_name) {
    g_auto(command_result_t) cat_run = run_shell("cat $TMP/%s.tsv", table_name);
    g_auto(GStrv) lines = g_strsplit(cat_run.stdout_text, "\n", -1);
    g_autofree char *suffix = g_strconcat("\t", series_name, nullptr);
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(double[COLUMN_COUNT]));
    for (char **line = lines; *line; line++) {
        double row[COLUMN_COUNT];
        char *cursor = *line;
        for (int k = 0; k < COLUMN_COUNT; k++)
            row[k] = g_ascii_strtod(cursor, &cursor);
        if (g_str_has_suffix(*line, suffix))
            g_array_append_vals(rows, row, 1);
    }
    cr_assert_gt(rows->len, 0, "%s has no series '%s'", table_name, series_name);
    return rows;
}

#define FOR_EACH_ROW(row, rows)                                                                    \
    for (const double *row = (void *)(rows)->data; /* NOLINT(bugprone-macro-parentheses) */        \
         (row) < (double *)(void *)(rows)->data + (size_t)COLUMN_COUNT * (rows)->len;              \
         (row) += COLUMN_COUNT)

Test(reports, ggx_albedo_plot_matches_closed_form) {
    g_auto(command_result_t) run =
        run_shell("shadecheck check ggx --only energy-gain --set alpha_y=1 --set r0=1" QUICK_OPTIONS
                  "--plot-axes view,alpha_x --plots $TMP");
    expect_exit_status(run, 0);
    g_autoptr(GArray) curve_rows = read_series_rows("ggx-energy-gain", "alpha_x=1");
    g_autoptr(GArray) map_rows = read_series_rows("ggx-energy-gain-map", "map");
    cr_expect_eq(curve_rows->len, 13);
    FOR_EACH_ROW(row, curve_rows) {
        double mu = cos(row[0] * RADIANS_PER_DEGREE);
        cr_expect_float_eq(row[1], 1 - mu * log1p(1 / mu), 3e-4, "%g at %g°", row[1], row[0]);
    }
    FOR_EACH_ROW(row, map_rows) {
        double mu = cos(row[0] * RADIANS_PER_DEGREE);
        cr_expect(row[1] != 1 || fabs(row[2] + mu * log1p(1 / mu)) < 3e-4, "%g at %g°", row[2],
                  row[0]);
    }
}

// f = (r.o)^n / cos_i, so f(wo, wi) and f(wi, wo) differ by the ratio of the cosines.
Test(reports, phong_reciprocity_plot_matches_closed_form) {
    write_file("phong.c", INCLUDE_HEADERS EVAL_SOURCE(
                              "fmaxf(o.z * i.z - o.x * i.x - o.y * i.y, 0) / fmaxf(i.z, 1e-6f)"));
    g_auto(command_result_t) run =
        run_shell("shadecheck check $TMP/phong.c --only reciprocity --plots $TMP");
    expect_exit_status(run, 1);
    g_autoptr(GArray) map_rows = read_series_rows("phong.c-reciprocity", "map");
    cr_expect_geq(map_rows->len, 19 * 19);
    FOR_EACH_ROW(row, map_rows) {
        double a = cos(row[0] * RADIANS_PER_DEGREE), b = cos(row[1] * RADIANS_PER_DEGREE);
        cr_expect_float_eq(row[2], 1 - fmin(a, b) / fmax(a, b), 1e-3, "%g at %g°, %g°", row[2],
                           row[0], row[1]);
    }
}

// Returns the mean of cos^exponent(theta_i) between two tilts at normal incidence, where theta_i is
// 90 degrees times the tilt. The edge of a region is uniform in the logarithm of the tilt.
static double average_cosine_power(double first_tilt, double last_tilt, double exponent) {
    enum { STEP_COUNT = 1000 };
    double sum = 0;
    for (int i = 0; i < STEP_COUNT; i++) {
        double tilt = first_tilt * pow(last_tilt / first_tilt, (i + 0.5) / STEP_COUNT);
        sum += pow(cos(M_PI / 2 * tilt), exponent);
    }
    return sum / STEP_COUNT;
}

static void expect_cumulative_curve(const char *series_name, double exponent, double tolerance) {
    g_autoptr(GArray) rows = read_series_rows("s.c-sample-density", series_name);
    FOR_EACH_ROW(row, rows) {
        double next_tilt = row[0] < 1 ? row[COLUMN_COUNT] : 1;
        cr_expect_float_eq(row[1], 1 - average_cosine_power(row[0], next_tilt, exponent), tolerance,
                           "%s is %g at tilt %g", series_name, row[1], row[0]);
    }
}

// A cosine sampler has the CDF 1 - cos^2, and a uniform pdf 1 - cos. The pdf is uniform only at
// normal incidence, so that is the view of the plots.
Test(reports, sampler_plots_match_closed_form_and_mark_reported_failure) {
    write_file(
        "s.c", INCLUDE_HEADERS
        "float sc_pdf(sc_vec3 o, sc_vec3 i) {\n"
        "  return i.z > 0 ? 0.31830989f * (o.x == 0 && o.y == 0 ? 0.5f : i.z) : 0; }\n"
        "sc_vec3 sc_direction(sc_vec3 o, sc_vec3 u) { float r = sqrtf(u.x), a = 6.2831853f * u.y;\n"
        "  return (sc_vec3){r * cosf(a), r * sinf(a), sqrtf(1 - u.x)}; }\n");
    g_auto(command_result_t) run = run_shell(
        "shadecheck check $TMP/s.c --only sample-density --json - --plots $TMP" QUICK_OPTIONS);
    expect_exit_status(run, 1);
    expect_cumulative_curve("samples", 2, 1e-4);
    expect_cumulative_curve("pdf", 1, 1e-5);
    g_autoptr(GArray) markers = read_series_rows("s.c-sample-density-sum", "worst region");
    cr_expect_float_eq(g_array_index(markers, double, 1), get_worst_value(&run, "sample-density"),
                       3e-4);
}

// The stored result has the same sampler and uniform pdf, in bins of 5 degrees of the light angle.
Test(reports, stored_light_angle_histograms_are_plotted) {
    g_auto(command_result_t) run =
        run_shell("shadecheck report " STORED_DIRECTORY "v1/sampler_histogram.json --plots $TMP");
    expect_exit_status(run, 1);
    g_autoptr(GArray) rows = read_series_rows("uniform_pdf.c-sample-density", "pdf");
    cr_expect_eq(rows->len, 18);
    FOR_EACH_ROW(row, rows) {
        cr_expect_float_eq(row[1], 1 - cos((row[0] + 2.5) * RADIANS_PER_DEGREE), 1e-5);
    }
}

Test(reports, lobe_narrower_than_bin_has_no_density_difference) {
    g_auto(command_result_t) run =
        run_shell("shadecheck check ggx --only sample-density --set alpha_x=0.002 "
                  "--set alpha_y=0.002 --plots $TMP" QUICK_OPTIONS);
    expect_exit_status(run, 0);
    g_autoptr(GArray) map_rows = read_series_rows("ggx-sample-density-difference", "map");
    FOR_EACH_ROW(row, map_rows) {
        cr_expect_lt(fabs(row[2]), 5e-4, "%g at %g°, %g°", row[2], row[0], row[1]);
    }
}

Test(reports, glass_without_eval_plots_total_internal_reflection) {
    g_auto(command_result_t) run = run_shell("shadecheck check " SUBJECTS_DIRECTORY
                                             "correct/smooth_glass.c --set eta=1.5" QUICK_OPTIONS
                                             "--plots $TMP --html $TMP/page.html");
    expect_exit_status(run, 0);
    g_autoptr(GArray) internal_rows = read_series_rows("smooth_glass.c-fresnel", "F, from inside");
    FOR_EACH_ROW(row, internal_rows) {
        cr_expect_eq(row[1] == 1, row[0] > asin(1 / 1.5) / RADIANS_PER_DEGREE, "%g at %g°", row[1],
                     row[0]);
    }
}

Test(reports, expected_fresnel_is_plotted_per_channel) {
    write_file("f.c",
               INCLUDE_HEADERS "// shadecheck: expect schlick r0=0.5,0.5,0.25\n"
                               "sc_rgb sc_fresnel(float c) { float f = 0.5f + powf(1 - c, 5) / 2; "
                               "return (sc_rgb){f, f, f}; }\n");
    g_auto(command_result_t) run =
        run_shell("shadecheck check $TMP/f.c --only fresnel" QUICK_OPTIONS "--plots $TMP");
    expect_exit_status(run, 0);
    g_autoptr(GArray) actual_rows = read_series_rows("f.c-fresnel", "blue"),
                      expected_rows = read_series_rows("f.c-fresnel", "expected blue");
    cr_expect_float_eq(g_array_index(actual_rows, double, 1), 0.5, 1e-5);
    cr_expect_float_eq(g_array_index(expected_rows, double, 1), 0.25, 1e-5);
}

Test(reports, merged_report_is_identical_for_any_job_count) {
    g_auto(command_result_t) run = run_shell(
        "cd $TMP && cp -r $OLDPWD/suite/examples . && only='--only "
        "reciprocity,energy-gain" QUICK_OPTIONS "'\n"
        "all() { echo --plots $1 --json $1/r.json --html $1/r.html --junit $1/r.xml; }\n"
        "shadecheck check examples/plastic.c lambert $only --jobs 1 $(all whole) >whole.txt\n"
        "shadecheck check examples/plastic.c $only --jobs 3 --json a.json >/dev/null\n"
        "shadecheck check lambert $only --jobs 3 --json b.json >/dev/null\n"
        "shadecheck report a.json b.json $(all merged) >merged.txt\n"
        "test $? = 1 && diff whole.txt merged.txt && diff -rq -x '*-cases.*' whole merged &&\n"
        "cd merged && rm overlay-energy-gain.svg && gnuplot overlay-energy-gain.gp &&\n"
        "cmp overlay-energy-gain.svg ../whole/overlay-energy-gain.svg && cat r.html");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "class=\"matrix\"");
    expect_contains(run.stdout_text, "shadecheck eval examples/plastic.c --set roughness=");
    expect_contains(run.stdout_text, "data:image/png");
    cr_expect_lt(strlen(run.stdout_text), 2000000);
}

Test(reports, skipped_checks_collapse_unless_requested) {
    const struct {
        const char *arguments;
        bool is_collapsed;
    } cases[] = {{"check $TMP/a.c --json $TMP/a.json" QUICK_OPTIONS, true},
                 {"report $TMP/a.json", true},
                 {"report $TMP/a.json --show-skipped", false},
                 {"check $TMP/a.c --show-skipped" QUICK_OPTIONS, false},
                 {"check $TMP/a.c --only finite,support,pdf-mass" QUICK_OPTIONS, false}};
    write_file("a.c", INCLUDE_HEADERS EVAL_SOURCE("o.z > 0 && i.z > 0 ? 0.1f : 0"));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell("shadecheck %s", cases[i].arguments);
        expect_exit_status(run, 0);
        bool has_summary = strstr(run.stdout_text, " checks; --show-skipped lists them\n");
        bool has_reason = strstr(run.stdout_text, "skip  support         to check it, ");
        cr_expect(has_summary == cases[i].is_collapsed && has_reason != cases[i].is_collapsed,
                  "%s:\n%s", cases[i].arguments, run.stdout_text);
    }
}

Test(reports, plot_axes_and_format_options_apply) {
    g_auto(command_result_t) run = run_shell(
        "cd $TMP && shadecheck check ggx --only energy-gain --plot-axes r0,alpha_y" QUICK_OPTIONS
        "--json r.json --plots png --plot-format PNG >/dev/null &&\n"
        "shadecheck report r.json --plot-axes azimuth --plots pdf --plot-format pdf >/dev/null &&\n"
        "head -qn 1 png/ggx-energy-gain-map.tsv pdf/ggx-energy-gain.tsv &&\n"
        "head -qc 4 png/ggx-energy-gain.png pdf/ggx-energy-gain.pdf");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text,
                    "r0\talpha_y\talbedo − 1\tseries\nview azimuth φo (degrees)\t");
    expect_contains(run.stdout_text, "\x89PNG%PDF");
    g_auto(command_result_t) invalid_axis_run =
        run_shell("shadecheck report $TMP/r.json --plot-axes view,alpha_z");
    expect_exit_status(invalid_axis_run, 2);
    expect_contains(invalid_axis_run.stderr_text, "nearest is 'alpha_");
}

Test(reports, untrusted_text_is_escaped) {
    const char *name = "=\"`touch run`'\n<b>&x;]]>\t\x01\xff%s日本.c";
    write_file(name, INCLUDE_HEADERS EVAL_SOURCE("0.4f + 0 * o.z * i.z"));
    g_auto(command_result_t) run = run_shell(
        "cd $TMP && shadecheck check ./=*.c lambert --only energy-gain --declare 'allow "
        "energy-gain "
        "up-to 1 because </td><script>\"`touch run`\" & Ж\x02'" QUICK_OPTIONS
        "--plots out --html out/r.html --junit out/r.xml >/dev/null && cd out &&\n"
        "gnuplot ./*.gp && test ! -e run && xmllint --noout ./*.svg r.xml &&\n"
        "! grep -l '<b>\\|<script' r.html r.xml ./*.svg &&\n"
        "awk -F '\t' 'NF != 3 { exit 1 }' overlay-energy-gain.tsv && sed -n 2p "
        "overlay-energy-gain.tsv &&\n"
        "xmllint --xpath 'string(//testcase/@classname)' r.xml &&\n"
        "xmllint --xpath 'string(//system-out)' r.xml && grep -h '<text' overlay-energy-gain.svg");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "\t\"'=\"\"`touch run`' <b>&x;]]>  �%s日本.c\"\n");
    expect_contains(run.stdout_text, "\n=\"`touch run`' <b>&x;]]>  �%s日本.c");
    expect_contains(run.stdout_text, "because </td><script>\"`touch run`\" & Ж");
    expect_contains(run.stdout_text, ">=\"`touch run`' &lt;b>&amp;x;]] >  �%s日本.c<");
}

Test(reports, junit_encodes_each_status) {
    write_file("a/x.c", INCLUDE_HEADERS EVAL_SOURCE("0.4f * o.z + 0 * i.z"));
    write_file("b/x.c", INCLUDE_HEADERS EVAL_SOURCE("NAN * o.z * i.z"));
    g_auto(command_result_t) run = run_shell(
        "cd $TMP && shadecheck check a/x.c b/x.c absent.c --declare 'allow energy-gain up-to "
        "1 because "
        "so' --only finite,reciprocity,energy-gain,isotropy" QUICK_OPTIONS "--junit - >r.xml\n"
        "xmllint --xpath '//testcase/@classname | //testcase/@name | //failure/@type | "
        "//error/@type |"
        "//system-out[contains(., \"allowed, because so\")]/../@time | /*/@*' r.xml | tr -d "
        "'\"\\n'");
    expect_contains(
        run.stdout_text,
        "classname=a/x.c name=reciprocity type=fail classname=a/x.c name=energy-gain time=0");
    expect_contains(run.stdout_text, "classname=b/x.c name=energy-gain type=inconclusive");
    expect_contains(run.stdout_text, "classname=absent.c name=load type=error");
    expect_contains(run.stdout_text, "tests=9 failures=2 errors=2");
}

Test(reports, zero_non_finite_and_crashing_subjects_are_plotted) {
    write_file("x.c", INCLUDE_HEADERS
               "// shadecheck: param k 0 1\nfloat k;\n" EVAL_SOURCE("VALUE + 0 * o.z * i.z"));
    const char *const cases[][2] = {{"0", "x.c: energy conservation"},
                                    {"NAN", "no finite value"},
                                    {"INFINITY", "no finite value"},
                                    {"-1e37f*k", "non-negative, case by case"},
                                    {"(k>0.9f?*(volatile float*)0:0)", "runs, case by case"},
                                    // Only the plot grid evaluates k = 0.2.
                                    {"(k==0.2f?*(volatile float*)0:0)", "some are missing"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell(
            "shadecheck check $TMP/x.c --declare 'define VALUE=%s' --html -" QUICK_OPTIONS,
            cases[i][0]);
        cr_expect(run.exit_status == 1 || run.exit_status == 3, "%s: %s", cases[i][0],
                  run.stderr_text);
        cr_expect(strstr(run.stdout_text, cases[i][1]), "%s: no '%s'", cases[i][0], cases[i][1]);
    }
}

Test(reports, output_failure_preserves_verdict_and_existing_files) {
    write_file("broken/gnuplot", "#!/bin/sh\necho 'no terminal' >&2; exit 1\n");
    write_file("out/lambert-energy-gain.svg", "earlier");
    write_file("r.xml", "earlier");
    const char *const cases[][3] = {
        {"PATH=/absent", "--plots out --html r.html", "plots need gnuplot"},
        {"PATH=$TMP/broken", "--plots out", "gnuplot failed: no terminal"},
        {"", "--json /dev/full", "/dev/full: No space left"},
        {"trap '' XFSZ; ulimit -f 0;", "--junit r.xml", "cannot write r.xml: File too large\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run =
            run_shell("cd $TMP; chmod +x broken/*; %s $SHADECHECK check lambert "
                      "--only energy-gain" QUICK_OPTIONS "%s",
                      cases[i][0], cases[i][1]);
        expect_exit_status(run, 2);
        expect_contains(run.stdout_text, "lambert: PASS");
        expect_contains(run.stderr_text, cases[i][2]);
    }
    g_auto(command_result_t) leftover_run =
        run_shell("cd $TMP; cat out/* r.xml*; grep -c 'plots are missing' r.html");
    cr_expect_str_eq(leftover_run.stdout_text, "earlierearlier1\n");
}

Test(reports, output_follows_dangling_symlinks) {
    g_auto(command_result_t) run =
        run_shell("cd $TMP; mkdir out; ln -s $TMP/out/link a.json; ln -s b.json out/link; "
                  "shadecheck check lambert --only finite" QUICK_OPTIONS "--json a.json && "
                  "test -L a.json && test -L out/link && test -s out/b.json");
    expect_exit_status(run, 0);
}

Test(reports, invalid_outputs_are_rejected_before_run) {
    write_file("file", "");
    const char *const cases[][2] = {
        {"--html no/such.html", "cannot write no/such.html: No such file or directory\n"},
        {"--junit file/r.xml", "cannot write file/r.xml: Not a directory\n"},
        {"--json .", "cannot write .: Is a directory\n"},
        {"--plots file", "cannot write file: Not a directory\n"},
        {"--html mine.c", "name of a subject"},
        {"--html saved.json", "name of a saved result"},
        {"--json - --html -", "cannot both"},
        {"--plot-format jpg", "plot format"},
        {"--plot-axes view,view", "two different"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run =
            run_shell("cd $TMP; shadecheck check lambert %s", cases[i][0]);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, cases[i][1]);
        cr_expect_str_empty(run.stdout_text);
    }
}

Test(reports, corrupt_result_error_reports_file_and_field) {
    g_auto(command_result_t) setup_run =
        run_shell("shadecheck check lambert --only energy-gain --json $TMP/r.json" QUICK_OPTIONS);
    expect_exit_status(setup_run, 0);
    const char *const cases[][2] = {{"s/\"stops\": \\[/&99, /", "'stops'"},
                                    {"s/\"values\": \\[/&1, /", "'values'"},
                                    {"s/\"lit\": \"/&AAAA/", "'lit'"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell(
            "cd $TMP; sed '%s' r.json >bad.json; shadecheck report r.json bad.json", cases[i][0]);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, "bad.json");
        expect_contains(run.stderr_text, cases[i][1]);
    }
}
