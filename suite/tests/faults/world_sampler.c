// A visible-normal sampler that works in world space. The world normal is a parameter.
#include "engine.h"

// shadecheck: param normal_z -1 1 default=1
// shadecheck: param alpha 0.05 1 log
float normal_z, alpha;

static sc_vec3 engine_sample(sc_vec3 n, sc_vec3 view, sc_vec3 u) {
#ifdef BASIS_AT_SOUTH_POLE
    frame basis = {around(n, 1, 0, 0), around(n, 1, 0, 0.25f), n};
#else
    frame basis = build_frame(n);
#endif
    return to_world(basis, ggx_direction(to_local(basis, view), u.x, u.y, alpha, alpha));
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(ggx_f(wo, wi, alpha, alpha));
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return ggx_pdf(wo, wi, alpha, alpha);
}

sc_vec3 sc_direction(sc_vec3 wo, sc_vec3 u) {
    frame world = build_frame(uniform_direction(normal_z, 0.1f));
    return to_local(world, engine_sample(world.normal, to_world(world, wo), u));
}
