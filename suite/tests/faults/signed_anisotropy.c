// GGX with alpha 0.2, stretched along X by a positive anisotropy and along Y by a negative one.
#include "engine.h"

// shadecheck: param anisotropy -1 1
float anisotropy;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
#ifdef UNSIGNED_MAPPING
    float aspect = sqrtf(1 - 0.9f * anisotropy);
#else
    float aspect = powf(1 - 0.9f * fabsf(anisotropy), copysignf(0.5f, anisotropy));
#endif
    return grey(ggx_f(wo, wi, 0.2f / aspect, 0.2f * aspect));
}
