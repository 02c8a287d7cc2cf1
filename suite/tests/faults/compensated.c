// Specular reflection, scaled up for multiple scattering by 1 + f0 (1/E - 1).
#include "tables.h"

// shadecheck: param metalness 0 1
// shadecheck: param alpha 0.1 1
// shadecheck: claim linear metalness
// shadecheck: tolerance energy-gain 0.01
// shadecheck: allow reciprocity up-to 0.7 because the compensation depends on the view alone
float metalness, alpha;
static split_sum baked;

void sc_setup(void) {
    baked = bake_split_sum(alpha);
}

static float compensated(sc_vec3 wo, sc_vec3 wi, float f0) {
#ifdef SCALE_AS_ALBEDO
    float albedo = interpolate_table(&baked.scale, wo.z);
#else
    float albedo = interpolate_table(&baked.scale, wo.z) + interpolate_table(&baked.bias, wo.z);
#endif
    return specular(wo, wi, alpha, f0) * (1 + f0 * (1 / albedo - 1));
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
#ifdef COMPENSATED_AFTER_BLEND
    return grey(compensated(wo, wi, mix(0.04f, 1, metalness)));
#else
    return grey(mix(compensated(wo, wi, 0.04f), compensated(wo, wi, 1), metalness));
#endif
}
