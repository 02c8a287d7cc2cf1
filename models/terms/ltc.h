// Linearly transformed cosines: Heitz, Dupuy, Hill and Neubelt 2016. Each lane has its own lobe.
#ifndef SC_TERMS_LTC_H
#define SC_TERMS_LTC_H

#include "models/vector/powers.h"

enum { LTC_MAX_CORNERS = 8 };

// The entries of M^-1 by row and column, for a lobe that is symmetric about the plane y = 0, scaled
// so that m11 = 1. For any other matrix, transform the vectors and call the cosine_* functions.
typedef struct {
    vf m00, m02, m20, m22;
} ltc_inverse;

// Returns M^-1 v.
VF_INLINE vf3 ltc_transform(ltc_inverse inverse, vf3 v) {
    return (vf3){inverse.m00 * v.x + inverse.m02 * v.z, v.y, inverse.m20 * v.x + inverse.m22 * v.z};
}

// Returns the density at a unit vector w, given `preimage` = M^-1 w and `determinant` = |det M^-1|.
VF_INLINE vf cosine_transformed_density(vf3 preimage, vf determinant) {
    vf length2 = vf3_dot(preimage, preimage);
    return vf_keep(preimage.z > 0, determinant * (1 / VF_PI) * preimage.z / (length2 * length2));
}

// Returns the density of the lobe at the unit vector `w`.
VF_INLINE vf ltc_density(ltc_inverse inverse, vf3 w) {
    return cosine_transformed_density(
        ltc_transform(inverse, w), vf_abs(inverse.m00 * inverse.m22 - inverse.m02 * inverse.m20));
}

#define FOR_EACH_CORNER(i, start, end)                                                             \
    _Pragma("GCC unroll 10") for (size_t i = (start); (i) < (end); (i)++)

// Rotates the order of `corners` in each lane, so that the first corner is the end of the edge that
// crosses the horizon upward.
VF_INLINE void polygon_rotate_to_horizon(vf3 *corners, size_t corner_count) {
    vm is_rising_edge[LTC_MAX_CORNERS + 1];
    FOR_EACH_CORNER(i, 1, corner_count)
        is_rising_edge[i] = vm_and_not(vm_positive(corners[i].z), vm_positive(corners[i - 1].z));
    FOR_EACH_CORNER(bit, 0, 4) {
        size_t step = 1u << bit;
        if (step >= corner_count)
            break;
        vm should_rotate = is_rising_edge[step];
        vf3 previous_corners[LTC_MAX_CORNERS + 1];
        FOR_EACH_CORNER(i, step + 1, corner_count)
            if (i & step)
                should_rotate = vm_or(should_rotate, is_rising_edge[i]);
        FOR_EACH_CORNER(i, 0, corner_count)
            previous_corners[i] = corners[i];
        FOR_EACH_CORNER(i, 0, corner_count)
            corners[i] = vm_select3(should_rotate, previous_corners[(i + step) % corner_count],
                                    previous_corners[i]);
    }
}

// Returns the direction in which an edge crosses the horizon. It is not normalized, which saves a
// division.
VF_INLINE vf3 intersect_horizon(vf3 upper_corner, vf3 lower_corner) {
    return (vf3){upper_corner.z * lower_corner.x - lower_corner.z * upper_corner.x,
                 upper_corner.z * lower_corner.y - lower_corner.z * upper_corner.y, vf_set(0)};
}

// Scales `v` to length 2, which takes fewer operations than length 1. The zero vector stays zero.
VF_INLINE vf3 project_corner(vf3 v) {
    return vf3_scale(v, vf_twice_rsqrt(1e-36f + v.x * v.x + v.y * v.y + v.z * v.z));
}

