// Well-conditioned float lobes, from which the test subjects are built.
#ifndef SC_TESTS_LOBES_H
#define SC_TESTS_LOBES_H

#include <math.h>
#include <shadecheck.h>

#define PI 3.14159265f

static inline sc_rgb grey(float x) {
    sc_rgb value = {x, x, x};
    return value;
}

static inline sc_vec3 vec(float x, float y, float z) {
    sc_vec3 v = {x, y, z};
    return v;
}

static inline float dot(sc_vec3 a, sc_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline sc_vec3 add(sc_vec3 a, sc_vec3 b) {
    return vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline sc_vec3 scaled(sc_vec3 a, float s) {
    return vec(a.x * s, a.y * s, a.z * s);
}

static inline sc_vec3 unit(sc_vec3 a) {
    return scaled(a, 1 / sqrtf(dot(a, a)));
}

static inline sc_vec3 mirrored(sc_vec3 w) {
    return vec(-w.x, -w.y, w.z);
}

static inline sc_vec3 reflected(sc_vec3 w, sc_vec3 normal) {
    return add(scaled(normal, 2 * dot(w, normal)), scaled(w, -1));
}

static inline int above(sc_vec3 wo, sc_vec3 wi) {
    return wo.z > 0 && wi.z > 0;
}

// Returns the squared distance between two directions, which avoids the cancellation in 1 - cos.
static inline float chord2(sc_vec3 a, sc_vec3 b) {
    sc_vec3 gap = add(a, scaled(b, -1));
    return dot(gap, gap);
}

// Returns the direction with `sine` and `cosine` from `axis`, whose z must be above -1 (Frisvad
// 2012).
static inline sc_vec3 around(sc_vec3 axis, float sine, float cosine, float u) {
    float k = 1 / (1 + axis.z), x = sine * cosf(2 * PI * u), y = sine * sinf(2 * PI * u);
    sc_vec3 tangent = vec(1 - axis.x * axis.x * k, -axis.x * axis.y * k, -axis.x);
    sc_vec3 bitangent = vec(-axis.x * axis.y * k, 1 - axis.y * axis.y * k, -axis.y);
    return add(add(scaled(tangent, x), scaled(bitangent, y)), scaled(axis, cosine));
}

static inline sc_vec3 cosine_direction(float u1, float u2) {
    return around(vec(0, 0, 1), sqrtf(u1), sqrtf(1 - u1), u2);
}

static inline float cosine_pdf(sc_vec3 wo, sc_vec3 wi) {
    return above(wo, wi) ? wi.z / PI : 0;
}

// Returns the sample for `wi`, with the weight f cos / pdf.
static inline sc_scatter scatter(sc_vec3 wi, float f, float pdf) {
    sc_scatter sample = {wi, grey(pdf > 0 ? f * fabsf(wi.z) / pdf : 0), pdf, 0};
    return sample;
}

static inline float ggx_d(sc_vec3 h, float ax, float ay) {
    float q = h.x * h.x / (ax * ax) + h.y * h.y / (ay * ay) + h.z * h.z;
    return 1 / (PI * ax * ay * q * q);
}

// w.z (1 + 2 Lambda)
static inline float ggx_smith(sc_vec3 w, float ax, float ay) {
    return sqrtf(ax * ax * w.x * w.x + ay * ay * w.y * w.y + w.z * w.z);
}

static inline float ggx_f(sc_vec3 wo, sc_vec3 wi, float ax, float ay) {
    if (!above(wo, wi))
        return 0;
    return ggx_d(unit(add(wo, wi)), ax, ay) * 0.5f /
           (wi.z * ggx_smith(wo, ax, ay) + wo.z * ggx_smith(wi, ax, ay));
}

static inline float ggx_pdf(sc_vec3 wo, sc_vec3 wi, float ax, float ay) {
    if (!above(wo, wi))
        return 0;
    return ggx_d(unit(add(wo, wi)), ax, ay) / (2 * (wo.z + ggx_smith(wo, ax, ay)));
}

// Samples a visible normal by projected discs (Heitz 2018). The built-in model uses another method.
static inline sc_vec3 ggx_visible_normal(sc_vec3 wo, float u1, float u2, float ax, float ay) {
    sc_vec3 v = unit(vec(ax * wo.x, ay * wo.y, wo.z));
    float flat = sqrtf(v.x * v.x + v.y * v.y);
    sc_vec3 t1 = flat > 0 ? vec(-v.y / flat, v.x / flat, 0) : vec(1, 0, 0);
    sc_vec3 t2 = vec(-v.z * t1.y, v.z * t1.x, v.x * t1.y - v.y * t1.x);
    float p1 = sqrtf(u1) * cosf(2 * PI * u2), p2 = sqrtf(u1) * sinf(2 * PI * u2);
    float s = 0.5f * (1 + v.z);
    p2 = (1 - s) * sqrtf(fmaxf(1 - p1 * p1, 0)) + s * p2;
    float p3 = sqrtf(fmaxf(1 - p1 * p1 - p2 * p2, 0));
    sc_vec3 n = add(add(scaled(t1, p1), scaled(t2, p2)), scaled(v, p3));
    return unit(vec(ax * n.x, ay * n.y, fmaxf(n.z, 1e-6f)));
}

static inline sc_vec3 ggx_direction(sc_vec3 wo, float u1, float u2, float ax, float ay) {
    return reflected(wo, ggx_visible_normal(wo, u1, u2, ax, ay));
}

#endif
