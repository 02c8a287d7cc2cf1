"""Mitsuba 3's principled BSDF as a subject."""

from mitsuba_bsdf import load_bsdf, sc_eval_cos, sc_pdf, sc_sample  # noqa: F401

# shadecheck: param roughness 0.2 1
# shadecheck: param metallic 0 1 default=0
# shadecheck: param clearcoat 0 1 default=0
# shadecheck: param base_color 0.01 1 default=0.8
# shadecheck: claim isotropic
roughness = metallic = clearcoat = base_color = 0.5


def sc_setup():
    load_bsdf("principled", roughness=roughness, metallic=metallic, clearcoat=clearcoat, base_color=base_color)
