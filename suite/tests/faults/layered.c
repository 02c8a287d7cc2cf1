// A layered material with 30 parameters: a coat over sheen over a blend of a metal and a
// dielectric. The dielectric has two specular lobes over a diffuse base. Each layer attenuates
// those below it, in both directions, by an upper bound on its albedo, so the material is
// reciprocal and conserves energy.
#include "engine.h"

// shadecheck: param base_weight 0 1 default=1
// shadecheck: param base_r 0 1 default=0.8
// shadecheck: param base_g 0 1 default=0.8
// shadecheck: param base_b 0 1 default=0.8
// shadecheck: param diffuse_roughness 0 1 default=0
// shadecheck: param metalness 0 1 default=0
// shadecheck: param metal_edge 0 1 default=1
// shadecheck: param specular_weight 0 1 default=1
// shadecheck: param specular_r 0 1 default=1
// shadecheck: param specular_g 0 1 default=1
// shadecheck: param specular_b 0 1 default=1
// shadecheck: param specular_ior 1.1 2.5 default=1.5
// shadecheck: param roughness 0.1 1 default=0.3
// shadecheck: param anisotropy 0 0.9 default=0
// shadecheck: param rotation 0 3.14159 default=0
// shadecheck: param haze_weight 0 1 default=0
// shadecheck: param haze_roughness 0.3 1 default=0.6
// shadecheck: param sheen_weight 0 1 default=0
// shadecheck: param sheen_r 0 1 default=1
// shadecheck: param sheen_g 0 1 default=1
// shadecheck: param sheen_b 0 1 default=1
// shadecheck: param sheen_roughness 0.3 1 default=0.5
// shadecheck: param coat_weight 0 1 default=0
// shadecheck: param coat_r 0 1 default=1
// shadecheck: param coat_g 0 1 default=1
// shadecheck: param coat_b 0 1 default=1
// shadecheck: param coat_ior 1.1 2 default=1.6
// shadecheck: param coat_roughness 0.1 1 default=0.1
// shadecheck: param coat_anisotropy 0 0.9 default=0
// shadecheck: param coat_rotation 0 3.14159 default=0
// shadecheck: claim linear metalness
float base_weight, base_r, base_g, base_b, diffuse_roughness, metalness, metal_edge;
float specular_weight, specular_r, specular_g, specular_b, specular_ior, roughness, anisotropy;
float rotation, haze_weight, haze_roughness, sheen_weight, sheen_r, sheen_g, sheen_b;
float sheen_roughness, coat_weight, coat_r, coat_g, coat_b, coat_ior, coat_roughness;
float coat_anisotropy, coat_rotation;

enum { GLOSS, HAZE, COAT, GLOSSY_LOBES };

typedef struct {
    float ax, ay, cosine, sine, chance;
} glossy_lobe;

static glossy_lobe lobes[GLOSSY_LOBES];
static float diffuse_chance, specular_f0, coat_f0;

static glossy_lobe glossy(float perceptual, float stretch, float angle, float chance) {
    float alpha = square(perceptual);
    return (glossy_lobe){alpha, alpha * (1 - stretch), cosf(angle), sinf(angle), chance};
}

void sc_setup(void) {
    float diffuse = (1 - metalness) * base_weight + sheen_weight;
    float total = diffuse + 1 + coat_weight / 2;
    lobes[GLOSS] = glossy(roughness, anisotropy, rotation, (1 - haze_weight) / total);
    lobes[HAZE] = glossy(haze_roughness, 0, 0, haze_weight / total);
    lobes[COAT] = glossy(coat_roughness, coat_anisotropy, coat_rotation, coat_weight / 2 / total);
    diffuse_chance = diffuse / total;
    specular_f0 = square((specular_ior - 1) / (specular_ior + 1));
    coat_f0 = square((coat_ior - 1) / (coat_ior + 1));
}

static sc_vec3 turned(sc_vec3 w, float cosine, float sine) {
    return vec(cosine * w.x + sine * w.y, cosine * w.y - sine * w.x, w.z);
}

static float glossy_f(const glossy_lobe *lobe, sc_vec3 wo, sc_vec3 wi) {
    return ggx_f(turned(wo, lobe->cosine, lobe->sine), turned(wi, lobe->cosine, lobe->sine),
                 lobe->ax, lobe->ay);
}

