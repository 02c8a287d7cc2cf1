// Tables over the view's cosine, baked in sc_setup as an engine would bake them offline.
#ifndef SC_TESTS_TABLES_H
#define SC_TESTS_TABLES_H

#include "engine.h"

// A Fibonacci lattice.
enum { ENTRIES = 33, POINTS = 377, STRIDE = 233 };

// Entries are uniformly spaced in the square root of the cosine.
typedef struct {
    float at[ENTRIES];
} table;

static inline sc_vec3 get_table_view(int entry) {
    return uniform_direction(fmaxf(square((float)entry / (ENTRIES - 1)), 1e-4f), 0);
}

static inline sc_vec3 sample_lattice_normal(sc_vec3 wo, int point, float alpha) {
    return ggx_visible_normal(wo, ((float)point + 0.5f) / POINTS,
                              ((float)(point * STRIDE % POINTS) + 0.5f) / POINTS, alpha, alpha);
}

static inline float interpolate_table(const table *values, float cosine) {
    float x = sqrtf(saturate(cosine)) * (ENTRIES - 1);
    int entry = (int)fminf(x, ENTRIES - 2);
    return mix(values->at[entry], values->at[entry + 1], x - (float)entry);
}

// The cosine-weighted mean.
static inline float compute_table_mean(const table *values) {
    float sum = 0;
    for (int i = 0; i < POINTS; i++)
        sum += interpolate_table(values, sqrtf(((float)i + 0.5f) / POINTS));
    return sum / POINTS;
}

// The albedo of specular() is f0 scale + bias.
typedef struct {
    table scale, bias;
} split_sum;

static inline split_sum bake_split_sum(float alpha) {
    split_sum baked = {{{0}}, {{0}}};
    for (int entry = 0; entry < ENTRIES; entry++) {
        sc_vec3 wo = get_table_view(entry);
        for (int point = 0; point < POINTS; point++) {
            sc_vec3 m = sample_lattice_normal(wo, point, alpha), wi = reflected(wo, m);
            if (wi.z <= 0)
                continue;
            float smith_o = ggx_smith(wo, alpha, alpha), edge = schlick(dot(wo, m), 0);
            float weight =
                wi.z * (wo.z + smith_o) / (wi.z * smith_o + wo.z * ggx_smith(wi, alpha, alpha));
            baked.scale.at[entry] += weight * (1 - edge) / POINTS;
            baked.bias.at[entry] += weight * edge / POINTS;
        }
    }
    return baked;
}

static inline table bake_albedo(float alpha, float f0) {
    split_sum baked = bake_split_sum(alpha);
    table albedo;
    for (int entry = 0; entry < ENTRIES; entry++)
        albedo.at[entry] = f0 * baked.scale.at[entry] + baked.bias.at[entry];
    return albedo;
}

#endif
