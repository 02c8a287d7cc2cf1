// Tests the declaration parser and the comment scanner.
#include "suite/checks/check.h"
#include "suite/declarations/comment_scanner.h"
#include "suite/subjects/subject.h"
#include "suite/tests/harness.h"

static subject_t *test_subject;

static void create_subject(void) {
    test_subject = subject_create("test", &(subject_options_t){.check_ids = check_get_ids()});
}

static void free_subject(void) {
    subject_free(test_subject);
}

TestSuite(declarations, .init = create_subject, .fini = free_subject,
          .timeout = SUITE_TIMEOUT_SECONDS);

Test(declarations, parses_ranges_lists_and_defaults) {
    cr_assert(comment_scanner_read(&test_subject->parser,
                                   "param a 1 3\n\n# a comment\nparam b 0.01 1 log\r"
                                   "param c 0 1 default=1 // white\r\nparam d=3 1 2",
                                   COMMENT_STYLE_MANIFEST, "m", nullptr));
    const float expected_defaults[] = {2, 0.1f, 1, 3};
    for (int i = 0; i < 4; i++)
        cr_expect_eq(test_subject->contract.params[i].default_value, expected_defaults[i]);
    cr_expect_eq(parameter_from_fraction(&test_subject->contract.params[1], 0), 0.01f);
    cr_expect_eq(parameter_from_fraction(&test_subject->contract.params[3], 0.5), 2);
    cr_expect_eq(test_subject->contract.params[3].line_number, 6);
}

Test(declarations, parses_only_comments_starting_with_marker) {
    cr_assert(comment_scanner_read(&test_subject->parser,
                                   "float a; // shadecheck: param a 0 1\n"
                                   "/**\n * shadecheck: param b 0 1\n */\n"
                                   "// // shadecheck: param off 0 1\n"
                                   "char *s = \"\\\" // shadecheck: param text 0 1\";\n"
                                   "// see shadecheck: it checks this\n"
                                   "// shadecheck sweeps the parameters\n",
                                   COMMENT_STYLE_C, "a.c", nullptr));
    cr_expect_eq(test_subject->contract.param_count, 2);
}

static void reset_and_scan(const char *text, comment_style_t style) {
    free_subject();
    create_subject();
    cr_assert(comment_scanner_read(&test_subject->parser, text, style, "a", nullptr), "%s", text);
}

Test(declarations, accepts_unicode_spaces_and_comment_variants) {
    const char *const texts[] = {
        "//\u00a0shadecheck:\u00a0param\u202fa 0\u20091",
        "//\xa0shadecheck: param a 0 1",
        "// \u200bshadecheck\uff1a\u3000param a 0 1\ufeff",
        "float a; /* gloss */ // shadecheck: param a 0 1",
        "/* one */ /* two\r shadecheck: param a 0 1 */",
        "/*\n*/ /* shadecheck: param a 0 1 */",
        "char q = '\"', r = '\\\"', s = '\"'; // shadecheck: param a 0 1",
        "float a; ///< shadecheck: param a 0 1",
    };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(texts); i++) {
        reset_and_scan(texts[i / 2], i % 2 ? COMMENT_STYLE_C_AND_HASH : COMMENT_STYLE_C);
        cr_expect(test_subject->contract.param_count == 1 &&
                      test_subject->parser.warnings->len == 0,
                  "%s", texts[i / 2]);
    }
}

