// A diffuse lobe that brightens towards the silhouette.
#include "engine.h"

// shadecheck: param edginess 0.5 8
// shadecheck: allow reciprocity up-to 1 because the edge term depends on the view alone
float edginess;

static float edge(sc_vec3 w) {
    return powf(saturate(sin2_theta(w)), edginess / 2);
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(above(wo, wi) ? edge(wo) / PI : 0);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
#ifdef EDGE_OF_LIGHT
    return 0;
#else
    return cosine_pdf(wo, wi);
#endif
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    sc_vec3 wi = cosine_direction(u.x, u.y);
#ifdef EDGE_OF_LIGHT
    return scatter(wi, edge(wi) / PI, cosine_pdf(wo, wi));
#else
    return make_sample(wo, wi);
#endif
}
