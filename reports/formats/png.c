// Encodes linear RGB images with libpng.
#include "reports/formats/png.h"

#include <math.h>
#include <png.h>
#include <string.h>

enum { RGB_SIZE = 3 };

// Values between this and zero are drawn as black. The threshold is empirical: it hides the
// rounding errors of a correct subject, and is below one 8-bit sRGB step (3e-4).
#define NEGATIVE_THRESHOLD (-1e-4f)

// Applies the sRGB transfer function of IEC 61966-2-1.
static guint8 encode_srgb(float linear) {
    float x = CLAMP(linear, 0, 1);
    return (guint8)lrintf(255 *
                          (x <= 0.0031308f ? 12.92f * x : 1.055f * powf(x, 1 / 2.4f) - 0.055f));
}

static void encode_pixel(const float rgb[RGB_SIZE], guint8 pixel[RGB_SIZE]) {
    if (!isfinite(rgb[0] + rgb[1] + rgb[2]))
        memcpy(pixel, (guint8[]){255, 0, 255}, RGB_SIZE);
    else if (MIN(MIN(rgb[0], rgb[1]), rgb[2]) < NEGATIVE_THRESHOLD)
        memcpy(pixel, (guint8[]){0, 255, 255}, RGB_SIZE);
    else
        memcpy(pixel, (guint8[]){encode_srgb(rgb[0]), encode_srgb(rgb[1]), encode_srgb(rgb[2])},
               RGB_SIZE);
}

GBytes *png_encode_radiance(const float *rgb, unsigned width, unsigned height) {
    size_t pixel_count = (size_t)width * height;
    g_autofree guint8 *pixels = g_malloc_n(pixel_count, RGB_SIZE);
    for (size_t i = 0; i < pixel_count; i++)
        encode_pixel(rgb + RGB_SIZE * i, pixels + RGB_SIZE * i);
    png_image image = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = height, .format = PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    void *buffer = g_malloc(size);
    // The buffer has the maximum PNG size, so only an allocation can fail.
    if (!png_image_write_to_memory(&image, buffer, &size, 0, pixels, 0, nullptr))
        g_error("libpng: %s", image.message);
    return g_bytes_new_take(g_realloc(buffer, size), size);
}
