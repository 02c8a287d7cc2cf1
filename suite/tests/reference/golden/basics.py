"""30-digit numbers, vectors and quadrature."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import TypeAlias

from mpmath import acos, cos, diff, fsum, inf, mp, mpf, pi, quad, sin, sqrt
from mpmath.calculus.quadrature import GaussLegendre

mp.dps = 30
ZERO, ONE = mpf(0), mpf(1)

Real: TypeAlias = mpf
Vec: TypeAlias = Sequence[Real]
Fn: TypeAlias = Callable[..., Real]
Case: TypeAlias = tuple[float, ...]


def dot(a: Vec, b: Vec) -> Real:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec, b: Vec) -> Vec:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def combine(s: Real, a: Vec, t: Real, b: Vec) -> Vec:
    """Return s a + t b."""
    return [s * x + t * y for x, y in zip(a, b, strict=True)]


def norm(a: Vec) -> Real:
    return sqrt(dot(a, a))


def normalize(a: Vec) -> Vec:
    length = norm(a)
    return [x / length for x in a]


def make_direction(theta: Real, phi: Real) -> Vec:
    return (sin(theta) * cos(phi), sin(theta) * sin(phi), cos(theta))


def split_vectors(numbers: Sequence[Real]) -> list[Vec]:
    return [numbers[k:k + 3] for k in range(0, len(numbers), 3)]


def transform(rows: Sequence[Vec], v: Vec) -> Vec:
    return [dot(row, v) for row in rows]


def jacobian(mapping: Callable[[Vec], Vec], w: Vec) -> Real:
    """Return the factor by which `mapping` scales solid angle at w, by finite differences."""
    def slope(t: Vec) -> Vec:
        return [diff(lambda s, k=k: mapping(normalize(combine(1, w, s, t)))[k], 0) for k in range(3)]
    u = normalize(cross(w, (1, 7, 0.5)))
    return norm(cross(slope(u), slope(cross(w, u))))


@cache
def get_gauss_nodes(level: int) -> list[tuple[Real, Real]]:
    return GaussLegendre(mp).calc_nodes(level, mp.prec)


def integrate_gauss(f: Fn, *knots: Real) -> Real:
    """Integrate a smooth f. Doubling the order roughly squares the error, so a change of 1e-11 suffices."""
    panels = [((a + b) / 2, (b - a) / 2) for a, b in pairwise(knots) if a != b]
    previous = inf
    for level in range(3, 9):
        total = fsum(r * w * f(c + r * x) for c, r in panels for x, w in get_gauss_nodes(level))
        if abs(total - previous) <= 1e-11 * abs(total) + 1e-24:
            return total
        previous = total
    raise ArithmeticError(f"quadrature over {knots} did not converge to 1e-11")


def average_by_cosine(f: Fn, *kinks: Real) -> Real:
    """Return the cosine-weighted mean of f(cos theta) over the hemisphere."""
    return quad(lambda c: 2 * c * f(c), [0, *kinks, 1])


def integrate_lobe(f: Fn, tilt: Real, extent: Real) -> Real:
    """Integrate f(g) max(0, w.z) over directions w at angles g < extent from a tilted axis."""
    def ring(g: Real) -> Real:
        a, b = cos(tilt) * cos(g), sin(tilt) * sin(g)
        arc = acos(-a / b) if abs(a) < b else pi if a > 0 else ZERO
        return 2 * (a * arc + b * sin(arc)) * sin(g) * f(g)
    return quad(ring, sorted({ZERO, min(abs(pi / 2 - tilt), extent), extent}))
