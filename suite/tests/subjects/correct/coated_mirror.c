// A delta lobe and a diffuse lobe, whose albedos sum to 1.
#include "../lobes.h"

// shadecheck: param shine 0 1
// shadecheck: claim lossless
float shine;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(above(wo, wi) ? (1 - shine) / PI : 0);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return (1 - shine) * cosine_pdf(wo, wi);
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    sc_scatter mirror = {mirrored(wo), grey(1), shine, 1};
    sc_vec3 wi = cosine_direction(u.x, u.y);
    return u.z < shine ? mirror : scatter(wi, sc_eval(wo, wi).r, sc_pdf(wo, wi));
}
