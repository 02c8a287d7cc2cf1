// Reads an LTC table in the published layout, from a TSV file or a pair of DDS files.
#include "suite/analysis/tables/ltc_table.h"
#include "suite/analysis/tables/table_file.h"
#include "suite/platform/atomic_file.h"
#include "suite/platform/error.h"
#include "suite/platform/parse.h"
#include "suite/platform/text_file.h"
#include "suite/subjects/shader/texture.h"

#include <math.h>
#include <string.h>

// The tolerance of the alpha and cos_o columns, which accepts values printed with three decimals.
constexpr double AXIS_TOLERANCE = 1e-3;

static table_t *create_square_table(size_t width, size_t height, GError **error) {
    if (width == height && width >= 2 && width <= TABLE_MAX_SIZE)
        return ltc_table_create(width);
    error_set(error, ERROR_FORMAT,
              "the size is %zu x %zu; expected a square table with a side from 2 to %d", width,
              height, TABLE_MAX_SIZE);
    return nullptr;
}

static bool copy_texels(const texture_t *texture, const int fields[TEXEL_CHANNEL_COUNT],
                        table_t *table, GError **error) {
    size_t size = table->view_count;
    if (texture->width != size || texture->height != size)
        return error_set(error, ERROR_FORMAT,
                         "the size is %zu x %zu; expected %zu x %zu, as in the first texture",
                         (size_t)texture->width, (size_t)texture->height, size, size);
    for (size_t i = 0; i < TEXEL_CHANNEL_COUNT * size * size; i++) {
        size_t texel = i / TEXEL_CHANNEL_COUNT, channel = i % TEXEL_CHANNEL_COUNT;
        size_t x = texel % size, y = texel / size;
        float value = texture->texels[texel][channel];
        int field = fields[channel];
        if (field != FIELD_NONE && field <= LTC_MAGNITUDE && !isfinite(value))
            return error_set(error, ERROR_FORMAT, "%s is not finite at x = %zu, y = %zu",
                             table->layout->field_names[field], x, y);
        if (field != FIELD_NONE)
            table_get_texel(table, x, y)[field] = value;
    }
    return true;
}

static table_t *read_textures(const char *path, GError **error) {
    g_autoptr(table_t) table = nullptr;
    for (int k = 0; k < TABLE_MAX_TEXTURES; k++) {
        g_autofree char *texture_path = table_get_texture_path(path, k);
        texture_declaration_t line = {.path = texture_path};
        texture_t *texture = texture_load(&line, ".", error);
        if (!texture)
            return nullptr;
        atomic_file_protect_input(texture_path, nullptr);
        table = table ? table : create_square_table(texture->width, texture->height, error);
        bool is_copied =
            table && copy_texels(texture, table->layout->texture_fields[k], table, error);
        texture_free(texture);
        if (!is_copied) {
            g_prefix_error(error, "%s: ", texture_path);
            return nullptr;
        }
    }
    return g_steal_pointer(&table);
}

static GPtrArray *split_columns(const char *line) {
    GPtrArray *columns = g_ptr_array_new_with_free_func(g_free);
    // Spreadsheets may enclose a cell in quotes.
    static const char SEPARATORS[] = "\t \"";
    for (size_t length; *(line += strspn(line, SEPARATORS)); line += length) {
        length = strcspn(line, SEPARATORS);
        g_ptr_array_add(columns, g_ascii_strdown(line, (gssize)length));
    }
    return columns;
}

static bool read_row(GPtrArray *column_names, const char *line, const table_t *table, float *fields,
                     GError **error) {
    g_autoptr(GPtrArray) columns = split_columns(line);
    if (columns->len != column_names->len)
        return error_set(error, ERROR_FORMAT,
                         "found %u columns; expected %u, as in the header line", columns->len,
                         column_names->len);
    for (int field = 0; field <= LTC_MAGNITUDE; field++) {
        guint column;
        const char *name = table->layout->field_names[field];
        if (!g_ptr_array_find_with_equal_func(column_names, name, g_str_equal, &column))
            return error_set(error, ERROR_FORMAT, "the header line has no column '%s'", name);
        if (!parse_float(columns->pdata[column], &fields[field], error))
            return false;
    }
    return true;
}

// Checks the alpha and cos_o columns. Alpha may be clamped at either end, to a subject's range.
static bool validate_axes(const table_t *table, GError **error) {
    size_t size = table->view_count;
    for (size_t i = 0; i < size * size; i++) {
        size_t x = i % size, y = i / size;
        const float *fields = table_get_cell(table, x, y);
        double min_alpha = table_get_cell(table, 0, y)[FIELD_ALPHA];
        double max_alpha = table_get_cell(table, size - 1, y)[FIELD_ALPHA];
        double alpha = fmin(fmax(pow(table->roughness[x], 2), min_alpha), max_alpha);
        if (fabs(fields[FIELD_ALPHA] - alpha) > AXIS_TOLERANCE ||
            fabs(fields[FIELD_COS_O] - table->cos_o[y]) > AXIS_TOLERANCE)
            return error_set(error, ERROR_FORMAT,
                             "row %zu has alpha %.4g and cos_o %.4g; expected alpha %.4g and cos_o "
                             "%.4g, because x varies fastest and %s",
                             i + 1, fields[FIELD_ALPHA], fields[FIELD_COS_O], alpha,
                             table->cos_o[y], table->layout->axes_description);
    }
    return true;
}

static table_t *parse_rows(char *text, GError **error) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (char *line; (line = parse_next_line(&text));)
        if (*g_strstrip(line) && *line != '#')
            g_ptr_array_add(rows, line);
    g_autoptr(GPtrArray) column_names = split_columns(rows->len ? rows->pdata[0] : "");
    size_t row_count = rows->len ? rows->len - 1 : 0, size = (size_t)round(sqrt((double)row_count));
    if (!g_ptr_array_find_with_equal_func(column_names, "alpha", g_str_equal, nullptr)) {
        error_set(error, ERROR_FORMAT,
                  "the first line must name the columns, including alpha, separated by tabs");
        return nullptr;
    }
    if (size * size != row_count) {
        error_set(error, ERROR_FORMAT, "found %zu data rows, which is not a square table",
                  row_count);
        return nullptr;
    }
    g_autoptr(table_t) table = create_square_table(size, size, error);
    if (!table)
        return nullptr;
    for (size_t i = 0; i < row_count; i++) {
        if (!read_row(column_names, rows->pdata[i + 1], table,
                      table_get_cell(table, i % size, i / size), error)) {
            g_prefix_error(error, "row %zu: ", i + 1);
            return nullptr;
        }
    }
    return validate_axes(table, error) ? g_steal_pointer(&table) : nullptr;
}

table_t *ltc_table_read(const char *path, GError **error) {
    table_format_t format;
    if (!table_detect_format(path, &format, nullptr) || format == TABLE_HEADER) {
        error_set(error, ERROR_USAGE,
                  "%s: unsupported extension; a table is read from .tsv or .dds", path);
        return nullptr;
    }
    if (format == TABLE_DDS)
        return read_textures(path, error);
    g_autofree char *text = text_file_read(path, error);
    table_t *table = text ? parse_rows(text, error) : nullptr;
    if (text && !table)
        g_prefix_error(error, "%s: ", path);
    return table;
}
