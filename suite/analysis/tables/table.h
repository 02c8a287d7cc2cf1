// A lookup table over roughness and view angle, and its evaluation on workers.
#ifndef SC_ANALYSIS_TABLE_H
#define SC_ANALYSIS_TABLE_H

#include "suite/analysis/tables/roughness_axis.h"
#include "suite/runner/subject_runner.h"

enum { TABLE_MAX_SIZE = 512, TABLE_MAX_FIELDS = 12, TABLE_MAX_TEXTURES = 2 };
enum { TEXEL_CHANNEL_COUNT = 4 }; // RGBA

// The first fields of every table. In `texture_fields`, FIELD_NONE is a channel of zeros.
enum { FIELD_NONE = -1, FIELD_ALPHA, FIELD_COS_O, FIELD_FIRST_CUSTOM };

typedef struct {
    const char *field_names[TABLE_MAX_FIELDS + 1]; // NULL-terminated
    int texture_count;
    int texture_fields[TABLE_MAX_TEXTURES][TEXEL_CHANNEL_COUNT]; // the field of each channel
    bool is_view_along_x;
    const char *axes_description; // for generated headers and error messages
} table_layout_t;

typedef struct {
    float fields[TABLE_MAX_FIELDS];
} table_cell_t;

typedef struct {
    const table_layout_t *layout;
    size_t roughness_count, view_count;
    double roughness[TABLE_MAX_SIZE], cos_o[TABLE_MAX_SIZE];
    bool is_clamped[TABLE_MAX_SIZE]; // by roughness index: outside the subject's range
    table_cell_t cells[];
} table_t;

// Returns a zeroed table, to be freed with g_free. The caller sets `roughness` and `cos_o`.
table_t *table_create(const table_layout_t *layout, size_t roughness_count, size_t view_count);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(table_t, g_free)

// Returns the fields of one cell.
static inline float *table_get_cell(const table_t *table, size_t roughness_index,
                                    size_t view_index) {
    return (float *)table->cells[roughness_index * table->view_count + view_index].fields;
}

// Returns the fields of the cell at texel (x, y) of a square table.
static inline float *table_get_texel(const table_t *table, size_t x, size_t y) {
    return table->layout->is_view_along_x ? table_get_cell(table, y, x)
                                          : table_get_cell(table, x, y);
}

// The subject to tabulate, with the options of the run.
typedef struct {
    roughness_axis_t axis;
    unsigned worker_count;
    uint64_t seed;
    progress_fn_t *report_progress; // may be NULL
} table_source_t;

typedef struct {
    size_t roughness_index, view_index;
    vec3_t wo; // in the plane y = 0, with x >= 0
    uint64_t seed;
} table_location_t;

// Computes the `fields` of one cell, from FIELD_FIRST_CUSTOM on. Runs in a worker whose probe is
// already configured for `location`.
typedef void table_cell_function_t(worker_context_t *worker, const void *context,
                                   const table_location_t *location, float *fields);

// Computes every cell of `table` with `cell_function`, and sets `is_clamped`. If `context` is NULL,
// consecutive rows with equal parameters are computed once and copied.
bool table_fill_cells(const table_source_t *source, table_cell_function_t *cell_function,
                      const void *context, table_t *table, GError **error);

#endif
