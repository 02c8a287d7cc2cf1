// The sets from which the inputs of entry points are drawn. A domain supplies a chart, which serves
// both to generate inputs and to integrate over them, and its degenerate points.
#ifndef SC_NUMERICS_DOMAIN_H
#define SC_NUMERICS_DOMAIN_H

#include "suite/numerics/vec3_batch.h"

typedef enum {
    DOMAIN_HEMISPHERE, // unit vectors with z >= 0, measured in solid angle
    DOMAIN_SPHERE,     // all unit vectors, measured in solid angle
    DOMAIN_RADIUS,     // a distance from the origin of a plane, measured in the plane's area
    DOMAIN_UNIT_CUBE,  // [0, 1)^3, for random numbers and colors
    DOMAIN_SPACE,      // positions around the shading point, measured in volume
    DOMAIN_COUNT
} domain_t;

// A point of a domain, and the chart's Jacobian there: the domain's measure per unit volume of the
// chart's coordinates. A scalar is the z component, and x and y are 0.
typedef struct {
    vec3_t point;
    double jacobian;
} domain_point_t;

enum { DOMAIN_MAX_EDGE_POINTS = 8 };

// Maps the chart coordinates `u`, in [0, 1)^3, to a point of `domain`.
domain_point_t domain_map_point(domain_t domain, const double u[VEC3_SIZE]);

// Stores the points of `domain` at which formulas tend to degenerate, and returns their count.
size_t domain_get_edge_points(domain_t domain, vec3_t points[DOMAIN_MAX_EDGE_POINTS]);

// Returns whether `point` is in `domain`. A direction need not have unit length.
bool domain_contains_point(domain_t domain, vec3_t point);

// Returns a description of the members of `domain`, for error messages.
const char *domain_get_description(domain_t domain);

// Returns whether the points of `domain` are unit vectors.
static inline bool domain_has_directions(domain_t domain) {
    return domain == DOMAIN_HEMISPHERE || domain == DOMAIN_SPHERE;
}

// Returns whether the points of `domain` change with the coordinate frame.
static inline bool domain_is_spatial(domain_t domain) {
    return domain_has_directions(domain) || domain == DOMAIN_SPACE;
}

// Returns whether the points of `domain` are scalars.
static inline bool domain_is_scalar(domain_t domain) {
    return domain == DOMAIN_RADIUS;
}

#endif