Test(declarations, warns_about_ignored_declarations) {
    const struct {
        const char *text;
        comment_style_t style;
        guint warning_count;
    } cases[] = {
        {"// shade check: claim lossless", COMMENT_STYLE_C, 1},
        {"// shadechek: clam lossless", COMMENT_STYLE_C, 1},
        {"// - shadecheck: claim lossless", COMMENT_STYLE_C, 1},
        {"/* shadecheck: param a 0 1\n   claim lossless */", COMMENT_STYLE_C, 1},
        {"'''\nshadecheck: claim lossless\n'''", COMMENT_STYLE_PYTHON, 1},
        {"# # shadecheck: claim lossless", COMMENT_STYLE_PYTHON, 0},
        {"// // shadecheck: claim lossless", COMMENT_STYLE_C, 0},
        {"// shadecheck: param a 0 1\n// Allow for the coat.", COMMENT_STYLE_C, 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        reset_and_scan(cases[i].text, cases[i].style);
        cr_expect_eq(test_subject->parser.warnings->len, cases[i].warning_count, "%s",
                     cases[i].text);
    }
}

Test(declarations, errors_report_file_line_and_cause) {
    const char *const cases[][2] = {
        {"shadecheck: parm a 0 1", "nearest is 'param'"},
        {"shadecheck: claim losless", "nearest is 'lossless'"},
        {"shadecheck: param a 0 1 defualt=1", "nearest is 'default'"},
        {"shadecheck: param a 0,5 1", "decimal mark"},
        {"shadecheck: param a 1 0", "above the maximum"},
        {"shadecheck: param a 0 1 log", "above zero"},
        {"shadecheck: param a 0 1 default=2", "outside the range"},
        {"shadecheck: param a 0 inf", "not a finite number"},
        {"shadecheck: param a 0", "expected"},
        {"shadecheck: param a;b 0 1", "not a valid name"},
        {"shadecheck: path $NO_SUCH_VARIABLE", "NO_SUCH_VARIABLE is not set"},
        {"shadecheck: allow energy-gian up-to 1 because so", "nearest is 'energy-gain'"},
        {"shadecheck: allow finite upto 1 because so", "nearest is 'up-to'"},
        {"shadecheck: allow finite up-to 1", "because TEXT"},
        {"shadecheck: allow finite up-to 1 where cos_0 < 1 because so", "nearest is 'cos_"},
        {"shadecheck: claim lossless where cos_o <", "invalid condition at 'cos_o'"},
        {"shadecheck: claim lossless where cos_o < 1 or cos_o > 0", "expected 'and'"},
        {"shadecheck: claim linear metal", "unknown parameter"},
        {"shadecheck: transmits eta=0", "above zero"},
        {"shadecheck: transmits eta=1.5 transport=radience", "nearest is 'radiance'"},
        {"shadecheck: tolerance finite -1", "below zero"},
        {"shadecheck: cflags", "needs a value"},
        {"shadecheck param a 0 1", "starts with 'shadecheck:'"},
        {"shadechek: param a 0 1", "starts with 'shadecheck:'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = nullptr;
        g_autofree char *text = g_strconcat("\r\n// ", cases[i][0], nullptr);
        free_subject();
        create_subject();
        cr_assert(
            !comment_scanner_read(&test_subject->parser, text, COMMENT_STYLE_C, "a.c", &error) ||
                !declaration_parser_finalize(&test_subject->parser, &error),
            "%s", text);
        expect_contains(error->message, "a.c:2: ");
        expect_contains(error->message, cases[i][1]);
    }
}

Test(declarations, override_fixes_value_and_keeps_declared_range) {
    reset_and_scan("param a 1 3", COMMENT_STYLE_MANIFEST);
    cr_assert(contract_override_param(&test_subject->contract, "a=5", nullptr));
    const parameter_t *param = &test_subject->contract.params[0];
    cr_expect(!parameter_is_variable(param));
    cr_expect_eq(param->default_value, 5);
    cr_expect_eq(parameter_from_fraction(param, 0.5), 5);
    cr_expect(param->declared_range[0] == 1 && param->declared_range[1] == 3);
}

Test(declarations, build_and_shader_lines_set_their_own_options) {
    reset_and_scan("path include\nldflags -lz\nsource b.c\nreplace REAL float\n"
                   "texture lut t.raw 2x4 r8 nearest\ndevice gpu\nprecision mediump",
                   COMMENT_STYLE_MANIFEST);
    const build_options_t *build_options = &test_subject->build_options;
    cr_assert(build_options->cflags->len == 2 && build_options->ldflags->len == 1 &&
              build_options->sources->len == 1);
    cr_expect_str_eq(build_options->cflags->pdata[0], "-Iinclude");
    cr_expect_str_eq(build_options->cflags->pdata[1], "-DREAL=float");
    cr_expect_str_eq(build_options->ldflags->pdata[0], "-lz");
    cr_expect_str_eq(build_options->sources->pdata[0], "b.c");
    const shader_options_t *shader_options = &test_subject->shader_options;
    cr_expect(shader_options->use_gpu && shader_options->use_half_precision);
    cr_expect_str_eq(g_hash_table_lookup(shader_options->replacements, "REAL"), "float");
    cr_assert_eq(shader_options->textures->len, 1);
    const texture_declaration_t *texture =
        &g_array_index(shader_options->textures, texture_declaration_t, 0);
    cr_expect(texture->width == 2 && texture->height == 4 && texture->use_nearest_filter);
}

Test(declarations, parameter_count_is_limited) {
    for (int i = 0; i <= MAX_PARAMS; i++) {
        g_autofree char *line = g_strdup_printf("param p%d 0 1", i);
        cr_expect_eq(
            declaration_parser_add_line(&test_subject->parser, line, "a.c", i + 1, nullptr),
            i < MAX_PARAMS);
    }
    cr_expect(
        !declaration_parser_add_line(&test_subject->parser, "param p0 0 2", "a.c", 99, nullptr),
        "declared twice");
    cr_expect(
        declaration_parser_add_line(&test_subject->parser, "param p0 0 2", nullptr, 0, nullptr),
        "replaced by --declare");
}
