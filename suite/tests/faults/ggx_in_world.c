// GGX evaluated in world space, where a dot product of unit vectors can round above 1.
#include "engine.h"

// shadecheck: param alpha 0.0005 1 log
float alpha;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    if (!above(wo, wi))
        return grey(0);
    frame world = build_frame(unit(vec(1, 2, 3)));
    sc_vec3 h = unit(to_world(world, add(wo, wi)));
    float cos2 = square(dot(world.normal, h)), a2 = alpha * alpha;
#ifdef COSINE_ABOVE_ONE
    float d = 1 + (a2 - 1) * cos2;
#else
    sc_vec3 off = cross(world.normal, h);
    float d = dot(off, off) + a2 * fminf(cos2, 1);
#endif
    return grey(a2 / (PI * d * d) * 0.5f /
                (wi.z * ggx_smith(wo, alpha, alpha) + wo.z * ggx_smith(wi, alpha, alpha)));
}
