"""Times Mitsuba 3's LLVM back end with one channel and one thread, excluding tracing."""

import time
from collections.abc import Callable
from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np
from workload import ARG, CORNERS, MATRIX, WO, Kernel, Rows, create_inputs

mi.set_variant("llvm_ad_mono")
dr.set_thread_count(1)

# A launch has a fixed cost, so Mitsuba is also timed on larger batches, and its best time counts.
SIZES = (4096, 16384, 65536)

Trace = Callable[[list[Any]], list[Any]]  # from input rows to output rows


def _get_vector(rows: list[Any], first: int) -> Any:
    return mi.Vector3f(*rows[first : first + 3])


def _trace_plugin(entry: str, description: dict[str, Any]) -> Trace:
    """Traces a Mitsuba BSDF plugin, whose eval includes the cosine."""
    bsdf, context = mi.load_dict(description), mi.BSDFContext()

    def trace(rows: list[Any]) -> list[Any]:
        hit = dr.zeros(mi.SurfaceInteraction3f)
        hit.wi, arg = _get_vector(rows, WO), _get_vector(rows, ARG)
        if entry == "eval":
            return [bsdf.eval(context, hit, arg)[0]]
        if entry == "pdf":
            return [bsdf.pdf(context, hit, arg)]
        sample, weight = bsdf.sample(context, hit, arg.z, mi.Point2f(arg.x, arg.y))
        return [weight[0], sample.pdf, *sample.wo]

    return trace


def _trace_microfacet(kernel: Kernel) -> Trace:
    """Combines Mitsuba's D, G1 and sampler, since its plugin's masking and Fresnel terms differ."""
    alpha_x, alpha_y, r0 = kernel.parameters
    ggx = kernel.model == "ggx"
    kind = mi.MicrofacetType.GGX if ggx else mi.MicrofacetType.Beckmann
    distribution = mi.MicrofacetDistribution(kind, alpha_x, alpha_y, ggx)

    def trace(rows: list[Any]) -> list[Any]:
        wo, wi = _get_vector(rows, WO), _get_vector(rows, ARG)
        if kernel.entry == "sample":
            normal, density = distribution.sample(wo, mi.Point2f(wi.x, wi.y))
            wi = mi.reflect(wo, normal)
        else:
            normal = dr.normalize(wo + wi)
            density = distribution.pdf(wo, normal)
        cosine, above = dr.dot(wo, normal), dr.minimum(wo.z, wi.z) > 0
        g1_o, g1_i = distribution.smith_g1(wo, normal), distribution.smith_g1(wi, normal)
        weight = (r0 + (1 - r0) * (1 - cosine) ** 5) * g1_i / (g1_o + g1_i - g1_o * g1_i)
        pdf = density / (4 * cosine)
        outputs = {
            "eval": [weight * g1_o * distribution.eval(normal) / (4 * wo.z)],
            "pdf": [pdf],
            "sample": [weight if ggx else weight * g1_o * cosine / (wo.z * normal.z), pdf, *wi],
        }
        return [dr.select(above, output, 0) for output in outputs[kernel.entry]]

    return trace


def _evaluate_lobe(kernel: Kernel, rows: list[Any]) -> list[Any]:
    """Evaluates the textbook Blinn-Phong or Ward formula in Dr.Jit; Mitsuba has neither."""
    wo, wi = _get_vector(rows, WO), _get_vector(rows, ARG)
    h = wo + wi
    if kernel.model == "blinn_phong":
        (n,) = kernel.parameters
        peak = (n + 2) * (n + 4) / (8 * np.pi * (2 ** (-n / 2) + n))
        value = peak * dr.exp2(n * dr.log2(dr.normalize(h).z))
    else:
        alpha_x, alpha_y = kernel.parameters
        slope2 = (dr.square(h.x * (1 / alpha_x)) + dr.square(h.y * (1 / alpha_y))) / dr.square(h.z)
        value = dr.exp(-slope2) * dr.rsqrt(wo.z * wi.z) * (1 / (4 * np.pi * alpha_x * alpha_y))
    return [dr.select(dr.minimum(wo.z, wi.z) > 0, value, 0)]


