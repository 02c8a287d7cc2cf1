// GGX and Ward lobes with faults that show only for views past 89 degrees. FAULT selects one.
#include "../lobes.h"

// shadecheck: param alpha 0.05 1 log
float alpha;

enum {
    NONE,
    CLAMPED_MASKING, // the cosines are clamped to EPSILON in G, but not in the divisor
    DARK_WARD,       // its albedo grows as 1 / sqrt(cos_o), and is below 1 down to cos_o = 1e-6
    CLAMPED_VIEW,    // only the view's cosine is clamped to EPSILON
    OFFSET_VIEW,     // EPSILON is added to the view's cosine
};

#ifndef FAULT
#define FAULT NONE
#endif
#ifndef EPSILON
#define EPSILON 0.01f
#endif

static float ward_f(sc_vec3 wo, sc_vec3 wi) {
    sc_vec3 h = add(wo, wi);
    return expf(-(h.x * h.x + h.y * h.y) / (h.z * h.z * alpha * alpha)) /
           (4 * PI * alpha * alpha * sqrtf(wo.z) * sqrtf(wi.z));
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    if (!above(wo, wi))
        return grey(0);
    float f = 0.9f * ggx_f(wo, wi, alpha, alpha);
    if (FAULT == CLAMPED_MASKING)
        f *= fmaxf(wo.z, EPSILON) / wo.z * fmaxf(wi.z, EPSILON) / wi.z;
    if (FAULT == CLAMPED_VIEW)
        f *= wo.z / fmaxf(wo.z, EPSILON);
    if (FAULT == OFFSET_VIEW)
        f *= wo.z / (wo.z + EPSILON);
    return grey(FAULT == DARK_WARD ? 0.005f * ward_f(wo, wi) : f);
}
