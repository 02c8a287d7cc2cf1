"""Golden values of the BRDFs: computed from vectors, and cross-checked by spherical trigonometry."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from basics import (
    ONE,
    ZERO,
    Case,
    Fn,
    Real,
    Vec,
    combine,
    dot,
    integrate_lobe,
    jacobian,
    make_direction,
    norm,
    normalize,
)
from cases import Quantity, Variation
from interfaces import fresnel_dielectric, fresnel_dielectric_check, schlick, schlick_check
from microfacets import BECKMANN, GGX, correlated, ndf, ndf_check, separable, slope_squared, smith, smith_check
from mpmath import acos, atan2, cos, exp, pi, sin, sqrt

DIRECTIONS = "theta_i phi_i theta_o phi_o "
PAIRS = [(0, 0, 0, 0), (0.5, 0.25, 0.6, 3.3), (0.3, 1.1, 0.9, 3.7), (0.9, 3.7, 0.3, 1.1),
         (1.45, 0.4, 1.3, 3.5), (0.8, 0.7, 0.9, 0.9), (1.5, 2.1, 0.4, 5.6), (0.4, 0, 1.9, 3.1)]


class Pair(NamedTuple):
    """Two directions, with their half angle (h) and difference angle (d)."""

    theta_i: Real
    phi_i: Real
    theta_o: Real
    phi_o: Real
    theta_h: Real
    phi_h: Real
    cos_d: Real

    @property
    def cosines(self) -> Real:
        return cos(self.theta_i) * cos(self.theta_o)


def wrap_vector_brdf(f: Fn) -> Fn:
    def brdf(ti: Real, fi: Real, to: Real, fo: Real, *parameters: Real) -> Real:
        wi, wo = make_direction(ti, fi), make_direction(to, fo)
        return f(wi, wo, *parameters) if min(wi[2], wo[2]) > 0 else ZERO
    return brdf


def wrap_angle_brdf(f: Fn) -> Fn:
    def brdf(ti: Real, fi: Real, to: Real, fo: Real, *parameters: Real) -> Real:
        cos_d = sqrt((1 + cos(ti) * cos(to) + sin(ti) * sin(to) * cos(fi - fo)) / 2)
        theta_h = acos(min(ONE, (cos(ti) + cos(to)) / (2 * cos_d)))
        phi_h = atan2(sin(ti) * sin(fi) + sin(to) * sin(fo), sin(ti) * cos(fi) + sin(to) * cos(fo))
        return f(Pair(ti, fi, to, fo, theta_h, phi_h, cos_d), *parameters) if max(ti, to) < pi / 2 else ZERO
    return brdf


def half_vector(wi: Vec, wo: Vec) -> Vec:
    return normalize(combine(1, wi, 1, wo))


def phong(wi: Vec, wo: Vec, kd: Real, ks: Real, n: Real) -> Real:
    return kd / pi + ks * (n + 2) / (2 * pi) * max(ZERO, dot((-wi[0], -wi[1], wi[2]), wo))**n


def phong_check(p: Pair, kd: Real, ks: Real, n: Real) -> Real:
    lobe = max(ZERO, 2 * p.cosines - (2 * p.cos_d**2 - 1))**n
    return kd / pi + ks * lobe / integrate_lobe(lambda g: cos(g)**n, ZERO, pi / 2)


def blinn_phong(wi: Vec, wo: Vec, n: Real) -> Real:
    return (n + 2) * (n + 4) / (8 * pi * (2**(-n / 2) + n)) * half_vector(wi, wo)[2]**n


def blinn_phong_check(p: Pair, n: Real) -> Real:
    return cos(p.theta_h)**n / integrate_lobe(lambda g: cos(g / 2)**n, ZERO, pi / 2)


def ward_lobe(wi: Vec, wo: Vec, ax: Real, ay: Real) -> Real:
    return exp(-slope_squared(half_vector(wi, wo), ax, ay)) / (4 * pi * ax * ay)


def ward(wi: Vec, wo: Vec, ax: Real, ay: Real) -> Real:
    return ward_lobe(wi, wo, ax, ay) / sqrt(wi[2] * wo[2])


def ward_duer(wi: Vec, wo: Vec, ax: Real, ay: Real) -> Real:
    return ward_lobe(wi, wo, ax, ay) / (wi[2] * wo[2])


def ward_gmd(wi: Vec, wo: Vec, ax: Real, ay: Real) -> Real:
    s = combine(1, wi, 1, wo)
    return ward_lobe(wi, wo, ax, ay) * 4 * dot(s, s) / s[2]**4


def ward_check(p: Pair, ax: Real, ay: Real) -> Real:
    return ward_duer_check(p, ax, ay) * sqrt(p.cosines)


def ward_duer_check(p: Pair, ax: Real, ay: Real) -> Real:
    return ndf_check(BECKMANN, p.theta_h, p.phi_h, ax, ay) * cos(p.theta_h)**4 / (4 * p.cosines)


def ward_gmd_check(p: Pair, ax: Real, ay: Real) -> Real:
    return ndf_check(BECKMANN, p.theta_h, p.phi_h, ax, ay) / (4 * p.cos_d**2)


def cook_torrance(wi: Vec, wo: Vec, alpha: Real, eta: Real) -> Real:
    h = half_vector(wi, wo)
    g = min(ONE, 2 * h[2] * min(wi[2], wo[2]) / dot(wo, h))
    return fresnel_dielectric(dot(wi, h), eta) * ndf(BECKMANN, h, alpha, alpha) * g / (4 * wi[2] * wo[2])


def cook_torrance_check(p: Pair, alpha: Real, eta: Real) -> Real:
    g = min(ONE, *(2 * cos(p.theta_h) * cos(t) / p.cos_d for t in (p.theta_i, p.theta_o)))
    d = ndf_check(BECKMANN, p.theta_h, p.phi_h, alpha, alpha)
    return fresnel_dielectric_check(p.cos_d, eta) * d * g / (4 * p.cosines)


def ggx(masking: Fn, wi: Vec, wo: Vec, ax: Real, ay: Real, r0: Real) -> Real:
    h = half_vector(wi, wo)
    g = masking(smith(GGX, wi, ax, ay), smith(GGX, wo, ax, ay))
    return schlick(dot(wi, h), r0) * ndf(GGX, h, ax, ay) * g / (4 * wi[2] * wo[2])


def ggx_check(masking: Fn, p: Pair, ax: Real, ay: Real, r0: Real) -> Real:
    g = masking(smith_check(GGX, p.theta_i, p.phi_i, ax, ay), smith_check(GGX, p.theta_o, p.phi_o, ax, ay))
    return schlick_check(p.cos_d, r0) * ndf_check(GGX, p.theta_h, p.phi_h, ax, ay) * g / (4 * p.cosines)


def refracting_normal(wi: Vec, wo: Vec, eta: Real) -> tuple[Vec, Real, Real]:
    """Return the upward microfacet normal, and the indices on the sides of wi and wo."""
    ni, no = (ONE, eta) if wi[2] > 0 else (eta, ONE)
    h = normalize(combine(ni, wi, no, wo))
    return (h if h[2] > 0 else [-x for x in h]), ni, no


def btdf_ggx(ti: Real, fi: Real, to: Real, fo: Real, alpha: Real, eta: Real) -> Real:
    wi, wo = make_direction(ti, fi), make_direction(to, fo)
    h, ni, no = refracting_normal(wi, wo, eta)
    ih, oh = dot(wi, h), dot(wo, h)
    if ih * wi[2] <= 0 or oh * wo[2] <= 0:
        return ZERO
    g = separable(smith(GGX, wi, alpha, alpha), smith(GGX, wo, alpha, alpha))
    transmitted = (1 - fresnel_dielectric(ih, eta)) * ndf(GGX, h, alpha, alpha) * g
    return transmitted * abs(ih * oh / (wi[2] * wo[2])) * (no / (ni * ih + no * oh))**2


def refract(wi: Vec, ratio: Real, h: Vec) -> Vec:
    c = dot(wi, h)
    return combine(-ratio, wi, c * (ratio - sqrt(1 - ratio**2 * (1 - c**2)) / abs(c)), h)


def btdf_ggx_check(ti: Real, fi: Real, to: Real, fo: Real, alpha: Real, eta: Real) -> Real:
    """Divide the power incident on the visible microfacets by the numerical Jacobian of Snell's law."""
    wi, wo = make_direction(ti, fi), make_direction(to, fo)
    h, ni, no = refracting_normal(wi, wo, eta)
    refract_about, visible = partial(refract, wi, ni / no), dot(wi, h) / wi[2]
    if visible <= 0 or norm(combine(1, refract_about(h), -1, wo)) > 1e-20:
        return ZERO
    g = separable(smith_check(GGX, ti, fi, alpha, alpha), smith_check(GGX, to, fo, alpha, alpha))
    power = visible * g * ndf_check(GGX, acos(h[2]), ZERO, alpha, alpha)
    return power * (1 - fresnel_dielectric_check(dot(wi, h), eta)) / (jacobian(refract_about, h) * abs(wo[2]))


