// The description of every entry point and of its inputs. Marshalling in each subject language,
// input generation, the options of `eval`, rerun commands and JSON derive from these two lists.
#ifndef SC_SUBJECTS_ENTRY_LIST_H
#define SC_SUBJECTS_ENTRY_LIST_H

// INPUT(ID, name, domain, first slot, vector count, help)
//
// `name` is the option of `eval` and the key in JSON. A batch has six slots of vectors: slot 0 is
// sc_batch.wo, slot 1 is both sc_batch.wi and sc_batch.u, and slots 2 to 5 are sc_batch.corner.
// The inputs of one entry point must not share a slot.
#define EVERY_INPUT                                                                                \
    INPUT(WO, wo, DOMAIN_SPHERE, 0, 1, "The direction to the viewer")                              \
    INPUT(WI, wi, DOMAIN_SPHERE, 1, 1, "The direction to the light: calls eval and pdf")           \
    INPUT(U, u, DOMAIN_UNIT_CUBE, 1, 1, "Random numbers in [0, 1): calls the sampler")             \
    INPUT(QUAD, quad, DOMAIN_SPACE, 2, 4, "The four corners of a light: calls the area light")

// ENTRY(ID, name, return type, fold rule, arguments...)
//
// The function is sc_##name, which shadecheck.h declares. The return type is sc_rgb, float, sc_vec3
// or sc_scatter. An argument is one of:
//   VEC3(name, INPUT, index)   vector `index` of an input
//   RGB(name, INPUT)           an input as a color
//   FLOAT(name, INPUT)         the z component of an input
//   VOID                       the only argument of a function that has none
#define EVERY_ENTRY                                                                                \
    ENTRY(EVAL, eval, sc_rgb, FOLD_NEVER, VEC3(wo, WO, 0), VEC3(wi, WI, 0))                        \
    ENTRY(EVAL_COS, eval_cos, sc_rgb, FOLD_NEVER, VEC3(wo, WO, 0), VEC3(wi, WI, 0))                \
    ENTRY(PDF, pdf, float, FOLD_NEVER, VEC3(wo, WO, 0), VEC3(wi, WI, 0))                           \
    ENTRY(SAMPLE, sample, sc_scatter, FOLD_NEVER, VEC3(wo, WO, 0), VEC3(u, U, 0))                  \
    ENTRY(DIRECTION, direction, sc_vec3, FOLD_NEVER, VEC3(wo, WO, 0), VEC3(u, U, 0))               \
    ENTRY(NDF, ndf, float, FOLD_ALWAYS, VEC3(m, WI, 0))                                            \
    ENTRY(G1, g1, float, FOLD_ALWAYS, VEC3(w, WO, 0), VEC3(m, WI, 0))                              \
    ENTRY(FRESNEL, fresnel, sc_rgb, FOLD_UNLESS_TRANSMITS, FLOAT(cos_i, WO))                       \
    ENTRY(REFRACT, refract, sc_vec3, FOLD_UNLESS_TRANSMITS, VEC3(wo, WO, 0))                       \
    ENTRY(ALBEDO, albedo, sc_rgb, FOLD_UNLESS_SCATTERS_BELOW, VEC3(wo, WO, 0))                     \
    ENTRY(AREA_LIGHT, area_light, sc_rgb, FOLD_UNLESS_SCATTERS_BELOW, VEC3(wo, WO, 0),             \
          VEC3(a, QUAD, 0), VEC3(b, QUAD, 1), VEC3(c, QUAD, 2), VEC3(d, QUAD, 3))                  \
    ENTRY(ETA, eta, float, FOLD_NEVER, VOID)

#endif