// Replaces a convex polygon by the corner_count + 1 corners of its part above the horizon,
// projected onto the sphere of radius 2. To avoid branches, unused corners repeat their
// predecessor. If the polygon is entirely below the horizon, corners[0].z is not positive, and the
// other corners are unspecified.
VF_INLINE void polygon_clip_and_project(vf3 *corners, size_t corner_count) {
    polygon_rotate_to_horizon(corners, corner_count);
    vf3 last_corner = corners[corner_count - 1], first_below = last_corner;
    FOR_EACH_CORNER(offset_from_end, 2, corner_count) {
        vf3 corner = corners[corner_count - offset_from_end];
        first_below = vm_select3(vm_positive(corner.z), first_below, corner);
    }
    FOR_EACH_CORNER(i, 1, corner_count - 1)
        corners[i] = vm_select3(vm_positive(corners[i].z), corners[i], corners[i - 1]);
    corners[corner_count - 1] =
        vm_select3(vm_positive(last_corner.z), last_corner,
                   intersect_horizon(corners[corner_count - 2], first_below));
    corners[corner_count] = vm_select3(vm_positive(last_corner.z), last_corner,
                                       intersect_horizon(corners[0], last_corner));
    FOR_EACH_CORNER(i, 0, corner_count + 1)
        corners[i] = project_corner(corners[i]);
}

typedef struct {
    vf numerator, denominator;
} vf_ratio;

// The leading coefficient of the rational function in integrate_edge. It is applied once, to the
// sum.
constexpr float EDGE_INTEGRAL_SCALE = 0.00715813227f;

// Returns Lambert's edge term in units of EDGE_INTEGRAL_SCALE: theta / sin(theta) times the z
// component of the cross product of the unit corners, divided by 2 pi. a + b and b - a are
// perpendicular, so their cross product cancels neither for a short edge nor for theta near pi.
// With s = |a + b|, s theta / sin(theta) is smooth at every angle, and a minimax rational function
// approximates it to 6e-7 without an arc cosine. The offset 1e-16 keeps the product of five
// denominators from underflowing.
VF_INLINE vf_ratio integrate_edge(vf3 a, vf3 b) {
    vf3 sum = vf3_add(a, b);
    vf s2 = 1e-16f + sum.x * sum.x + sum.y * sum.y + sum.z * sum.z, s = vf_sqrt(s2);
    vf cross = sum.x * (b.y - a.y) - sum.y * (b.x - a.x);
    return (vf_ratio){
        cross * ((s + 0.996298373f / EDGE_INTEGRAL_SCALE) * s + 6.91084528f / EDGE_INTEGRAL_SCALE),
        16.7690048f * s2 + s * (55.2867928f + s2)};
}

// Returns the integral of the clamped cosine over `corners`, from polygon_clip_and_project, in
// either winding. Each group of five edges shares one division.
VF_INLINE vf cosine_integrate_polygon(const vf3 *corners, size_t corner_count) {
    vf sum = vf_set(-0.0f); // the compiler can remove an addition of -0, but not of +0
    vf_ratio partial_sum = {};
    FOR_EACH_CORNER(i, 0, corner_count) {
        vf_ratio edge = integrate_edge(corners[i], corners[i + 1 < corner_count ? i + 1 : 0]);
        partial_sum = i % 5 == 0 ? edge
                                 : (vf_ratio){partial_sum.numerator * edge.denominator +
                                                  edge.numerator * partial_sum.denominator,
                                              partial_sum.denominator * edge.denominator};
        if (i % 5 == 4 || i + 1 == corner_count)
            sum += partial_sum.numerator / partial_sum.denominator;
    }
    return vf_keep(corners[0].z > 0, vf_min(vf_abs(sum) * EDGE_INTEGRAL_SCALE, vf_set(1)));
}

// Transforms `corners` by M^-1, and clips and projects them to corner_count + 1 corners. The
// integral of the clamped cosine over the result equals the integral of the lobe over the original
// polygon.
VF_INLINE void ltc_transform_polygon(ltc_inverse inverse, vf3 *corners, size_t corner_count) {
    FOR_EACH_CORNER(i, 0, corner_count)
        corners[i] = ltc_transform(inverse, corners[i]);
    polygon_clip_and_project(corners, corner_count);
}

#endif
