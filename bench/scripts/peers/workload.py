"""The workload: the kernels, their parameters, and the inputs that all implementations share."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Rows: TypeAlias = NDArray[np.float32]

ITEM_COUNT = 4096
# Rows of the inputs: wo, then wi or u, then an LTC's matrix and the corners of its quad.
WO, ARG, MATRIX, CORNERS = 0, 3, 6, 10
# Rows of the outputs. A kernel with a single output, including a pdf kernel, writes the first row.
VALUE, PDF, DIRECTION, OUTPUT_ROWS = 0, 1, 2, 5


@dataclass(frozen=True)
class Kernel:
    model: str
    entry: str
    parameters: tuple[float, ...]
    sharp_parameters: tuple[float, ...]  # parameters at which most values underflow
    loads: int
    stores: int

    @property
    def name(self) -> str:
        return f"{self.model}_{self.entry}"

    @property
    def is_two_sided(self) -> bool:
        return "dielectric" in self.model


def _create_bsdf_kernels(
    model: str,
    default_parameters: tuple[float, ...],
    sharp_parameters: tuple[float, ...] = (),
    loads: tuple[int, int] = (6, 5),
) -> list[Kernel]:
    return [
        Kernel(model, "eval", default_parameters, sharp_parameters or default_parameters, loads[0], 1),
        Kernel(model, "pdf", default_parameters, sharp_parameters or default_parameters, loads[0], 1),
        Kernel(model, "sample", default_parameters, sharp_parameters or default_parameters, loads[1], 5),
    ]


KERNELS = [
    *_create_bsdf_kernels("lambert", (0.8,), loads=(2, 3)),
    *_create_bsdf_kernels("phong", (0.25, 0.25, 20), (0, 0.5, 1e4), loads=(6, 6)),
    *_create_bsdf_kernels("blinn_phong", (20,), (1e4,)),
    *_create_bsdf_kernels("ward", (0.3, 0.2), (0.001, 0.001)),
    *_create_bsdf_kernels("ward_duer", (0.3, 0.2), (0.001, 0.001)),
    *_create_bsdf_kernels("ward_gmd", (0.3, 0.2), (0.001, 0.001)),
    *_create_bsdf_kernels("cook_torrance", (0.3, 1.5, 3), (0.001, 1.5, 3)),
    *_create_bsdf_kernels("beckmann", (0.3, 0.2, 0.04), (0.001, 0.001, 0)),
    *_create_bsdf_kernels("ggx", (0.3, 0.2, 0.04), (0.001, 0.001, 0)),
    *_create_bsdf_kernels("rough_dielectric", (0.3, 1.5), (0.001, 1.5), loads=(6, 6)),
    # Only over a white base does Mitsuba choose between the lobes as we do.
    *_create_bsdf_kernels("coated_diffuse", (1, 1.5), loads=(2, 6)),
    Kernel("dielectric", "fresnel", (1.5,), (1.5,), 1, 1),
    Kernel("dielectric", "refract", (1.5,), (1.5,), 3, 3),
    Kernel("conductor", "fresnel", (1.1, 2.5), (1.1, 2.5), 1, 1),
    Kernel("schlick", "fresnel", (0.04,), (0,), 1, 1),
    Kernel("ltc", "polygon", (), (), 16, 1),
]


def allocate_rows(rows: int, count: int, skew: int = 0) -> Rows:
    """Returns aligned rows whose page offsets increase by five cache lines, to avoid aliasing."""
    stride = count + 80
    block = np.zeros(rows * stride + 2048, np.float32)
    start = -block.ctypes.data // 4 % 1024 + 16 * skew
    return block[start : start + rows * stride].reshape(rows, stride)[:, :count]


def _sample_directions(random: np.random.Generator, min_z: float) -> NDArray[np.float64]:
    z, phi = random.uniform(min_z, 1, ITEM_COUNT), random.uniform(0, 2 * np.pi, ITEM_COUNT)
    radius = np.sqrt(1 - z * z)
    return np.stack([radius * np.cos(phi), radius * np.sin(phi), z])


def _sample_ltc_inputs(random: np.random.Generator) -> NDArray[np.float64]:
    """Returns random LTC matrices and square lights; about a third cross the lobe's horizon."""
    width, tilt = random.uniform(0.1, 1, ITEM_COUNT), random.uniform(0, 1, ITEM_COUNT)
    matrix = np.stack([np.cos(tilt), np.sin(tilt), -width * np.sin(tilt), width * np.cos(tilt)])
    center = _sample_directions(random, 0)
    across = np.cross(center, _sample_directions(random, -1), axis=0)
    across *= random.uniform(0.2, 1, ITEM_COUNT) / np.linalg.norm(across, axis=0)
    along = np.cross(center, across, axis=0)
    return np.vstack([matrix, center + across, center + along, center - across, center - along])


def create_inputs(kernel: Kernel, count: int = ITEM_COUNT) -> Rows:
    """Returns the same ITEM_COUNT inputs on every call, repeated to fill `count` items."""
    random = np.random.default_rng(1)
    min_z = -1 if kernel.is_two_sided else 0.02
    parts = [_sample_directions(random, min_z)]
    is_sampler = kernel.entry == "sample"
    parts.append(random.random((3, ITEM_COUNT), np.float32) if is_sampler else _sample_directions(random, min_z))
    if kernel.model == "ltc":
        parts.append(_sample_ltc_inputs(random))
    items = np.vstack(parts)
    rows = allocate_rows(len(items), count)
    rows[:] = np.tile(items.astype(np.float32), count // ITEM_COUNT)
    return rows


def create_denormal_inputs(kernel: Kernel) -> Rows:
    """Returns inputs of which a third are denormal or have a denormal square."""
    rows = create_inputs(kernel)
    rows *= np.random.default_rng(2).choice([1e-40, 1e-20, 1, 1, 1, 1], rows.shape)
    return rows
