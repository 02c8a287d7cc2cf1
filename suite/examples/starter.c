// An adapter: a few lines around your unchanged code. Unmodified, it is a Lambert surface.
//
// The frame is local, with the normal along +Z. wo points to the viewer and wi to the light, both
// away from the surface.
#include <math.h>
#include <shadecheck.h>
// #include "my_engine/brdf.h"

// Each parameter is a global float, which shadecheck sweeps over its range.
// shadecheck: param albedo 0 1 default=0.8
// shadecheck: claim isotropic
float albedo;

static const float PI = 3.14159265f;

// The BRDF, without the cosine. If yours includes it, name this sc_eval_cos.
sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    float f = wo.z > 0 && wi.z > 0 ? albedo / PI : 0;
    sc_rgb value = {f, f, f};
    return value;
}

// The rest is for a BRDF with a sampler. Delete it if you have none.

// The sampler's density per solid angle.
float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    return wo.z > 0 && wi.z > 0 ? wi.z / PI : 0;
}

// Returns wi, the weight f cos / pdf, the pdf (0 for no sample), and 1 for a perfect mirror.
sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    float radius = sqrtf(u.x), phi = 2 * PI * u.y;
    sc_vec3 wi = {radius * cosf(phi), radius * sinf(phi), sqrtf(1 - u.x)};
    sc_scatter sample = {wi, {albedo, albedo, albedo}, sc_pdf(wo, wi), 0};
    return sample;
}
