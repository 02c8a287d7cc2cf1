"""Mitsuba 3's roughconductor BSDF as a subject."""

from mitsuba_bsdf import load_bsdf, sc_eval_cos, sc_pdf, sc_sample  # noqa: F401

# shadecheck: param alpha_u 0.02 1 log
# shadecheck: param alpha_v 0.02 1 log
# shadecheck: expect brdf_ggx_separable alpha_x=alpha_u alpha_y=alpha_v eta=0.2 k=3.9
alpha_u = alpha_v = 0.1


def sc_setup():
    load_bsdf("roughconductor", distribution="ggx", alpha_u=alpha_u, alpha_v=alpha_v, eta=0.2, k=3.9)
