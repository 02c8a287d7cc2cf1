// A GLSL port of ../faulty/ggx.c. It is correct unless `define FAULT=...` is declared.
// shadecheck: param alpha 0.001 1 log
// shadecheck: claim isotropic
uniform float alpha;

#define SAMPLER_ALPHA 1
#define LARGE_PDF 2
#define ONE_WAY 3
#define NAN_AT_NORMAL 4
#define HEAVY_WEIGHT 5
#ifndef FAULT
#define FAULT 0
#endif

#define PI 3.14159265

float ndf(vec3 h) {
    float q = dot(h.xy, h.xy) / (alpha * alpha) + h.z * h.z;
    return 1.0 / (PI * alpha * alpha * q * q);
}

// w.z (1 + 2 Lambda)
float smith(vec3 w) {
    return length(vec3(alpha * w.xy, w.z));
}

vec3 sc_eval(vec3 wo, vec3 wi) {
    float f = 0.0;
    if (wo.z > 0.0 && wi.z > 0.0)
        f = ndf(normalize(wo + wi)) * 0.5 / (wi.z * smith(wo) + wo.z * smith(wi));
    if (FAULT == ONE_WAY && wo.z > wi.z)
        f *= 0.99;
    if (FAULT == NAN_AT_NORMAL)
        f *= length(normalize(wo.xy));
    return vec3(f, f, f);
}

float sc_pdf(vec3 wo, vec3 wi) {
    if (wo.z <= 0.0 || wi.z <= 0.0)
        return 0.0;
    return ndf(normalize(wo + wi)) / (2.0 * (wo.z + smith(wo))) * (FAULT == LARGE_PDF ? 1.005 : 1.0);
}

sc_scatter sc_sample(vec3 wo, vec3 u) {
    float width = alpha * (FAULT == SAMPLER_ALPHA ? 1.005 : 1.0), phi = 2.0 * PI * u.x;
    vec3 s = normalize(vec3(width * wo.xy, wo.z));
    float height = (1.0 - u.y) * (1.0 + s.z);
    float radius = sqrt(u.y * (height * (1.0 + s.z) + dot(s.xy, s.xy)));
    vec3 h = normalize(vec3(width * (s.xy + radius * vec2(cos(phi), sin(phi))), height));
    sc_scatter drawn;
    drawn.wi = reflect(-wo, h);
    drawn.pdf = sc_pdf(wo, drawn.wi);
    drawn.weight = sc_eval(wo, drawn.wi) * (drawn.pdf > 0.0 ? drawn.wi.z / drawn.pdf : 0.0);
    drawn.weight.b *= FAULT == HEAVY_WEIGHT ? 1.005 : 1.0;
    drawn.delta = 0;
    return drawn;
}
