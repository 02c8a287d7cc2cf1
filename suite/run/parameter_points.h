// The settings of the parameters that a sweep tests on every seed. Each generator returns a new
// array of parameter_point_t.
#ifndef SC_RUN_PARAMETER_POINTS_H
#define SC_RUN_PARAMETER_POINTS_H

#include "suite/subjects/subject.h"

typedef struct {
    float params[MAX_PARAMS];
} parameter_point_t;

typedef struct {
    const contract_t *contract;
    parameter_point_t default_point;
    int varying_indices[MAX_PARAMS], varying_count;
} parameter_space_t;

// Returns the defaults and the variable parameters of `subject`, whose contract the result borrows.
parameter_space_t points_describe_space(const subject_t *subject);

// Returns the points at which one parameter differs from its default. It takes each listed value,
// or else its bounds, and 0 and 1, where formulas often degenerate. With at most two variable
// parameters, it also takes its quartiles.
GArray *points_generate_axes(const parameter_space_t *space);

// Returns the points at which two parameters are at a bound that is not their default.
GArray *points_generate_pairs(const parameter_space_t *space);

// Returns corners of the parameter ranges, among which any three parameters take all eight
// combinations of their bounds.
GArray *points_generate_corners(const parameter_space_t *space);

// Returns a point for each `claim`, `transmits` and `expect` line that applies neither to the
// defaults nor to any of `axis_points`, so that no line depends on the seed to be tested.
GArray *points_generate_for_conditions(const parameter_space_t *space, GArray *axis_points);

#endif
