// Anisotropic GGX that becomes a mirror when both alphas are very small.
#include "engine.h"

// shadecheck: param alpha_x 0 1
// shadecheck: param alpha_y 0 1
float alpha_x, alpha_y;
static float ax, ay;

static int smooth(void) {
    return fmaxf(alpha_x, alpha_y) < 1e-3f;
}

void sc_setup(void) {
#ifdef ONE_ALPHA_ZERO
    ax = alpha_x, ay = alpha_y;
#else
    ax = fmaxf(alpha_x, 1e-4f), ay = fmaxf(alpha_y, 1e-4f);
#endif
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(smooth() ? 0 : ggx_f(wo, wi, ax, ay));
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return smooth() ? 0 : ggx_pdf(wo, wi, ax, ay);
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    if (smooth())
        return (sc_scatter){mirrored(wo), grey(1), 1, 1};
    return wo.z > 0 ? make_sample(wo, ggx_direction(wo, u.x, u.y, ax, ay)) : NO_SAMPLE;
}
