// lambert: the ideal diffuse reflector, f = rho / pi, with cosine-weighted sampling.
//
//   rho   albedo, 0 to 1, default 0.8
#include "models/kernels/kernel.h"
#include "models/terms/cosine.h"

#define REFERENCE_MODEL "brdf_lambert"
static const char MANIFEST[] = "param rho 0 1 default=0.8\n"
                               "claim isotropic\n"
                               "expect " REFERENCE_MODEL " rho=rho\n";

typedef sc_lambert kernel_constants;

VF_INLINE kernel_constants prepare_constants(const sc_lambert *parameters) {
    return *parameters;
}

VF_INLINE vf eval_bsdf(const kernel_constants *constants, vf3 wo, vf3 wi) {
    return vf_keep(are_above_horizon(wo, wi), vf_set(constants->rho / VF_PI));
}

VF_INLINE vf eval_pdf(const kernel_constants *constants, vf3 wo, vf3 wi) {
    (void)constants;
    return vf_keep(are_above_horizon(wo, wi), wi.z * (1 / VF_PI));
}

VF_INLINE bsdf_sample sample_bsdf(const kernel_constants *constants, vf3 wo, vf3 u) {
    vf3 wi = sample_cosine_hemisphere(u);
    return (bsdf_sample){are_above_horizon(wo, wi), wi, vf_set(constants->rho), wi.z * (1 / VF_PI)};
}

TUNED_BSDF_MODEL(lambert, sc_lambert, SINGLE_STAGE, 8, 8, SINGLE_STAGE, BY_REGISTER_COUNT(4, 2));
