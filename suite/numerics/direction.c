// Construction and measurement of directions.
#include "suite/numerics/direction.h"

#include <math.h>

// Solving for a component c moves it by about 2^-24 / c. For a smaller c than this, the direction
// would move by more than 6e-5 radians.
constexpr double MIN_ADJUSTED_COMPONENT = 1e-3;

// Smaller components are the residue of sin(M_PI), which is 1.2e-16, and are set to 0.
constexpr float MIN_NONZERO_COMPONENT = 1e-15f;

vec3_t direction_normalize(double x, double y, double z) {
    double length = sqrt(x * x + y * y + z * z);
    return (vec3_t){{(float)(x / length), (float)(y / length), (float)(z / length)}};
}

static double square(double x) {
    return x * x;
}

vec3_t direction_from_spherical(double theta, double phi) {
    vec3_t w = direction_normalize(sin(theta) * cos(phi), sin(theta) * sin(phi), cos(theta));
    int smallest_axis = 2;
    for (int c = 0; c < VEC3_SIZE; c++) {
        if (fabsf(w.v[c]) < MIN_NONZERO_COMPONENT)
            w.v[c] = 0;
        if (fabsf(w.v[c]) > MIN_ADJUSTED_COMPONENT && fabsf(w.v[c]) < fabsf(w.v[smallest_axis]))
            smallest_axis = c;
    }
    // The smallest component has the smallest ulp, so it can best compensate the others' rounding.
    double remainder_squared = 1 - square(w.v[(smallest_axis + 1) % VEC3_SIZE]) -
                               square(w.v[(smallest_axis + 2) % VEC3_SIZE]);
    if (fabsf(w.v[smallest_axis]) > MIN_ADJUSTED_COMPONENT && remainder_squared > 0)
        w.v[smallest_axis] = copysignf((float)sqrt(remainder_squared), w.v[smallest_axis]);
    return w;
}

double direction_get_theta(vec3_t w) {
    return atan2(hypot((double)w.v[0], (double)w.v[1]), (double)w.v[2]);
}

double direction_get_phi(vec3_t w) {
    return atan2((double)w.v[1], (double)w.v[0]);
}

double direction_get_length(vec3_t w) {
    return sqrt(square(w.v[0]) + square(w.v[1]) + square(w.v[2]));
}

void direction_rotate_batch_z(size_t count, const vec3_batch_t *source, double angle,
                              vec3_batch_t *destination) {
    double c = cos(angle), s = sin(angle);
    for (size_t i = 0; i < count; i++) {
        vec3_t w = vec3_batch_get(source, i);
        vec3_batch_set(
            direction_normalize(c * w.v[0] - s * w.v[1], s * w.v[0] + c * w.v[1], w.v[2]), i,
            destination);
    }
}
