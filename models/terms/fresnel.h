// The Fresnel equations for unpolarized light. c is the cosine of incidence, in [0, 1], and g is
// eta cos(theta_t).
#ifndef SC_TERMS_FRESNEL_H
#define SC_TERMS_FRESNEL_H

#include "models/vector/native.h"

// Returns `factor` times the reflectance of Schlick 1994, for x = unit (c - 1). `factor` and `unit`
// fold into the coefficients. The offset 1e-30 keeps the result positive if rounding makes c exceed
// 1.
VF_INLINE vf schlick_reflectance(float factor, float r0, float unit, vf x) {
    float coefficient = factor * (r0 - 1) / (unit * unit * unit * unit * unit);
    vf x2 = x * x;
    return factor * (r0 + 1e-30f) + (coefficient * x) * (x2 * x2);
}

// Returns schlick_reflectance at the half vector of two unit vectors. `sum_length2` is the squared
// length of their sum, 4 c^2.
VF_INLINE vf schlick_half_vector(float factor, float r0, vf sum_length2) {
    return schlick_reflectance(factor, r0, 4, vf_twice_sqrt_plus(sum_length2, vf_set(-2)));
}

// A dielectric interface seen from one side. eta is the index of the far side divided by that of
// the near side.
typedef struct {
    vf eta2_minus_1;  // g^2 = c^2 + eta2_minus_1
    vf kappa, kappa2; // (eta^2 - 1) / (eta^2 + 1), and its square
} dielectric_interface;

// Returns the interface as seen from outside.
VF_INLINE dielectric_interface make_outer_interface(float eta) {
    float eta2_minus_1 = (eta - 1) * (eta + 1), kappa = eta2_minus_1 / (eta2_minus_1 + 2);
    return (dielectric_interface){vf_set(eta2_minus_1), vf_set(kappa), vf_set(kappa * kappa)};
}

// Returns the interface as seen from outside where `z` is positive, and from inside where it is
// negative.
VF_INLINE dielectric_interface make_interface(float eta, vf z) {
    dielectric_interface outer_interface = make_outer_interface(eta);
    vf inner_eta2_minus_1 = vf_set(-outer_interface.eta2_minus_1[0] / (eta * eta));
    return (dielectric_interface){
        vf_select_by_sign(z, inner_eta2_minus_1, outer_interface.eta2_minus_1),
        vf_select_by_sign(z, vf_set(-outer_interface.kappa[0]), outer_interface.kappa),
        outer_interface.kappa2};
}

// Over a common denominator, the mean of both polarizations needs only c^2 and the product c g:
//
//     R = kappa^2 ((c g)^2 + (1 - c^2)^2) / d^2,  T = 2 c g (d - kappa^2 c g) / d^2,
//     d = c^2 + kappa + c g.
//
// This form avoids two cancellations of the textbook form: c - g near eta = 1, and 1 - R at grazing
// angles.
typedef struct {
    vf reflected_numerator, transmitted_numerator, denominator;
} fresnel_fractions;

// Returns the fractions for c^2, 2 c g and 2 d. Under total internal reflection and on the horizon,
// `twice_cg` and the results may be NaN.
VF_INLINE fresnel_fractions dielectric_fractions_from_d(dielectric_interface interface, vf c2,
                                                        vf twice_cg, vf twice_d) {
    vf sin2 = 1 - c2;
    return (fresnel_fractions){
        4 * interface.kappa2 * (c2 * (c2 + interface.eta2_minus_1) + sin2 * sin2),
        vf_twice(twice_cg) * (twice_d - interface.kappa2 * twice_cg), twice_d * twice_d};
}

// Returns the fractions for c^2 and 2 c g.
VF_INLINE fresnel_fractions dielectric_fractions_from_cg(dielectric_interface interface, vf c2,
                                                         vf twice_cg) {
    return dielectric_fractions_from_d(interface, c2, twice_cg,
                                       twice_cg + vf_twice(interface.kappa + c2));
}

// Returns the fractions for c^2.
VF_INLINE fresnel_fractions dielectric_fractions(dielectric_interface interface, vf c2) {
    vf cg2 = c2 * (c2 + interface.eta2_minus_1);
    return dielectric_fractions_from_d(interface, c2, vf_twice_sqrt(cg2),
                                       vf_twice_sqrt_plus(cg2, interface.kappa + c2));
}

// Returns R, which is 1 where the fractions are NaN.
VF_INLINE vf fresnel_get_reflectance(fresnel_fractions fractions) {
    return vf_clamp_max(fractions.reflected_numerator / fractions.denominator, 1);
}

