// Random numbers from erand48, and Russian roulette.
#include "reference/random.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// Weights below this undergo Russian roulette. Any value is unbiased; this empirical choice trades
// variance against walk length.
constexpr double ROULETTE_THRESHOLD = 0.02;

ref_random ref_random_seeded(ref_vec3 a, ref_vec3 b) {
    uint64_t input_bits[6], hash = 1;
    memcpy(input_bits, (double[]){a.x, a.y, a.z, b.x, b.y, b.z}, sizeof input_bits);
    // Multiplicative hashing by 2^64 / golden ratio, in two passes so that the last word is mixed
    // as thoroughly as the first.
    for (int i = 0; i < 12; i++) {
        hash = (hash + input_bits[i % 6]) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 32;
    }
    ref_random random;
    memcpy(random.state, &hash, sizeof random.state);
    return random;
}

double ref_uniform(ref_random *random) {
    return erand48(random->state);
}

ref_vec3 ref_uniform3(ref_random *random) {
    double x = ref_uniform(random), y = ref_uniform(random);
    return (ref_vec3){x, y, ref_uniform(random)};
}

bool ref_survives(double *weight, ref_random *random) {
    if (*weight >= ROULETTE_THRESHOLD)
        return true;
    bool survives = ref_uniform(random) * ROULETTE_THRESHOLD < *weight;
    *weight = ROULETTE_THRESHOLD;
    return survives;
}
