// shadecheck compiles this file when the test runs, and links it with the library that CMake built.
#include "diffuse.h"
#include <shadecheck.h>

// shadecheck: param albedo 0 1
// shadecheck: expect brdf_lambert rho=albedo
float albedo;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    float f = engine_diffuse(wo.z, wi.z, albedo);
    return (sc_rgb){f, f, f};
}
