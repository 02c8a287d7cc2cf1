// A measurement of the EPFL RGL material database (Dupuy and Jakob 2018). The material's
// distribution of visible normals defines a warp from the unit square to half vectors, and the
// measured values are stored on a grid in that square.
#ifndef SC_SUBJECTS_MEASURED_RGL_H
#define SC_SUBJECTS_MEASURED_RGL_H

#include "suite/numerics/color_batch.h"
#include "suite/subjects/measured/measured.h"
#include "suite/subjects/measured/slice_table.h"

typedef struct {
    size_t count;
    float *nodes; // strictly increasing
} rgl_axis_t;

typedef struct {
    rgl_axis_t theta, phi;    // the measured view directions
    slice_table_t ndf, sigma; // one slice each; sigma is the projected area
    slice_table_t vndf, luminance, color;
    bool is_isotropic;
    bool has_jacobian;  // `color` is stored divided by ndf / (4 sigma)
    int symmetry_order; // 1, 2 or 4: `phi` covers a sector of 2 pi / symmetry_order
    float sector_center_x, sector_center_y; // the unit vector that bisects the sector
} rgl_material_t;

// Evaluates `batch` for `entry`, which is ENTRY_EVAL_COS, ENTRY_PDF or ENTRY_SAMPLE.
typedef void rgl_kernel_fn_t(const rgl_material_t *material, entry_t entry, const sc_batch *batch);
SC_ISA_DECLARE(rgl_kernel_fn_t, rgl_run_batch);
#define rgl_run_batch SC_ISA_SELECT_CURRENT(rgl_run_batch)

#endif
