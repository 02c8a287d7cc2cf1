// A thin sheet that scatters diffusely to both sides. At one end of its range it is opaque and
// two-sided.
#include "../lobes.h"

// shadecheck: param through 0 1
// shadecheck: transmits thin where through > 0
// shadecheck: claim two-sided
// shadecheck: claim lossless
// shadecheck: claim linear through
float through;

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return ((wo.z < 0) == (wi.z < 0) ? 1 - through : through) * fabsf(wi.z) / PI;
}

sc_rgb sc_eval_cos(sc_vec3 wo, sc_vec3 wi) {
    return grey(sc_pdf(wo, wi));
}

sc_vec3 sc_direction(sc_vec3 wo, sc_vec3 u) {
    sc_vec3 wi = cosine_direction(u.x, u.y);
    return (wo.z < 0) == (u.z < through) ? wi : scaled(wi, -1);
}

sc_rgb sc_albedo(sc_vec3 wo) {
    (void)wo;
    return grey(1);
}
