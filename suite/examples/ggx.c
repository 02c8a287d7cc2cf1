// A correct BRDF with its sampler. Every check that applies passes.
#include "engine/ggx.h"
#include <shadecheck.h>

// shadecheck: param roughness 0.05 1
// shadecheck: claim isotropic
// shadecheck: expect brdf_ggx_correlated alpha=roughness^2 r0=0.9
float roughness;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    float f = engine_ggx(&wo.x, &wi.x, roughness, 0.9f);
    return (sc_rgb){f, f, f};
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return engine_ggx_pdf(&wo.x, &wi.x, roughness);
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    float l[3];
    engine_ggx_sample(&wo.x, u.x, u.y, roughness, l);
    sc_vec3 wi = {l[0], l[1], l[2]};
    float pdf = sc_pdf(wo, wi);
    float weight = pdf > 0 ? sc_eval(wo, wi).r * wi.z / pdf : 0;
    return (sc_scatter){wi, {weight, weight, weight}, pdf, 0};
}
