// `shadecheck render`: writes an image of a sphere with the subject's BRDF.
#include "suite/analysis/render/preview_png.h"
#include "suite/cli/cli.h"
#include "suite/platform/atomic_file.h"

#include <string.h>

enum { DEFAULT_IMAGE_SIZE = 512, MAX_IMAGE_SIZE = 4096, MAX_SEGMENTS = 4096 };

static const char *const LIGHT_NAMES[] = {"ambient", "directional", "point",
                                          "spot",    "furnace",     nullptr};
static const char *const SHADING_NAMES[] = {"flat", "gouraud", "phong", nullptr};

static char *output_path, *light_names, *shading_name, *size_text, *segments_text;

static const GOptionEntry OPTIONS[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output_path,
     "Write the image to this file; - is standard output", "FILE.png"},
    OPTION_TEXT(
        "light", &light_names,
        "Any of ambient, directional, point and spot, or furnace alone (default: the first three)",
        "KIND,..."),
    OPTION_TEXT("shading", &shading_name, "Shading interpolation of the mesh (default phong)",
                "flat|gouraud|phong"),
    OPTION_TEXT("size", &size_text, "Image width and height in pixels (default 512)", "N"),
    OPTION_TEXT("segments", &segments_text,
                "Mesh segments around the equator, a multiple of 4 (default 48)", "N"),
    {0},
};

static bool parse_lights(unsigned *light_mask, GError **error) {
    *light_mask = light_names ? 0 : PREVIEW_DEFAULT_LIGHTS;
    g_auto(GStrv) names = g_strsplit(light_names ? light_names : "", ",", -1);
    for (char **name = names; *name; name++) {
        int kind = parse_find_keyword(g_strstrip(*name), LIGHT_NAMES, "light", error);
        if (kind < 0)
            return false;
        *light_mask |= LIGHT_BIT(kind);
    }
    if (*light_mask > LIGHT_BIT(LIGHT_FURNACE))
        return error_set(error, ERROR_USAGE, "--light %s: the furnace allows no other light",
                         light_names);
    return *light_mask || error_set(error, ERROR_USAGE, "--light needs the name of a light");
}

static bool parse_scene(preview_scene_t *scene, GError **error) {
    guint64 size = DEFAULT_IMAGE_SIZE, segment_count = PREVIEW_DEFAULT_SEGMENT_COUNT;
    int shading_index = shading_name
                            ? parse_find_keyword(shading_name, SHADING_NAMES, "shading", error)
                            : SHADING_PHONG;
    if (shading_index < 0 ||
        !cli_parse_integer("--size", size_text, 1, MAX_IMAGE_SIZE, &size, error) ||
        !cli_parse_integer("--segments", segments_text, 4, MAX_SEGMENTS, &segment_count, error))
        return false;
    if (segment_count % 4 != 0)
        return error_set(error, ERROR_USAGE, "--segments takes a multiple of 4, not %s",
                         segments_text);
    *scene =
        (preview_scene_t){(unsigned)size, (unsigned)segment_count, (shading_mode_t)shading_index};
    return parse_lights(&scene->light_mask, error);
}

static bool validate_output_path(GError **error) {
    if (!output_path)
        return error_set(error, ERROR_USAGE, "render needs -o FILE.png");
    g_autofree char *lowercase_path = g_ascii_strdown(output_path, -1);
    if (!g_str_has_suffix(lowercase_path, ".png") && strcmp(output_path, "-") != 0 &&
        !g_str_has_prefix(output_path, "/dev/"))
        return error_set(error, ERROR_USAGE, "-o %s: expected a file name that ends in .png",
                         output_path);
    return atomic_file_can_write(output_path, error);
}

static bool render_image(const subject_t *subject, preview_scene_t *scene, GError **error) {
    size_t nonfinite_count;
    g_autoptr(GBytes) png = preview_png_render(subject, scene, &nonfinite_count, error);
    if (!png)
        return false;
    if (nonfinite_count > 0)
        fprintf(stderr, "%zu pixels are not finite, and are magenta.\n", nonfinite_count);
    if (!(subject->entries & ENTRIES_VALUE) && (scene->light_mask & ~LIGHTS_UNIFORM))
        fputs("Without sc_eval, only the ambient light and the furnace contribute.\n", stderr);
    return atomic_file_write(output_path, g_bytes_get_data(png, nullptr), g_bytes_get_size(png),
                             error);
}

static int run_render_command(char **specs, GError **error) {
    subject_options_t options;
    uint32_t seed;
    preview_scene_t scene = {};
    if (g_strv_length(specs) != 1)
        error_set(error, ERROR_USAGE, "render needs one subject, such as my_brdf.c or ggx; got %u",
                  g_strv_length(specs));
    if (*error || !cli_parse_subject_options(&options, &seed, error) ||
        !parse_scene(&scene, error) || !validate_output_path(error))
        return EXIT_USAGE;
    g_autoptr(subject_t) subject = subject_open(*specs, &options, error);
    return subject && render_image(subject, &scene, error) ? EXIT_OK : EXIT_USAGE;
}

const command_t command_render = {
    "render",
    "SUBJECT -o FILE.png",
    "Render a sphere with a subject's BRDF, under lights or in a white furnace",
    "Parameters have their default values unless --set overrides them. Pixels that are NaN or\n"
    "infinite are magenta, and negative pixels are cyan.",
    {OPTIONS, SUBJECT_OPTIONS},
    run_render_command,
};
