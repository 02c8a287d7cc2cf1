// Owen-scrambled Sobol points. Every aligned run of 2^k points is stratified by itself.
//
// A 64-bit stream identifies a point: the high half selects the scramble, and the low half is the
// index in the sequence.
#ifndef SC_NUMERICS_SOBOL_H
#define SC_NUMERICS_SOBOL_H

#include "models/vector/isa.h"
#include "suite/numerics/vec3_batch.h"

#include <stdint.h>

enum { SOBOL_DIMENSIONS = 13 };

// Returns point 0 of a scramble that is independent for each pair of `seed` and `stream_id`.
uint64_t sobol_create_stream(uint64_t seed, uint64_t stream_id);

// Returns coordinate `dimension` of point `stream`, in [0, 1). Dimensions from SOBOL_DIMENSIONS on
// are pseudorandom.
float sobol_get_coordinate(uint64_t stream, uint32_t dimension);

// Fills `u` with coordinates 0 to 2 of `count` consecutive points. The index of `stream`, the first
// point, must be a multiple of 16.
typedef void sobol_fill_batch_fn_t(uint64_t stream, size_t count, vec3_batch_t *u);
SC_ISA_DECLARE(sobol_fill_batch_fn_t, sobol_fill_batch);
#define sobol_fill_batch SC_ISA_SELECT_CURRENT(sobol_fill_batch)

// The declarations below are shared by the scalar and SIMD code. Digits are stored in reverse
// order, so that a multiplication, which carries upward, flips each digit depending on the
// preceding ones.

// Returns the unscrambled, bit-reversed coordinate `dimension` of point `index`.
uint32_t sobol_get_digits(uint32_t index, uint32_t dimension);

// Returns the key of SOBOL_SCRAMBLE for `dimension` of `stream`.
uint64_t sobol_get_scramble_key(uint64_t stream, uint32_t dimension);

// Scrambles `x` in place with a Laine-Karras (2011) permutation that has a keyed odd multiplier,
// and reverses its bits. It is a macro because `x` may be a scalar or a vector.
#define SOBOL_SCRAMBLE(x, key)                                                                     \
    do {                                                                                           \
        (x) ^= (x) * 0x3d20adeau;                                                                  \
        (x) += (uint32_t)(key);                                                                    \
        (x) *= (uint32_t)((key) >> 32) | 1u;                                                       \
        (x) ^= (x) * 0x05526c56u;                                                                  \
        (x) ^= (x) * 0x53a22864u;                                                                  \
        (x) = ((x) >> 1 & 0x55555555u) | ((x) & 0x55555555u) << 1;                                 \
        (x) = ((x) >> 2 & 0x33333333u) | ((x) & 0x33333333u) << 2;                                 \
        (x) = ((x) >> 4 & 0x0f0f0f0fu) | ((x) & 0x0f0f0f0fu) << 4;                                 \
        (x) = ((x) >> 8 & 0x00ff00ffu) | ((x) & 0x00ff00ffu) << 8;                                 \
        (x) = (x) >> 16 | (x) << 16;                                                               \
    } while (0)

#endif
