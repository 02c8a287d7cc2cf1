// A glossy toon lobe: a cone about the mirror direction, which fades towards its rim.
#include "engine.h"

// shadecheck: param size 0.1 1.5
float size;

static float cone_height(void) {
    return 2 * square(sinf(size / 2));
}

static float shade(float angle) {
    return saturate(2 * (1 - angle / size)) / (2 * PI * cone_height());
}

static float off_mirror(sc_vec3 wo, sc_vec3 wi) {
    return 2 * asinf(saturate(sqrtf(chord2(mirrored(wo), wi)) / 2));
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(above(wo, wi) ? shade(off_mirror(wo, wi)) : 0);
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
#ifndef PDF_OUTSIDE_CONE
    if (off_mirror(wo, wi) > size)
        return 0;
#endif
    return above(wo, wi) ? 1 / (2 * PI * cone_height()) : 0;
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    float drop = u.x * cone_height();
    sc_vec3 wi = around(mirrored(wo), sqrtf(drop * (2 - drop)), 1 - drop, u.y);
#ifdef PDF_OUTSIDE_CONE
    return scatter(wi, shade(u.x * size), sc_pdf(wo, wi));
#else
    return make_sample(wo, wi);
#endif
}
