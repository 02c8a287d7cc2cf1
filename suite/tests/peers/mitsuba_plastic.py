"""Mitsuba 3's roughplastic BSDF as a subject."""

from mitsuba_bsdf import load_bsdf, sc_eval_cos, sc_pdf, sc_sample  # noqa: F401

# shadecheck: param alpha 0.05 1 log
# shadecheck: param rho 0 1
# shadecheck: claim isotropic
alpha = rho = 0.5


def sc_setup():
    load_bsdf("roughplastic", distribution="ggx", alpha=alpha, diffuse_reflectance=rho, int_ior=1.5, ext_ior=1.0)
