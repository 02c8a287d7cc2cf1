#include "../glass.h"

// shadecheck: param eta 1 2.4 default=1.5
// shadecheck: transmits eta=eta
// shadecheck: claim lossless
// shadecheck: expect fresnel_dielectric eta=eta
float eta;

sc_rgb sc_fresnel(float cos_i) {
    return grey(fresnel_dielectric(cos_i, eta));
}

sc_vec3 sc_refract(sc_vec3 wo) {
    return refracted(wo, vec(0, 0, 1), eta);
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    float f = fresnel_dielectric(wo.z, eta), ratio = index_ratio(wo.z, eta);
    sc_scatter mirror = {mirrored(wo), grey(1), f, 1};
    sc_scatter through = {sc_refract(wo), grey(1 / (ratio * ratio)), 1 - f, 1};
    return u.z < f ? mirror : through;
}
