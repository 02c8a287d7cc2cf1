// An incorrect BRDF: it gains energy, because diffuse and specular are added as in many engines.
#include "engine/ggx.h"
#include <shadecheck.h>

// shadecheck: param roughness 0.05 1
float roughness;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    float f = 0.9f / ENGINE_PI + engine_ggx(&wo.x, &wi.x, roughness, 0.04f);
    return (sc_rgb){f, f, f};
}
