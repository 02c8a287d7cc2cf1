// Operations on directions, which are unit vectors rounded to float.
#ifndef SC_NUMERICS_DIRECTION_H
#define SC_NUMERICS_DIRECTION_H

#include "suite/numerics/vec3_batch.h"

// Returns (x, y, z), which must be nonzero, normalized in double and rounded once.
vec3_t direction_normalize(double x, double y, double z);

// Returns the direction at polar angle `theta` and azimuth `phi`, in radians. The result is moved
// by a few ulps so that its length is especially close to 1, because a sharp lobe amplifies an
// error in the view's length into an error in its integral.
vec3_t direction_from_spherical(double theta, double phi);

// Returns the angle of `w` from +Z, in radians.
double direction_get_theta(vec3_t w);

// Returns the azimuth of `w`, in [-pi, pi].
double direction_get_phi(vec3_t w);

// Returns the length of `w`, computed in double.
double direction_get_length(vec3_t w);

// Returns `w` with z negated. Never produces a negative zero.
static inline vec3_t direction_flip_z(vec3_t w) {
    return (vec3_t){{w.v[0], w.v[1], 0 - w.v[2]}};
}

// Returns `w`, flipped into the upper hemisphere if z is negative.
static inline vec3_t direction_fold_to_upper(vec3_t w) {
    return w.v[2] < 0 ? direction_flip_z(w) : w;
}

// Rotates `count` directions about Z by `angle` radians.
void direction_rotate_batch_z(size_t count, const vec3_batch_t *source, double angle,
                              vec3_batch_t *destination);

#endif
