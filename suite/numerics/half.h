// Conversion between float and the bit patterns of IEEE 754 half precision.
#ifndef SC_NUMERICS_HALF_H
#define SC_NUMERICS_HALF_H

#include <math.h>
#include <stdint.h>

// The largest finite half, (2 - 2^-10) * 2^15.
constexpr float HALF_MAX = 65504;

typedef union {
    _Float16 value;
    uint16_t bits;
} half_t;

// Rounds `x` to the nearest half, ties to even. A magnitude above HALF_MAX is clamped to HALF_MAX,
// so that a texture never contains an infinity. `x` must not be NaN.
static inline uint16_t half_from_float(float x) {
    return (half_t){.value = (_Float16)copysignf(fminf(fabsf(x), HALF_MAX), x)}.bits;
}

// Returns the exact value of the half with bit pattern `bits`.
static inline float half_to_float(uint16_t bits) {
    return (float)(half_t){.bits = bits}.value;
}

#endif
