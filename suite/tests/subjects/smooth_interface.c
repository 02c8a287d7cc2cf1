// A smooth dielectric interface: glass, or with `define COAT`, a coat over a base. Other macros
// select correct variants and faults.
#include "glass.h"

// shadecheck: param eta 1.2 2 default=1.5
float eta;

static float get_sampler_fresnel(float cos_o) {
#if defined(S_POLARIZED)
    float c = fabsf(cos_o), g = sqrtf(fmaxf(refracted_square(c, index_ratio(cos_o, eta)), 0));
    return g > 0 ? (c - g) * (c - g) / ((c + g) * (c + g)) : 1;
#elif defined(FIXED_ETA)
    return fresnel_dielectric(cos_o, 1.45f);
#else
    return fresnel_dielectric(cos_o, eta);
#endif
}

#ifndef WITHOUT_FRESNEL
sc_rgb sc_fresnel(float cos_i) {
#ifdef METAL_BASE // F is that of the base, and not of the delta lobe
    return grey(0.7f + 0.3f * powf(1 - cos_i, 5));
#else
    return grey(fresnel_dielectric(cos_i, eta));
#endif
}
#endif

#ifdef COAT
sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    if (!above(wo, wi))
        return grey(0);
    float transmittance = (1 - fresnel_dielectric(wo.z, eta)) * (1 - fresnel_dielectric(wi.z, eta));
#ifdef METAL_BASE
    return grey(transmittance * ggx_f(wo, wi, 1, 1) * sc_fresnel(dot(wo, unit(add(wo, wi)))).r);
#else
    return grey(transmittance * 0.5f / PI);
#endif
}
#endif

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    float f = get_sampler_fresnel(wo.z), probability = f;
#ifdef COMPENSATED // another probability, with weights that compensate for it
    probability = f < 1 ? 0.25f + 0.5f * f : 1;
#endif
#ifdef HASHED // the selection is not stratified
    u.z = fmodf(u.x * 4099 + u.y * 8191 + u.z * 257, 1);
#endif
    sc_scatter sample = {mirrored(wo), grey(f / probability), probability, 1};
#ifdef TINTED
    sample.weight.g *= 0.5f;
    sample.weight.b = 0;
#endif
#ifdef SHIFTED_SELECTION
    u.z -= 0.005f;
#endif
    if (u.z < probability)
        return sample;
#ifdef COAT
    sc_vec3 wi = cosine_direction(u.x, u.y);
    return scatter(wi, sc_eval(wo, wi).r, (1 - probability) * cosine_pdf(wo, wi));
#else
    float ratio = index_ratio(wo.z, eta), power = 1 - f;
#ifdef SQUARED_TRANSMISSION
    power *= power;
#endif
#ifdef TINTED
    power *= 0.8f;
#endif
    return (sc_scatter){refracted(wo, vec(0, 0, 1), eta),
                        grey(power / (1 - probability) / (ratio * ratio)), 1 - probability, 1};
#endif
}
