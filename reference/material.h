// A material is a model with parameter values. These functions vary, light, layer and tabulate any
// material.
#ifndef SC_REFERENCE_MATERIAL_H
#define SC_REFERENCE_MATERIAL_H

#include "reference/quantity.h"
#include "reference/random.h"

typedef struct {
    const ref_quantity *model; // a BRDF or BTDF
    double p[REF_MAX_PARAMETERS];
} ref_material;

// Returns the index of refraction inside `material`, or 1 if the material does not transmit.
double ref_material_eta(const ref_material *material);

// ---- Dependence on position and wavelength ----

typedef struct {
    double u, v;
    double wavelength; // nm
} ref_site;

// The material parameter at index `slot`, as a function of position and wavelength.
typedef struct {
    size_t slot;
    double (*at)(const double *coefficients, ref_site site);
    const double *coefficients;
} ref_field;

// Interpolates four `texels`, which lie at (u, v) = (0, 0), (1, 0), (0, 1) and (1, 1).
double ref_bilinear(const double *texels, ref_site site);

// Returns the index of refraction by Cauchy's equation, a + b / wavelength^2, with b in square
// micrometers.
double ref_cauchy(const double *a_and_b, ref_site site);

// Returns a copy of `base` in which each of the `count` fields is evaluated at `site`.
ref_material ref_material_at(const ref_material *base, const ref_field *fields, size_t count,
                             ref_site site);

// ---- Lighting. For environment lighting, see integrals/lighting.h. ----

typedef struct {
    ref_vec3 position;
    double intensity;
} ref_point_light;

// Returns the radiance that a surface at the origin reflects toward `wo` under `count` point
// lights.
double ref_lit_by_points(const ref_material *material, ref_vec3 wo, const ref_point_light *lights,
                         size_t count);

// Estimates, with one random walk, the radiance toward `wo` inside a sphere of the material `wall`
// that emits radiance 1. The material must absorb some light.
double ref_furnace_walk(const ref_material *wall, ref_vec3 wo, ref_random *random);

// ---- Layers ----

// Two interfaces with an absorbing medium between them. The inside of `top` is the outside of
// `bottom`.
typedef struct {
    ref_material top, bottom;
    double optical_depth;
} ref_layers;

// Samples the layered BSDF with one unbiased random walk. The pdf is unknown, and is returned as 1.
ref_scatter ref_layers_sample(const ref_layers *layers, ref_vec3 wo, ref_random *random);

// Returns an unbiased estimate of the layered BSDF from one random walk.
double ref_layers_eval(const ref_layers *layers, ref_vec3 wo, ref_vec3 wi, ref_random *random);

// ---- Tabulated BRDFs ----

// Each polar angle has `polar` nodes, at the centers of equal cells. The azimuth difference has 4
// `polar` nodes, starting at 0. The azimuth of wo has `turns` nodes: 1 for an isotropic material.
typedef struct {
    int polar, turns;
    double values[];
} ref_table;

// Tabulates `material`, as a gonioreflectometer would. Returns a table to release with free(), or
// NULL if the allocation fails.
ref_table *ref_table_measure(const ref_material *material, int polar, int turns);

// Returns the BRDF, interpolated linearly from `table`.
double ref_table_eval(const ref_table *table, ref_vec3 wo, ref_vec3 wi);

#endif
