// Tests `render` against radiances that follow from the documented scene.
#include "suite/tests/harness.h"

#include <math.h>
#include <png.h>

TestSuite(render, .timeout = SUITE_TIMEOUT_SECONDS);

enum { IMAGE_SIZE = 65, IMAGE_CENTER = IMAGE_SIZE / 2 };

typedef struct {
    guint8 pixels[IMAGE_SIZE][IMAGE_SIZE][3];
} rgb_image_t;

static rgb_image_t render_image(const char *arguments) {
    g_auto(command_result_t) run =
        run_shell("shadecheck render %s --size %d -o $TMP/x.png", arguments, IMAGE_SIZE);
    expect_exit_status(run, 0);
    g_autofree char *path = g_build_filename(g_getenv("TMP"), "x.png", nullptr);
    png_image png = {.version = PNG_IMAGE_VERSION};
    rgb_image_t image;
    cr_assert(png_image_begin_read_from_file(&png, path));
    cr_assert(png.width == IMAGE_SIZE && png.height == IMAGE_SIZE && png.format == PNG_FORMAT_RGB);
    cr_assert(png_image_finish_read(&png, nullptr, &image, 0, nullptr));
    return image;
}

static double get_radiance(const rgb_image_t *image, int row, int column) {
    return pow((image->pixels[row][column][1] / 255.0 + 0.055) / 1.055, 2.4);
}

static int count_distinct_levels(const rgb_image_t *image) {
    bool is_present[256] = {};
    int level_count = 0;
    for (int i = 0; i < IMAGE_SIZE * IMAGE_SIZE; i++) {
        level_count += !is_present[image->pixels[i / IMAGE_SIZE][i % IMAGE_SIZE][1]];
        is_present[image->pixels[i / IMAGE_SIZE][i % IMAGE_SIZE][1]] = true;
    }
    return level_count;
}

// At the image center, the position and the normal are both (0, 0, 1).
Test(render, lights_obey_cosine_and_inverse_square_laws) {
    const struct {
        const char *light;
        double irradiance;
    } cases[] = {{"ambient", 0.12 * M_PI},
                 {"directional", 2.4 * 0.5 / sqrt(0.97)},
                 {"point", 4 * 0.2 / pow(6.44, 1.5)},
                 {"spot", 18 * 2.2 / pow(8.04, 1.5)}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *arguments =
            g_strconcat("lambert --set rho=0.8 --light ", cases[i].light, nullptr);
        rgb_image_t image = render_image(arguments);
        double expected = 0.8 / M_PI * cases[i].irradiance;
        cr_expect_float_eq(get_radiance(&image, IMAGE_CENTER, IMAGE_CENTER), expected,
                           0.03 * expected, "%s", cases[i].light);
    }
}

Test(render, furnace_image_matches_albedo) {
    rgb_image_t lambert_image = render_image("lambert --set rho=1 --light furnace");
    rgb_image_t glass_image =
        render_image(SUBJECTS_DIRECTORY "correct/smooth_glass.c --light furnace");
    rgb_image_t ggx_image =
        render_image("ggx --set alpha_x=1 --set alpha_y=1 --set r0=1 --light furnace");
    cr_expect_eq(count_distinct_levels(&lambert_image), 1);
    cr_expect_leq(count_distinct_levels(&glass_image), 2);
    cr_expect_float_eq(get_radiance(&ggx_image, IMAGE_CENTER, IMAGE_CENTER) /
                           get_radiance(&ggx_image, 0, 0),
                       1 - M_LN2, 0.01);
}

// Four segments give an octahedron with four visible faces. The highlight lies inside one face.
Test(render, flat_shading_is_constant_per_face_and_only_phong_resolves_highlight) {
    double max_radiance[3] = {};
    const char *const shading_modes[] = {"flat", "gouraud", "phong"};
    for (int k = 0; k < 3; k++) {
        g_autofree char *arguments =
            g_strconcat("ggx --set alpha_x=0.1 --set alpha_y=0.1 --set r0=1 "
                        "--segments 4 --light directional --shading ",
                        shading_modes[k], nullptr);
        rgb_image_t image = render_image(arguments);
        for (int i = 0; i < IMAGE_SIZE * IMAGE_SIZE; i++)
            max_radiance[k] =
                fmax(max_radiance[k], get_radiance(&image, i / IMAGE_SIZE, i % IMAGE_SIZE));
        cr_expect_eq(count_distinct_levels(&image) <= 5, k == 0, "%s has %d distinct levels",
                     shading_modes[k], count_distinct_levels(&image));
    }
    cr_expect_gt(max_radiance[2], 0.99);
    cr_expect_lt(max_radiance[1], 0.6);
}

Test(render, non_finite_and_negative_pixels_are_marked) {
    write_file(
        "x.c",
        "#include <math.h>\n#include <shadecheck.h>\n"
        "sc_rgb sc_eval(sc_vec3 o, sc_vec3 i) { return (sc_rgb){o.z > 0.9f ? NAN : -i.z}; }");
    rgb_image_t image = render_image("$TMP/x.c --light directional");
    cr_expect_arr_eq(image.pixels[IMAGE_CENTER][IMAGE_CENTER], "\xff\x00\xff", 3);
    cr_expect_arr_eq(image.pixels[IMAGE_CENTER / 2][IMAGE_CENTER / 2], "\x00\xff\xff", 3);
}

Test(render, invalid_arguments_and_crash_exit_2) {
    write_file(
        "x.c",
        "#include <shadecheck.h>\nsc_rgb sc_eval(sc_vec3 o, sc_vec3 i) { __builtin_trap(); }");
    const char *const cases[][2] = {{"ggx", "needs -o"},
                                    {"-o x.png", "one subject"},
                                    {"ggx -o x.c", "ends in .png"},
                                    {"ggx -o no/x.png", "cannot write no/x.png"},
                                    {"ggx -o x.png --light spto", "nearest is 'spot'"},
                                    {"ggx -o x.png --light furnace,spot", "no other light"},
                                    {"ggx -o x.png --size 5000", "from 1 to 4096"},
                                    {"ggx -o x.png --segments 6", "multiple of 4"},
                                    {"x.c -o x.png", "sc_eval crashed"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(command_result_t) run = run_shell("cd $TMP; shadecheck render %s", cases[i][0]);
        expect_exit_status(run, 2);
        expect_contains(run.stderr_text, cases[i][1]);
    }
}
