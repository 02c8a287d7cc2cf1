"""Golden values of solid angles and area lights."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from basics import (
    ONE,
    ZERO,
    Real,
    Vec,
    combine,
    cross,
    dot,
    integrate_gauss,
    integrate_lobe,
    norm,
    normalize,
    split_vectors,
)
from cases import Quantity, Variation
from mpmath import acos, asin, atan, atan2, cos, fsum, pi, quad, sin, sqrt, tan

VERTICES = " ".join(f"x{k} y{k} z{k}" for k in range(6))
TRIANGLE = (0.5, -0.25, 1, 1.5, 0.5, 1.25, -0.25, 1, 2)
OVERHEAD = (-1, -1, 2, 1, -1, 2, 1, 1, 2, -1, 1, 2)
TILTED = (0.5, -0.5, 1.5, 1.5, -0.25, 0.75, 1.75, 0.75, 1, 0.75, 0.5, 1.75)
CROSSING = (1.5, -1, -0.75, 1.5, 1, -0.5, 1.25, 1, 1, 1.25, -1, 0.75)
CORNER_DOWN = (-1.5, 0, -0.5, -1.5, 1, 0.5, -1.5, 0.25, 1.5, -1.5, -0.75, 0.5)
CORNER_UP = (0, 2, 0.5, 1, 2, -1, -1, 1.5, -0.5)
CONCAVE = (0, 0, 1.5, 2, 0, 1.5, 2, 1, 1.5, 1, 1, 1.5, 1, 2, 1.5, 0, 2, 1.5)
STANDING = (1, -1, 0, 1, 1, 0, 1, 1, 1, 1, -1, 1)
BELOW = (0, 0, -1, 1, 0, -1, 0, 1, -2)
DISTANT = (3, 4, 100, 3.125, 4, 100, 3, 4.125, 100)


def clip(polygon: list[Vec], normal: Vec) -> list[Vec]:
    """Return the part of a polygon with p . normal >= 0."""
    clipped = []
    for a, b in pairwise(polygon + polygon[:1]):
        da, db = dot(a, normal), dot(b, normal)
        if da >= 0:
            clipped.append(a)
        if da * db < 0:
            clipped.append(combine(db / (db - da), a, da / (da - db), b))
    return clipped


def integrate_polygon(f: Callable[[Vec], Real], polygon: list[Vec]) -> Real:
    """Integrate f(p) |p|^3 d(omega) over a planar polygon, as a fan of signed triangles."""
    def triangle(a: Vec, b: Vec, c: Vec) -> Real:
        def ray(t: Real) -> Real:
            end = combine(1 - t, b, t, c)
            return integrate_gauss(lambda s: s * f(combine(1 - s, a, s, end)), ZERO, ONE)
        return dot(a, cross(b, c)) * integrate_gauss(ray, ZERO, ONE)
    return abs(fsum(triangle(polygon[0], b, c) for b, c in pairwise(polygon[1:])))


def solid_angle_cone(theta: Real) -> Real:
    return 4 * pi * sin(theta / 2)**2


def solid_angle_cone_check(theta: Real) -> Real:
    return 2 * pi * quad(sin, [0, theta])


def solid_angle_triangle(*xyz: Real) -> Real:
    a, b, c = map(normalize, split_vectors(xyz))
    return 2 * atan2(abs(dot(a, cross(b, c))), 1 + dot(a, b) + dot(b, c) + dot(c, a))


def solid_angle_triangle_check(*xyz: Real) -> Real:
    return integrate_polygon(lambda p: norm(p)**-3, split_vectors(xyz))


def solid_angle_rectangle(x0: Real, x1: Real, y0: Real, y1: Real, z: Real) -> Real:
    def corner(x: Real, y: Real) -> Real:
        return atan(x * y / (z * norm((x, y, z))))
    return corner(x1, y1) - corner(x0, y1) - corner(x1, y0) + corner(x0, y0)


def solid_angle_rectangle_check(x0: Real, x1: Real, y0: Real, y1: Real, z: Real) -> Real:
    return integrate_gauss(lambda x: integrate_gauss(lambda y: z / norm((x, y, z))**3, y0, y1), x0, x1)


def irradiance_sphere(radius: Real, distance: Real, theta: Real) -> Real:
    s = radius / distance
    if abs(cos(theta)) >= s:
        return pi * s**2 * max(ZERO, cos(theta))
    x = sqrt(1 / s**2 - 1)
    y = -x / tan(theta)
    t = sin(theta) * sqrt(1 - y**2)
    return s**2 * (cos(theta) * acos(y) - x * t) + atan(t / x)


def irradiance_sphere_check(radius: Real, distance: Real, theta: Real) -> Real:
    return integrate_lobe(lambda _: ONE, theta, asin(radius / distance))


def irradiance_disc(r: Real, h: Real, offset: Real) -> Real:
    q = h**2 + offset**2 - r**2
    return pi / 2 * (1 - q / sqrt(q**2 + (2 * r * h)**2))


def irradiance_disc_check(radius: Real, h: Real, offset: Real) -> Real:
    def ring(r: Real) -> Real:
        a, b = h**2 + offset**2 + r**2, 2 * r * offset
        return 2 * r * h**2 * integrate_gauss(lambda phi: (a + b * cos(phi))**-2, ZERO, +pi)
    return integrate_gauss(ring, ZERO, radius)


def sum_edge_terms(polygon: list[Vec]) -> Real:
    """Apply Lambert's formula to the part of the polygon above the horizon."""
    def edge(a: Vec, b: Vec) -> Real:
        n = cross(a, b)
        return atan2(norm(n), dot(a, b)) * normalize(n)[2]
    upper = clip(polygon, (0, 0, 1))
    return abs(fsum(edge(a, b) for a, b in pairwise(upper + upper[:1]))) / 2


