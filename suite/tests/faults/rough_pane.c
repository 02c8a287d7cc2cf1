// A rough pane of glass, whose two GGX lobes are scaled to an albedo of 1.
#include "tables.h"

// shadecheck: param alpha 0.1 1
// shadecheck: transmits thin
// shadecheck: claim lossless
// shadecheck: tolerance energy-gain 0.01
// shadecheck: tolerance energy-loss 0.01
// shadecheck: allow reciprocity up-to 0.7 because the compensation depends on the view alone
float alpha;
static table albedo;

void sc_setup(void) {
    albedo = bake_albedo(alpha, 1);
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    sc_vec3 view = fold_to_upper(wo), light = fold_to_upper(wi);
    float r = schlick(half_cosine(view, light), 0.08f), lobe = ggx_f(view, light, alpha, alpha);
    if (wo.z * wi.z > 0)
        return grey(r * lobe / interpolate_table(&albedo, view.z));
#ifdef REFLECTED_LOOKUP
    view = flip_z(view);
#endif
    return grey((1 - r) * lobe / interpolate_table(&albedo, view.z));
}
