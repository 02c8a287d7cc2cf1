// Sheen as a linearly transformed cosine, from a synthetic table with empty cells.
#include "engine.h"

// shadecheck: param roughness 0 1
// shadecheck: allow reciprocity up-to 1 because the lobe is fitted view by view
float roughness;

typedef struct {
    float stretch, albedo;
} cell;

static cell fitted(sc_vec3 wo) {
    static const cell BY_ROUGHNESS_AND_VIEW[3][3] = {{{0.2f, 0.3f}, {0.1f, 0.01f}, {0, 0}},
                                                     {{0.5f, 0.5f}, {0.5f, 0.2f}, {0.4f, 0.1f}},
                                                     {{0.8f, 0.7f}, {0.9f, 0.5f}, {0.9f, 0.3f}}};
    return BY_ROUGHNESS_AND_VIEW[lroundf(2 * roughness)][lroundf(2 * saturate(wo.z))];
}

static int dropped(cell lobe) {
#ifdef EMPTY_TABLE_CELL
    return 0;
#else
    return lobe.stretch < 1e-5f || lobe.albedo < 1e-5f;
#endif
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    cell lobe = fitted(wo);
    if (wi.z <= 0 || dropped(lobe))
        return 0;
    return wi.z / PI * square(lobe.stretch / (square(lobe.stretch) * sin2_theta(wi) + wi.z * wi.z));
}

sc_rgb sc_eval_cos(sc_vec3 wo, sc_vec3 wi) {
    return grey(fitted(wo).albedo * sc_pdf(wo, wi));
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    cell lobe = fitted(wo);
    if (dropped(lobe))
        return NO_SAMPLE;
    sc_vec3 w = cosine_direction(u.x, u.y);
    sc_vec3 wi = unit(vec(w.x / lobe.stretch, w.y / lobe.stretch, w.z));
    return (sc_scatter){wi, grey(lobe.albedo), sc_pdf(wo, wi), 0};
}
