// Operations that have a faster form on some instruction sets, each with a portable fallback.
#ifndef SC_VECTOR_NATIVE_H
#define SC_VECTOR_NATIVE_H

#include "models/vector/vector.h"

// Returns `x`, and prevents its contraction into an FMA. A product that several sums share would
// otherwise be fused into each, which moves work from the adders to the more heavily loaded
// multipliers.
VF_INLINE vf vf_unfused(vf x) {
#if defined(__AVX2__) && !defined(__clang__) // Clang fuses only within an expression
    x = __builtin_assoc_barrier(x);
#endif
    return x;
}

// Returns 2 x by addition. The compiler would otherwise use a multiplication, and fuse it.
VF_INLINE vf vf_twice(vf x) {
    return vf_unfused(x + x);
}

constexpr double VF_TWICE_ROOT_RELATIVE_ERROR = 2e-7; // normal x > 0

// vf_twice_refined applies one Newton step to an `estimate` of 1 / sqrt(x), which leaves the
// divider free on AVX2 and AVX-512. `guess` is `estimate`, or x `estimate` for sqrt(x). It omits
// the step's factor 1/2, which the caller folds into a constant, so it returns 2 (refined guess +
// addend).
#if defined(__AVX512F__)
#define VF_RSQRT_ESTIMATE _mm512_rsqrt14_ps
VF_INLINE vf vf_twice_refined(vf guess, vf x, vf estimate, vf addend) {
    return guess * (3 - (x * estimate) * estimate) + (addend + addend);
}
#elif defined(__AVX2__)
// The relative error of this estimate is up to 2.6e-4 on Zen 3 and 3.3e-4 on Intel, and
// VF_TWICE_ROOT_RELATIVE_ERROR needs it to be no larger. The step is written as a correction, which
// has less rounding error, and the constant 1 + 1 ulp centers its error.
#define VF_RSQRT_ESTIMATE _mm256_rsqrt_ps
VF_INLINE vf vf_twice_refined(vf guess, vf x, vf estimate, vf addend) {
    return guess * (1.00000012f - (x * estimate) * estimate) + vf_twice(vf_unfused(guess) + addend);
}
#endif

// vf_twice_rsqrt returns 2 / sqrt(x), and vf_twice_sqrt_plus returns 2 (sqrt(x) + addend). Both may
// return NaN at x = 0.
#ifdef VF_RSQRT_ESTIMATE
VF_INLINE vf vf_twice_rsqrt(vf x) {
    vf estimate = VF_RSQRT_ESTIMATE(x);
    return vf_twice_refined(estimate, x, estimate, vf_set(-0.0f));
}

VF_INLINE vf vf_twice_sqrt_plus(vf x, vf addend) {
    vf estimate = VF_RSQRT_ESTIMATE(x);
    return vf_twice_refined(x * estimate, x, estimate, addend);
}
#else
VF_INLINE vf vf_twice_rsqrt(vf x) {
    return 2 / vf_sqrt(x);
}

VF_INLINE vf vf_twice_sqrt_plus(vf x, vf addend) {
    return 2 * (vf_sqrt(x) + addend);
}
#endif

// Returns 2 sqrt(x), which may be NaN at x = 0.
VF_INLINE vf vf_twice_sqrt(vf x) {
    return vf_twice_sqrt_plus(x, vf_set(-0.0f)); // an addition of -0 is optimized out, unlike +0
}

// Returns 1 / sqrt(x), which may be NaN at x = 0.
VF_INLINE vf vf_rsqrt(vf x) {
    return 0.5f * vf_twice_rsqrt(x);
}

// Returns the minimum of `x` and `limit`, or `limit` where `x` is NaN.
VF_INLINE vf vf_clamp_max(vf x, float limit) {
#if defined(__aarch64__)
    return vminnmq_f32(x, vf_set(limit));
#else
    return vf_min(x, vf_set(limit));
#endif
}

// Selects by the sign of `sign`. Depending on the instruction set, -0 selects either operand.
VF_INLINE vf vf_select_by_sign(vf sign, vf if_negative, vf if_positive) {
#if VF_LANES == 8
    return _mm256_blendv_ps(if_positive, if_negative, sign);
#else
    return vf_select(sign < 0, if_negative, if_positive);
#endif
}

