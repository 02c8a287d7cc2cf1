// A pane of smooth glass, including all interreflections between its two faces.
#include "engine.h"

// shadecheck: param eta 1.1 2.4 default=1.5
// shadecheck: transmits thin
// shadecheck: claim lossless
float eta;

sc_rgb sc_fresnel(float cos_i) {
#ifndef SIGNED_COSINE
    cos_i = fabsf(cos_i);
#endif
    float face = fresnel_dielectric(cos_i, eta);
    return grey(2 * face / (1 + face));
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    float r = sc_fresnel(wo.z).r;
    return u.z < r ? (sc_scatter){mirrored(wo), grey(1), r, 1}
                   : (sc_scatter){scaled(wo, -1), grey(1), 1 - r, 1};
}
