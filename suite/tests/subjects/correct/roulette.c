// An unbiased estimate of a white Lambertian surface by Russian roulette, times GAIN.
#include "../lobes.h"

// shadecheck: claim stochastic
// shadecheck: claim lossless

#ifndef SURVIVAL_PROBABILITY
#define SURVIVAL_PROBABILITY 0.05f
#endif
#ifndef GAIN
#define GAIN 1
#endif

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    int survives = above(wo, wi) && sc_random() < SURVIVAL_PROBABILITY;
    return grey(survives ? GAIN / (PI * SURVIVAL_PROBABILITY) : 0);
}
