// A lobe that is a few ulps wide, as engines produce for a roughness of 0. The sampler has the
// exact half vector, but sc_pdf must recover it from a rounded direction.
#include "../lobes.h"

// shadecheck: param alpha 1e-6 0.1 log
float alpha;

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return ggx_pdf(wo, wi, alpha, alpha);
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    sc_vec3 h = ggx_visible_normal(wo, u.x, u.y, alpha, alpha), wi = reflected(wo, h);
    float pdf = ggx_d(h, alpha, alpha) / (2 * (wo.z + ggx_smith(wo, alpha, alpha)));
#ifdef TOO_DENSE
    pdf *= 1.01f;
#endif
    return scatter(wi, 0, above(wo, wi) ? pdf : 0);
}
