// The GGX microsurface: Walter et al. 2007 (D), Heitz 2014 (masking), Dupuy and Benyoub 2023
// (visible normals). Directions must be unit vectors; half vectors and normals may have any length.
#ifndef SC_TERMS_GGX_H
#define SC_TERMS_GGX_H

#include "models/vector/powers.h"

typedef struct {
    float alpha_x, alpha_y;
    // Coefficients of ggx_scaled_extent.
    bool is_x_wider;
    float extent_unit, extent_offset, extent_z2_scale;
} ggx_surface;

// Returns the surface with the coefficients of ggx_scaled_extent, which uses |w| = 1 to eliminate
// the component along the axis of the smaller alpha. The term 1e-7 keeps `extent_unit` nonzero on
// an isotropic surface, and changes an extent by at most 5e-8, relative.
VF_INLINE ggx_surface ggx_make_surface(float alpha_x, float alpha_y) {
    float min_alpha = alpha_x < alpha_y ? alpha_x : alpha_y;
    float unit2 =
        __builtin_fabsf((alpha_x - alpha_y) * (alpha_x + alpha_y)) + 1e-7f * min_alpha * min_alpha;
    return (ggx_surface){alpha_x,
                         alpha_y,
                         alpha_x > alpha_y,
                         vf_sqrt(vf_set(unit2))[0],
                         min_alpha * min_alpha / unit2,
                         (1 - min_alpha) * (1 + min_alpha) / unit2};
}

// D = ggx_peak (length2 / stretched_length2)^2. The textbook term 1 + (alpha^2 - 1) cos^2 would
// cancel at the peak.
typedef struct {
    vf length2, stretched_length2;
} ggx_half_vector;

// Returns the squared lengths of the half vector `h`.
VF_INLINE ggx_half_vector ggx_make_half_vector(ggx_surface surface, vf3 h) {
    vf x2 = vf_unfused(h.x * h.x), y2 = vf_unfused(h.y * h.y), z2 = vf_unfused(h.z * h.z);
    return (ggx_half_vector){x2 + y2 + z2, z2 + x2 * (1 / (surface.alpha_x * surface.alpha_x)) +
                                               y2 * (1 / (surface.alpha_y * surface.alpha_y))};
}

// Returns ggx_make_half_vector for alpha_x = alpha_y = `alpha`, with fewer operations.
VF_INLINE ggx_half_vector ggx_make_isotropic_half_vector(float alpha, vf3 h) {
    vf tangential2 = h.x * h.x + h.y * h.y, z2 = vf_unfused(h.z * h.z);
    return (ggx_half_vector){tangential2 + z2, z2 + tangential2 * (1 / (alpha * alpha))};
}

// Returns (D / ggx_peak) numerator / denominator, with one division.
VF_INLINE vf ggx_scale_ndf(ggx_half_vector h, vf numerator, vf denominator) {
    return (h.length2 * h.length2) * numerator /
           ((h.stretched_length2 * h.stretched_length2) * denominator);
}

// Returns D at the normal +Z.
VF_INLINE float ggx_peak(ggx_surface surface) {
    return 1 / (VF_PI * surface.alpha_x * surface.alpha_y);
}

// Scales w.x by alpha_x and w.y by alpha_y.
VF_INLINE vf3 ggx_stretch(ggx_surface surface, vf3 w) {
    return (vf3){w.x * surface.alpha_x, w.y * surface.alpha_y, w.z};
}

// Returns the extent |w.z| (1 + 2 Lambda(w)), which stays finite on the horizon. G1 = 2 |w.z| /
// (|w.z| + extent).
VF_INLINE vf ggx_extent(ggx_surface surface, vf3 w) {
    vf3 stretched = ggx_stretch(surface, w);
    return vf_sqrt(vf3_dot(stretched, stretched));
}

// Returns ggx_extent on an isotropic surface, for the unit vector whose z component is `z`.
VF_INLINE vf ggx_isotropic_extent(float alpha, vf z) {
    return vf_sqrt(alpha * alpha + z * (z * ((1 - alpha) * (1 + alpha))));
}

// Returns ggx_extent / extent_unit for the unit vector `w`, with three multiplications instead of
// five.
VF_INLINE vf ggx_scaled_extent(ggx_surface surface, vf3 w) {
    vf wide_component = vf_select((vi){} - (int32_t)surface.is_x_wider, w.x, w.y);
    return vf_sqrt((surface.extent_offset + wide_component * wide_component) +
                   w.z * (w.z * surface.extent_z2_scale));
}

// A visible normal `h` of any length. The reflection of wo about it is reflection_scale h - wo.
typedef struct {
    vf3 h;
    vf reflection_scale; // D = ggx_peak / reflection_scale^2
    // twice_wo_dot_h reflection_scale = 4 cos^2, for the angle between wo and h
    vf twice_wo_dot_h;
    vf projected_area; // wo.z + ggx_extent(wo)
} ggx_facet;

// Samples a visible normal. With the slopes stretched to alpha = 1, the normal is the view v plus a
// uniform point c of the cap c.z > -v.z on the sphere of radius |v|. Hence 2 wo.h = |v + c|^2, up
// to the rounding error of c, which is 6e-7 (v.x^2 + v.y^2). The length of the reflected direction
// then differs from 1 by up to 3e-7 times the squared ratio of the alphas. If that error or a very
// small wo.h matters, compute the dot product instead.
VF_INLINE ggx_facet ggx_sample_visible_facet(ggx_surface surface, vf3 wo, vf3 u) {
    vf3 v = ggx_stretch(surface, wo);
    vf projected_area = wo.z + ggx_extent(surface, wo), height = (1 - u.y) * projected_area;
    // The squared radius |v|^2 - c.z^2 is expanded to avoid cancellation at both ends of the cap.
    vf3 c = vf_on_circle(u.x, vf_sqrt(u.y * (height * projected_area + (v.x * v.x + v.y * v.y))),
                         height);
    vf3 sum = {v.x + c.x, v.y + c.y, height}, h = ggx_stretch(surface, sum);
    vf z2 = vf_unfused(height * height), twice_wo_dot_h = z2 + sum.x * sum.x + sum.y * sum.y;
    return (ggx_facet){h, twice_wo_dot_h / (z2 + h.x * h.x + h.y * h.y), twice_wo_dot_h,
                       projected_area};
}

#endif
