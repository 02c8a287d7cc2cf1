// A specular refraction closure. Reflection is left to a separate closure.
#include "engine.h"

// shadecheck: param eta 1 2.4 default=1.5
// shadecheck: transmits eta=eta transport=importance
float eta;

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    (void)u;
#ifndef NO_TOTAL_REFLECTION
    if (fresnel_dielectric(wo.z, eta) == 1)
        return NO_SAMPLE;
#endif
    return (sc_scatter){refracted(wo, NORMAL, eta), grey(1), 1, 1};
}
