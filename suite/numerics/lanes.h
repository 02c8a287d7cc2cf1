// SIMD helpers for the suite's *_simd.c files. A `first_index` is a multiple of VF_LANES.
#ifndef SC_NUMERICS_LANES_H
#define SC_NUMERICS_LANES_H

#include "models/vector/elementary.h"
#include "suite/numerics/color_batch.h"

// Loads VF_LANES vectors of `batch`, starting at `first_index`.
VF_INLINE vf3 lanes_load_vec3(const vec3_batch_t *batch, size_t first_index) {
    return (vf3){vf_load(batch->row[0] + first_index), vf_load(batch->row[1] + first_index),
                 vf_load(batch->row[2] + first_index)};
}

// Stores `v` as VF_LANES vectors of `batch`, starting at `first_index`.
VF_INLINE void lanes_store_vec3(vf3 v, size_t first_index, vec3_batch_t *batch) {
    vf_store(v.x, batch->row[0] + first_index);
    vf_store(v.y, batch->row[1] + first_index);
    vf_store(v.z, batch->row[2] + first_index);
}

// Loads VF_LANES colors of `batch`, starting at `first_index`, with red, green and blue as x, y, z.
VF_INLINE vf3 lanes_load_color(const color_batch_t *batch, size_t first_index) {
    return (vf3){vf_load(batch->row[0] + first_index), vf_load(batch->row[1] + first_index),
                 vf_load(batch->row[2] + first_index)};
}

// Stores `color` as VF_LANES colors of `batch`, starting at `first_index`.
VF_INLINE void lanes_store_color(vf3 color, size_t first_index, color_batch_t *batch) {
    vf_store(color.x, batch->row[0] + first_index);
    vf_store(color.y, batch->row[1] + first_index);
    vf_store(color.z, batch->row[2] + first_index);
}

// Returns `value` in every lane.
VF_INLINE vf3 lanes_broadcast_vec3(vec3_t value) {
    return (vf3){vf_set(value.v[0]), vf_set(value.v[1]), vf_set(value.v[2])};
}

// Returns the mask of the lanes in which all components of `v` are finite.
VF_INLINE vi lanes_is_finite(vf3 v) {
    return vf_is_finite(v.x) & vf_is_finite(v.y) & vf_is_finite(v.z);
}

// Loads VF_LANES colors, starting at `first_index`, and returns the mean of each color's channels.
VF_INLINE vf lanes_load_channel_mean(const color_batch_t *colors, size_t first_index) {
    vf3 color = lanes_load_color(colors, first_index);
    return (color.x + color.y + color.z) * (1.0f / CHANNEL_COUNT);
}

// Returns the sum of the lanes of `v`, computed in double.
VF_INLINE double lanes_sum(vf v) {
    double sum = 0;
    for (int lane = 0; lane < VF_LANES; lane++)
        sum += v[lane];
    return sum;
}

// Convert lanes from float to double, and back.
#define LANES_WIDEN(v) __builtin_convertvector(v, vd)
#define LANES_NARROW(v) __builtin_convertvector(v, vf)

// Subjects are guaranteed unit vectors that were rounded once. Float arithmetic would bias the
// length by about 1e-7, which a Phong exponent of 10,000 amplifies to 0.1% of the albedo. The next
// two functions therefore work in double, and take one Newton step toward length 1.

// Returns `v`, which must be finite and nonzero, scaled to unit length.
VF_INLINE vf3 lanes_normalize(vf3 v) {
    vd x = LANES_WIDEN(v.x), y = LANES_WIDEN(v.y), z = LANES_WIDEN(v.z);
    vd inverse_length = LANES_WIDEN(1 / vf_sqrt(vf3_dot(v, v)));
    vd scale =
        inverse_length * (1.5 - 0.5 * (x * x + y * y + z * z) * inverse_length * inverse_length);
    return (vf3){LANES_NARROW(x * scale), LANES_NARROW(y * scale), LANES_NARROW(z * scale)};
}

// Reflects the unit vector `w` about `h`, whose length must be within about 1e-6 of 1.
VF_INLINE vf3 lanes_reflect(vf3 w, vf3 h) {
    vd wx = LANES_WIDEN(w.x), wy = LANES_WIDEN(w.y), wz = LANES_WIDEN(w.z);
    vd hx = LANES_WIDEN(h.x), hy = LANES_WIDEN(h.y), hz = LANES_WIDEN(h.z);
    vd twice_dot = 2 * (wx * hx + wy * hy + wz * hz) * (2 - (hx * hx + hy * hy + hz * hz));
    vd scale = 1.5 - 0.5 * (wx * wx + wy * wy + wz * wz);
    return (vf3){LANES_NARROW((twice_dot * hx - wx) * scale),
                 LANES_NARROW((twice_dot * hy - wy) * scale),
                 LANES_NARROW((twice_dot * hz - wz) * scale)};
}

#endif
