"""A NumPy port of ../faulty/ggx.c. It is correct unless the environment variable FAULT is set."""

import os

import numpy as np

# shadecheck: param alpha 0.001 1 log
# shadecheck: claim isotropic
alpha = 0.1

FAULT = os.environ.get("FAULT")
np.seterr(all="ignore")


def ndf(wo, wi):
    x, y, z = (wo + wi).T
    sin2, cos2 = x * x + y * y, z * z
    return (alpha * (sin2 + cos2) / (sin2 + alpha**2 * cos2)) ** 2 / np.pi


def smith(w, width):
    x, y, z = w.T
    return np.sqrt(width**2 * (x * x + y * y) + z * z)


def above(wo, wi, value):
    return np.where((wo[:, 2] > 0) & (wi[:, 2] > 0), value, 0)


def sc_eval(wo, wi):
    masking = wi[:, 2] * smith(wo, alpha) + wo[:, 2] * smith(wi, alpha)
    f = above(wo, wi, ndf(wo, wi) * 0.5 / masking)
    if FAULT == "ONE_WAY":
        f[wo[:, 2] > wi[:, 2]] *= 0.99
    if FAULT == "NAN_AT_NORMAL":
        f[(wo[:, 0] == 0) & (wo[:, 1] == 0)] = np.nan
    return f


def sc_pdf(wo, wi):
    scale = 0.5025 if FAULT == "LARGE_PDF" else 0.5
    return above(wo, wi, scale * ndf(wo, wi) / (wo[:, 2] + smith(wo, alpha)))


def sc_sample(wo, u):
    width = alpha * (1.005 if FAULT == "SAMPLER_ALPHA" else 1)
    x, y, z = (wo * [width, width, 1]).T / smith(wo, width)
    height, phi = (1 - u[:, 1]) * (1 + z), 2 * np.pi * u[:, 0]
    radius = np.sqrt(u[:, 1] * (height * (1 + z) + x * x + y * y))
    h = np.array([width * (x + radius * np.cos(phi)), width * (y + radius * np.sin(phi)), height])
    wi = (2 * (wo.T * h).sum(axis=0) / (h * h).sum(axis=0) * h - wo.T).T
    pdf = sc_pdf(wo, wi)
    weight = np.where(pdf > 0, sc_eval(wo, wi) * wi[:, 2] / pdf, 0)
    return wi, np.outer(weight, [1, 1, 1.005]) if FAULT == "HEAVY_WEIGHT" else weight, pdf
