// Encodes tables as TSV, C headers and DDS textures.
#include "suite/analysis/tables/table_file.h"

#include "suite/numerics/half.h"
#include "suite/platform/atomic_file.h"
#include "suite/platform/error.h"
#include "suite/platform/mapped_file.h"

#include <string.h>

#define HEADER_SIGNATURE "/* Written by shadecheck: "

bool table_detect_format(const char *path, table_format_t *format, GError **error) {
    static const char *const EXTENSIONS[] = {
        [TABLE_TSV] = ".tsv", [TABLE_HEADER] = ".h", [TABLE_DDS] = ".dds"};
    const char *extension = strcmp(path, "-") == 0 ? ".tsv" : strrchr(path, '.');
    for (*format = 0; extension && *format < G_N_ELEMENTS(EXTENSIONS); ++*format)
        if (g_ascii_strcasecmp(extension, EXTENSIONS[*format]) == 0)
            return true;
    return error_set(error, ERROR_USAGE,
                     "%s: unsupported extension; a table's name ends in .tsv, .h or .dds", path);
}

char *table_get_texture_path(const char *path, int texture_index) {
    if (texture_index == 0)
        return g_strdup(path);
    const char *extension = strrchr(path, '.');
    g_autofree char *stem = g_strndup(path, (size_t)(extension - path));
    if (g_str_has_suffix(stem, "_1"))
        stem[strlen(stem) - strlen("_1")] = '\0';
    return g_strdup_printf("%s_%d%s", stem, texture_index + 1, extension);
}

static float get_texel_channel(const table_t *table, int texture_index, size_t texel, int channel) {
    size_t size = table->view_count;
    int field = table->layout->texture_fields[texture_index][channel];
    return field == FIELD_NONE ? 0 : table_get_texel(table, texel % size, texel / size)[field];
}

static void append_tsv(const table_t *table, GString *output) {
    const char *const *field_names = table->layout->field_names;
    size_t size = table->view_count;
    for (size_t k = 0; field_names[k]; k++)
        g_string_append_printf(output, "%s%c", field_names[k], field_names[k + 1] ? '\t' : '\n');
    for (size_t texel = 0; texel < size * size; texel++)
        for (size_t k = 0; field_names[k]; k++)
            g_string_append_printf(output, "%.9g%c",
                                   table_get_texel(table, texel % size, texel / size)[k],
                                   field_names[k + 1] ? '\t' : '\n');
}

