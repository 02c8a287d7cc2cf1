// GGX under a quad light, by linearly transformed cosines.
#include "../../examples/engine/ggx.h"
#include "../../examples/engine/ltc.h"
#include <ggx_ltc.h>
#include <shadecheck.h>

// shadecheck: cflags -I../../../build/tables
// shadecheck: param roughness 0.05 1
// shadecheck: claim one-sided
float roughness;

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    float f = engine_ggx(&wo.x, &wi.x, roughness, 1);
    return (sc_rgb){f, f, f};
}

static inline float dot(const float *a, const float *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline float edge(const float *a, const float *b) {
#ifdef OPPOSITE_CORNERS // theta / sin(theta) is guarded at an angle of 0, but not of pi
    float lengths = sqrtf(dot(a, a) * dot(b, b));
    if (lengths == 0)
        return 0;
    float x = fmaxf(dot(a, b) / lengths, -1), z = (a[0] * b[1] - a[1] * b[0]) / lengths;
    return x > 0.9999f ? z : acosf(x) / sqrtf(1 - x * x) * z;
#else
    return engine_edge(a, b);
#endif
}

static inline float by_table(const float *v, engine_polygon light) {
    float inverse[4], terms[4], sum = 0;
    engine_ltc_fetch((const float *)GGX_LTC_1, GGX_LTC_SIZE, roughness, v[2], inverse);
    engine_ltc_fetch((const float *)GGX_LTC_2, GGX_LTC_SIZE, roughness, v[2], terms);
#ifndef CLIPPED_ONCE
    engine_clip(&light);
#endif
    engine_ltc_transform(v, inverse, &light);
    engine_clip(&light);
    for (int i = 0; i < light.count; i++)
        sum += edge(light.corner[i], light.corner[(i + 1) % light.count]);
    return terms[0] * fabsf(sum) / (2 * ENGINE_PI);
}

// Approximates the light by its point nearest to the mirror ray. A correct version would also widen
// the lobe by the size of the light.
static inline float by_nearest_point(const float *v, engine_polygon light) {
    const float mirror[3] = {-v[0], -v[1], v[2]}, identity[4] = {1, 0, 0, 1};
    float nearest[3] = {0, 0, 1}, best = -2;
    for (int k = 0; k < 9 * 9; k++) {
        int row = k / 9;
        float s = (float)(k % 9) / 8, t = (float)row / 8, p[3];
        for (int c = 0; c < 3; c++)
            p[c] =
                (1 - s - t) * light.corner[0][c] + s * light.corner[1][c] + t * light.corner[3][c];
        float length = sqrtf(dot(p, p));
        if (length == 0 || dot(p, mirror) / length <= best)
            continue;
        best = dot(p, mirror) / length;
        for (int c = 0; c < 3; c++)
            nearest[c] = p[c] / length;
    }
    return engine_ggx(v, nearest, roughness, 1) * ENGINE_PI * engine_ltc(v, identity, light);
}

sc_rgb sc_area_light(sc_vec3 wo, sc_vec3 a, sc_vec3 b, sc_vec3 c, sc_vec3 d) {
    engine_polygon light = {4,
                            {{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}, {d.x, d.y, d.z}}};
#ifdef UNWIDENED_LOBE
    float lit = by_nearest_point(&wo.x, light);
#else
    float lit = by_table(&wo.x, light);
#endif
    return (sc_rgb){lit, lit, lit};
}
