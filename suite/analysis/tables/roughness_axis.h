// Maps the roughness axis of a table to the subject's parameters. The axis coordinate runs from 0
// to 1, and alpha is its square.
#ifndef SC_ANALYSIS_ROUGHNESS_AXIS_H
#define SC_ANALYSIS_ROUGHNESS_AXIS_H

#include "suite/subjects/subject.h"

typedef enum {
    AXIS_MAPPING_POWER,      // alpha^power
    AXIS_MAPPING_SMOOTHNESS, // 1 - sqrt(alpha)
    AXIS_MAPPING_EXPONENT,   // 2 / alpha^2 - 2
    AXIS_MAPPING_RANGE,      // the parameter's own range, from minimum to maximum
} axis_mapping_t;

typedef struct {
    int param_index;
    axis_mapping_t mapping;
    double power;
} axis_binding_t;

typedef struct {
    const subject_t *subject;
    int binding_count;
    axis_binding_t bindings[MAX_PARAMS];
} roughness_axis_t;

typedef struct {
    float params[MAX_PARAMS];
    double alpha;    // after clamping
    bool is_clamped; // a parameter was clamped to its declared range
} axis_point_t;

// Binds parameters of `subject` to the axis. `axis_spec` is the value of --axis, NAME[=MAPPING],...
// If it is NULL, the bindings are inferred from the `expect` lines and the parameter names.
bool roughness_axis_init(const subject_t *subject, const char *axis_spec, roughness_axis_t *axis,
                         GError **error);

// Returns whether parameter `param_index` varies along `axis`.
bool roughness_axis_is_bound(const roughness_axis_t *axis, int param_index);

// Returns the parameter values at the axis coordinate `roughness`.
axis_point_t roughness_axis_get_point(const roughness_axis_t *axis, double roughness);

// Formats the parameters, as in "alpha_x = alpha, alpha_y = alpha, r0 = 1". The caller frees the
// string.
char *roughness_axis_describe(const roughness_axis_t *axis);

#endif
