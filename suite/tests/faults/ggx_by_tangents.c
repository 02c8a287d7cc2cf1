// GGX in its textbook form, computed from the tangent of the half vector's angle.
#include "engine.h"

// shadecheck: param alpha 0.01 1 log
float alpha;

float sc_ndf(sc_vec3 m) {
    float tan2 = sin2_theta(m) / square(m.z), cos4 = square(square(m.z));
    if (isinf(tan2))
        return 0;
#ifndef COS4_UNDERFLOW
    if (cos4 < 1e-16f)
        return 0;
#endif
    return 1 / (PI * alpha * alpha * cos4 * square(1 + tan2 / (alpha * alpha)));
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    if (!above(wo, wi))
        return grey(0);
    return grey(sc_ndf(half_vector(wo, wi)) /
                ((wo.z + ggx_smith(wo, alpha, alpha)) * (wi.z + ggx_smith(wi, alpha, alpha))));
}
