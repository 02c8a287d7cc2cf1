"""Golden values of the microfacet distributions and of Smith's Lambda."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from basics import ZERO, Fn, Real, Vec, make_direction
from cases import Quantity, Variation
from mpmath import acot, cos, erfc, exp, inf, pi, quad, sin, sqrt, tan


class Slopes(NamedTuple):
    """A distribution of slopes at unit roughness."""

    density: Fn  # of the squared slope
    smith: Fn    # Lambda, of a = cot(theta)
    tail: Fn     # integral over r > s of (r / s - 1) density(r^2) r


GGX = Slopes(
    lambda r2: 1 / (pi * (1 + r2)**2),
    lambda a: (sqrt(1 + 1 / a**2) - 1) / 2,
    lambda s: acot(s) / (2 * pi * s),
)
BECKMANN = Slopes(  # for arguments above 30, `smith` and `tail` are below 1e-390
    lambda r2: exp(-r2) / pi,
    lambda a: (exp(-a**2) / (a * sqrt(pi)) - erfc(a)) / 2 if a < 30 else ZERO,
    lambda s: erfc(s) / (4 * sqrt(pi) * s) if s < 30 else ZERO,
)


def slope_squared(h: Vec, ax: Real, ay: Real) -> Real:
    return ((h[0] / ax)**2 + (h[1] / ay)**2) / h[2]**2


def inverse_width_squared(phi: Real, ax: Real, ay: Real) -> Real:
    return (cos(phi) / ax)**2 + (sin(phi) / ay)**2


def ndf(slopes: Slopes, h: Vec, ax: Real, ay: Real) -> Real:
    return slopes.density(slope_squared(h, ax, ay)) / (ax * ay * h[2]**4) if h[2] > 0 else ZERO


@cache
def ndf_projected_area(slopes: Slopes, ax: Real, ay: Real) -> Real:
    radial = quad(lambda r: r * slopes.density(r**2), [0, 1, 4, inf])
    return 4 * radial * quad(lambda phi: 1 / inverse_width_squared(phi, ax, ay), [0, pi / 2])


def ndf_check(slopes: Slopes, theta: Real, phi: Real, ax: Real, ay: Real) -> Real:
    """Evaluate D from angles, normalized by quadrature."""
    shape = slopes.density(tan(theta)**2 * inverse_width_squared(phi, ax, ay)) / cos(theta)**4
    return shape / ndf_projected_area(slopes, ax, ay) if theta < pi / 2 else ZERO


def smith(slopes: Slopes, w: Vec, ax: Real, ay: Real) -> Real:
    width = sqrt((ax * w[0])**2 + (ay * w[1])**2)
    return slopes.smith(abs(w[2]) / width) if width else ZERO


def smith_check(slopes: Slopes, theta: Real, phi: Real, ax: Real, ay: Real) -> Real:
    """Integrate the projected area of the back-facing microfacets over the azimuth, divided by cos(theta)."""
    def sector(psi: Real) -> Real:
        q = inverse_width_squared(phi + psi, ax, ay)
        return slopes.tail(sqrt(q) / abs(cos(psi) * tan(theta))) / (ax * ay * q)
    return quad(sector, [-pi / 2, 0, pi / 2]) if theta else ZERO


def wrap_angle_arguments(f: Fn, slopes: Slopes) -> Fn:
    return lambda theta, phi, *parameters: f(slopes, make_direction(theta, phi), *parameters)


def separable(lambda_i: Real, lambda_o: Real) -> Real:
    return 1 / ((1 + lambda_i) * (1 + lambda_o))


def correlated(lambda_i: Real, lambda_o: Real) -> Real:
    return 1 / (1 + lambda_i + lambda_o)


def list_microfacet_quantities(vary: Variation) -> Iterator[Quantity]:
    normals = [(0, 0, 0.3, 0.3), (0.4, 0, 0.3, 0.3), (0.002, 1, 0.001, 0.004), (0.3, 0.2, 0.15, 0.6),
               (0.3, 1.4, 0.15, 0.6), (0.9, 4, 0.8, 0.4), (1.3, 2.5, 1, 1.5), (2, 0.5, 0.5, 0.5)]
    views = [(0, 0, 0.5, 0.5), (0.8, 0, 0.5, 0.5), (0.4, 2, 1, 1), (1.3, 0.2, 0.15, 0.6),
             (1.3, 1.4, 0.15, 0.6), (1.1, 4, 0.8, 0.4), (1.55, 2.5, 0.2, 0.1), (2.2, 0.5, 0.7, 0.9)]
    names = "theta phi alpha_x alpha_y"
    for name, slopes in (("ggx", GGX), ("beckmann", BECKMANN)):
        yield Quantity(f"ndf_{name}", names, wrap_angle_arguments(ndf, slopes), partial(ndf_check, slopes),
                       vary(*normals))
        yield Quantity(f"lambda_{name}", names, wrap_angle_arguments(smith, slopes), partial(smith_check, slopes),
                       vary(*views))
