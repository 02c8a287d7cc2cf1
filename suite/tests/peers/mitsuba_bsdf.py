"""Entry points that call a Mitsuba 3 BSDF plugin. In Mitsuba, wi is the view and wo is the light."""

import drjit as dr
import mitsuba as mi
import numpy as np

mi.set_variant("llvm_ad_rgb")
dr.set_thread_count(1)
context = mi.BSDFContext()
bsdf = None


def load_bsdf(plugin, **properties):
    global bsdf
    bsdf = mi.load_dict({"type": plugin, **properties}, parallel=False)


def to_vectors(array):
    return mi.Vector3f(np.ascontiguousarray(array.T, np.float32))


def create_interaction(wo):
    interaction = dr.zeros(mi.SurfaceInteraction3f)
    interaction.wi = to_vectors(wo)
    return interaction


def sc_eval_cos(wo, wi):
    return bsdf.eval(context, create_interaction(wo), to_vectors(wi)).numpy().T


def sc_pdf(wo, wi):
    return bsdf.pdf(context, create_interaction(wo), to_vectors(wi)).numpy()


def sc_sample(wo, u):
    u = to_vectors(u)
    sample, weight = bsdf.sample(context, create_interaction(wo), u.z, mi.Point2f(u.x, u.y))
    # Mitsuba's integrators discard a sample whose weight is 0, regardless of its pdf.
    pdf = dr.select(dr.any(weight != 0), sample.pdf, 0)
    dr.eval(sample.wo, weight, pdf)
    return sample.wo.numpy().T, weight.numpy().T, pdf.numpy()
