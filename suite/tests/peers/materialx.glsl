// MaterialX's GLSL lobes, with a white color. `define LOBE=...` selects one. UNCLAMPED and
// UNCOMPENSATED each remove the cause of one finding.
// shadecheck: path $PEERS/materialx
// shadecheck: replace $closureDataConstructor ClosureData(closureType, L, V, N, P, occlusion)
// shadecheck: replace $texSamplerSignature sampler2D map
// shadecheck: replace $texSamplerSampler2D map
// shadecheck: param roughness 0.05 1
// shadecheck: claim isotropic

#define OREN_NAYAR 1
#define COMPENSATED_OREN_NAYAR 2
#define BURLEY 3
#define CONDUCTOR 4
#define DIELECTRIC 5
#define SHEEN 6

// The definitions that MaterialX's shader generator emits before the library.
#define M_FLOAT_EPS 1e-8
#define DIRECTIONAL_ALBEDO_METHOD 0
#define AIRY_FRESNEL_ITERATIONS 2
struct BSDF { vec3 response; vec3 throughput; };
#include "stdlib/genglsl/lib/mx_math.glsl"

#if LOBE == CONDUCTOR || LOBE == DIELECTRIC
#include "pbrlib/genglsl/lib/mx_environment_none.glsl"
#else
vec3 mx_environment_irradiance(vec3 N) { return vec3(0); }
#endif

#ifdef UNCOMPENSATED
#define mx_ggx_energy_compensation(NdotV, alpha, F) vec3(1)
#endif

#if LOBE == CONDUCTOR
#include "pbrlib/genglsl/mx_conductor_bsdf.glsl"
#elif LOBE == DIELECTRIC
#include "pbrlib/genglsl/lib/mx_transmission_opacity.glsl"
#include "pbrlib/genglsl/mx_dielectric_bsdf.glsl"
#elif LOBE == SHEEN
#include "pbrlib/genglsl/mx_sheen_bsdf.glsl"
#elif LOBE == BURLEY
#include "pbrlib/genglsl/mx_burley_diffuse_bsdf.glsl"
#else
#include "pbrlib/genglsl/mx_oren_nayar_diffuse_bsdf.glsl"
#endif

float roughness;

vec3 sc_eval_cos(vec3 wo, vec3 wi) {
    const vec3 N = vec3(0, 0, 1), X = vec3(1, 0, 0), white = vec3(1);
    ClosureData closure = makeClosureData(CLOSURE_TYPE_REFLECTION, wi, wo, N, vec3(0), 1.0);
    BSDF lobe = BSDF(vec3(0), white);
#if defined(UNCLAMPED)
    lobe.response = wi.z / M_PI * mx_oren_nayar_compensated_diffuse(
        max(wo.z, M_FLOAT_EPS), max(wi.z, M_FLOAT_EPS), dot(wi, wo), roughness, white);
#elif LOBE == CONDUCTOR
    mx_conductor_bsdf(closure, 1.0, vec3(0.2), vec3(3.9), vec2(roughness), false, 0.0, 1.5, N, X, 0, lobe);
#elif LOBE == DIELECTRIC
    mx_dielectric_bsdf(closure, 1.0, white, 1.5, vec2(roughness), false, 0.0, 1.5, N, X, 0, 0, lobe);
#elif LOBE == SHEEN
    mx_sheen_bsdf(closure, 1.0, white, roughness, N, 0, lobe);
#elif LOBE == BURLEY
    mx_burley_diffuse_bsdf(closure, 1.0, white, roughness, N, lobe);
#else
    mx_oren_nayar_diffuse_bsdf(closure, 1.0, white, roughness, N, LOBE == COMPENSATED_OREN_NAYAR, lobe);
#endif
    return lobe.response;
}
