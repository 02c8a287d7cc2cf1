// GGX with one small fault, selected by `define FAULT=...`. It is correct without that line.
#include "../lobes.h"

// shadecheck: param alpha 0.001 1 log
// shadecheck: claim isotropic
float alpha;

enum {
    NONE,
    SAMPLER_ALPHA, // 0.5% off
    LARGE_PDF,     // by 0.5%
    ONE_WAY,       // a 1% reciprocity error
    NAN_AT_RETRO,  // only at wi = wo
    NAN_AT_NORMAL, // only at exactly normal incidence
    NAN_AT_U_ZERO,
    HEAVY_WEIGHT,   // by 0.5%
    LONG_DIRECTION, // by 0.5%
    SLIGHT_GRAIN,   // anisotropic by 1%
    NEGATIVE_TAIL,
    BLIND_PDF, // zero over a wedge where f is not
    WEIGHT_UNDERNEATH,
};
#ifndef FAULT
#define FAULT NONE
#endif

static float alpha_y(void) {
    return FAULT == SLIGHT_GRAIN ? 0.99f * alpha : alpha;
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    float f = ggx_f(wo, wi, alpha, alpha_y());
    if (FAULT == ONE_WAY && wo.z > wi.z)
        f *= 0.99f;
    if (FAULT == NAN_AT_RETRO && wo.x == wi.x && wo.y == wi.y && wo.z == wi.z && wo.z < 1)
        f = NAN;
    if (FAULT == NAN_AT_NORMAL && wo.x == 0 && wo.y == 0)
        f = NAN;
    return grey(FAULT == NEGATIVE_TAIL && above(wo, wi) ? f - 1e-5f : f);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    if (FAULT == BLIND_PDF && wi.x > 0 && wi.y > 50 * wi.x)
        return 0;
    return ggx_pdf(wo, wi, alpha, alpha_y()) * (FAULT == LARGE_PDF ? 1.005f : 1);
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    float off = FAULT == SAMPLER_ALPHA ? 1.005f : 1;
    sc_vec3 wi = ggx_direction(wo, u.x, u.y, off * alpha, off * alpha_y());
    sc_scatter sample = scatter(wi, sc_eval(wo, wi).r, sc_pdf(wo, wi));
    if (FAULT == NAN_AT_U_ZERO)
        sample.wi.x *= u.x / u.x; // NOLINT(misc-redundant-expression): 0 / 0 is the fault
    if (FAULT == HEAVY_WEIGHT)
        sample.weight.b *= 1.005f;
    if (FAULT == LONG_DIRECTION)
        sample.wi = scaled(wi, 1.005f);
    if (FAULT == WEIGHT_UNDERNEATH && wi.z < 0)
        sample = (sc_scatter){wi, grey(0.5f), 1, 0};
    return sample;
}