def _integrate_ltc_polygon(rows: list[Any]) -> list[Any]:
    """Evaluates the textbook LTC polygon integral in Dr.Jit."""

    def integrate_edge(a: Any, b: Any) -> Any:
        cosine = dr.clip(dr.dot(a, b), -0.9999999, 0.9999999)
        return dr.acos(cosine) * dr.rsqrt(1 - cosine * cosine) * dr.cross(a, b).z

    m00, m02, m20, m22 = rows[MATRIX:CORNERS]
    quad = [_get_vector(rows, first) for first in range(CORNERS, CORNERS + 12, 3)]
    quad = [mi.Vector3f(m00 * v.x + m02 * v.z, v.y, m20 * v.x + m22 * v.z) for v in quad]
    quad = [dr.normalize(v) for v in quad]
    edges = list(zip(quad, quad[1:] + quad[:1], strict=True))
    exit_point = entry_point = mi.Vector3f(1, 0, 0)
    for a, b in edges:
        exit_point = dr.select((a.z > 0) & (b.z <= 0), a.z * b - b.z * a, exit_point)
        entry_point = dr.select((b.z > 0) & (a.z <= 0), b.z * a - a.z * b, entry_point)
    exit_point, entry_point = dr.normalize(exit_point), dr.normalize(entry_point)
    total = integrate_edge(exit_point, entry_point)
    for a, b in edges:
        clipped = integrate_edge(dr.select(a.z > 0, a, entry_point), dr.select(b.z > 0, b, exit_point))
        total += dr.select(dr.maximum(a.z, b.z) > 0, clipped, 0)
    return [abs(total) * (0.5 / np.pi)]


def _refract(eta: float, rows: list[Any]) -> list[Any]:
    _, cos_t, _, ratio = mi.fresnel(rows[WO + 2], eta)
    return list(dr.select(cos_t != 0, mi.refract(_get_vector(rows, WO), cos_t, ratio), 0))


def get_builtin_trace(kernel: Kernel) -> Trace | None:
    """Returns the trace of Mitsuba's own implementation, or None if it has none."""
    p = kernel.parameters
    match kernel.model, kernel.entry:
        case "lambert", entry:
            return _trace_plugin(entry, {"type": "diffuse", "reflectance": p[0]})
        case "rough_dielectric", entry:
            glass = {"distribution": "ggx", "alpha": p[0], "int_ior": p[1], "ext_ior": 1.0}
            return _trace_plugin(entry, {"type": "roughdielectric", **glass})
        case "coated_diffuse", entry:
            coat = {"diffuse_reflectance": float(p[0]), "int_ior": p[1], "ext_ior": 1.0}
            return _trace_plugin(entry, {"type": "plastic", "nonlinear": True, **coat})
        case "ggx" | "beckmann", _:
            return _trace_microfacet(kernel)
        case "dielectric", "fresnel":
            return lambda rows: [mi.fresnel(rows[WO + 2], p[0])[0]]
        case "dielectric", "refract":
            return lambda rows: _refract(p[0], rows)
        case "conductor", _:
            return lambda rows: [mi.fresnel_conductor(rows[WO + 2], mi.Complex2f(*p))]
    return None


def get_textbook_trace(kernel: Kernel) -> Trace | None:
    if kernel.name in ("blinn_phong_eval", "ward_eval"):
        return lambda rows: _evaluate_lobe(kernel, rows)
    return _integrate_ltc_polygon if kernel.model == "ltc" else None


class Launch:
    """A traced kernel, and the shortest time per item that it has taken."""

    def __init__(self, trace: Trace, kernel: Kernel) -> None:
        self._trace = trace
        self._inputs = [[mi.Float(row) for row in create_inputs(kernel, size)] for size in SIZES]
        self.outputs: Rows = np.array([row.numpy() for row in trace(self._inputs[0])])
        self.best = float("inf")

    def repeat(self) -> None:
        with dr.scoped_set_flag(dr.JitFlag.KernelHistory):
            for size, rows in zip(SIZES, self._inputs, strict=True):
                for _ in range(2):  # the first warms the cache
                    dr.eval(self._trace(rows))
                    dr.sync_thread()
                    (launch,) = dr.kernel_history([dr.KernelType.JIT])
                    self.best = min(self.best, launch["execution_time"] * 1e6 / size)


def time_chi_square_test(alpha: float) -> float:
    """Returns the CPU seconds of Mitsuba's test of its GGX sampler at one view, once compiled."""
    from mitsuba import chi2

    material = {"type": "roughconductor", "distribution": "ggx", "alpha": alpha}
    sample, pdf = chi2.BSDFAdapter("roughconductor", material, wi=[0.6, 0, 0.8])
    times = []
    for _ in range(3):
        start = time.process_time()
        if not chi2.ChiSquareTest(chi2.SphericalDomain(), sample, pdf, sample_dim=3).run(quiet=True):
            raise SystemExit("Mitsuba's sampler failed its own chi-square test")
        times.append(time.process_time() - start)
    return min(times)
