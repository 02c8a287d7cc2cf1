// Decodes DDS and raw texture files into RGBA floats.
#include "suite/subjects/shader/texture.h"

#include "suite/numerics/half.h"
#include "suite/platform/atomic_file.h"
#include "suite/platform/error.h"
#include "suite/platform/parse.h"

#include <string.h>

// `dxgi_format` is the DXGI_FORMAT code of a DX10 header, and `d3d_format` is the D3DFORMAT code in
// the FourCC field of a legacy header. 0 means that there is no such code.
static const struct {
    const char *name;
    unsigned channel_count, channel_size;
    uint32_t dxgi_format, d3d_format;
} FORMATS[] = {
    {"r8", 1, 1, 61},         {"rg8", 2, 1, 49},          {"rgb8", 3, 1},
    {"rgba8", 4, 1, 28},      {"r16f", 1, 2, 54, 111},    {"rg16f", 2, 2, 34, 112},
    {"rgb16f", 3, 2},         {"rgba16f", 4, 2, 10, 113}, {"r32f", 1, 4, 41, 114},
    {"rg32f", 2, 4, 16, 115}, {"rgb32f", 3, 4, 6},        {"rgba32f", 4, 4, 2, 116},
};

// Byte offsets and header sizes in a DDS file.
enum {
    DDS_HEIGHT_OFFSET = 12,
    DDS_WIDTH_OFFSET = 16,
    DDS_FOURCC_OFFSET = 84,
    DDS_BIT_COUNT_OFFSET = 88,
    DDS_RED_MASK_OFFSET = 92,
    DDS_HEADER_SIZE = 128,
    DDS_DX10_HEADER_SIZE = 148
};

static int find_format(const char *name, GError **error) {
    const char *names[G_N_ELEMENTS(FORMATS) + 1] = {};
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        names[i] = FORMATS[i].name;
    return parse_find_keyword(name, names, "format", error);
}

// Sets the dimensions of `texture`, and advances `file` past the header. Returns an index into
// FORMATS, or -1 with `error` set.
static int read_dds_header(mapped_file_t *file, texture_t *texture, GError **error) {
    bool is_dds = file->size >= DDS_HEADER_SIZE && memcmp(file->data, "DDS ", 4) == 0;
    bool has_dx10_header = is_dds && file->size >= DDS_DX10_HEADER_SIZE &&
                           memcmp(file->data + DDS_FOURCC_OFFSET, "DX10", 4) == 0;
    if (!is_dds) {
        error_set(error, ERROR_FORMAT,
                  "not a DDS file or a PNG file; for a raw file, declare the size and format, "
                  "such as 64x64 rgba32f");
        return -1;
    }
    texture->width = (unsigned)mapped_file_read_uint(file, DDS_WIDTH_OFFSET, 4);
    texture->height = (unsigned)mapped_file_read_uint(file, DDS_HEIGHT_OFFSET, 4);
    uint64_t format_code =
        mapped_file_read_uint(file, has_dx10_header ? DDS_HEADER_SIZE : DDS_FOURCC_OFFSET, 4);
    bool is_rgba8 = !format_code && mapped_file_read_uint(file, DDS_BIT_COUNT_OFFSET, 4) == 32 &&
                    mapped_file_read_uint(file, DDS_RED_MASK_OFFSET, 4) == 0xff;
    file->data += has_dx10_header ? DDS_DX10_HEADER_SIZE : DDS_HEADER_SIZE;
    file->size -= has_dx10_header ? DDS_DX10_HEADER_SIZE : DDS_HEADER_SIZE;
    for (int i = 0; format_code && i < (int)G_N_ELEMENTS(FORMATS); i++)
        if (format_code == (has_dx10_header ? FORMATS[i].dxgi_format : FORMATS[i].d3d_format))
            return i;
    if (!is_rgba8)
        error_set(
            error, ERROR_FORMAT,
            "unsupported DDS format code %u: expected R, RG or RGBA as bytes, halves or floats",
            (unsigned)format_code);
    return is_rgba8 ? find_format("rgba8", nullptr) : -1;
}

static bool decode_texture(mapped_file_t file, texture_t *texture, GError **error) {
    const char *raw_format = texture->declaration->format;
    if (!raw_format && texture_is_png(file))
        return texture_decode_png(file, texture, error);
    int format_index =
        raw_format ? find_format(raw_format, error) : read_dds_header(&file, texture, error);
    if (format_index < 0)
        return false;
    if (texture->width - 1 >= TEXTURE_MAX_DIMENSION || texture->height - 1 >= TEXTURE_MAX_DIMENSION)
        return error_set(error, ERROR_LIMIT,
                         "invalid size %ux%u: expected a width and height from 1 to %d",
                         texture->width, texture->height, TEXTURE_MAX_DIMENSION);
    size_t texel_count = (size_t)texture->width * texture->height,
           channel_count = FORMATS[format_index].channel_count;
    size_t channel_size = FORMATS[format_index].channel_size,
           required_size = texel_count * channel_count * channel_size;
    // A DDS file may have mipmap levels after the first image.
    if (raw_format ? file.size != required_size : file.size < required_size)
        return error_set(error, ERROR_FORMAT, "expected %zu bytes of texels for %ux%u %s, got %zu",
                         required_size, texture->width, texture->height, FORMATS[format_index].name,
                         file.size);
    texture->texels = g_malloc0_n(texel_count, sizeof *texture->texels);
    for (size_t i = 0; i < texel_count; i++) {
        texture->texels[i][3] = 1;
        for (size_t channel = 0, offset = i * channel_count * channel_size; channel < channel_count;
             channel++, offset += channel_size)
            texture->texels[i][channel] =
                channel_size == 1 ? (float)file.data[offset] / UINT8_MAX
                : channel_size == 2
                    ? half_to_float((uint16_t)mapped_file_read_uint(&file, offset, 2))
                    : mapped_file_read_float(&file, offset);
    }
    return true;
}

texture_t *texture_load(const texture_declaration_t *declaration, const char *directory,
                        GError **error) {
    texture_t texture = {declaration, declaration->width, declaration->height};
    if (declaration->path) {
        g_autofree char *base_directory = g_canonicalize_filename(directory, nullptr);
        g_autofree char *path = g_canonicalize_filename(declaration->path, base_directory);
        // A DDS output may replace this file, so that a shader can rebake the table that it reads.
        atomic_file_protect_input(path, "DDS ");
        g_auto(mapped_file_t) file = {};
        if (!mapped_file_open(&file, path, error))
            return nullptr;
        if (!decode_texture(file, &texture, error)) {
            g_prefix_error(error, "%s: ", declaration->path);
            return nullptr;
        }
    }
    return g_memdup2(&texture, sizeof texture);
}

void texture_free(void *item) {
    g_free(((texture_t *)item)->texels);
    g_free(item);
}
