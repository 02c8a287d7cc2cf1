// A non-absorbing fiber along X, after d'Eon et al. 2011 and Chiang et al. 2016.
#include "engine.h"

// shadecheck: param variance 0.01 0.5 log
// shadecheck: transmits thin
// shadecheck: claim lossless
// shadecheck: allow reciprocity up-to 1 because the lobes are weighted and tilted by the view alone
float variance;

enum { RESIDUAL = 3, LOBES };
static const float ETA = 1.55f, WIDTH = 0.3f, OFFSET = 0.5f, TILT = 2 * PI / 180;
static const float SPREAD[LOBES] = {1, 0.25f, 4, 4}, SHIFT[LOBES] = {-2, 1, 4, 0};

// exp(-x) I0(x)
static float scaled_bessel(float x) {
    if (x > 6)
        return (1 + (0.125f + (0.0703f + 0.0732f / x) / x) / x) / sqrtf(2 * PI * x);
#ifdef BESSEL_OVERFLOW
    uint32_t divisor = 1;
#else
    uint64_t divisor = 1;
#endif
    float sum = 1, power = 1;
    for (uint32_t i = 1; i < 9; i++) {
        power *= x * x;
        divisor = divisor * 4 * i * i;
        sum += power / (float)divisor;
    }
    return sum * expf(-x);
}

// An angle measured from the fiber's normal plane.
typedef struct {
    float sine, cosine;
} incline;

static incline tilts[LOBES];
static float norms[LOBES];

void sc_setup(void) {
    for (int p = 0; p < LOBES; p++) {
        float v = SPREAD[p] * variance;
        tilts[p] = (incline){sinf(SHIFT[p] * TILT), cosf(SHIFT[p] * TILT)};
        norms[p] = 1 / (v * -expm1f(-2 / v));
    }
}

static incline incline_of(sc_vec3 w) {
    return (incline){w.x, sqrtf(w.y * w.y + w.z * w.z)};
}

static incline tilted(incline a, incline by) {
    return (incline){a.sine * by.cosine + a.cosine * by.sine,
                     a.cosine * by.cosine - a.sine * by.sine};
}

static float longitudinal(incline o, incline i, int p) {
    float cosines = fabsf(o.cosine * i.cosine), v = SPREAD[p] * variance;
    return expf((cosines - o.sine * i.sine - 1) / v) * scaled_bessel(cosines / v) * norms[p];
}

// A logistic distribution, truncated to one full turn.
static float azimuthal(float phi) {
    float e = expf(-fabsf(phi - 2 * PI * floorf(phi / (2 * PI) + 0.5f)) / WIDTH);
    return e / (WIDTH * square(1 + e) * tanhf(PI / (2 * WIDTH)));
}

typedef struct {
    float share[LOBES], phi[LOBES];
} paths;

static paths paths_from(sc_vec3 wo) {
    float cosine = complement(wo.x), f = fresnel_dielectric(cosine * complement(OFFSET), ETA);
    float inner = asinf(OFFSET * cosine / sqrtf(ETA * ETA - wo.x * wo.x)), phi = atan2f(wo.z, wo.y);
    paths all = {{f, square(1 - f), square(1 - f) * f, (1 - f) * f * f}, {0}};
    for (int p = 0; p < LOBES; p++)
        all.phi[p] = phi + (float)p * (2 * inner + PI) - 2 * asinf(OFFSET);
    return all;
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    paths all = paths_from(wo);
    incline o = incline_of(wo), i = incline_of(wi);
    float phi = atan2f(wi.z, wi.y), sum = 0;
#ifdef RESIDUAL_PRECEDENCE
    float uniform = 1 / 2.0f * PI;
#else
    float uniform = 1 / (2 * PI);
#endif
    for (int p = 0; p < LOBES; p++) {
#ifdef TILTED_LIGHT
        float along = longitudinal(o, tilted(i, (incline){-tilts[p].sine, tilts[p].cosine}), p);
#else
        float along = longitudinal(tilted(o, tilts[p]), i, p);
#endif
        sum += all.share[p] * along * (p == RESIDUAL ? uniform : azimuthal(phi - all.phi[p]));
    }
    return sum;
}

sc_rgb sc_eval_cos(sc_vec3 wo, sc_vec3 wi) {
    return grey(sc_pdf(wo, wi));
}

sc_vec3 sc_direction(sc_vec3 wo, sc_vec3 u) {
    paths all = paths_from(wo);
    int p = 0;
    while (p < RESIDUAL && u.z >= all.share[p])
        u.z -= all.share[p++];
    incline o = tilted(incline_of(wo), tilts[p]);
    float v = SPREAD[p] * variance;
    float cosine = 1 + v * logf(u.x + (1 - u.x) * expf(-2 / v)), turn = u.z / all.share[p];
#ifndef LOG_OF_ZERO
    cosine = fmaxf(cosine, -1), turn = saturate(turn);
#endif
    float x = -cosine * o.sine + complement(cosine) * cosf(2 * PI * u.y) * o.cosine;
    float phi = p == RESIDUAL ? 2 * PI * turn
                              : 2 * WIDTH * atanhf((2 * turn - 1) * tanhf(PI / (2 * WIDTH)));
    return vec(x, complement(x) * cosf(all.phi[p] + phi), complement(x) * sinf(all.phi[p] + phi));
}
