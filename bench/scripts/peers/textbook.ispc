// Compiles textbook.h as ISPC.
#define UNIFORM uniform
#define FUNCTION static inline
#define KERNEL(name)                                                                               \
    export void name(const uniform float p[], const uniform float inputs[],                        \
                     uniform float outputs[], uniform int count, uniform int stride)
#define FOR_EACH_ITEM foreach (i = 0 ... count)

#define SELECT select
#define MIN min
#define MAX max
#define ABS abs
#define SQRT sqrt
#define RSQRT rsqrt
#define EXP exp
#define LOG log
#define ACOS acos
#define SINCOS(x, sine, cosine) sincos(x, &sine, &cosine)

#include "textbook.h"
