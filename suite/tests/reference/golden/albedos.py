"""Golden values of the directional albedos."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from basics import ZERO, Fn, Real, integrate_gauss, integrate_lobe, make_direction
from cases import Quantity, Variation
from microfacets import BECKMANN, GGX, Slopes, correlated, separable, smith, smith_check
from mpmath import atan2, beta, betainc, cos, cos_sin, pi, sin, sqrt


def albedo(slopes: Slopes, masking: Fn, theta: Real, alpha: Real) -> Real:
    """Integrate the BRDF over the incident direction."""
    def ring(t: Real) -> Real:
        def facets(phi: Real) -> Real:
            sec2 = a - b * cos(phi)  # of the half angle
            return slopes.density((sec2 - 1) / alpha2) * sec2**2
        c, s = cos_sin(t)
        a, b = 2 * (1 + c * wo[2]) / (c + wo[2])**2, 2 * s * wo[0] / (c + wo[2])**2
        return s * masking(smith(slopes, (s, 0, c), alpha, alpha), lambda_o) * integrate_gauss(facets, ZERO, +pi)
    wo, alpha2 = make_direction(theta, ZERO), alpha**2
    lambda_o = smith(slopes, wo, alpha, alpha)
    return integrate_gauss(ring, ZERO, theta, pi / 2) / (2 * alpha2 * wo[2])


def albedo_check(slopes: Slopes, masking: Fn, theta: Real, alpha: Real) -> Real:
    """Integrate over the microfacet normals that reflect above the horizon."""
    def meridian(phi: Real) -> Real:
        def facet(t: Real) -> Real:
            c, s = cos_sin(t)
            oh = wo_tangential * s + wo[2] * c
            z = 2 * oh * c - wo[2]
            g = masking(slopes.smith(z / (alpha * sqrt(1 - z**2))), lambda_o)
            return slopes.density((s / (c * alpha))**2) * g * oh * s / c**4
        wo_tangential = wo[0] * cos(phi)
        return integrate_gauss(facet, ZERO, pi / 4 + atan2(wo_tangential, wo[2]) / 2)
    wo = make_direction(theta, ZERO)
    lambda_o = smith_check(slopes, theta, ZERO, alpha, alpha)
    return 2 * integrate_gauss(meridian, ZERO, +pi) / (alpha**2 * wo[2])


def albedo_phong(theta: Real, n: Real) -> Real:
    """The integral separates in coordinates whose pole is normal to the plane of incidence."""
    arc = (beta(0.5, n / 2 + 1) + betainc(0.5, n / 2 + 1, 0, cos(theta)**2)) / 2
    in_plane = cos(theta) * arc + sin(theta)**(n + 2) / (n + 1)
    return (n + 2) / (2 * pi) * beta(0.5, (n + 3) / 2) * in_plane


def albedo_phong_check(theta: Real, n: Real) -> Real:
    return integrate_lobe(lambda g: (n + 2) / (2 * pi) * abs(cos(g))**n, theta, pi / 2)


def list_albedo_quantities(vary: Variation) -> Iterator[Quantity]:
    models = [("ggx", GGX, [(0, 1), (0, 0.05), (0.6, 0.2), (1, 0.5), (1, 1), (1.4, 0.3), (1.4, 0.8)]),
              ("beckmann", BECKMANN, [(0, 0.5), (0.7, 0.3), (1, 0.8), (1.3, 0.4)])]
    for (name, slopes, cases), masking in product(models, (separable, correlated)):
        yield Quantity(f"albedo_{name}_{masking.__name__}", "theta alpha", partial(albedo, slopes, masking),
                       partial(albedo_check, slopes, masking), vary(*cases))
    yield Quantity("albedo_phong", "theta n", albedo_phong, albedo_phong_check,
                   vary((0, 10)) + vary.grid((0.6, 1.2, 1.55), (1, 7.5, 100)))
