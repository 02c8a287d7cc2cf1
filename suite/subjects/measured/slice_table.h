// A stack of 2D tables over the unit square, with one slice for each measured view direction.
#ifndef SC_SUBJECTS_MEASURED_SLICE_TABLE_H
#define SC_SUBJECTS_MEASURED_SLICE_TABLE_H

#include <stddef.h>

typedef struct {
    int width, height; // at least 2
    float *values;     // indexed by [slice][row][column]
    // Set by slice_table_build_cdfs, with a cell as the unit of area. `conditional_cdf` integrates
    // each row up to each node, and `marginal_cdf` integrates the slice up to each row.
    float *conditional_cdf, *marginal_cdf;
} slice_table_t;

// Frees the arrays of `table`.
void slice_table_clear(slice_table_t *table);

// Normalizes each of the `slice_count` slices to an integral of 1 and computes its CDFs, so that
// the functions of warp.h can sample it. A slice whose integral is 0 becomes all zeros.
void slice_table_build_cdfs(slice_table_t *table, size_t slice_count);

#endif
