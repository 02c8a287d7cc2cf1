// The list of all quantities, in the order of `shadecheck list`. Each is declared beside its
// formula.
#ifndef SC_REFERENCE_QUANTITIES_H
#define SC_REFERENCE_QUANTITIES_H

#include "reference/quantity.h"

#define REF_EVERY_QUANTITY(X)                                                                      \
    X(solid_angle_cone)                                                                            \
    X(solid_angle_triangle)                                                                        \
    X(solid_angle_rectangle)                                                                       \
    X(radiosity_lambertian)                                                                        \
    X(flux_lambertian)                                                                             \
    X(intensity_lambertian)                                                                        \
    X(flux_point)                                                                                  \
    X(flux_spot)                                                                                   \
    X(radiance_refracted)                                                                          \
    X(luminous_efficacy)                                                                           \
    X(luminance_blackbody)                                                                         \
    X(luminous_efficacy_blackbody)                                                                 \
    X(irradiance_ambient)                                                                          \
    X(irradiance_directional)                                                                      \
    X(irradiance_point)                                                                            \
    X(irradiance_spot)                                                                             \
    X(irradiance_sphere)                                                                           \
    X(irradiance_disc)                                                                             \
    X(irradiance_polygon)                                                                          \
    X(radiance_point_lit)                                                                          \
    X(radiance_furnace)                                                                            \
    X(texture_bilinear)                                                                            \
    X(eta_cauchy)                                                                                  \
    X(fresnel_dielectric)                                                                          \
    X(transmittance_dielectric)                                                                    \
    X(fresnel_conductor)                                                                           \
    X(fresnel_r0)                                                                                  \
    X(fresnel_average)                                                                             \
    X(schlick)                                                                                     \
    X(schlick_average)                                                                             \
    X(snell_angle)                                                                                 \
    X(critical_angle)                                                                              \
    X(brewster_angle)                                                                              \
    X(brdf_lambert)                                                                                \
    X(brdf_mirror)                                                                                 \
    X(bsdf_glass)                                                                                  \
    X(brdf_mixture)                                                                                \
    X(brdf_phong_classic)                                                                          \
    X(brdf_blinn_phong_classic)                                                                    \
    X(lighting_phong)                                                                              \
    X(lighting_blinn_phong)                                                                        \
    X(brdf_phong)                                                                                  \
    X(brdf_blinn_phong)                                                                            \
    X(brdf_ward)                                                                                   \
    X(brdf_ward_duer)                                                                              \
    X(brdf_ward_gmd)                                                                               \
    X(ndf_ggx)                                                                                     \
    X(ndf_beckmann)                                                                                \
    X(lambda_ggx)                                                                                  \
    X(lambda_beckmann)                                                                             \
    X(brdf_ggx_separable)                                                                          \
    X(brdf_ggx_correlated)                                                                         \
    X(brdf_beckmann_separable)                                                                     \
    X(brdf_beckmann_correlated)                                                                    \
    X(brdf_cook_torrance)                                                                          \
    X(brdf_real_time)                                                                              \
    X(brdf_ggx_compensated)                                                                        \
    X(btdf_ggx)                                                                                    \
    X(bsdf_ggx)                                                                                    \
    X(albedo_ggx_separable)                                                                        \
    X(albedo_ggx_correlated)                                                                       \
    X(albedo_beckmann_separable)                                                                   \
    X(albedo_beckmann_correlated)                                                                  \
    X(albedo_phong)                                                                                \
    X(dipole_profile)                                                                              \
    X(dipole_total)                                                                                \
    X(bssrdf_dipole)                                                                               \
    X(brdf_dipole)                                                                                 \
    X(multipole_reflectance_profile)                                                               \
    X(multipole_transmittance_profile)                                                             \
    X(multipole_reflectance)                                                                       \
    X(multipole_transmittance)                                                                     \
    X(bssdf_multipole)                                                                             \
    X(brdf_coated)                                                                                 \
    X(albedo_coated)                                                                               \
    X(brdf_layered)                                                                                \
    X(reflectance_slab)                                                                            \
    X(brdf_tabulated)                                                                              \
    X(density_uniform_sphere)                                                                      \
    X(density_cosine_power)                                                                        \
    X(ltc_density)                                                                                 \
    X(density_transformed_cosine_power)                                                            \
    X(density_transformed_sphere)                                                                  \
    X(ltc_polygon)                                                                                 \
    X(ltc_polygon_horizon)                                                                         \
    X(ltc_fit_ggx)                                                                                 \
    X(shading_flat)                                                                                \
    X(shading_gouraud)                                                                             \
    X(shading_phong)

#define REF_EXTERN(id) extern const ref_quantity ref_quantity_##id;
REF_EVERY_QUANTITY(REF_EXTERN)
#undef REF_EXTERN

#endif
