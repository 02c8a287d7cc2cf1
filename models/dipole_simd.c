// sc_dipole_profile: the diffuse reflectance Rd of a half space, as a function of the distance from
// the point of incidence. The boundary term uses the exact internal reflectance instead of the
// paper's fit.
//
//   sigma_a   absorption coefficient, 0 to 100
//   sigma_s   reduced scattering coefficient, 0.01 to 100
//   eta       index of refraction, 1.1 to 2.5
//
// Source: Jensen, Marschner, Levoy and Hanrahan 2001.
#include "models/batch.h"
#include "models/terms/fresnel.h"

typedef struct {
    float albedo_over_4pi;                         // the reduced albedo over 4 pi
    float sigma_tr;                                // the effective transport coefficient
    float real_source_depth, virtual_source_depth; // distances from the surface
} dipole_constants;

VF_INLINE dipole_constants prepare_constants(const sc_dipole *parameters) {
    float sigma_t = parameters->sigma_a + parameters->sigma_s,
          diffuse_transmittance = dielectric_diffuse_transmittance(parameters->eta);
    float a = (2 - diffuse_transmittance) / diffuse_transmittance;
    return (dipole_constants){parameters->sigma_s / (4 * VF_PI * sigma_t),
                              vf_sqrt(vf_set(3 * parameters->sigma_a * sigma_t))[0], 1 / sigma_t,
                              (1 + 4 * a / 3) / sigma_t};
}

VF_INLINE vf eval_pole(const dipole_constants *constants, float z, vf r) {
    vf d2 = r * r + z * z, inverse_distance = vf_rsqrt(d2);
    return constants->albedo_over_4pi * z * (inverse_distance + constants->sigma_tr) *
           inverse_distance * inverse_distance *
           vf_exp2(-VF_LOG2_E * constants->sigma_tr * d2 * inverse_distance);
}

VF_INLINE vf eval_profile_span(const dipole_constants *constants, const float *distance,
                               span items) {
    vf r = span_load(items, distance);
    return eval_pole(constants, constants->real_source_depth, r) +
           eval_pole(constants, constants->virtual_source_depth, r);
}

LIBRARY_FUNCTION(sc_dipole_profile,
                 (const sc_dipole *model, size_t count, const float *distance, float *value),
                 (model, count, distance, value)) {
    const dipole_constants constants = prepare_constants(model);
    FOR_EACH_SPAN(count, UNROLL_FACTOR, span_store, value, eval_profile_span, &constants, distance);
}
