"""Golden values of subsurface scattering and of the coated diffuse model."""

from collections.abc import Iterator

from basics import Real, average_by_cosine
from cases import Quantity, Variation
from interfaces import fresnel_average, fresnel_average_check, fresnel_dielectric, fresnel_dielectric_check, snell_angle
from mpmath import acos, cos, diff, exp, fsum, inf, pi, quad, sqrt


def boundary_term(eta: Real) -> Real:
    fdr = fresnel_average(1 / eta)
    return (1 + fdr) / (1 - fdr)


def dipole_profile(r: Real, sigma_a: Real, sigma_s: Real, eta: Real) -> Real:
    def source(z: Real) -> Real:
        d = sqrt(r**2 + z**2)
        return z * (1 + decay * d) * exp(-decay * d) / d**3
    sigma_t = sigma_a + sigma_s
    decay = sqrt(3 * sigma_a * sigma_t)
    source_sum = source(1 / sigma_t) + source((1 + 4 * boundary_term(eta) / 3) / sigma_t)
    return sigma_s / sigma_t / (4 * pi) * source_sum


def dipole_profile_check(r: Real, sigma_a: Real, sigma_s: Real, eta: Real) -> Real:
    """Apply Fick's law to the fluence of a source and its negative image; z is depth."""
    def green(z: Real) -> Real:
        d = sqrt(r**2 + z**2)
        return exp(-d * sqrt(sigma_a / diffusion)) / (4 * pi * diffusion * d)
    path, fdr = 1 / (sigma_a + sigma_s), fresnel_average_check(1 / eta)
    diffusion = path / 3
    image = path + 4 * diffusion * (1 + fdr) / (1 - fdr)
    return sigma_s * path * diffusion * diff(lambda z: green(z - path) - green(z + image), 0)


def dipole_total(sigma_a: Real, sigma_s: Real, eta: Real) -> Real:
    reduced = sigma_s / (sigma_a + sigma_s)
    s = sqrt(3 * (1 - reduced))
    return reduced / 2 * (1 + exp(-4 * boundary_term(eta) * s / 3)) * exp(-s)


def dipole_total_check(*medium: Real) -> Real:
    return quad(lambda r: 2 * pi * r * dipole_profile(r, *medium), [0, 1, 10, inf])


def coated(cos_i: Real, cos_o: Real, rho: Real, eta: Real) -> Real:
    transmitted = (1 - fresnel_dielectric(cos_i, eta)) * (1 - fresnel_dielectric(cos_o, eta))
    return transmitted * rho / (pi * eta**2 * (1 - rho * fresnel_average(1 / eta)))


def coated_check(cos_i: Real, cos_o: Real, rho: Real, eta: Real) -> Real:
    """Sum the bounces, then transmit the result along the refracted ray."""
    bounce = rho * fresnel_average_check(1 / eta)
    exitance = (1 - fresnel_dielectric_check(cos_i, eta)) * rho * fsum(bounce**k for k in range(400))
    inner = cos(snell_angle(acos(cos_o), eta))
    return exitance / pi * (1 - fresnel_dielectric_check(-inner, eta)) / eta**2


def albedo_coated(cos_i: Real, rho: Real, eta: Real) -> Real:
    mirror, inner = fresnel_dielectric(cos_i, eta), fresnel_average(1 / eta)
    return mirror + (1 - mirror) * rho * (1 - inner) / (1 - rho * inner)


def albedo_coated_check(cos_i: Real, rho: Real, eta: Real) -> Real:
    return fresnel_dielectric_check(cos_i, eta) + pi * average_by_cosine(lambda c: coated(cos_i, c, rho, eta))


def list_layer_quantities(vary: Variation) -> Iterator[Quantity]:
    media = [(0.0021, 2.19, 1.5), (0.032, 0.74, 1.3), (0.48, 1.01, 1.3), (2, 0.5, 1.4), (0, 1.5, 1.33)]
    coats = [(0.5, 1.5), (1, 1.33), (0.1, 2.42)]
    yield Quantity("dipole_profile", "r sigma_a sigma_s eta", dipole_profile, dipole_profile_check,
                   vary(*[(r, *m) for m in media[:2] for r in (0, 0.8, 6)]))
    yield Quantity("dipole_total", "sigma_a sigma_s eta", dipole_total, dipole_total_check, vary(*media))
    yield Quantity("brdf_coated", "cos_i cos_o rho eta", coated, coated_check,
                   vary(*[(*c, *coat) for coat in coats for c in ((1, 0.8), (0.1, 0.5))]))
    yield Quantity("albedo_coated", "cos_i rho eta", albedo_coated, albedo_coated_check,
                   vary(*[(c, *coat) for coat in coats for c in (1, 0.3)]))
