// The vector layer: C vector extensions with the width of the instruction set being compiled. Code
// that depends on the instruction set belongs in this file or in native.h.
#ifndef SC_VECTOR_VECTOR_H
#define SC_VECTOR_VECTOR_H

#include "models/vector/isa.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__aarch64__)
#include <arm_neon.h>
#define VF_LANES 4
#define SC_ISA_SYMBOL(name) name##_neon
#define SC_ISA_BASELINE // every CPU of this architecture supports this set
#define VF_NATIVE(operation) v##operation##q_f32
#define VI_ANY(mask) (vmaxvq_u32((uint32x4_t)(mask)) != 0)
#elif defined(__AVX512F__)
#include <immintrin.h>
#define VF_LANES 16
#define SC_ISA_SYMBOL(name) name##_avx512
#define VF_NATIVE(operation) _mm512_##operation##_ps
#define VI_ANY(mask) (_mm512_movepi32_mask((__m512i)(mask)) != 0)
#elif defined(__AVX2__)
#include <immintrin.h>
#define VF_LANES 8
#define SC_ISA_SYMBOL(name) name##_avx2
#define VF_NATIVE(operation) _mm256_##operation##_ps
#define VI_ANY(mask) (_mm256_movemask_ps((__m256)(mask)) != 0)
#else
#include <emmintrin.h>
#define VF_LANES 4
#define SC_ISA_SYMBOL(name) name##_sse2
#define SC_ISA_BASELINE
#define VF_NATIVE(operation) _mm_##operation##_ps
#define VI_ANY(mask) (_mm_movemask_ps((__m128)(mask)) != 0)
#endif

#define VF_INLINE static inline __attribute__((always_inline))
constexpr float VF_PI = 3.14159265358979323846f;

typedef float vf __attribute__((vector_size(4 * VF_LANES)));
typedef int32_t vi __attribute__((vector_size(4 * VF_LANES))); // also a mask: -1 is true
typedef uint32_t vu __attribute__((vector_size(4 * VF_LANES)));
typedef double vd __attribute__((vector_size(8 * VF_LANES))); // two registers; do not pass by value

typedef struct {
    vf x, y, z;
} vf3;

// Returns `x` in every lane.
VF_INLINE vf vf_set(float x) {
    return x - (vf){}; // x - 0 preserves -0, unlike x + 0, so the compiler removes it
}

