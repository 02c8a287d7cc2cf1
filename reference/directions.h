// Double-precision vectors, directions and orthonormal frames.
#ifndef SC_REFERENCE_DIRECTIONS_H
#define SC_REFERENCE_DIRECTIONS_H

#include <math.h>
#include <stdbool.h>

typedef struct {
    double x, y, z;
} ref_vec3;

#define REF_NORMAL (__extension__(ref_vec3){0, 0, 1})
#define REF_NO_DIRECTION (__extension__(ref_vec3){0, 0, 0})

// A direction with a smaller cosine lies on the horizon. A product of six such cosines is 1e-300,
// which does not underflow.
#define REF_HORIZON 1e-50

// Returns x^2.
static inline double ref_square(double x) {
    return x * x;
}

// Returns the dot product of `a` and `b`.
static inline double ref_dot(ref_vec3 a, ref_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// Returns the cross product a x b.
static inline ref_vec3 ref_cross(ref_vec3 a, ref_vec3 b) {
    return (ref_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Returns `v` scaled by `s`.
static inline ref_vec3 ref_scale(double s, ref_vec3 v) {
    return (ref_vec3){s * v.x, s * v.y, s * v.z};
}

// Returns the linear combination s a + t b.
static inline ref_vec3 ref_combine(double s, ref_vec3 a, double t, ref_vec3 b) {
    return (ref_vec3){s * a.x + t * b.x, s * a.y + t * b.y, s * a.z + t * b.z};
}

// Returns a - b.
static inline ref_vec3 ref_subtract(ref_vec3 a, ref_vec3 b) {
    return ref_combine(1, a, -1, b);
}

// Returns the Euclidean length of `v`.
static inline double ref_length(ref_vec3 v) {
    return sqrt(ref_dot(v, v));
}

// Returns `v` scaled to length 1, or the zero vector if `v` is zero.
static inline ref_vec3 ref_normalize(ref_vec3 v) {
    double length = ref_length(v);
    return length > 0 ? ref_scale(1 / length, v) : REF_NO_DIRECTION;
}

// Returns whether both `wo` and `wi` lie above the horizon.
static inline bool ref_both_above(ref_vec3 wo, ref_vec3 wi) {
    return wo.z > REF_HORIZON && wi.z > REF_HORIZON;
}

// Returns the unit half vector of `wo` and `wi`.
static inline ref_vec3 ref_half_vector(ref_vec3 wo, ref_vec3 wi) {
    return ref_normalize(ref_combine(1, wo, 1, wi));
}

// Returns wo.h, which equals wi.h, as |wo + wi| / 2. The dot product would cancel near wi = -wo.
static inline double ref_cos_difference(ref_vec3 wo, ref_vec3 wi) {
    return ref_length(ref_combine(0.5, wo, 0.5, wi));
}

// Returns the reflection of `w` about the unit vector `normal`.
static inline ref_vec3 ref_reflect(ref_vec3 w, ref_vec3 normal) {
    return ref_combine(2 * ref_dot(w, normal), normal, -1, w);
}

// Returns the direction with the polar angle `theta` from +Z and the azimuth `phi` from +X toward
// +Y.
ref_vec3 ref_spherical(double theta, double phi);

// Returns the direction whose polar angle has the cosine `cos_theta`, at the azimuth `phi`.
ref_vec3 ref_from_cosine(double cos_theta, double phi);

// Returns the polar angle of `w`, in [0, pi].
double ref_theta(ref_vec3 w);

// Returns the azimuth of `w`, in [0, 2 pi], or 0 at the poles.
double ref_phi(ref_vec3 w);

// A right-handed orthonormal basis.
typedef struct {
    ref_vec3 x, y, z;
} ref_frame;

// Returns a frame whose third axis is the unit vector `z`.
ref_frame ref_frame_around(ref_vec3 z);

// Returns the coordinates of the world-space vector `w` in `frame`.
ref_vec3 ref_to_local(const ref_frame *frame, ref_vec3 w);

// Returns the world-space vector whose coordinates in `frame` are `w`.
ref_vec3 ref_to_world(const ref_frame *frame, ref_vec3 w);

#endif
