// Decodes PNG textures. The samples are table values, so the file's gamma is ignored.
#include "suite/platform/error.h"
#include "suite/subjects/shader/texture.h"

#include <png.h>

enum { SIGNATURE_SIZE = 8 };

static void read_bytes(png_structp png, png_bytep buffer, size_t byte_count) {
    mapped_file_t *remaining = png_get_io_ptr(png);
    if (byte_count > remaining->size)
        png_error(png, "the file is truncated");
    memcpy(buffer, remaining->data, byte_count);
    remaining->data += byte_count;
    remaining->size -= byte_count;
}

static void handle_png_error(png_structp png, png_const_charp message) {
    error_set(png_get_error_ptr(png), ERROR_FORMAT,
              "expected a valid PNG file with a width and height of at most %d: %s",
              TEXTURE_MAX_DIMENSION, message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message) {
    (void)png, (void)message;
}

// Reads the image as 16-bit RGB or RGBA. Returns false if libpng reports an error.
static bool read_rows(png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_read_png(png, info, PNG_TRANSFORM_EXPAND_16 | PNG_TRANSFORM_GRAY_TO_RGB, nullptr);
    return true;
}

static void copy_texels(png_structp png, png_infop info, texture_t *texture) {
    texture->width = png_get_image_width(png, info);
    texture->height = png_get_image_height(png, info);
    texture->texels = g_malloc_n((size_t)texture->width * texture->height, sizeof *texture->texels);
    size_t channel_count = png_get_channels(png, info);
    for (size_t y = 0; y < texture->height; y++) {
        png_const_bytep row = png_get_rows(png, info)[y];
        for (size_t x = 0; x < texture->width; x++)
            for (size_t channel = 0; channel < G_N_ELEMENTS(*texture->texels); channel++)
                texture->texels[y * texture->width + x][channel] =
                    channel < channel_count
                        ? (float)png_get_uint_16(row + 2 * (x * channel_count + channel)) /
                              UINT16_MAX
                        : 1;
    }
}

bool texture_is_png(mapped_file_t file) {
    return file.size >= SIGNATURE_SIZE && png_sig_cmp(file.data, 0, SIGNATURE_SIZE) == 0;
}

bool texture_decode_png(mapped_file_t file, texture_t *texture, GError **error) {
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, error, handle_png_error, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, read_bytes);
    png_set_user_limits(png, TEXTURE_MAX_DIMENSION, TEXTURE_MAX_DIMENSION);
    bool ok = read_rows(png, info);
    if (ok)
        copy_texels(png, info, texture);
    png_destroy_read_struct(&png, &info, nullptr);
    return ok;
}
