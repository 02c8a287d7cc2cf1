// Compiles textbook.h as C, for the compiler's auto-vectorizer.
#include <math.h>
#include <stdbool.h>

#define UNIFORM
#define FUNCTION static inline __attribute__((always_inline))
#define KERNEL(name)                                                                               \
    void name(const float *restrict p, const float *restrict inputs, float *restrict outputs,      \
              long count, long stride)
#define FOR_EACH_ITEM _Pragma("omp simd") for (long i = 0; i < count; i++)

#define SELECT select_float
#define MIN fminf
#define MAX fmaxf
#define ABS fabsf
#define SQRT sqrtf
#define RSQRT(x) (1 / sqrtf(x))
#define EXP expf
#define LOG logf
#define ACOS acosf
// GCC would merge sinf and cosf of one angle into a sincosf call, which it cannot vectorize.
#define SINCOS(x, sine, cosine) ((sine) = sinf(x), (cosine) = sinf((x) + PI_F / 2))

FUNCTION float select_float(bool condition, float a, float b) {
    return condition ? a : b;
}

#include "bench/scripts/peers/textbook.h"
