// A cosine sampler that uses rejection, and so consumes an unbounded count of random numbers.
#include "../lobes.h"

// shadecheck: claim lossless

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(above(wo, wi) ? 1 / PI : 0);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return cosine_pdf(wo, wi);
}

sc_vec3 sc_direction(sc_vec3 wo, sc_vec3 u) {
    (void)wo, (void)u;
    for (;;) {
        float x = 2 * sc_random() - 1, y = 2 * sc_random() - 1;
        if (x * x + y * y < 1)
            return vec(x, y, sqrtf(1 - (x * x + y * y)));
    }
}
