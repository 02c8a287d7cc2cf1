// Phong over Lambert. The sampler selects Lambert rarely, but often enough. Each macro adds a
// fault.
#include "../lobes.h"

// shadecheck: param n 50 500
float n;

#if defined(FLOORED_PDF) // the floor hides that Lambert is never selected
static const float DIFFUSE_PROBABILITY = 0, MIN_PDF = 1e-5f;
#elif defined(TINY_PROBABILITY)
static const float DIFFUSE_PROBABILITY = 1e-4f, MIN_PDF = 0;
#else
static const float DIFFUSE_PROBABILITY = 0.01f, MIN_PDF = 0;
#endif

static float evaluate_phong(sc_vec3 wo, sc_vec3 wi) {
    return expf(n * log1pf(-fminf(chord2(mirrored(wo), wi) / 2, 1))) / (2 * PI);
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(above(wo, wi) ? 0.1f / PI + 0.3f * (n + 2) * evaluate_phong(wo, wi) : 0);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    float pdf = (1 - DIFFUSE_PROBABILITY) * (n + 1) * evaluate_phong(wo, wi) +
                DIFFUSE_PROBABILITY * cosine_pdf(wo, wi);
    return above(wo, wi) ? fmaxf(pdf, MIN_PDF) : 0;
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    float versine = -expm1f(log1pf(-u.x) / (n + 1));
    sc_vec3 wi = u.z < DIFFUSE_PROBABILITY
                     ? cosine_direction(u.x, u.y)
                     : around(mirrored(wo), sqrtf(versine * (2 - versine)), 1 - versine, u.y);
    return scatter(wi, sc_eval(wo, wi).r, sc_pdf(wo, wi));
}
