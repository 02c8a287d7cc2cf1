// A colored Lambert surface, with Lambert's exact formula for a polygon. Each macro adds a fault.
#include "../../../examples/engine/ltc.h"
#include <shadecheck.h>

// shadecheck: param rho 0 1 default=0.8
float rho;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    (void)wo, (void)wi;
    float f = rho / 3.14159265f;
    return (sc_rgb){f, 0.5f * f, 0.25f * f};
}

sc_rgb sc_area_light(sc_vec3 wo, sc_vec3 a, sc_vec3 b, sc_vec3 c, sc_vec3 d) {
    (void)wo;
    engine_polygon light = {4,
                            {{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}, {d.x, d.y, d.z}}};
#if defined(ONLY_CULLED) // a quad is dropped if it is entirely below the horizon, but never clipped
    light.count *= a.z > 0 || b.z > 0 || c.z > 0 || d.z > 0;
#elif !defined(UNCLIPPED)
    engine_clip(&light);
#endif
#ifdef NO_PENTAGON // clipping lacks the case of one corner below the horizon
    light.count *= light.count != 5;
#endif
    float sum = 0;
    for (int i = 0; i < light.count; i++)
        sum += engine_edge(light.corner[i], light.corner[(i + 1) % light.count]);
#ifdef ONE_WINDING
    sum = fmaxf(sum, 0);
#endif
#ifdef TOO_BRIGHT
    sum *= 1.07f;
#endif
#ifdef SMALL_CUTOFF
    sum = fabsf(sum) < 1e-3f ? 0 : sum;
#endif
#ifdef DISTANT_GAIN
    sum *= a.x * a.x + a.y * a.y + a.z * a.z > 1e5f ? 1.3f : 1;
#endif
    float lit = rho * fabsf(sum) / 6.2831853f;
    return (sc_rgb){lit, 0.5f * lit, 0.25f * lit};
}
