// A table of linearly transformed cosines (LTC), with the axes and the layout of the table that
// Heitz, Dupuy, Hill and Neubelt published in 2016.
#ifndef SC_ANALYSIS_LTC_TABLE_H
#define SC_ANALYSIS_LTC_TABLE_H

#include "suite/analysis/tables/table.h"
#include "suite/numerics/ltc.h"

enum {
    LTC_INVERSE = FIELD_FIRST_CUSTOM,
    LTC_MAGNITUDE = LTC_INVERSE + LTC_ELEMENT_COUNT,
    LTC_FRESNEL,
    LTC_SPHERE,
    LTC_ERROR, // not set by the fit; the caller copies it from an ltc_error_report_t
};

// Returns a zeroed table with the LTC axes and the fields of `layout`. If `is_midpoint` is set, its
// cells are the midpoints between those of a table of `size` by `size` cells.
table_t *ltc_table_create_with_layout(const table_layout_t *layout, size_t size, bool is_midpoint);

// Returns a zeroed LTC table of `size` by `size` cells.
table_t *ltc_table_create(size_t size);

// Fits an LTC to the subject at each cell. Returns NULL, with `error` set, if the subject fails.
table_t *ltc_table_fit(const table_source_t *source, size_t size, GError **error);

// Reads a .tsv file, or a pair of .dds files of which `path` is the first. Returns NULL on error.
table_t *ltc_table_read(const char *path, GError **error);

typedef struct {
    ltc_matrix_t inverse;
    double magnitude;
} ltc_lobe_t;

// Returns the lobe of one cell or, if `is_midpoint` is set, the mean of that cell and its three
// successors, as bilinear filtering gives it.
ltc_lobe_t ltc_table_get_lobe(const table_t *table, size_t roughness_index, size_t view_index,
                              bool is_midpoint);

#endif
