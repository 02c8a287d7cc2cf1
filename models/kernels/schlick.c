// schlick: the approximate reflectance r0 + (1 - r0) (1 - cos)^5, for light from the medium
// with the lower index of refraction.
//
//   r0   reflectance at normal incidence, 0 to 1, default 0.04
//
// Source: Schlick 1994.
#include "models/kernels/kernel.h"
#include "models/terms/fresnel.h"

#define REFERENCE_MODEL "schlick"
static const char MANIFEST[] = "param r0 0 1 default=0.04\n"
                               "expect " REFERENCE_MODEL " r0=r0\n";

VF_INLINE sc_schlick prepare_constants(const sc_schlick *parameters) {
    return *parameters;
}

VF_INLINE vf eval_fresnel_span(const sc_schlick *parameters, const sc_batch *batch, span items) {
    return schlick_reflectance(1, parameters->r0, 1, vf_abs(span_load(items, batch->wo[2])) - 1);
}

PLUGIN_STATE(sc_schlick)
ENTRY_POINT(schlick, sc_schlick, fresnel, FOR_EACH_SPAN, UNROLL_FACTOR, span_store_gray,
            eval_fresnel_span)
PLUGIN(schlick, {"fresnel", fresnel});
