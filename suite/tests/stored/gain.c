// The subject of the stored result: it gains energy, and is not reciprocal.
#include <shadecheck.h>

// shadecheck: param roughness 0.5 1
float roughness;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    (void)wi;
    float f = roughness * (0.4f + 0.1f * wo.z);
    return (sc_rgb){f, f, f};
}
