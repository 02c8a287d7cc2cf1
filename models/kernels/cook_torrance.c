// cook_torrance: Beckmann facets with V-cavity masking and the exact Fresnel term of a conductor,
// which with k = 0 is a dielectric.
//
//   alpha   slope width, 0.001 to 1, default 0.3
//   eta     real part of the index, 0.1 to 3, default 1.5
//   k       imaginary part, 0 to 8, default 3
//
// Source: Cook and Torrance 1982. With a normalized D, the divisor is 4 instead of pi.
#include "models/kernels/gaussian.h"
#include "models/terms/fresnel.h"

#define REFERENCE_MODEL "brdf_cook_torrance"
static const char MANIFEST[] = "param alpha 0.001 1 default=0.3 log\n"
                               "param eta 0.1 3 default=1.5\n"
                               "param k 0 8 default=3\n"
                               "claim isotropic\n"
                               "expect " REFERENCE_MODEL " alpha=alpha eta=eta k=k\n";

typedef struct {
    gaussian_lobe lobe;
    conductor_ior ior;
} kernel_constants;

VF_INLINE kernel_constants prepare_constants(const sc_cook_torrance *parameters) {
    return (kernel_constants){gaussian_make_lobe(parameters->alpha, parameters->alpha),
                              make_conductor_ior(parameters->eta, parameters->k)};
}

// G = min(1, 2 h.z min(wo.z, wi.z) / wo.h). Its division is merged with the division by wo.z wi.z.
VF_INLINE vf eval_lobe_factor(const kernel_constants *constants, direction_pair pair) {
    vf masking_numerator =
        vf_min(pair.sum_length2, 4 * (pair.wo.z + pair.wi.z) * vf_min(pair.wo.z, pair.wi.z));
    vf visibility = masking_numerator / (pair.sum_length2 * pair.wo.z * pair.wi.z);
    vf c = 0.25f * vf_twice_sqrt(pair.sum_length2);
    conductor_squares squares = make_conductor_squares(constants->ior, c);
    return pair.secant2 * pair.secant2 * visibility *
           conductor_reflectance(constants->ior, squares,
                                 conductor_cross_term(constants->ior, c, squares));
}

GAUSSIAN_MODEL(cook_torrance, sc_cook_torrance, 1, SINGLE_STAGE);
