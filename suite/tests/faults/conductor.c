// The Fresnel reflectance of a conductor.
#include "engine.h"

#include <complex.h>

// shadecheck: param n 0.2 3 default=1.5
// shadecheck: param k 0 5
float n, k;

sc_rgb sc_fresnel(float cos_i) {
    float complex index = n + k * I;
#ifdef LARGE_INDEX
    float complex g = index;
#else
    float complex g = csqrtf(index * index - 1 + cos_i * cos_i);
#endif
    if (cos_i == 0)
        return grey(1);
    float s = cabsf((cos_i - g) / (cos_i + g));
    float p = cabsf((index * index * cos_i - g) / (index * index * cos_i + g));
    return grey((s * s + p * p) / 2);
}