// Returns T, which is NaN where the fractions are NaN.
VF_INLINE vf fresnel_get_transmittance(fresnel_fractions fractions) {
    return fractions.transmitted_numerator / fractions.denominator;
}

// Returns the fraction of diffuse light from inside that is transmitted, for eta >= 1. By
// reciprocity, it is the mean transmittance from outside divided by eta^2. A 16-point
// Gauss-Legendre rule computes that mean.
VF_INLINE float dielectric_diffuse_transmittance(float eta) {
    static const float NODES[16] = {0.0052995325f, 0.0277124885f, 0.0671843988f, 0.122297796f,
                                    0.191061878f,  0.270991611f,  0.359198225f,  0.452493745f,
                                    0.547506255f,  0.640801775f,  0.729008389f,  0.808938122f,
                                    0.877702204f,  0.932815601f,  0.972287512f,  0.994700467f};
    static const float WEIGHTS[16] = {0.0135762297f, 0.031126762f,  0.0475792558f, 0.0623144856f,
                                      0.0747979944f, 0.0845782597f, 0.0913017075f, 0.0947253052f,
                                      0.0947253052f, 0.0913017075f, 0.0845782597f, 0.0747979944f,
                                      0.0623144856f, 0.0475792558f, 0.031126762f,  0.0135762297f};
    dielectric_interface interface = make_outer_interface(eta);
    vf terms = {};
    for (size_t first = 0; first < 16; first += VF_LANES) {
        vf c = vf_load(NODES + first);
        terms += vf_load(WEIGHTS + first) * c *
                 fresnel_get_transmittance(dielectric_fractions(interface, c * c));
    }
    float sum = 0;
    for (int lane = 0; lane < VF_LANES; lane++)
        sum += terms[lane];
    return 2 * sum / (eta * eta);
}

// The real and imaginary parts of (eta + ik)^2 - 1.
typedef struct {
    float real_eta2_minus_1, imaginary_eta2;
} conductor_ior;

// Returns the terms of the index eta + ik. The real part can cancel, so it is computed in double
// precision.
VF_INLINE conductor_ior make_conductor_ior(float eta, float k) {
    return (conductor_ior){(float)((double)eta * eta - (double)k * k - 1), 2 * eta * k};
}

// The reflectance needs only the modulus and the real part of the complex g.
typedef struct {
    vf c2, g2; // c^2 and |g|^2
} conductor_squares;

// Returns c^2 and |g|^2 for the cosine `c`.
VF_INLINE conductor_squares make_conductor_squares(conductor_ior ior, vf c) {
    vf c2 = vf_unfused(c * c), real = ior.real_eta2_minus_1 + c2;
    return (conductor_squares){c2, vf_sqrt(real * real + ior.imaginary_eta2 * ior.imaginary_eta2)};
}

// Returns 2 c Re g. The larger of Re g and Im g is computed without cancellation, and the smaller
// follows from their product, eta k.
VF_INLINE vf conductor_cross_term(conductor_ior ior, vf c, conductor_squares squares) {
    vf real = ior.real_eta2_minus_1 + squares.c2, twice_larger2 = squares.g2 + vf_abs(real);
    vf scaled_real = vf_select_by_sign(real, vf_set(ior.imaginary_eta2), twice_larger2);
    return vf_unfused((c * scaled_real) * vf_twice_rsqrt(vf_twice(twice_larger2)));
}

// Returns conductor_cross_term for k >= eta, where Im g is the larger part at every angle.
VF_INLINE vf metal_cross_term(conductor_ior ior, vf c, conductor_squares squares) {
    return vf_unfused((c * (0.707106781f * ior.imaginary_eta2)) *
                      vf_twice_rsqrt(squares.g2 - (ior.real_eta2_minus_1 + squares.c2)));
}

// Returns the reflectance, given `cross_term` = 2 c Re g. The quotient is 0 / 0 on the horizon for
// eta = 1 and k = 0, and at the critical angle for k = 0. Both cases return 1.
VF_INLINE vf conductor_reflectance(conductor_ior ior, conductor_squares squares, vf cross_term) {
    vf sin2 = 1 - squares.c2, s = squares.c2 + squares.g2 + cross_term,
       p = squares.g2 * squares.c2 + sin2 * sin2;
    vf numerator =
        (ior.real_eta2_minus_1 * ior.real_eta2_minus_1 + ior.imaginary_eta2 * ior.imaginary_eta2) *
        p;
    return vf_clamp_max(numerator / (s * s * (p + cross_term * sin2)), 1);
}

#endif
