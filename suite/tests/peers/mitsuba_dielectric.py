"""Mitsuba 3's roughdielectric BSDF as a subject."""

from mitsuba_bsdf import load_bsdf, sc_eval_cos, sc_pdf, sc_sample  # noqa: F401

# shadecheck: param alpha 0.05 1 log
# shadecheck: claim isotropic
# shadecheck: transmits eta=1.5
# shadecheck: expect brdf_ggx_separable alpha=alpha eta=1.5 where cos_o > 0 and cos_i > 0
# shadecheck: expect btdf_ggx alpha=alpha eta=1.5
alpha = 0.1


def sc_setup():
    load_bsdf("roughdielectric", distribution="ggx", alpha=alpha, int_ior=1.5, ext_ior=1.0)