def irradiance_polygon(*xyz: Real) -> Real:
    return sum_edge_terms(split_vectors(xyz))


def irradiance_polygon_check(*xyz: Real) -> Real:
    return integrate_polygon(lambda p: p[2] / dot(p, p)**2, clip(split_vectors(xyz), (0, 0, 1)))


def list_light_quantities(vary: Variation) -> Iterator[Quantity]:
    octant, wide = (1, 0, 0, 0, 1, 0, 0, 0, 1), (2, 0, 0.5, -1, 1.75, 0.5, -1, -1.75, 0.5)
    polygons = (TRIANGLE, OVERHEAD, TILTED, CROSSING, CORNER_DOWN, CORNER_UP, CONCAVE, STANDING, BELOW)
    yield Quantity("solid_angle_cone", "theta", solid_angle_cone, solid_angle_cone_check,
                   vary.grid((1e-6, 0.00465, 0.5, 1.5, 3)))
    yield Quantity("solid_angle_triangle", VERTICES, solid_angle_triangle, solid_angle_triangle_check,
                   [vary.shape(t) for t in (octant, TRIANGLE, CORNER_UP, wide, DISTANT)])
    yield Quantity("solid_angle_rectangle", "x0 x1 y0 y1 z", solid_angle_rectangle, solid_angle_rectangle_check,
                   vary((-0.5, 0.5, -0.5, 0.5, 0.5), (0, 2, 0, 1, 1), (0.5, 2, -1, 3, 1.5), (3, 4, 5, 7, 10)))
    yield Quantity("irradiance_sphere", "radius distance theta", irradiance_sphere, irradiance_sphere_check,
                   vary(*[(1, 2, t) for t in (0, 0.7, 1.2, 1.57, 1.9, 2.5)], (0.9, 1, 1.3), (0.01, 50, 0.4)))
    yield Quantity("irradiance_disc", "radius height offset", irradiance_disc, irradiance_disc_check,
                   vary((1, 2, 0), (2, 0.5, 0), (1, 1, 0.5), (1, 0.5, 1), (0.5, 1, 3)))
    yield Quantity("irradiance_polygon", VERTICES, irradiance_polygon, irradiance_polygon_check,
                   [vary.shape(p) for p in polygons])
