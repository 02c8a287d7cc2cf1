// A sheet that reflects diffusely, and transmits through a GGX lobe mirrored in its plane.
#include "engine.h"

// shadecheck: param transmission 0 1
// shadecheck: param alpha 0.05 1 log
// shadecheck: transmits thin
float transmission, alpha;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    if (wo.z * wi.z > 0)
        return grey((1 - transmission) / PI);
    return grey(transmission * ggx_f(fold_to_upper(wo), fold_to_upper(wi), alpha, alpha));
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    if (wo.z * wi.z > 0)
        return (1 - transmission) * fabsf(wi.z) / PI;
#ifdef NEGATED_IN_PDF
    wi = scaled(wi, -1);
#endif
    float lobe = ggx_pdf(fold_to_upper(wo), fold_to_upper(wi), alpha, alpha);
#ifdef NO_LOBE_CHANCE
    return lobe;
#else
    return transmission * lobe;
#endif
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    int through = u.z < transmission;
    sc_vec3 wi = through ? ggx_direction(fold_to_upper(wo), u.x, u.y, alpha, alpha)
                         : cosine_direction(u.x, u.y);
    if (!above(fold_to_upper(wo), wi))
        return NO_SAMPLE;
    return make_sample(wo, through == (wo.z > 0) ? flip_z(wi) : wi);
}
