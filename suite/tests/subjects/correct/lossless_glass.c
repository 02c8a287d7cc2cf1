// Lossless rough glass: one diffuse lobe over both sides restores the energy that single scattering
// loses at each view, in the manner of Kulla and Conty 2017.
#include "../glass.h"

// shadecheck: param eta = 1.5 1 1.05 2.4
// shadecheck: transmits eta=eta transport=importance
// shadecheck: claim lossless
float eta;

#define ALPHA 0.4f
enum { NODES = 128, SIDE = 96, INDICES = 4 };

typedef struct {
    float eta, lost[2][NODES + 1], area; // outside and inside, over the square root of the cosine
} table;

static table tables[INDICES], *current;

static float kept(sc_vec3 wo) {
    double sum = 0;
    for (int k = 0; k < SIDE * SIDE && eta != 1; k++) {
        float u1 = ((float)k + 0.5f) / (SIDE * SIDE), u2 = (float)fmod(k * 0.6180339887498949, 1);
        sc_vec3 m = ggx_visible_normal(scaled(wo, wo.z < 0 ? -1 : 1), u1, u2, ALPHA, ALPHA);
        sc_vec3 back = reflected(wo, m), through = refracted(wo, m, eta);
        float f = fresnel_dielectric(dot(wo, m), eta);
        sum += back.z * wo.z > 0 ? f * ggx_g1(back, ALPHA) : 0;
        sum += through.z * wo.z < 0 ? (1 - f) * ggx_g1(through, ALPHA) : 0;
    }
    return (float)(sum / (SIDE * SIDE));
}

static float lost(float cosine) {
    float x = sqrtf(fabsf(cosine)) * NODES;
    int node = x < NODES ? (int)x : NODES - 1;
    const float *pair = &current->lost[cosine < 0][node];
    return pair[0] + (x - (float)node) * (pair[1] - pair[0]);
}

void sc_setup(void) {
    current = tables;
    while (current->eta != eta && current->eta != 0 && current + 1 < tables + INDICES)
        current++;
    if (current->eta == eta)
        return;
    current->eta = eta;
    for (int k = 0; k < 2 * (NODES + 1); k++) {
        int node = k / 2;
        float z = fmaxf(powf((float)node / NODES, 2), 1e-5f);
        current->lost[k % 2][node] = 1 - kept(vec(sqrtf(1 - z * z), 0, k % 2 ? -z : z));
    }
    double area = 0;
    for (int k = 0; k < 4096; k++) {
        float z = ((float)k + 0.5f) / 4096;
        area += 2 * PI * z * (lost(z) + eta * eta * lost(-z)) / 4096;
    }
    current->area = (float)area;
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    float returned = lost(wo.z) * lost(wi.z) * (wi.z < 0 ? eta * eta : 1) / current->area;
    return grey(rough_glass(wo, wi, ALPHA, eta).value + returned);
}
