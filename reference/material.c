// Materials that vary with position and wavelength. A BRDF depends on those only through its
// parameters. Scattering preserves the wavelength, so each wavelength or color channel is
// independent.
#include "reference/material.h"
#include "reference/parameters.h"

#include <string.h>

double ref_material_eta(const ref_material *material) {
    const ref_quantity *model = material->model;
    for (size_t i = 0; model->properties & REF_TRANSMITS && model->parameters[i]; i++)
        if (strcmp(model->parameters[i]->name, "eta") == 0)
            return material->p[i];
    return 1;
}

double ref_bilinear(const double *texels, ref_site site) {
    double u = site.u, v = site.v;
    return (1 - v) * ((1 - u) * texels[0] + u * texels[1]) +
           v * ((1 - u) * texels[2] + u * texels[3]);
}

double ref_cauchy(const double *a_and_b, ref_site site) {
    return a_and_b[0] + a_and_b[1] / ref_square(site.wavelength / 1000);
}

ref_material ref_material_at(const ref_material *base, const ref_field *fields, size_t count,
                             ref_site site) {
    ref_material material = *base;
    for (size_t i = 0; i < count; i++)
        material.p[fields[i].slot] = fields[i].at(fields[i].coefficients, site);
    return material;
}

static double eval_bilinear(const double *p) {
    return ref_bilinear(p + 2, (ref_site){p[0], p[1]});
}

REF_DECLARE(texture_bilinear, "a parameter at (u, v), between four texels", "1", "geometry",
            .parameters = {REF_FRACTION("u", 0.5), REF_FRACTION("v", 0.5), REF_NON_NEGATIVE("t00"),
                           REF_NON_NEGATIVE("t10"), REF_NON_NEGATIVE("t01"),
                           REF_NON_NEGATIVE("t11")},
            .value = eval_bilinear);

static double eval_cauchy(const double *p) {
    return ref_cauchy(p + 1, (ref_site){.wavelength = p[0]});
}

REF_DECLARE(eta_cauchy, "an index at a wavelength in nm: a + b / wavelength^2, b in um^2", "1",
            "Cauchy's equation",
            .parameters = {REF_WAVELENGTH, REF_PARAMETER("a", 1, 10, 1.3, 2, 1.5),
                           REF_PARAMETER("b", 0, 1, 0, 0.02, 0.004)},
            .value = eval_cauchy);
