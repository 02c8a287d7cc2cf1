// Fujii's Oren-Nayar, with a lobe that restores the energy that single scattering loses.
#include "engine.h"

// shadecheck: param roughness 0 1
// shadecheck: claim lossless
float roughness;

// The albedo of the s/t term, times pi.
static float rough_albedo(float cosine) {
#ifndef TANGENT_AT_HORIZON
    if (cosine < 1e-3f)
        return PI / 2 - 2.0f / 3;
#endif
    float sine = complement(cosine);
    return sine * (acosf(cosine) - sine * cosine) +
           2.0f / 3 * (sine / cosine * (1 - sine * sine * sine) - sine);
}

sc_rgb sc_eval_cos(sc_vec3 wo, sc_vec3 wi) {
    float nv = saturate(wo.z), nl = saturate(wi.z), grazing = 0.5f - 2 / (3 * PI);
    float a = 1 / (1 + grazing * roughness), s = wo.x * wi.x + wo.y * wi.y;
    float single = 1 + roughness * (s > 0 ? s / fmaxf(fmaxf(nv, nl), 1e-12f) : s);
    // Each loss is in units of a * roughness.
    float lost_o = grazing - rough_albedo(nv) / PI, lost_i = grazing - rough_albedo(nl) / PI;
    float lost_mean = grazing - (2.0f / 3 - 28 / (15 * PI));
    return grey(a / PI * fmaxf(single, 0) * nl +
                a * roughness * lost_o * lost_i / lost_mean / PI * nl);
}
