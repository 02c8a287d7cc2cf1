// A Lambertian BRDF whose area-light term ignores the light, so that its failure has a `quad`.
#include <shadecheck.h>

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    float f = wo.z > 0 && wi.z > 0 ? 0.25f : 0;
    return (sc_rgb){f, f, f};
}

sc_rgb sc_area_light(sc_vec3 wo, sc_vec3 a, sc_vec3 b, sc_vec3 c, sc_vec3 d) {
    (void)wo, (void)a, (void)b, (void)c, (void)d;
    return (sc_rgb){0.1f, 0.1f, 0.1f};
}
