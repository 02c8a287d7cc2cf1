// A sharp lobe with a cosine sampler, which has a high variance but is correct.
#include "../lobes.h"

// shadecheck: param alpha 0.001 1 log
float alpha;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(ggx_f(wo, wi, alpha, alpha));
}

#ifndef WITHOUT_PDF
float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return cosine_pdf(wo, wi);
}
#endif

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    sc_vec3 wi = cosine_direction(u.x, u.y);
    return scatter(wi, sc_eval(wo, wi).r, cosine_pdf(wo, wi));
}
