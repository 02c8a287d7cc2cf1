// The Sobol generator matrices, and scalar evaluation of the sequence.
#include "suite/numerics/sobol.h"

#include "suite/numerics/random.h"

// Primitive polynomials and initial direction numbers of dimensions 2 to 13 (Joe and Kuo 2008).
static const struct {
    uint32_t degree, coefficients, initial[5];
} POLYNOMIALS[SOBOL_DIMENSIONS - 1] = {
    {1, 0, {1}},
    {2, 1, {1, 3}},
    {3, 1, {1, 3, 1}},
    {3, 2, {1, 1, 1}},
    {4, 1, {1, 1, 3, 3}},
    {4, 4, {1, 3, 5, 13}},
    {5, 2, {1, 1, 5, 5, 17}},
    {5, 4, {1, 1, 5, 5, 5}},
    {5, 7, {1, 1, 7, 11, 19}},
    {5, 11, {1, 1, 5, 1, 1}},
    {5, 13, {1, 1, 1, 3, 11}},
    {5, 14, {1, 3, 5, 5, 31}},
};

// For each dimension and each byte of the index, the digits that each value of the byte
// contributes. Constant once the constructor below has run.
static uint32_t digit_tables[SOBOL_DIMENSIONS][4][256];

static uint32_t compute_direction_number(uint32_t dimension, uint32_t bit,
                                         const uint32_t *previous_numbers) {
    if (dimension == 0)
        return 1u << bit;
    uint32_t degree = POLYNOMIALS[dimension - 1].degree;
    uint32_t digits = 0;
    if (bit < degree) {
        for (uint32_t k = 0; k <= bit; k++)
            digits |= (POLYNOMIALS[dimension - 1].initial[bit] >> k & 1u) << (bit - k);
        return digits;
    }
    digits = previous_numbers[bit - degree] ^ previous_numbers[bit - degree] << degree;
    for (uint32_t k = 1; k < degree; k++)
        if (POLYNOMIALS[dimension - 1].coefficients >> (degree - 1 - k) & 1u)
            digits ^= previous_numbers[bit - k];
    return digits;
}

__attribute__((constructor)) static void initialize_digit_tables(void) {
    for (uint32_t dimension = 0; dimension < SOBOL_DIMENSIONS; dimension++) {
        uint32_t numbers[32] = {};
        for (uint32_t bit = 0; bit < 32; bit++) {
            numbers[bit] = compute_direction_number(dimension, bit, numbers);
            uint32_t *table = digit_tables[dimension][bit / 8];
            uint32_t high = 1u << bit % 8;
            for (uint32_t low = 0; low < high; low++)
                table[high + low] = table[low] ^ numbers[bit];
        }
    }
}

uint32_t sobol_get_digits(uint32_t index, uint32_t dimension) {
    uint32_t digits = 0;
    for (int byte = 0; byte < 4; byte++)
        digits ^= digit_tables[dimension][byte][index >> 8 * byte & 255u];
    return digits;
}

uint64_t sobol_create_stream(uint64_t seed, uint64_t stream_id) {
    return random_mix(seed, stream_id) >> 33 << 32;
}

uint64_t sobol_get_scramble_key(uint64_t stream, uint32_t dimension) {
    return random_mix(stream >> 32, dimension);
}

float sobol_get_coordinate(uint64_t stream, uint32_t dimension) {
    uint64_t key = sobol_get_scramble_key(stream, dimension);
    uint32_t x = dimension < SOBOL_DIMENSIONS ? sobol_get_digits((uint32_t)stream, dimension)
                                              : (uint32_t)random_mix(key, stream);
    SOBOL_SCRAMBLE(x, key);
    return (float)(x >> 8) * 0x1p-24f;
}
