// A stochastic eval that is correct only on average. Its noise is hashed from the directions, as in
// a layered random walk. With SKEW, its mean has a reciprocity error of 10%.
#include "../lobes.h"

#include <string.h>

// shadecheck: param rho 0.2 1
// shadecheck: claim stochastic
// shadecheck: expect brdf_lambert rho=rho
float rho;

static float noise(sc_vec3 wo, sc_vec3 wi) {
    const sc_vec3 pair[2] = {wo, wi};
    uint32_t words[6];
    uint64_t hash = 0;
    memcpy(words, pair, sizeof words);
    for (int i = 0; i < 6; i++) {
        hash = (hash ^ words[i]) * 0x9e3779b97f4a7c15u;
        hash ^= hash >> 29;
    }
    return (float)(hash >> 40) * 0x1p-23f; // the mean is 1
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    float f = above(wo, wi) ? rho / PI * noise(wo, wi) : 0;
#ifdef SKEW
    f *= 1 - 0.1f * wo.z;
#endif
    return grey(f);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return cosine_pdf(wo, wi);
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    sc_vec3 wi = cosine_direction(u.x, u.y);
    sc_scatter sample = {wi, grey(2 * rho * sc_random()), cosine_pdf(wo, wi), 0};
    return sample;
}
