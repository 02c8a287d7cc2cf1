// The manifest and the constants of the three normalizations of Ward's lobe.
#ifndef SC_KERNELS_WARD_H
#define SC_KERNELS_WARD_H

#include "models/kernels/gaussian.h"

#define WARD_MANIFEST                                                                              \
    "param alpha_x 0.001 1 default=0.3 log\n"                                                      \
    "param alpha_y 0.001 1 default=0.3 log\n"                                                      \
    "expect " REFERENCE_MODEL " alpha_x=alpha_x alpha_y=alpha_y\n"

typedef struct {
    gaussian_lobe lobe;
} kernel_constants;

VF_INLINE kernel_constants prepare_constants(const sc_ward *parameters) {
    return (kernel_constants){gaussian_make_lobe(parameters->alpha_x, parameters->alpha_y)};
}

#endif
