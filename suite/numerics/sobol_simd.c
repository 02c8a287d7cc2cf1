// SIMD generation of batches of Sobol points.
#include "suite/numerics/lanes.h"
#include "suite/numerics/sobol.h"

void SC_ISA_SYMBOL(sobol_fill_batch)(uint64_t stream, size_t count, vec3_batch_t *u) {
    for (uint32_t dimension = 0; dimension < VEC3_SIZE; dimension++) {
        uint64_t key = sobol_get_scramble_key(stream, dimension);
        // The digits are XOR-linear in the index, so each lane differs from lane 0 by a constant.
        vu lane_digits = {};
        for (uint32_t lane = 0; lane < VF_LANES; lane++)
            lane_digits[lane] = sobol_get_digits(lane, dimension);
        for (size_t first_index = 0; first_index < count; first_index += VF_LANES) {
            vu x = lane_digits ^ sobol_get_digits((uint32_t)(stream + first_index), dimension);
            SOBOL_SCRAMBLE(x, key);
            vf_store(vf_from_int((vi)(x >> 8)) * 0x1p-24f, u->row[dimension] + first_index);
        }
    }
}
