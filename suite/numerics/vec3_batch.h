// Vectors (directions, positions or random numbers), and batches of them as structures of arrays.
#ifndef SC_NUMERICS_VEC3_BATCH_H
#define SC_NUMERICS_VEC3_BATCH_H

#include <stdalign.h>
#include <stddef.h>

enum {
    // A row of this many floats is 4 KiB, so the rows of one call fit in the L1 and L2 caches.
    BATCH_MAX = 1024,
    // Vector loops may run past a batch's count into this padding, which also keeps the rows
    // from sharing cache sets.
    BATCH_CAPACITY = BATCH_MAX + 16,
};

enum { VEC3_SIZE = 3, QUAD_CORNER_COUNT = 4 };

typedef struct {
    float v[VEC3_SIZE];
} vec3_t;

typedef struct {
    alignas(64) float row[VEC3_SIZE][BATCH_CAPACITY];
} vec3_batch_t;

// The corner positions of a quadrilateral light, in order around its boundary.
typedef struct {
    vec3_t corner[QUAD_CORNER_COUNT];
} quad_light_t;

typedef struct {
    vec3_batch_t corner[QUAD_CORNER_COUNT];
} quad_batch_t;

// Returns item `index` of `batch`.
static inline vec3_t vec3_batch_get(const vec3_batch_t *batch, size_t index) {
    return (vec3_t){{batch->row[0][index], batch->row[1][index], batch->row[2][index]}};
}

// Stores `value` as item `index` of `batch`.
static inline void vec3_batch_set(vec3_t value, size_t index, vec3_batch_t *batch) {
    for (int c = 0; c < VEC3_SIZE; c++)
        batch->row[c][index] = value.v[c];
}

// Stores `value` as the first `count` items of `batch`.
static inline void vec3_batch_fill(vec3_t value, size_t count, vec3_batch_t *batch) {
    for (int c = 0; c < VEC3_SIZE; c++)
        for (size_t index = 0; index < count; index++)
            batch->row[c][index] = value.v[c];
}

// Returns item `index` of `batch`.
static inline quad_light_t quad_batch_get(const quad_batch_t *batch, size_t index) {
    quad_light_t result;
    for (int k = 0; k < QUAD_CORNER_COUNT; k++)
        result.corner[k] = vec3_batch_get(&batch->corner[k], index);
    return result;
}

// Stores `value` as item `index` of `batch`.
static inline void quad_batch_set(quad_light_t value, size_t index, quad_batch_t *batch) {
    for (int k = 0; k < QUAD_CORNER_COUNT; k++)
        vec3_batch_set(value.corner[k], index, &batch->corner[k]);
}

#endif
