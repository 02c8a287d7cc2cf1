"""Golden values of spherical distributions and linearly transformed cosines."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from basics import ONE, ZERO, Real, Vec, cross, dot, jacobian, make_direction, normalize, split_vectors, transform
from cases import Quantity, Variation
from lights import CORNER_DOWN, CORNER_UP, CROSSING, OVERHEAD, TILTED, VERTICES, clip, integrate_polygon, sum_edge_terms
from mpmath import acos, cos, matrix, pi, quad, sin

MATRIX = "m00 m01 m02 m10 m11 m12 m20 m21 m22 "
MATRICES = [(0.5, 0, 0, 0, 0.8, 0, 0, 0, 1), (0.6, 0, 0.7, 0, 0.5, 0, -0.4, 0, 0.8),
            (1.4, 0.3, -0.6, 0.2, -1.1, 0.3, 0.5, -0.2, 1.7)]


def density_cosine_power(theta: Real, n: Real) -> Real:
    return (n + 1) / (2 * pi) * cos(theta)**n if cos(theta) > 0 else ZERO


def density_cosine_power_check(theta: Real, n: Real) -> Real:
    total = 2 * pi * quad(lambda t: cos(t)**n * sin(t), [0, pi / 2])
    return cos(theta)**n / total if theta < pi / 2 else ZERO


def inverse(m: Sequence[Real]) -> list[Vec]:
    return (matrix(split_vectors(m))**-1).tolist()


def determinant(rows: Sequence[Vec]) -> Real:
    return dot(rows[0], cross(rows[1], rows[2]))


def ltc_density(*numbers: Real) -> Real:
    inverse_rows = inverse(numbers[:9])
    v = transform(inverse_rows, make_direction(*numbers[9:]))
    return max(ZERO, v[2]) / pi * abs(determinant(inverse_rows)) / dot(v, v)**2


def ltc_density_check(*numbers: Real) -> Real:
    """Divide the clamped cosine by the numerical Jacobian of the forward map."""
    source = normalize(transform(inverse(numbers[:9]), make_direction(*numbers[9:])))
    stretch = jacobian(lambda w: normalize(transform(split_vectors(numbers[:9]), w)), source)
    return density_cosine_power(acos(source[2]), ONE) / stretch


def ltc_polygon(horizon: bool, *numbers: Real) -> Real:
    inverse_rows, polygon = inverse(numbers[:9]), split_vectors(numbers[9:])
    visible = clip(polygon, (0, 0, 1)) if horizon else polygon
    return sum_edge_terms([transform(inverse_rows, p) for p in visible]) / pi


def ltc_polygon_check(horizon: bool, *numbers: Real) -> Real:
    """Integrate the density over the untransformed polygon."""
    def density(p: Vec) -> Real:
        v = transform(inverse_rows, p)
        return v[2] / dot(v, v)**2
    inverse_rows = inverse(numbers[:9])
    support = clip(split_vectors(numbers[9:]), inverse_rows[2])
    visible = clip(support, (0, 0, 1)) if horizon else support
    return integrate_polygon(density, visible) * abs(determinant(inverse_rows)) / pi


def list_ltc_quantities(vary: Variation) -> Iterator[Quantity]:
    directions = [(0, 0), (0.7, 0.4), (1.3, 3.3), (1.8, 0.2)]
    crossing = [(MATRICES[1], CROSSING), (MATRICES[2], CORNER_DOWN), (MATRICES[1], CORNER_UP)]
    others = [*product(MATRICES, (OVERHEAD, TILTED)), (MATRICES[0], CROSSING), (MATRICES[1], CORNER_DOWN)]
    cases = [vary(m)[0] + vary.shape(p) for m, p in crossing + others]
    yield Quantity("density_cosine_power", "theta n", density_cosine_power, density_cosine_power_check,
                   [(vary.perturb_number(t), n) for n in (0, 1, 2) for t in (0.6, 2.2)])
    yield Quantity("ltc_density", MATRIX + "theta phi", ltc_density, ltc_density_check,
                   vary(*[m + w for m in MATRICES for w in directions]))
    for name, horizon, rows in (("ltc_polygon", False, cases), ("ltc_polygon_horizon", True, cases[:4])):
        yield Quantity(name, MATRIX + VERTICES, partial(ltc_polygon, horizon),
                       partial(ltc_polygon_check, horizon), rows)
