"""Mitsuba 3's diffuse BSDF as a subject."""

from mitsuba_bsdf import load_bsdf, sc_eval_cos, sc_pdf, sc_sample  # noqa: F401

# shadecheck: param rho 0.01 1
# shadecheck: claim isotropic
# shadecheck: expect brdf_lambert rho=rho
rho = 0.5


def sc_setup():
    load_bsdf("diffuse", reflectance=rho)
