// The terms of a microfacet model, as separate entry points.
#include "../lobes.h"

// shadecheck: param ax 0.001 1 log
// shadecheck: param ay 0.001 1 log
// shadecheck: expect ndf_ggx alpha_x=ax alpha_y=ay
// shadecheck: expect schlick r0=0.04
float ax, ay;

float sc_ndf(sc_vec3 m) {
    return m.z > 0 ? ggx_d(m, ax, ay) : 0;
}

float sc_g1(sc_vec3 w, sc_vec3 m) {
    return dot(w, m) > 0 ? 2 * w.z / (w.z + ggx_smith(w, ax, ay)) : 0;
}

sc_rgb sc_fresnel(float cos_i) {
    return grey(0.04f + 0.96f * powf(1 - cos_i, 5));
}
