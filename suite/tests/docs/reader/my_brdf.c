// The adapter that the manual calls yours. It is cheap to check, and has the parameters it names.
#include <shadecheck.h>

// shadecheck: param albedo = 0.5
// shadecheck: param roughness 0.05 1
// shadecheck: param metalness = 0
float albedo, roughness, metalness;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    float f = wo.z > 0 && wi.z > 0 ? albedo / 3.14159265f : 0;
    return (sc_rgb){f, f, f};
}
