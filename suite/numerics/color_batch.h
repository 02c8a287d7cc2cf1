// RGB colors, and batches of them as structures of arrays.
#ifndef SC_NUMERICS_COLOR_BATCH_H
#define SC_NUMERICS_COLOR_BATCH_H

#include "suite/numerics/vec3_batch.h"

enum { CHANNEL_COUNT = 3 };

typedef struct {
    float v[CHANNEL_COUNT];
} color_t;

typedef struct {
    alignas(64) float row[CHANNEL_COUNT][BATCH_CAPACITY];
} color_batch_t;

// Returns item `index` of `batch`.
static inline color_t color_batch_get(const color_batch_t *batch, size_t index) {
    return (color_t){{batch->row[0][index], batch->row[1][index], batch->row[2][index]}};
}

// Stores `color` as item `index` of `batch`.
static inline void color_batch_set(color_t color, size_t index, color_batch_t *batch) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        batch->row[channel][index] = color.v[channel];
}

// Stores `color` as the first `count` items of `batch`.
static inline void color_batch_fill(color_t color, size_t count, color_batch_t *batch) {
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        for (size_t index = 0; index < count; index++)
            batch->row[channel][index] = color.v[channel];
}

// Returns the mean of the channels of item `index`.
static inline double color_batch_get_mean(const color_batch_t *batch, size_t index) {
    return ((double)batch->row[0][index] + batch->row[1][index] + batch->row[2][index]) /
           CHANNEL_COUNT;
}

#endif
