// A glossy coating on both faces of a diffusely transmitting sheet.
#include "engine.h"

// shadecheck: param alpha 0.2 1
// shadecheck: transmits thin
float alpha;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    if (wo.z * wi.z > 0)
        return grey(specular(fold_to_upper(wo), fold_to_upper(wi), alpha, 0.04f));
    sc_vec3 sum = add(wo, flip_z(wi));
#ifndef ZERO_COATING_VECTOR
    if (dot(sum, sum) == 0)
        return grey(0);
#endif
    float edge = powf(1 - fabsf(dot(wo, unit(sum))), 5);
    return grey(0.4f / PI * 0.96f * (1 - edge));
}
