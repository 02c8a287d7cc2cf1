// Specular reflection of a uniform environment, from the split sum's two tables.
#include "tables.h"

// shadecheck: param f0 0.02 1
// shadecheck: param alpha 0.05 1 log
float f0, alpha;
static split_sum baked;

void sc_setup(void) {
    baked = bake_split_sum(alpha);
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(specular(wo, wi, alpha, f0));
}

sc_rgb sc_albedo(sc_vec3 wo) {
    float scale = interpolate_table(&baked.scale, wo.z),
          bias = interpolate_table(&baked.bias, wo.z);
#if defined(TINTED_BIAS)
    return grey(f0 * (scale + bias));
#elif defined(FRESNEL_ON_SCALE)
    return grey(schlick(wo.z, f0) * scale + bias);
#else
    return grey(f0 * scale + bias);
#endif
}
