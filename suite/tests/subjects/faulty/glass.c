// Smooth glass with one fault, chosen by `define FAULT=...`.
#include "../glass.h"

// shadecheck: param eta 1.1 2.4 default=1.5
// shadecheck: transmits eta=eta
// shadecheck: claim lossless
float eta;

enum {
    NONE,
    NO_RADIANCE_FACTOR,
    SCHLICK_FROM_INSIDE, // evaluated at the interior angle
    INVERTED_ETA,
    DIM_FROM_INSIDE, // by 1%, in transmission only
    WRONG_CHANCE,
    FACTOR_UPSIDE_DOWN,
};
#ifndef FAULT
#define FAULT NONE
#endif

sc_rgb sc_fresnel(float cos_i) {
    if (FAULT != SCHLICK_FROM_INSIDE)
        return grey(fresnel_dielectric(cos_i, eta));
    float r0 = (eta - 1) * (eta - 1) / ((eta + 1) * (eta + 1));
    return grey(r0 + (1 - r0) * powf(1 - fabsf(cos_i), 5));
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    float f = fresnel_dielectric(wo.z, eta), ratio = index_ratio(wo.z, eta);
    sc_scatter mirror = {mirrored(wo), grey(1), f, 1};
    sc_scatter through = {
        refracted(wo, vec(0, 0, 1), FAULT == INVERTED_ETA && wo.z < 0 ? 1 / eta : eta),
        grey(FAULT == NO_RADIANCE_FACTOR ? 1 : 1 / (ratio * ratio)),
        FAULT == WRONG_CHANCE ? 0.5f : 1 - f, 1};
    if (FAULT == FACTOR_UPSIDE_DOWN)
        through.weight = grey(ratio * ratio);
    if (FAULT == DIM_FROM_INSIDE && wo.z < 0)
        through.weight.g *= 0.99f;
    return u.z < f ? mirror : through;
}