// Returns the index of each lane: 0, 1, 2, ...
VF_INLINE vi vi_lane_index(void) {
    static const int32_t INDICES[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    vi index;
    memcpy(&index, INDICES, sizeof index);
    return index;
}

typedef vf vf_unaligned __attribute__((aligned(4), may_alias));

// Loads `lane_count` floats from `source`, at any alignment. The other lanes are zero.
VF_INLINE vf vf_load_part(const float *source, size_t lane_count) {
#if defined(__AVX512F__)
    if (__builtin_constant_p(lane_count) && lane_count == VF_LANES)
        return _mm512_loadu_ps(source);
    return _mm512_maskz_loadu_ps((__mmask16)((1u << lane_count) - 1), source);
#else
    vf v = {};
    if (lane_count == VF_LANES)
        v = *(const vf_unaligned *)source;
    else
        memcpy(&v, source, lane_count * sizeof(float));
    return v;
#endif
}

// Stores the first `lane_count` lanes of `v` to `destination`, at any alignment.
VF_INLINE void vf_store_part(vf v, size_t lane_count, float *destination) {
#if defined(__AVX512F__)
    if (__builtin_constant_p(lane_count) && lane_count == VF_LANES)
        _mm512_storeu_ps(destination, v);
    else
        _mm512_mask_storeu_ps(destination, (__mmask16)((1u << lane_count) - 1), v);
#else
    if (lane_count == VF_LANES)
        *(vf_unaligned *)destination = v;
    else
        memcpy(destination, &v, lane_count * sizeof(float));
#endif
}

// Loads a full vector from `source`, at any alignment.
VF_INLINE vf vf_load(const float *source) {
    return vf_load_part(source, VF_LANES);
}

// Stores all lanes of `v` to `destination`, at any alignment.
VF_INLINE void vf_store(vf v, float *destination) {
    vf_store_part(v, VF_LANES, destination);
}

// Returns whether any lane of `mask` is set.
VF_INLINE bool vi_any(vi mask) {
    return VI_ANY(mask);
}

// Selects by `mask` in each lane. With ~mask in place of mask == 0, GCC would emit two exclusive
// ors instead of a blend.
VF_INLINE vf vf_select(vi mask, vf if_true, vf if_false) {
    return (vf)((mask & (vi)if_true) | ((mask == 0) & (vi)if_false));
}

// Returns `v` where `mask` is set, and zero elsewhere, even where `v` is NaN.
VF_INLINE vf vf_keep(vi mask, vf v) {
    return (vf)(mask & (vi)v);
}

// Returns |v|.
VF_INLINE vf vf_abs(vf v) {
    return (vf)((vu)v & 0x7fffffffu);
}

// Returns the mask of the lanes that are neither infinite nor NaN.
VF_INLINE vi vf_is_finite(vf v) {
    return (vi)vf_abs(v) < 0x7f800000;
}

// Returns the minimum of `a` and `b`. The result for a NaN depends on the instruction set.
VF_INLINE vf vf_min(vf a, vf b) {
    return VF_NATIVE(min)(a, b);
}

// Returns the maximum of `a` and `b`. The result for a NaN depends on the instruction set.
VF_INLINE vf vf_max(vf a, vf b) {
    return VF_NATIVE(max)(a, b);
}

// Clamps `v` to [low, high].
VF_INLINE vf vf_clamp(vf v, float low, float high) {
    return vf_min(vf_max(v, vf_set(low)), vf_set(high));
}

// Returns the correctly rounded square root of `v`.
VF_INLINE vf vf_sqrt(vf v) {
    return VF_NATIVE(sqrt)(v);
}

// Returns `v`, negated in the lanes where `sign` has its sign bit set.
VF_INLINE vf vf_flip(vf v, vf sign) {
    return (vf)((vu)v ^ ((vu)sign & 0x80000000u));
}

// Converts each lane of `v` to float.
VF_INLINE vf vf_from_int(vi v) {
    return __builtin_convertvector(v, vf);
}

// Returns a + b.
VF_INLINE vf3 vf3_add(vf3 a, vf3 b) {
    return (vf3){a.x + b.x, a.y + b.y, a.z + b.z};
}

// Returns a - b.
VF_INLINE vf3 vf3_subtract(vf3 a, vf3 b) {
    return (vf3){a.x - b.x, a.y - b.y, a.z - b.z};
}

// Returns `a` scaled by `s`.
VF_INLINE vf3 vf3_scale(vf3 a, vf s) {
    return (vf3){a.x * s, a.y * s, a.z * s};
}

// Returns the dot product of `a` and `b`.
VF_INLINE vf vf3_dot(vf3 a, vf3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// Returns `a`, negated in the lanes where `sign` has its sign bit set.
VF_INLINE vf3 vf3_flip(vf3 a, vf sign) {
    return (vf3){vf_flip(a.x, sign), vf_flip(a.y, sign), vf_flip(a.z, sign)};
}

// Returns `a` where `mask` is set, and `b` elsewhere.
VF_INLINE vf3 vf3_select(vi mask, vf3 a, vf3 b) {
    return (vf3){vf_select(mask, a.x, b.x), vf_select(mask, a.y, b.y), vf_select(mask, a.z, b.z)};
}

// Returns `a` where `mask` is set, and the zero vector elsewhere.
VF_INLINE vf3 vf3_keep(vi mask, vf3 a) {
    return (vf3){vf_keep(mask, a.x), vf_keep(mask, a.y), vf_keep(mask, a.z)};
}

#endif
