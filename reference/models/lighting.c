// The cases of the lighting equation, Lo = Le + integral of f Li |wi.z|, that need no quadrature.
#include "reference/lobes.h"

// A point light is a delta function in Li, so the integral reduces to a sum.
double ref_lit_by_points(const ref_material *material, ref_vec3 wo, const ref_point_light *lights,
                         size_t count) {
    double radiance = 0;
    for (size_t i = 0; i < count; i++) {
        ref_vec3 position = lights[i].position, wi = ref_normalize(position);
        double irradiance = lights[i].intensity * fabs(wi.z) / ref_dot(position, position);
        radiance += material->model->at(material->p, wo, wi) * irradiance;
    }
    return radiance;
}

// A chord of a sphere has the same angle of incidence at both ends, so the walk needs no positions.
double ref_furnace_walk(const ref_material *wall, ref_vec3 wo, ref_random *random) {
    double radiance = 0, weight = 1;
    do {
        radiance += weight;
        ref_scatter sample = ref_sample(wall->model, wall->p, wo, ref_uniform3(random));
        weight *= sample.weight;
        wo = ref_reflect(sample.wi, REF_NORMAL);
    } while (ref_survives(&weight, random));
    return radiance;
}

static double eval_point_lit_radiance(const double *p) {
    ref_material phong = ref_make_phong_material(p[0], p[1], p[2]);
    ref_point_light light = {ref_scale(p[4], ref_spherical(p[5], p[6])), p[3]};
    return ref_lit_by_points(&phong, ref_spherical(p[7], p[8]), &light, 1);
}

REF_DECLARE(radiance_point_lit, "from brdf_phong under one point light", "W/m^2/sr",
            "the lighting equation",
            .parameters = {REF_KD_KS(0.5), REF_EXPONENT, REF_NON_NEGATIVE("intensity"),
                           REF_LENGTH("distance", 1), REF_LIGHT_AND_VIEW},
            .value = eval_point_lit_radiance);

static const char *validate_furnace_albedo(const double *p) {
    return p[1] == 1 ? "at rho=1 nothing is absorbed, and the radiance diverges; expected rho < 1"
                     : nullptr;
}

static double eval_furnace_radiance(const double *p) {
    return p[0] / (1 - p[1]);
}

REF_DECLARE(radiance_furnace, "inside closed, glowing walls of albedo rho", "W/m^2/sr",
            "the lighting equation",
            .parameters = {REF_NON_NEGATIVE("emission"), REF_PARAMETER("rho", 0, 1, 0, 0.9, 0.5)},
            .objection = validate_furnace_albedo, .value = eval_furnace_radiance);
