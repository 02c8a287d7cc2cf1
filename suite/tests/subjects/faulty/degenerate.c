// A Lambertian surface with independent faults at degenerate inputs. Each macro enables one. A
// fault gives NaN, or crashes if CRASH is defined.
#include "../lobes.h"

#include <stdlib.h>

// shadecheck: param roughness 0 1
// shadecheck: param metalness 0 1
float roughness, metalness;

static float fail_if(int is_faulty) {
#ifdef CRASH
    if (is_faulty)
        abort();
#endif
    return is_faulty ? NAN : 0;
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    float f = above(wo, wi) ? 0.5f / PI : 0;
#ifdef HORIZON
    f += fail_if(wo.z == 0);
#endif
#ifdef POLE
    f += fail_if(wo.z == 1 && wi.z == 1);
#endif
#ifdef SMOOTH
    f += fail_if(roughness < 0.02f);
#endif
#ifdef METAL
    f += fail_if(metalness == 1);
#endif
    return grey(f);
}

sc_vec3 sc_direction(sc_vec3 wo, sc_vec3 u) {
    (void)wo;
    float z = sqrtf(1 - u.x), radius = sqrtf(u.x);
#ifdef SAMPLER
    z += fail_if(u.x == 0 && roughness == 0);
#endif
#ifdef SAMPLER_HORIZON
    z += fail_if(wo.z == 0);
#endif
    return (sc_vec3){radius * cosf(2 * PI * u.y), radius * sinf(2 * PI * u.y), z};
}
