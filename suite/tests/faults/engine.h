// Helpers for the subjects of the fault corpus, in addition to those in ../subjects.
#ifndef SC_TESTS_ENGINE_H
#define SC_TESTS_ENGINE_H

#include "../subjects/glass.h"

static const sc_vec3 NORMAL = {0, 0, 1};
static const sc_scatter NO_SAMPLE = {{0, 0, 0}, {0, 0, 0}, 0, 0};

static inline float square(float x) {
    return x * x;
}

static inline float saturate(float x) {
    return fminf(fmaxf(x, 0), 1);
}

static inline float mix(float a, float b, float t) {
    return (1 - t) * a + t * b;
}

// Returns sqrt(1 - x^2): the sine for a cosine, or the cosine for a sine.
static inline float complement(float x) {
    return sqrtf(fmaxf((1 - x) * (1 + x), 0));
}

static inline float sin2_theta(sc_vec3 w) {
    return w.x * w.x + w.y * w.y;
}

static inline sc_vec3 cross(sc_vec3 a, sc_vec3 b) {
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline sc_vec3 flip_z(sc_vec3 w) {
    return vec(w.x, w.y, -w.z);
}

static inline sc_vec3 fold_to_upper(sc_vec3 w) {
    return vec(w.x, w.y, fabsf(w.z));
}

static inline sc_vec3 half_vector(sc_vec3 wo, sc_vec3 wi) {
    return unit(add(wo, wi));
}

// Returns wo.h, which equals wi.h.
static inline float half_cosine(sc_vec3 wo, sc_vec3 wi) {
    sc_vec3 sum = add(wo, wi);
    return sqrtf(dot(sum, sum)) / 2;
}

static inline float schlick(float cosine, float f0) {
    float m = saturate(1 - cosine);
    return f0 + (1 - f0) * square(m * m) * m;
}

// Evaluates height-correlated GGX with Schlick's Fresnel term.
static inline float specular(sc_vec3 wo, sc_vec3 wi, float alpha, float f0) {
    return ggx_f(wo, wi, alpha, alpha) * schlick(half_cosine(wo, wi), f0);
}

static inline sc_vec3 uniform_direction(float cosine, float u) {
    return around(NORMAL, complement(cosine), cosine, u);
}

// Returns the sample for `wi`, with the weight and pdf from the subject's sc_eval and sc_pdf.
static inline sc_scatter make_sample(sc_vec3 wo, sc_vec3 wi) {
    return scatter(wi, sc_eval(wo, wi).r, sc_pdf(wo, wi));
}

typedef struct {
    sc_vec3 tangent, bitangent, normal;
} frame;

// Builds a frame that is orthonormal for every normal (Duff et al. 2017).
static inline frame build_frame(sc_vec3 n) {
    float sign = copysignf(1, n.z), a = -1 / (sign + n.z), b = n.x * n.y * a;
    return (frame){vec(1 + sign * n.x * n.x * a, sign * b, -sign * n.x),
                   vec(b, sign + n.y * n.y * a, -n.y), n};
}

static inline sc_vec3 to_world(frame f, sc_vec3 w) {
    return add(add(scaled(f.tangent, w.x), scaled(f.bitangent, w.y)), scaled(f.normal, w.z));
}

static inline sc_vec3 to_local(frame f, sc_vec3 w) {
    return vec(dot(w, f.tangent), dot(w, f.bitangent), dot(w, f.normal));
}

#endif
