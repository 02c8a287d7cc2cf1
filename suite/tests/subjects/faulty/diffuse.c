// A lossless diffuse surface with one small fault, chosen by `define FAULT=...`.
#include "../lobes.h"

// shadecheck: param gloss 0 1
// shadecheck: param coat 0 1
// shadecheck: param tint 0 1
// shadecheck: claim lossless
float gloss, coat, tint;

enum {
    NONE,
    GRAZING_GAIN, // 0.5%, only past 85 degrees
    GRAZING_LOSS,
    NARROW_GAIN, // 0.5%, only around one value of one parameter
    TWO_PARAMETER_GAIN,
    NAN_AT_LOBE_BOUNDARY,
    PDF_AT_NORMAL, // 2% too large, in a branch for exactly normal incidence
};
#ifndef FAULT
#define FAULT NONE
#endif

static float grazing(sc_vec3 w) {
    return fmaxf(1 - w.z / 0.087f, 0) / 0.8f; // 1 at 89 degrees
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    float green = 1;
    if (FAULT == GRAZING_GAIN || FAULT == GRAZING_LOSS)
        green += (FAULT == GRAZING_GAIN ? 0.005f : -0.005f) * (grazing(wo) + grazing(wi));
    if (FAULT == NARROW_GAIN)
        green += 0.005f * fmaxf(1 - fabsf(gloss - 0.37f) / 0.01f, 0);
    if (FAULT == TWO_PARAMETER_GAIN && gloss > 0.9f && coat < 0.1f)
        green += 0.1f * (1 + tint);
    return above(wo, wi) ? (sc_rgb){1 / PI, green / PI, 1 / PI} : grey(0);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return cosine_pdf(wo, wi) * (FAULT == PDF_AT_NORMAL && wo.z == 1 ? 1.02f : 1);
}

// Two lobes: the inner and outer parts of the disc. u.x selects one, and is then reused.
sc_vec3 sc_direction(sc_vec3 wo, sc_vec3 u) {
    (void)wo;
    const float split = 0.3125f;
    float again = u.x < split ? u.x / split : (u.x - split) / (1 - split);
    float radius2 = u.x < split ? again * split : 1 - (1 - split) * again;
    if (FAULT == NAN_AT_LOBE_BOUNDARY && u.x >= split)
        radius2 *= again / again; // NOLINT(misc-redundant-expression): 0 / 0 is the fault
    return cosine_direction(fminf(radius2, 1) + 0 * radius2, u.y);
}
