// Distributions of directions that concentrate where BRDFs have their features.
#ifndef SC_NUMERICS_DIRECTION_SAMPLING_H
#define SC_NUMERICS_DIRECTION_SAMPLING_H

#include "models/vector/isa.h"
#include "suite/numerics/vec3_batch.h"

typedef enum {
    DIRECTIONS_UNIFORM, // uniform in solid angle
    DIRECTIONS_GRAZING, // concentrated toward the horizon
    DIRECTIONS_MIRROR,  // around the mirror direction of wo, at log-uniform distances
    DIRECTIONS_RETRO,   // around wo, at log-uniform distances
} direction_distribution_t;

// Fills items [first_index, end_index) of `w` from the random numbers `u`. Both indices must be
// multiples of 16. Every direction has z >= `min_cosine`. Only DIRECTIONS_MIRROR and
// DIRECTIONS_RETRO read `wo`.
typedef void direction_sample_batch_fn_t(direction_distribution_t distribution, float min_cosine,
                                         size_t first_index, size_t end_index,
                                         const vec3_batch_t *u, const vec3_batch_t *wo,
                                         vec3_batch_t *w);
SC_ISA_DECLARE(direction_sample_batch_fn_t, direction_sample_batch);
#define direction_sample_batch SC_ISA_SELECT_CURRENT(direction_sample_batch)

#endif
