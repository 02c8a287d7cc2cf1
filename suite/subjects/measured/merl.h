// The MERL file format: a header of three 32-bit sizes, then a red, a green and a blue plane of
// doubles. Each plane is indexed by the half angle theta_h, the difference angle theta_d and the
// difference azimuth phi_d (Rusinkiewicz 1998). A negative value means that the cell has no data.
#ifndef SC_SUBJECTS_MEASURED_MERL_H
#define SC_SUBJECTS_MEASURED_MERL_H

#include "suite/numerics/color_batch.h"

#include <stdint.h>

enum {
    MERL_THETA_H_COUNT = 90,
    MERL_THETA_D_COUNT = 90,
    MERL_PHI_D_COUNT = 180,
    MERL_CELL_COUNT = MERL_THETA_H_COUNT * MERL_THETA_D_COUNT * MERL_PHI_D_COUNT,
};

extern const int32_t MERL_HEADER[3];
// The factors that convert stored values to BRDF values, as in the database's reader.
extern const double MERL_SCALES[CHANNEL_COUNT];

#define MERL_FILE_SIZE (sizeof MERL_HEADER + sizeof(double) * CHANNEL_COUNT * MERL_CELL_COUNT)

// Sets `wo` and `wi` to the directions at the center of a cell. Either may be below the surface.
void merl_get_cell_directions(size_t cell_index, vec3_t *wo, vec3_t *wi);

#endif
