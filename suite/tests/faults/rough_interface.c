// The interface of a rough plastic, with the reflectance and transmittance tables that weight the
// base below it. sc_albedo is their sum.
#include "tables.h"

// shadecheck: param alpha 0.3 1
// shadecheck: transmits eta=1.5 transport=importance
float alpha;

static const float ETA = 1.5f;
static table reflectance[2], transmittance[2]; // from outside, and from inside

static void bake(int inside, int entry) {
    sc_vec3 view = get_table_view(entry), wo = scaled(view, inside ? -1 : 1);
    float r = 0, t = 0;
    for (int point = 0; point < POINTS; point++) {
        sc_vec3 m = sample_lattice_normal(view, point, alpha);
        sc_vec3 back = reflected(wo, m), through = refracted(wo, m, ETA);
        float f = fresnel_dielectric(dot(wo, m), ETA);
        r += back.z * wo.z > 0 ? f * ggx_g1(back, alpha) / POINTS : 0;
        t += through.z * wo.z < 0 ? (1 - f) * ggx_g1(through, alpha) / POINTS : 0;
    }
#ifdef REST_IS_TRANSMITTED
    t = 1 - r;
#endif
    reflectance[inside].at[entry] = r;
    transmittance[inside].at[entry] = t;
}

void sc_setup(void) {
    for (int entry = 0; entry < ENTRIES; entry++) {
        bake(0, entry);
        bake(1, entry);
    }
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    return grey(rough_glass(wo, wi, alpha, ETA).value);
}

sc_rgb sc_albedo(sc_vec3 wo) {
    int inside = wo.z < 0;
    return grey(interpolate_table(&reflectance[inside], fabsf(wo.z)) +
                interpolate_table(&transmittance[inside], fabsf(wo.z)));
}