// Converts the base name of `path` to an uppercase C identifier.
static char *make_identifier(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    *strrchr(name, '.') = '\0';
    g_autofree char *identifier =
        g_strconcat(g_ascii_isalpha(*name) ? "" : "TABLE_", name, nullptr);
    return g_ascii_strup(g_strcanon(identifier, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_'), -1);
}

static void append_array(const table_t *table, int texture_index, const char *name,
                         GString *output) {
    size_t size = table->view_count;
    for (int c = 0; c < TEXEL_CHANNEL_COUNT; c++) {
        int field = table->layout->texture_fields[texture_index][c];
        g_string_append_printf(output, c ? ", %s" : "\n/* [y][x]: %s",
                               field == FIELD_NONE ? "0" : table->layout->field_names[field]);
    }
    g_string_append_printf(output, " */\nstatic const float %s", name);
    if (table->layout->texture_count > 1)
        g_string_append_printf(output, "_%d", texture_index + 1);
    g_string_append_printf(output, "[%s_SIZE][%s_SIZE][4] = {\n", name, name);
    for (size_t texel = 0; texel < size * size; texel++) {
        g_string_append(output, texel % size == 0 ? "    {{" : "     {");
        for (int c = 0; c < TEXEL_CHANNEL_COUNT; c++)
            g_string_append_printf(output, c ? ", %.8ef" : "%.8ef",
                                   get_texel_channel(table, texture_index, texel, c));
        g_string_append(output, texel % size == size - 1 ? "}},\n" : "},\n");
    }
    g_string_append(output, "};\n");
}

static void append_header(const table_t *table, const char *path, const char *comment,
                          GString *output) {
    g_autofree char *name = make_identifier(path), *sanitized_comment = g_strdup(comment);
    // Replace unsafe characters, including '*', so that `comment` cannot close the C comment.
    g_strcanon(sanitized_comment, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " _-+=^/.,:;", '_');
    g_string_append_printf(output,
                           HEADER_SIGNATURE "%s.\n * %s. */\n"
                                            "#ifndef SHADECHECK_%s_H\n#define SHADECHECK_%s_H\n\n"
                                            "enum { %s_SIZE = %zu };\n",
                           sanitized_comment, table->layout->axes_description, name, name, name,
                           table->view_count);
    for (int texture_index = 0; texture_index < table->layout->texture_count; texture_index++)
        append_array(table, texture_index, name, output);
    g_string_append(output, "\n#endif\n");
}

// Writes the DDS_HEADER of the published LTC tables: one mip level of D3DFMT_A16B16G16R16F. Its
// words are size, flags, height, width, pitch, depth and mip count; the pixel format at 18; caps
// at 26.
static void append_dds(const table_t *table, int texture_index, GString *output) {
    enum { FLAGS = 0x100f, HAS_FOUR_CC = 4, RGBA16F = 113, IS_TEXTURE = 0x1000 };
    uint32_t size = (uint32_t)table->view_count;
    const uint32_t header[31] = {124, FLAGS,     size,        size,    8 * size,         1,
                                 1,   [18] = 32, HAS_FOUR_CC, RGBA16F, [26] = IS_TEXTURE};
    static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN);
    g_string_append(output, "DDS ");
    g_string_append_len(output, (const char *)header, sizeof header);
    for (size_t i = 0; i < TEXEL_CHANNEL_COUNT * (size_t)size * size; i++) {
        uint16_t bits = half_from_float(get_texel_channel(
            table, texture_index, i / TEXEL_CHANNEL_COUNT, (int)(i % TEXEL_CHANNEL_COUNT)));
        g_string_append_len(output, (const char *)&bits, sizeof bits);
    }
}

char **table_list_output_paths(const table_layout_t *layout, const char *path) {
    table_format_t format = TABLE_TSV;
    table_detect_format(path, &format, nullptr);
    char **paths = g_new0(char *, TABLE_MAX_TEXTURES + 1);
    for (int file_index = 0; file_index < (format == TABLE_DDS ? layout->texture_count : 1);
         file_index++)
        paths[file_index] = table_get_texture_path(path, file_index);
    return paths;
}

// Input files are protected from overwriting. A generated header is exempt, so that a subject that
// includes its own table can regenerate it.
static void unprotect_generated_header(const char *path) {
    g_auto(mapped_file_t) existing_file = {};
    if (mapped_file_open(&existing_file, path, nullptr) &&
        mapped_file_has_prefix(&existing_file, HEADER_SIGNATURE))
        atomic_file_unprotect_input(path);
}

bool table_write_files(const table_t *table, const char *path, const char *comment,
                       GError **error) {
    table_format_t format;
    if (!table_detect_format(path, &format, error))
        return false;
    if (format == TABLE_HEADER)
        unprotect_generated_header(path);
    g_auto(GStrv) paths = table_list_output_paths(table->layout, path);
    g_autoptr(GPtrArray) contents = g_ptr_array_new_with_free_func(g_free);
    atomic_file_t files[TABLE_MAX_TEXTURES];
    for (int file_index = 0; paths[file_index]; file_index++) {
        GString *output = g_string_new(nullptr);
        if (format == TABLE_TSV)
            append_tsv(table, output);
        else if (format == TABLE_HEADER)
            append_header(table, path, comment, output);
        else
            append_dds(table, file_index, output);
        files[file_index] = (atomic_file_t){paths[file_index], output->str, output->len};
        g_ptr_array_add(contents, g_string_free(output, FALSE));
    }
    return atomic_file_write_all(files, contents->len, error);
}

void table_round_to_half_precision(table_t *table) {
    for (int k = 0; k < TEXEL_CHANNEL_COUNT * table->layout->texture_count; k++) {
        int field = table->layout->texture_fields[k / TEXEL_CHANNEL_COUNT][k % TEXEL_CHANNEL_COUNT];
        for (size_t i = 0; field != FIELD_NONE && i < table->roughness_count * table->view_count;
             i++)
            table->cells[i].fields[field] =
                half_to_float(half_from_float(table->cells[i].fields[field]));
    }
}
