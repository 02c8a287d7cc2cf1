// conductor: the reflectance of a smooth surface of complex index eta + ik.
//
//   eta   real part, 0.1 to 3, default 1.1
//   k     imaginary part, 0 to 8, default 2.5
//
// Source: Fresnel's equations.
#include "models/kernels/kernel.h"
#include "models/terms/fresnel.h"

#define REFERENCE_MODEL "fresnel_conductor"
static const char MANIFEST[] = "param eta 0.1 3 default=1.1\n"
                               "param k 0 8 default=2.5\n"
                               "expect " REFERENCE_MODEL " eta=eta k=k\n";

typedef struct {
    conductor_ior ior;
    bool is_metal; // k >= eta, which allows the faster metal_cross_term
} kernel_constants;

VF_INLINE kernel_constants prepare_constants(const sc_conductor *parameters) {
    return (kernel_constants){make_conductor_ior(parameters->eta, parameters->k),
                              parameters->k >= parameters->eta};
}

VF_INLINE conductor_squares begin_fresnel(const kernel_constants *constants, const sc_batch *batch,
                                          span items) {
    return make_conductor_squares(constants->ior, span_load(items, batch->wo[2]));
}

VF_INLINE vf finish_fresnel(const kernel_constants *constants, const sc_batch *batch,
                            const conductor_squares *squares, span items) {
    vf c = vf_abs(span_load(items, batch->wo[2]));
    vf cross_term = constants->is_metal ? metal_cross_term(constants->ior, c, *squares)
                                        : conductor_cross_term(constants->ior, c, *squares);
    return conductor_reflectance(constants->ior, *squares, cross_term);
}

#define FRESNEL_LOOP(...) UNSWITCH_LOOP(constants.is_metal, FOR_EACH_SPAN_PIPELINED(__VA_ARGS__))

PLUGIN_STATE(sc_conductor)
ENTRY_POINT(conductor, sc_conductor, fresnel, FRESNEL_LOOP, BY_REGISTER_COUNT(2, 3),
            span_store_gray, begin_fresnel, finish_fresnel)
PLUGIN(conductor, {"fresnel", fresnel});