def list_brdf_quantities(vary: Variation) -> Iterator[Quantity]:
    def brdf(name: str, arguments: str, value: Fn, check: Fn, *settings: Case) -> Quantity:
        cases = [pair + settings[k // 2] for k, pair in enumerate(PAIRS)]
        return Quantity(f"brdf_{name}", DIRECTIONS + arguments, wrap_vector_brdf(value), wrap_angle_brdf(check),
                        vary(*cases))
    widths = [(0.15, 0.15), (0.25, 0.6), (0.7, 0.5), (0.4, 0.3)]
    facets = [(0.1, 0.1, 1), (0.25, 0.6, 0.04), (0.7, 0.5, 0.9), (1, 1, 1)]
    yield brdf("phong", "kd ks n", phong, phong_check, (0, 1, 100), (0.3, 0.6, 8), (0.5, 0.4, 2.5), (0.1, 0.9, 1))
    yield brdf("blinn_phong", "n", blinn_phong, blinn_phong_check, (200,), (20,), (1,), (4.5,))
    yield brdf("ward", "alpha_x alpha_y", ward, ward_check, *widths)
    yield brdf("ward_duer", "alpha_x alpha_y", ward_duer, ward_duer_check, *widths)
    yield brdf("ward_gmd", "alpha_x alpha_y", ward_gmd, ward_gmd_check, *widths)
    yield brdf("cook_torrance", "alpha eta", cook_torrance, cook_torrance_check,
               (0.15, 1.5), (0.4, 1.33), (0.7, 2.42), (0.5, 1.5))
    for masking in (separable, correlated):
        yield brdf(f"ggx_{masking.__name__}", "alpha_x alpha_y r0", partial(ggx, masking),
                   partial(ggx_check, masking), *facets)


def list_transmission_quantities(vary: Variation) -> Iterator[Quantity]:
    entering = vary((0, 0, 3.1, 0, 0.2, 1.5), (0.7, 0.3, 2.7, 3.4, 0.1, 1.5), (0.5, 1, 2.65, 4.4, 0.4, 1.33),
                    (1.4, 0, 2.3, 3.1, 0.6, 1.5), (0.9, 2, 2.9, 0.5, 0.8, 2.42))
    leaving = [(*case[2:4], *case[:2], *case[4:]) for case in entering]
    yield Quantity("btdf_ggx", DIRECTIONS + "alpha eta", btdf_ggx, btdf_ggx_check,
                   entering + leaving + vary((1.2, 0, 2, 0.3, 0.5, 1.5)))
