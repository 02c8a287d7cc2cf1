// Conversions between directions, spherical angles and local frames.
#include "reference/directions.h"

ref_vec3 ref_spherical(double theta, double phi) {
    return (ref_vec3){sin(theta) * cos(phi), sin(theta) * sin(phi), cos(theta)};
}

ref_vec3 ref_from_cosine(double cos_theta, double phi) {
    double sin_theta = sqrt(fmax(0, (1 - cos_theta) * (1 + cos_theta)));
    return (ref_vec3){sin_theta * cos(phi), sin_theta * sin(phi), cos_theta};
}

// Uses atan2, because acos(w.z) loses half of its digits near the poles.
double ref_theta(ref_vec3 w) {
    return atan2(hypot(w.x, w.y), w.z);
}

double ref_phi(ref_vec3 w) {
    double phi = w.x == 0 && w.y == 0 ? 0 : atan2(w.y, w.x);
    return phi < 0 ? phi + 2 * M_PI : phi;
}

// Derives the tangent from the axis, X or Y, that is less parallel to `z`.
ref_frame ref_frame_around(ref_vec3 z) {
    ref_vec3 axis = fabs(z.x) <= fabs(z.y) ? (ref_vec3){1, 0, 0} : (ref_vec3){0, 1, 0};
    ref_vec3 y = ref_normalize(ref_cross(z, axis));
    return (ref_frame){ref_cross(y, z), y, z};
}

ref_vec3 ref_to_local(const ref_frame *frame, ref_vec3 w) {
    return (ref_vec3){ref_dot(w, frame->x), ref_dot(w, frame->y), ref_dot(w, frame->z)};
}

ref_vec3 ref_to_world(const ref_frame *frame, ref_vec3 w) {
    return ref_combine(1, ref_combine(w.x, frame->x, w.y, frame->y), w.z, frame->z);
}
