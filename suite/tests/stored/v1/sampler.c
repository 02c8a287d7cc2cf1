// A cosine sampler with half of the correct weight, so that its failure has a `u`.
#include <math.h>
#include <shadecheck.h>

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    float f = wo.z > 0 && wi.z > 0 ? 0.31830989f : 0;
    return (sc_rgb){f, f, f};
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    float radius = sqrtf(u.x), azimuth = 6.2831853f * u.y, z = sqrtf(1 - u.x);
    sc_vec3 wi = {radius * cosf(azimuth), radius * sinf(azimuth), z};
    return wo.z > 0 ? (sc_scatter){wi, {0.5f, 0.5f, 0.5f}, 0.31830989f * z, 0} : (sc_scatter){0};
}
