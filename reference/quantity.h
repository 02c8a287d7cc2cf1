// ref_quantity, the descriptor of a model or formula, and the functions that operate on it.
#ifndef SC_REFERENCE_QUANTITY_H
#define SC_REFERENCE_QUANTITY_H

#include "reference/directions.h"

#include <stddef.h>

// The arguments of a quantity, in addition to its parameters.
typedef enum {
    REF_PLAIN,   // no directions: value(p)
    REF_BRDF,    // at(p, wo, wi), without delta lobes; 0 unless both lie above the surface
    REF_BTDF,    // at(p, wo, wi) on the whole sphere, under radiance transport
    REF_ALBEDO,  // at(p, wo, unused)
    REF_NDF,     // at(p, unused, m)
    REF_FRESNEL, // at(p, wo, unused): wo.z is cos_i, and negative from inside
} ref_role;

// Properties of a model. Each holds for all parameter values in the sweep ranges.
enum {
    REF_RECIPROCAL = 1 << 0, // with the factor n^2 in transmission
    REF_CONSERVING = 1 << 1, // the albedo is at most 1
    REF_LOSSLESS = 1 << 2,   // the albedo is 1
    REF_ISOTROPIC = 1 << 3,  // otherwise, a model is isotropic only if alpha_x = alpha_y
    REF_TRANSMITS = 1 << 4,  // defined from both sides of an interface of index `eta`
    REF_DELTA = 1 << 5,      // has a delta lobe, which only `scatter` returns
    REF_STOCHASTIC = 1 << 6, // `at` is an unbiased estimate, and `pdf` an approximation
    REF_PROPERTY_COUNT = 7,
};

typedef struct {
    const char *name;
    double min, max;          // the domain, inclusive
    double low, high, preset; // the sweep range, and a typical value
    bool log;                 // the sweep uses a logarithmic scale
    bool optional;            // if omitted, as in sweeps, the value is `absent`
    double absent;
    bool whole;           // the value must be an integer
    const char *replaces; // a parameter that must be omitted if this one is given
    const char *needs;    // a parameter that must be given if this one is
} ref_parameter;

// The capacity of parameter arrays. It includes the terminating NULL of ref_quantity.parameters.
enum { REF_MAX_PARAMETERS = 32 };

typedef struct {
    ref_vec3 wi;
    double weight; // f |wi.z| / pdf
    double pdf;    // 0 means no sample; for a delta lobe, the probability of selecting the lobe
    bool delta;
} ref_scatter;

// `p` holds the parameter values in declaration order. Directions must be unit vectors to double
// precision, so normalize those that come from floats. A ref_function never returns NaN.
typedef double ref_function(const double *p, ref_vec3 wo, ref_vec3 wi);

typedef struct {
    const char *name, *summary, *unit, *source;
    ref_role role;
    unsigned properties;
    bool by_cosines; // a query gives the directions as cos_i and cos_o instead of angles
    const ref_parameter *parameters[REF_MAX_PARAMETERS]; // NULL-terminated

    // Validates the combination of the values `p`, each of which lies in its domain. Returns an
    // error message, or NULL if the combination is valid. The pointer may be NULL.
    const char *(*objection)(const double *p);

    double (*value)(const double *p); // REF_PLAIN
    ref_function *at;                 // every other role
    ref_function *rough;              // a faster `at` with an error of about 1e-5, or NULL

    // A BRDF or BTDF has `pdf` and one of the two samplers; ref_sample calls whichever is set. `u`
    // lies in [0, 1)^3, and u.z selects the lobe. A direction whose pdf is 0 means no sample.
    ref_function *pdf;
    ref_vec3 (*direction)(const double *p, ref_vec3 wo, ref_vec3 u);
    ref_scatter (*scatter)(const double *p, ref_vec3 wo, ref_vec3 u);
} ref_quantity;

// Defines the quantity `id`. The other arguments initialize the fields that follow `name`.
#define REF_DECLARE(id, ...) const ref_quantity ref_quantity_##id = {.name = #id, __VA_ARGS__}

// Returns the quantity `id`, resolved at compile time: REF(brdf_ward)->at(p, wo, wi).
#define REF(id) (&ref_quantity_##id)

// Samples a direction of the BRDF or BTDF `model` with the random numbers `u`.
ref_scatter ref_sample(const ref_quantity *model, const double *p, ref_vec3 wo, ref_vec3 u);

// Returns the weight and pdf of the non-delta lobes for an already sampled direction `wi`.
ref_scatter ref_weigh(const ref_quantity *model, const double *p, ref_vec3 wo, ref_vec3 wi);

// Evaluates `quantity` with an error of about 1e-5, using `rough` if it is set and otherwise `at`.
double ref_roughly(const ref_quantity *quantity, const double *p, ref_vec3 wo, ref_vec3 wi);

// Returns the number of parameters of `quantity`, including the optional ones.
size_t ref_parameter_count(const ref_quantity *quantity);

// Fills `p` with the `preset` of each required parameter and the `absent` value of each optional
// one.
void ref_presets(const ref_quantity *quantity, double p[REF_MAX_PARAMETERS]);

// Returns the display name of `role`.
const char *ref_role_name(ref_role role);

// Returns the display name of the property 1 << bit.
const char *ref_property_name(int bit);

// ---- Lookup by name. These functions, in query/, link every quantity and therefore GSL. ----

// Returns the quantity at `index`, or NULL if `index` is past the last quantity.
const ref_quantity *ref_quantity_number(size_t index);

// Returns the quantity `name`, or NULL. Names of quantities and arguments are case-insensitive.
const ref_quantity *ref_find(const char *name);

typedef struct {
    char text[400];
} ref_error;

// Fills `p` from `count` named values, which exclude the directions. The name `alpha` sets both
// alpha_x and alpha_y. Returns false and sets `error` if an argument is unknown, repeated, missing
// or outside its domain.
bool ref_bind(const ref_quantity *quantity, size_t count, const char *const *names,
              const double *values, double p[REF_MAX_PARAMETERS], ref_error *error);

// Returns the NULL-terminated list of the arguments that give the directions in a query.
const ref_parameter *const *ref_direction_arguments(const ref_quantity *quantity);

// Evaluates `quantity` into `result` for `count` named values, which include the directions.
// Returns false and sets `error` if the arguments are invalid or the result is not finite.
bool ref_query(const ref_quantity *quantity, size_t count, const char *const *names,
               const double *values, double *result, ref_error *error);

#endif
