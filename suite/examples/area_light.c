// A correct area light for GGX. `make` fits its table: shadecheck table ltc ggx -o ggx_ltc.h
#include "engine/ggx.h"
#include "engine/ltc.h"
#include <ggx_ltc.h>
#include <shadecheck.h>

// shadecheck: cflags -I../../build/tables
// shadecheck: param roughness 0.05 1
// shadecheck: param f0 0 1
// shadecheck: claim one-sided
float roughness, f0;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    float f = engine_ggx(&wo.x, &wi.x, roughness, f0);
    return (sc_rgb){f, f, f};
}

sc_rgb sc_area_light(sc_vec3 wo, sc_vec3 a, sc_vec3 b, sc_vec3 c, sc_vec3 d) {
    engine_polygon light = {4,
                            {{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}, {d.x, d.y, d.z}}};
    float inverse[4], terms[4];
    engine_ltc_fetch((const float *)GGX_LTC_1, GGX_LTC_SIZE, roughness, wo.z, inverse);
    engine_ltc_fetch((const float *)GGX_LTC_2, GGX_LTC_SIZE, roughness, wo.z, terms);
    float lit = engine_ltc(&wo.x, inverse, light) * (f0 * terms[0] + (1 - f0) * terms[1]);
    return (sc_rgb){lit, lit, lit};
}