// `vm` is the native mask type, for a mask that is used in many selections or combined with other
// masks. With a `vi` mask, GCC emits three instructions for each such selection.
#if defined(__AVX512F__)
typedef __mmask16 vm;
#define vm_positive(v) _mm512_cmp_ps_mask(v, vf_set(0), _CMP_GT_OQ)
#define vm_or _kor_mask16
#define vm_and_not(a, b) _kandn_mask16(b, a)
#define vm_select(mask, if_true, if_false) _mm512_mask_blend_ps(mask, if_false, if_true)
#elif defined(__AVX2__)
typedef vf vm;
#define vm_positive(v) _mm256_cmp_ps(v, vf_set(0), _CMP_GT_OQ)
#define vm_or _mm256_or_ps
#define vm_and_not(a, b) _mm256_andnot_ps(b, a)
#define vm_select(mask, if_true, if_false) _mm256_blendv_ps(if_false, if_true, mask)
#else
typedef vi vm;
#define vm_positive(v) ((v) > 0)
#define vm_or(a, b) ((a) | (b))
#define vm_and_not(a, b) ((a) & ~(b))
#define vm_select vf_select
#endif

// Returns `a` where `mask` is set, and `b` elsewhere.
VF_INLINE vf3 vm_select3(vm mask, vf3 a, vf3 b) {
    return (vf3){vm_select(mask, a.x, b.x), vm_select(mask, a.y, b.y), vm_select(mask, a.z, b.z)};
}

// Returns `x` minus the nearest integer, exactly, for |x| < 2^22.
VF_INLINE vf vf_fraction(vf x) {
#if defined(__AVX512F__)
    return _mm512_reduce_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#else
    return x - ((x + 0x1.8p23f) - 0x1.8p23f);
#endif
}

// Returns 2^n for an integer `n` from -126 to 127, and zero for -127.
VF_INLINE vf vf_integer_exp2(vf n) {
    return (vf)((vu)(n + (0x1.8p23f + 127)) << 23);
}

// Returns x 2^n for an integer n < 128 and a finite `x`. For n < -125 the result may be zero.
VF_INLINE vf vf_times_exp2(vf x, vf n) {
#if defined(__AVX512F__)
    return _mm512_scalef_ps(x, n);
#else
    return x * vf_keep(n >= -125, vf_integer_exp2(n));
#endif
}

// A number split into a `fraction` in [0, 1] and an `integer` part that only vf_times_integer_exp2
// may read.
typedef struct {
    vf integer, fraction;
} vf_parts;

// Splits `x` into its integer and fractional parts.
VF_INLINE vf_parts vf_split(vf x) {
#if defined(__AVX512F__)
    return (vf_parts){x, _mm512_reduce_ps(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC)};
#elif defined(__AVX2__)
    vf clamped_x = vf_max(x, vf_set(-127)), integer = _mm256_floor_ps(clamped_x);
    return (vf_parts){integer, clamped_x - integer};
#else
    vf integer = (x - 0.5f + 0x1.8p23f) - 0x1.8p23f;
    return (vf_parts){integer, vf_clamp(x - integer, 0, 1)};
#endif
}

// Returns x 2^parts.integer. On AVX2, vf_split has already clamped the integer part to -127.
VF_INLINE vf vf_times_integer_exp2(vf x, vf_parts parts) {
#if defined(__AVX2__) && !defined(__AVX512F__)
    return x * vf_integer_exp2(parts.integer);
#else
    return vf_times_exp2(x, parts.integer);
#endif
}

// Arithmetic on denormals is about 100 times slower on some x86 CPUs; AArch64 has no such penalty.
// The next two functions are not inlined, because inlined mode changes cost Zen 5 an additional 60
// ns per call at some code addresses.
#define VF_NOINLINE static __attribute__((noinline, unused))

// Makes x86 treat denormals as zero (the MXCSR bits FTZ and DAZ, 0x8040). Returns the previous
// mode.
VF_NOINLINE unsigned vf_flush_denormals(void) {
    unsigned saved_mode = 0;
#if defined(__x86_64__)
    saved_mode = _mm_getcsr();
    _mm_setcsr(saved_mode | 0x8040);
    __asm__ volatile("" ::: "memory");
#endif
    return saved_mode;
}

// Restores the `saved_mode` that vf_flush_denormals returned.
VF_NOINLINE void vf_restore_denormals(unsigned saved_mode) {
    (void)saved_mode;
#if defined(__x86_64__)
    __asm__ volatile("" ::: "memory");
    _mm_setcsr(saved_mode);
#endif
}

#endif
