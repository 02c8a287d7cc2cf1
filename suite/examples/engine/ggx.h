// Stands for your engine's code, which knows nothing of shadecheck: isotropic GGX reflection.
#ifndef ENGINE_GGX_H
#define ENGINE_GGX_H

#include <math.h>

#define ENGINE_PI 3.14159265f

// h need not be normalized. Its sine comes from x and y, since 1 - cos^2 cancels at the peak.
static inline float engine_ndf(const float *h, float alpha) {
    float sin2 = h[0] * h[0] + h[1] * h[1], cos2 = h[2] * h[2];
    float k = alpha * (sin2 + cos2) / (sin2 + alpha * alpha * cos2);
    return k * k / ENGINE_PI;
}

// cos (1 + 2 Lambda), for Smith's masking.
static inline float engine_smith(const float *w, float alpha) {
    return sqrtf(alpha * alpha * (w[0] * w[0] + w[1] * w[1]) + w[2] * w[2]);
}

static inline float engine_ggx(const float *v, const float *l, float roughness, float f0) {
    if (v[2] <= 0 || l[2] <= 0)
        return 0;
    float alpha = roughness * roughness;
    float h[3] = {v[0] + l[0], v[1] + l[1], v[2] + l[2]};
    float m = fmaxf(1 - 0.5f * sqrtf(h[0] * h[0] + h[1] * h[1] + h[2] * h[2]), 0);
    float fresnel = f0 + (1 - f0) * m * m * m * m * m;
    float visibility = 0.5f / (l[2] * engine_smith(v, alpha) + v[2] * engine_smith(l, alpha));
    return fresnel * engine_ndf(h, alpha) * visibility;
}

static inline float engine_ggx_pdf(const float *v, const float *l, float roughness) {
    if (v[2] <= 0 || l[2] <= 0)
        return 0;
    float alpha = roughness * roughness;
    float h[3] = {v[0] + l[0], v[1] + l[1], v[2] + l[2]};
    return engine_ndf(h, alpha) / (2 * (v[2] + engine_smith(v, alpha)));
}

// Reflects v about a visible normal (Dupuy and Benyoub 2023).
static inline void engine_ggx_sample(const float *v, float u1, float u2, float roughness,
                                     float *l) {
    float alpha = roughness * roughness, scale = 1 / engine_smith(v, alpha);
    float s[3] = {alpha * v[0] * scale, alpha * v[1] * scale, v[2] * scale};
    float height = (1 - u2) * (1 + s[2]), phi = 2 * ENGINE_PI * u1;
    float radius = sqrtf(u2 * (height * (1 + s[2]) + s[0] * s[0] + s[1] * s[1]));
    float h[3] = {alpha * (s[0] + radius * cosf(phi)), alpha * (s[1] + radius * sinf(phi)), height};
    float k =
        2 * (v[0] * h[0] + v[1] * h[1] + v[2] * h[2]) / (h[0] * h[0] + h[1] * h[1] + h[2] * h[2]);
    for (int i = 0; i < 3; i++)
        l[i] = k * h[i] - v[i];
}

#endif
