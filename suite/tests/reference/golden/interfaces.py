"""Golden values of the Fresnel equations and of refraction."""

from collections.abc import Iterator
from functools import cache, partial

from basics import ONE, ZERO, Case, Real, average_by_cosine
from cases import Quantity, Variation
from mpmath import acos, asin, atan, cos, diff, findroot, log, mpc, mpf, pi, quad, sin, sqrt, tan


def amplitudes(c: Real, eta: Real | mpc) -> tuple[mpc, mpc]:
    """Return the reflected s and p amplitudes for the relative index of refraction eta."""
    g = sqrt(eta**2 - 1 + c**2)
    return (c - g) / (c + g), (eta**2 * c - g) / (eta**2 * c + g)


def fresnel_dielectric(cos_i: Real, eta: Real) -> Real:
    rs, rp = amplitudes(abs(cos_i), eta if cos_i >= 0 else 1 / eta)
    return (abs(rs)**2 + abs(rp)**2) / 2


def fresnel_dielectric_check(cos_i: Real, eta: Real) -> Real:
    """Return one minus the transmitted power."""
    n1, n2 = (ONE, eta) if cos_i >= 0 else (eta, ONE)
    c1, sin_t = abs(cos_i), n1 / n2 * sin(acos(cos_i))
    if sin_t >= 1:
        return ONE
    c2 = cos(asin(sin_t))
    return 1 - 2 * n1 * n2 * c1 * c2 * ((n1 * c1 + n2 * c2)**-2 + (n2 * c1 + n1 * c2)**-2)


def fresnel_conductor(cos_i: Real, eta: Real, k: Real) -> Real:
    return fresnel_dielectric(cos_i, mpc(eta, k))


def fresnel_conductor_check(c: Real, eta: Real, k: Real) -> Real:
    """Evaluate the equivalent form in real arithmetic."""
    s2 = 1 - c**2
    q = sqrt((eta**2 - k**2 - s2)**2 + (2 * eta * k)**2)
    t = c * sqrt(2 * (q + eta**2 - k**2 - s2))
    rs = (q + c**2 - t) / (q + c**2 + t)
    return rs * (1 + (q * c**2 + s2**2 - t * s2) / (q * c**2 + s2**2 + t * s2)) / 2


def fresnel_r0(eta: Real) -> Real:
    return ((eta - 1) / (eta + 1))**2


def schlick(cos_i: Real, r0: Real) -> Real:
    return r0 + (1 - r0) * (1 - cos_i)**5


def schlick_check(c: Real, r0: Real) -> Real:
    return 1 - (1 - r0) * quad(lambda t: 5 * (1 - t)**4, [0, c])


def schlick_average(r0: Real) -> Real:
    return (1 + 20 * r0) / 21


def schlick_average_check(r0: Real) -> Real:
    return average_by_cosine(lambda c: schlick(c, r0))


def fresnel_average(n: Real) -> Real:
    if n < 1:
        return 1 - n**2 * (1 - fresnel_average(1 / n))
    return (ONE / 2 + (n - 1) * (3 * n + 1) / (6 * (n + 1)**2)
            + n**2 * (n**2 - 1)**2 / (n**2 + 1)**3 * log((n - 1) / (n + 1))
            - 2 * n**3 * (n**2 + 2 * n - 1) / ((n**2 + 1) * (n**4 - 1))
            + 8 * n**4 * (n**4 + 1) / ((n**2 + 1) * (n**4 - 1)**2) * log(n))


@cache
def fresnel_average_check(eta: Real) -> Real:
    return average_by_cosine(lambda c: fresnel_dielectric_check(c, eta), sqrt(1 - min(eta, ONE)**2))


def snell_angle(theta_i: Real, eta: Real) -> Real:
    return asin(sin(theta_i) / eta)


def snell_angle_check(theta_i: Real, eta: Real) -> Real:
    """Apply Fermat's principle: the optical path length is stationary in the crossing point x."""
    def path(x: Real, theta_t: Real) -> Real:
        return sqrt((tan(theta_i) + x)**2 + 1) + eta * sqrt((tan(theta_t) - x)**2 + 1)
    return findroot(lambda t: diff(lambda x: path(x, t), 0), (0, 1.57), solver="illinois", maxsteps=200)


def critical_angle(eta: Real) -> Real:
    return asin(1 / eta)


def critical_angle_check(eta: Real) -> Real:
    """Bisect for the onset of total reflection."""
    low, high = ZERO, pi / 2
    for _ in range(90):
        mid = (low + high) / 2
        low, high = (mid, high) if fresnel_dielectric_check(-cos(mid), eta) < 1 else (low, mid)
    return low


def brewster_angle_check(eta: Real) -> Real:
    """Find the zero of the p amplitude."""
    return findroot(lambda t: amplitudes(cos(t), eta)[1], (0.5, 0.6))


def dielectric_cases(vary: Variation) -> list[Case]:
    cases = vary.grid((1, 0.7, 0.2, 0.001, -1, -0.95, -0.3), (1.33, 2.42))
    for eta in map(vary.perturb_number, (1.5, 1.1)):
        brewster, critical = 1 / sqrt(1 + mpf(eta)**2), sqrt(1 - mpf(eta)**-2)
        near = [-critical * (1 + step) for step in (1e-2, 1e-4, 1e-6, -1e-6)]
        cases += [(float(c), eta) for c in (brewster, -eta * brewster, *near)]
    return cases + vary((0, 1.5), (0.9, 0.75), (0.5, 0.75), (-0.5, 0.75))


def list_interface_quantities(vary: Variation) -> Iterator[Quantity]:
    metals = [(0.18, 3.42), (1.1, 2.5), (1.35, 7.5)]
    yield Quantity("fresnel_dielectric", "cos_i eta", fresnel_dielectric, fresnel_dielectric_check,
                   dielectric_cases(vary))
    yield Quantity("fresnel_conductor", "cos_i eta k", fresnel_conductor, fresnel_conductor_check,
                   vary(*[(c, *m) for m in metals for c in (1, 0.6, 0.15, 0.01)], (0.6, 1.5, 0)))
    yield Quantity("fresnel_r0", "eta", fresnel_r0, partial(fresnel_dielectric_check, ONE),
                   vary.grid((0.75, 1.33, 1.5, 2.42)))
    yield Quantity("schlick", "cos_i r0", schlick, schlick_check, vary.grid((1, 0.5, 0.05), (0.04, 0.9)))
    yield Quantity("schlick_average", "r0", schlick_average, schlick_average_check, vary.grid((0.04, 0.9)))
    yield Quantity("fresnel_average", "eta", fresnel_average, fresnel_average_check,
                   vary.grid((0.4, 0.75, 0.9, 1.1, 1.33, 1.5, 2.42, 4)))
    yield Quantity("snell_angle", "theta_i eta", snell_angle, snell_angle_check,
                   vary((0.01, 1.5), (0.8, 1.33), (1.55, 1.5), (1.2, 2.42), (0.3, 0.75), (0.78, 0.75)))
    yield Quantity("critical_angle", "eta", critical_angle, critical_angle_check,
                   vary.grid((1.1, 1.33, 1.5, 2.42)))
    yield Quantity("brewster_angle", "eta", atan, brewster_angle_check, vary.grid((0.75, 1.33, 1.5)))
