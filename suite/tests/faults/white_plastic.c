// A rough coat over a white base that receives the energy that the coat does not reflect (Kelemen
// and Szirmay-Kalos 2001).
#include "tables.h"

// shadecheck: param alpha 0.05 1 log
// shadecheck: claim lossless
// shadecheck: tolerance energy-gain 0.01
// shadecheck: tolerance energy-loss 0.01
float alpha;
static table coat;
static float coat_mean;

void sc_setup(void) {
#ifdef SMOOTH_ATTENUATION
    for (int entry = 0; entry < ENTRIES; entry++)
        coat.at[entry] = schlick(get_table_view(entry).z, 0.04f);
#else
    coat = bake_albedo(alpha, 0.04f);
#endif
    coat_mean = compute_table_mean(&coat);
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
#ifdef UNATTENUATED_BASE
    float left = 1;
#else
    float left = (1 - interpolate_table(&coat, wo.z)) * (1 - interpolate_table(&coat, wi.z)) /
                 (1 - coat_mean);
#endif
    return grey(above(wo, wi) ? specular(wo, wi, alpha, 0.04f) + left / PI : 0);
}
