// dielectric: the reflectance of a smooth dielectric, and the refracted direction, from either
// side.
//
//   eta   n_inside / n_outside, 1.1 to 2.5, default 1.5
//
// Source: Fresnel's equations and Snell's law.
#include "models/kernels/kernel.h"
#include "models/terms/fresnel.h"

#define REFERENCE_MODEL "fresnel_dielectric"
static const char MANIFEST[] = "param eta 1.1 2.5 default=1.5\n"
                               "transmits eta=eta\n"
                               "expect " REFERENCE_MODEL " eta=eta\n";

VF_INLINE sc_dielectric prepare_constants(const sc_dielectric *parameters) {
    return *parameters;
}

VF_INLINE vf eval_fresnel_span(const sc_dielectric *parameters, const sc_batch *batch, span items) {
    vf z = span_load(items, batch->wo[2]);
    return fresnel_get_reflectance(
        dielectric_fractions(make_interface(parameters->eta, z), vf_unfused(z * z)));
}

VF_INLINE vf3 refract_span(const sc_dielectric *parameters, const sc_batch *batch, span items) {
    vf3 wo = span_load3(items, batch->wo);
    // Adding zero converts -0 to +0, so that it counts as outside, as in the comparisons below.
    vf g2 = wo.z * wo.z + make_interface(parameters->eta, wo.z + 0.0f).eta2_minus_1,
       g = vf_sqrt(g2);
    vf scale = vf_select(wo.z < 0, vf_set(-parameters->eta), vf_set(-1 / parameters->eta));
    return vf3_keep(g2 > 0, vf3_scale((vf3){wo.x, wo.y, vf_select(wo.z < 0, -g, g)}, scale));
}

PLUGIN_STATE(sc_dielectric)
ENTRY_POINT(dielectric, sc_dielectric, fresnel, FOR_EACH_SPAN_PREFETCHED, BY_REGISTER_COUNT(6, 4),
            span_store_gray, eval_fresnel_span)
ENTRY_POINT(dielectric, sc_dielectric, refract, FOR_EACH_SPAN, BY_REGISTER_COUNT(4, 1),
            span_store_direction, refract_span)
PLUGIN(dielectric, {"fresnel", fresnel}, {"refract", refract});
