"""An adapter: a few lines around your unchanged code. Unmodified, it is a Lambert surface.

The frame is local, with the normal along +Z. wo points to the viewer and wi to the light, both
away from the surface. Each is an array of shape (n, 3).
"""

import numpy as np

# Each parameter is a global, which shadecheck sweeps over its range.
# shadecheck: param albedo 0 1 default=0.8
# shadecheck: claim isotropic
albedo = 0.8


def sc_eval(wo: np.ndarray, wi: np.ndarray) -> np.ndarray:
    """The BRDF as (n, 3), or (n,) for gray. If yours includes the cosine, name this sc_eval_cos."""
    return np.where((wo[:, 2] > 0) & (wi[:, 2] > 0), albedo / np.pi, 0.0)


# The rest is for a BRDF with a sampler. Delete it if you have none.


def sc_pdf(wo: np.ndarray, wi: np.ndarray) -> np.ndarray:
    """The sampler's density per solid angle."""
    return np.where((wo[:, 2] > 0) & (wi[:, 2] > 0), wi[:, 2] / np.pi, 0.0)


def sc_sample(wo: np.ndarray, u: np.ndarray) -> tuple[np.ndarray, float, np.ndarray]:
    """Returns wi, the weight f cos / pdf, and the pdf (0 for no sample)."""
    radius, phi = np.sqrt(u[:, 0]), 2 * np.pi * u[:, 1]
    wi = np.stack([radius * np.cos(phi), radius * np.sin(phi), np.sqrt(1 - u[:, 0])], axis=1)
    return wi, albedo, sc_pdf(wo, wi)
