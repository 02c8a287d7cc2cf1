"""Usage: make_measurement.py merl|rgb|spectral|full|half|quarter FILE [NODES]

Writes a known BRDF in one of the published file layouts. It shares no code with shadecheck.

merl: each cell holds its three indices, so that f = (half, difference, azimuth index) / 1000.
The others are RGL files. rgb and spectral are Lambert with albedo (0.2, 0.5, 0.8). full, half and
quarter are that times 1 + 0.2 sin^2(view azimuth), with views over that part of the circle.
"""

import struct
import sys

import numpy as np

kind, path = sys.argv[1:3]
NODES = int(sys.argv[3]) if sys.argv[3:] else 48
ALBEDO = np.array([0.2, 0.5, 0.8])


def merl():
    cells = np.indices((90, 90, 180)) / 1000
    scales = np.array([1, 1.15, 1.66]).reshape(3, 1, 1, 1) / 1500
    return struct.pack("<3i", 90, 90, 180) + (cells / scales).astype("<f8").tobytes()


def rgl_fields():
    span = {"full": 2, "half": 1, "quarter": 0.5}.get(kind, 0) * np.pi
    phi = np.linspace(-np.pi, span - np.pi, 1 + round(span / (np.pi / 4)))
    theta = np.linspace(0, np.pi / 2, 7)
    nodes = np.linspace(0, 1, NODES)
    # A density of 2x maps the uniform number s to x = sqrt(s), so theta_h = s pi / 2.
    half_theta, half_phi = nodes * np.pi / 2, (2 * nodes[:, None] - 1) * np.pi
    view_phi, view_theta = phi[:, None, None, None], theta[:, None, None]
    along = np.sin(view_theta) * np.sin(half_theta) * np.cos(half_phi - (view_phi if span else 0 * view_phi))
    cos_light = 2 * (along + np.cos(view_theta) * np.cos(half_theta)) * np.cos(half_theta) - np.cos(view_theta)
    grey = cos_light / np.pi * (1 + 0.2 * np.sin(view_phi) ** 2)
    wavelengths = np.arange(375, 800, 50)
    albedo = ALBEDO[np.clip((699 - wavelengths) // 100, 0, 2)] if kind == "spectral" else ALBEDO
    views = (len(phi), len(theta))
    fields = {
        "theta_i": theta,
        "phi_i": phi,
        "ndf": np.full((2, 2), 8.0),
        "sigma": np.full((2, 2), 2.0),
        "vndf": np.broadcast_to(nodes[:: NODES - 1], (*views, 2, 2)),
        "luminance": np.broadcast_to(1 + nodes * nodes[:, None], (*views, NODES, NODES)),
        "spectra" if kind == "spectral" else "rgb": grey[:, :, None] * albedo[:, None, None],
    }
    if kind == "spectral":
        fields["wavelengths"] = wavelengths
    fields = {name: values.astype("<f4") for name, values in fields.items()}
    return {"description": np.zeros(1, "u1"), "jacobian": np.ones(1, "u1"), **fields}


def tensor_file(fields):
    head, body = b"tensor_file\0\1\0" + struct.pack("<I", len(fields)), b""
    for name, values in fields.items():
        code = 1 if values.dtype == "u1" else 10
        head += struct.pack("<H", len(name)) + name.encode()
        head += struct.pack(f"<HBQ{values.ndim}Q", values.ndim, code, 1024 + len(body), *values.shape)
        body += values.tobytes()
    return head.ljust(1024, b"\0") + body


with open(path, "wb") as file:
    file.write(merl() if kind == "merl" else tensor_file(rgl_fields()))