// The transmittance of a glossy layer, inwards and outwards. Its cubic edge term is an upper bound
// on the layer's albedo.
static float through(sc_vec3 wo, sc_vec3 wi, float weight, float f0) {
    float edge_o = square(1 - wo.z) * (1 - wo.z), edge_i = square(1 - wi.z) * (1 - wi.z);
    return (1 - weight * mix(f0, 1, edge_o)) * (1 - weight * mix(f0, 1, edge_i));
}

static float diffuse_f(sc_vec3 wo, sc_vec3 wi) {
    float s = wo.x * wi.x + wo.y * wi.y, r = diffuse_roughness;
    return fmaxf(1 + r * (s > 0 ? s / fmaxf(wo.z, wi.z) : s), 0) / (PI + (PI / 2 - 2.0f / 3) * r);
}

// The albedo of this lobe is below 0.5.
static float sheen_f(sc_vec3 wo, sc_vec3 wi) {
    float power = 1 / sheen_roughness;
    float d = (2 + power) * powf(sin2_theta(half_vector(wo, wi)), power / 2) / (2 * PI);
    return d / (10 * (wo.z + wi.z - wo.z * wi.z));
}

sc_rgb sc_eval(sc_vec3 wo, sc_vec3 wi) {
    if (!above(wo, wi))
        return grey(0);
    const float base[] = {base_r, base_g, base_b}, tint[] = {specular_r, specular_g, specular_b};
    const float fuzz[] = {sheen_r, sheen_g, sheen_b}, glaze[] = {coat_r, coat_g, coat_b};
    float edge = schlick(half_cosine(wo, wi), 0);
    float gloss = mix(glossy_f(&lobes[GLOSS], wo, wi), glossy_f(&lobes[HAZE], wo, wi), haze_weight);
    float diffuse = diffuse_f(wo, wi) * through(wo, wi, specular_weight, specular_f0);
    float coat = coat_weight * mix(coat_f0, 1, edge) * glossy_f(&lobes[COAT], wo, wi);
    float under_coat = through(wo, wi, coat_weight, coat_f0), sheen = sheen_f(wo, wi);
#ifdef SHEEN_UNDER_COAT
    // The fault attenuates the sheen only in the outgoing direction. It needs both layers to
    // appear.
    sheen *= 1 - coat_weight * schlick(wo.z, coat_f0);
#endif
    float f[3];
    for (int c = 0; c < 3; c++) {
        float colour = base_weight * base[c];
        float dielectric =
            colour * diffuse + specular_weight * tint[c] * mix(specular_f0, 1, edge) * gloss;
        float body = mix(dielectric, mix(colour, metal_edge, edge) * gloss, metalness);
        body = (1 - sheen_weight / 2) * body + sheen_weight * fuzz[c] * sheen;
        f[c] = coat + under_coat * mix(1, glaze[c], coat_weight) * body;
    }
    return (sc_rgb){f[0], f[1], f[2]};
}

float sc_pdf(sc_vec3 wo, sc_vec3 wi) {
    float pdf = diffuse_chance * cosine_pdf(wo, wi);
    for (const glossy_lobe *lobe = lobes; lobe < lobes + GLOSSY_LOBES; lobe++)
        pdf += lobe->chance * ggx_pdf(turned(wo, lobe->cosine, lobe->sine),
                                      turned(wi, lobe->cosine, lobe->sine), lobe->ax, lobe->ay);
    return pdf;
}

static sc_vec3 direction(sc_vec3 wo, sc_vec3 u) {
    for (const glossy_lobe *lobe = lobes; lobe < lobes + GLOSSY_LOBES; lobe++) {
        if (u.z < lobe->chance) {
            sc_vec3 view = turned(wo, lobe->cosine, lobe->sine);
            return turned(ggx_direction(view, u.x, u.y, lobe->ax, lobe->ay), lobe->cosine,
                          -lobe->sine);
        }
        u.z -= lobe->chance;
    }
    return cosine_direction(u.x, u.y);
}

sc_scatter sc_sample(sc_vec3 wo, sc_vec3 u) {
    sc_vec3 wi = direction(wo, u);
    float pdf = sc_pdf(wo, wi);
    if (pdf == 0)
        return NO_SAMPLE;
    sc_rgb f = sc_eval(wo, wi);
    return (sc_scatter){wi, {f.r * wi.z / pdf, f.g * wi.z / pdf, f.b * wi.z / pdf}, pdf, 0};
}
