// An adapter: a few lines around your unchanged shader. Unmodified, it is a Lambert surface.
//
// The frame is local, with the normal along +Z. wo points to the viewer and wi to the light, both
// away from the surface. An included shader's constants become variables that you may
// assign, and its main becomes shader_main.
// #include "my_engine/brdf.hlsl"

// Each parameter is a global or a member of a cbuffer, swept over its range.
// shadecheck: param albedo 0 1 default=0.8
// shadecheck: claim isotropic
float albedo;

static const float STARTER_PI = 3.14159265;

// The BRDF, without the cosine. If yours includes it, name this sc_eval_cos.
float3 sc_eval(float3 wo, float3 wi) {
    return wo.z > 0.0 && wi.z > 0.0 ? albedo / STARTER_PI : 0.0;
}

// The rest is for a BRDF with a sampler. Delete it if you have none.

// The sampler's density per solid angle.
float sc_pdf(float3 wo, float3 wi) {
    return wo.z > 0.0 && wi.z > 0.0 ? wi.z / STARTER_PI : 0.0;
}

// Returns wi, the weight f cos / pdf, the pdf (0 for no sample), and 1 for a perfect mirror.
sc_scatter sc_sample(float3 wo, float3 u) {
    float radius = sqrt(u.x), phi = 2.0 * STARTER_PI * u.y;
    float3 wi = float3(radius * cos(phi), radius * sin(phi), sqrt(1.0 - u.x));
    sc_scatter drawn = {wi, float3(albedo, albedo, albedo), sc_pdf(wo, wi), 0};
    return drawn;
}
