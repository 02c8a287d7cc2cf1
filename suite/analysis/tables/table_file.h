// Writes square tables. A .tsv file has all fields; .h and .dds files have the layout's textures.
#ifndef SC_ANALYSIS_TABLE_FILE_H
#define SC_ANALYSIS_TABLE_FILE_H

#include "suite/analysis/tables/table.h"

typedef enum { TABLE_TSV, TABLE_HEADER, TABLE_DDS } table_format_t;

// Sets `format` from the extension of `path`. The path "-" means TABLE_TSV.
bool table_detect_format(const char *path, table_format_t *format, GError **error);

// Returns the path of texture `texture_index`, which the caller frees. Texture 0 is at `path`.
// Texture 1 of NAME.dds or NAME_1.dds is at NAME_2.dds.
char *table_get_texture_path(const char *path, int texture_index);

// Returns the paths that table_write_files creates for `path`. Free them with g_strfreev.
char **table_list_output_paths(const table_layout_t *layout, const char *path);

// Writes `table` atomically, in the format that `path` implies. A C header starts with `comment`.
bool table_write_files(const table_t *table, const char *path, const char *comment, GError **error);

// Rounds the texture fields to half precision, as a .dds file stores them.
void table_round_to_half_precision(table_t *table);

#endif
