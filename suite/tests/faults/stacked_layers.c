// A stack of two glossy layers, used as the top layer over a diffuse base.
#include "tables.h"

// shadecheck: param alpha 0.05 1 log
float alpha;
static table top, middle;

void sc_setup(void) {
    top = bake_albedo(alpha, 0.04f);
    middle = bake_albedo(0.4f, 0.04f);
}

static float throughput(const table *albedo, sc_vec3 wo, sc_vec3 wi) {
    return (1 - interpolate_table(albedo, wo.z)) * (1 - interpolate_table(albedo, wi.z));
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    float first = throughput(&top, wo, wi), second = throughput(&middle, wo, wi);
    float stack = specular(wo, wi, alpha, 0.04f) + first * specular(wo, wi, 0.4f, 0.04f);
#ifdef ADDED_THROUGHPUT
    float both = first + second;
#else
    float both = first * second;
#endif
    return grey(above(wo, wi) ? stack + both * 0.9f / PI : 0);
}
