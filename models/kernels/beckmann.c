// beckmann: anisotropic Beckmann reflection with height-correlated Smith masking and Schlick's
// Fresnel. Single scattering, so rough surfaces lose energy.
//
//   alpha_x, alpha_y   slope widths along X and Y, 0.001 to 1, default 0.3
//   r0                 reflectance at normal incidence, 0 to 1, default 1
//
// Sources: Walter et al. 2007 (D), Heitz 2014 (masking, with the exact Lambda).
#include "models/kernels/gaussian.h"
#include "models/terms/fresnel.h"

#define REFERENCE_MODEL "brdf_beckmann_correlated"
static const char MANIFEST[] = "param alpha_x 0.001 1 default=0.3 log\n"
                               "param alpha_y 0.001 1 default=0.3 log\n"
                               "param r0 0 1 default=1\n"
                               "expect " REFERENCE_MODEL " alpha_x=alpha_x alpha_y=alpha_y r0=r0\n";

enum { TERM_COUNT = 6 };

typedef struct {
    gaussian_lobe lobe;
    float r0;
    float root_coefficients[TERM_COUNT]; // for beckmann_extent
} kernel_constants;

// The eighth power of this minimax polynomial in a approximates q = exp(-a^2) / sqrt(pi) - a
// erfc(a), with an error of at most 1.2e-6 (q + a). Beyond MAX_A, q is smaller than that error.
static const float ROOT_COEFFICIENTS[TERM_COUNT] = {
    0.93095392f, -0.206270143f, -0.0434429422f, 0.00275804894f, 0.00481963018f, -0.000724340789f};
constexpr float MAX_A = 3.3f;

// The constant factors of the argument and the result of beckmann_extent fold into the
// coefficients.
VF_INLINE kernel_constants prepare_constants(const sc_microfacet *parameters) {
    kernel_constants constants = {gaussian_make_lobe(parameters->alpha_x, parameters->alpha_y),
                                  parameters->r0};
    float scale = vf_sqrt(vf_sqrt(vf_sqrt(vf_set(parameters->alpha_x / 2))))[0];
#pragma GCC unroll 8
    for (int i = 0; i < TERM_COUNT; i++, scale *= 0.5f / parameters->alpha_x)
        constants.root_coefficients[i] = ROOT_COEFFICIENTS[i] * scale;
    return constants;
}

// Returns w.z (1 + 2 Lambda(w)) = w.z + s (exp(-a^2) / sqrt(pi) - a erfc(a)), where a = w.z / s and
// s is the length of (alpha_x w.x, alpha_y w.y). The local `s2` is s^2 / alpha_x^2.
VF_INLINE vf beckmann_extent(const kernel_constants *constants, vf3 w) {
    vf y = constants->lobe.alpha_y / constants->lobe.alpha_x * w.y;
    vf s2 = 1e-30f + w.x * w.x + y * y, twice_inverse = vf_twice_rsqrt(s2);
    vf scaled_a = vf_min(w.z * twice_inverse, vf_set(2 * MAX_A * constants->lobe.alpha_x));
    vf root = vf_horner(scaled_a, constants->root_coefficients, TERM_COUNT), square = root * root,
       fourth_power = square * square;
    return w.z + (s2 * twice_inverse) * (fourth_power * fourth_power);
}

VF_INLINE vf eval_lobe_factor(const kernel_constants *constants, direction_pair pair) {
    vf masking = pair.wi.z * beckmann_extent(constants, pair.wo) +
                 pair.wo.z * beckmann_extent(constants, pair.wi);
    vf fresnel = schlick_half_vector(1, constants->r0, pair.sum_length2);
    return pair.secant2 * pair.secant2 * fresnel / masking;
}

GAUSSIAN_MODEL(beckmann, sc_microfacet, 2, SINGLE_STAGE);
