// Pseudorandom numbers whose whole state is one integer, so that any test case can be replayed.
#ifndef SC_NUMERICS_RANDOM_H
#define SC_NUMERICS_RANDOM_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

// Returns output number `value` of the SplitMix64 sequence `seed` (Steele, Lea and Flood 2014).
static inline uint64_t random_mix(uint64_t seed, uint64_t value) {
    uint64_t z = seed + (value + 1) * 0x9e3779b97f4a7c15u;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9u;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebu;
    return z ^ (z >> 31);
}

// Returns a hash of `seed` and the bit patterns of `count` `values`.
static inline uint64_t random_mix_floats(uint64_t seed, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        seed = random_mix(seed, bits);
    }
    return seed;
}

// Advances `state`, and returns a uniform number in [0, 1).
static inline double random_next(uint64_t *state) {
    *state = random_mix(*state, 0);
    return (double)(*state >> 11) * 0x1p-53;
}

#endif
