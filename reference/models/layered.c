// A layered BSDF: any two interfaces with an absorbing medium between them, evaluated by the
// position-free random walks of Guo, Hasan and Zhao 2018.
#include "reference/fresnel.h"
#include "reference/lobes.h"
#include "reference/material.h"

// The maximum length of a walk. Only a ray that is trapped without absorption reaches it.
enum { MAX_BOUNCES = 10000 };

// A ray that is about to hit an interface.
typedef struct {
    const ref_material *interface; // NULL once the ray has left the layers, in the direction w
    ref_vec3 w;                    // points back along the ray
    double weight;
    double pdf; // of the last scattering event; 0 for a delta lobe, or before the first event
} layer_ray;

static layer_ray make_incident_ray(const ref_layers *layers, ref_vec3 w) {
    return (layer_ray){w.z > 0 ? &layers->top : &layers->bottom, w, 1, 0};
}

// Scatters `ray` at its interface. Returns false if the ray is absorbed. A walk from the viewer
// carries radiance. A walk from the light (`is_power`) carries power, which refraction does not
// scale by n^2.
static bool scatter_ray(const ref_layers *layers, layer_ray *ray, bool is_power,
                        ref_random *random) {
    const ref_material *interface = ray->interface;
    ref_scatter sample = ref_sample(interface->model, interface->p, ray->w, ref_uniform3(random));
    if (sample.pdf == 0 || sample.wi.z == 0)
        return false;
    ray->weight *= sample.weight;
    if (is_power)
        ray->weight /= ref_compression(ray->w, sample.wi, ref_material_eta(interface));
    ray->pdf = sample.delta ? 0 : sample.pdf;
    if ((interface == &layers->top) == (sample.wi.z > 0)) {
        *ray = (layer_ray){nullptr, sample.wi, ray->weight, ray->pdf};
        return true;
    }
    ray->interface = interface == &layers->top ? &layers->bottom : &layers->top;
    ray->w = ref_scale(-1, sample.wi);
    ray->weight *= exp(-layers->optical_depth / fabs(sample.wi.z));
    return ref_survives(&ray->weight, random);
}

ref_scatter ref_layers_sample(const ref_layers *layers, ref_vec3 wo, ref_random *random) {
    layer_ray view_ray = make_incident_ray(layers, wo);
    bool is_delta = true;
    for (int i = 0; i < MAX_BOUNCES && scatter_ray(layers, &view_ray, false, random); i++) {
        is_delta = is_delta && view_ray.pdf == 0;
        if (!view_ray.interface)
            return (ref_scatter){view_ray.w, view_ray.weight, 1, is_delta};
    }
    return (ref_scatter){};
}

// The light subpath ends at its first non-delta lobe. The segment before the last non-delta lobe of
// a path can therefore be sampled from either end, and the balance heuristic weights the two
// strategies.
static double connect_subpaths(const layer_ray *view_ray, const layer_ray *light_ray) {
    const ref_material *interface = view_ray->interface;
    double mis_weight = 1;
    if (light_ray->pdf > 0)
        mis_weight = ref_share(light_ray->pdf,
                               interface->model->pdf(interface->p, view_ray->w, light_ray->w));
    else if (view_ray->pdf > 0)
        mis_weight = ref_share(view_ray->pdf,
                               interface->model->pdf(interface->p, light_ray->w, view_ray->w));
    return mis_weight * view_ray->weight *
           interface->model->at(interface->p, view_ray->w, light_ray->w) * light_ray->weight;
}

static double trace_view_subpath(const ref_layers *layers, ref_vec3 wo, const layer_ray *light_ray,
                                 ref_random *random) {
    layer_ray view_ray = make_incident_ray(layers, wo);
    double sum = 0;
    for (int i = 0; i < MAX_BOUNCES && view_ray.interface; i++) {
        if (view_ray.interface == light_ray->interface)
            sum += connect_subpaths(&view_ray, light_ray);
        if (!scatter_ray(layers, &view_ray, false, random))
            break;
    }
    return sum;
}

double ref_layers_eval(const ref_layers *layers, ref_vec3 wo, ref_vec3 wi, ref_random *random) {
    layer_ray light_ray = make_incident_ray(layers, wi);
    double sum = 0;
    for (int i = 0; i < MAX_BOUNCES && light_ray.interface; i++) {
        sum += trace_view_subpath(layers, wo, &light_ray, random);
        if (light_ray.pdf > 0 || !scatter_ray(layers, &light_ray, true, random))
            break;
    }
    return sum;
}

// ---- brdf_layered: a rough coat over a Lambertian base ----

enum { ALPHA, ETA, RHO, OPTICAL_DEPTH, WALK_COUNT };

static ref_layers make_layers(const double *p) {
    return (ref_layers){ref_make_rough_dielectric_material(p[ALPHA], p[ETA]),
                        ref_make_lambert_material(p[RHO]), p[OPTICAL_DEPTH]};
}

static double eval_brdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    if (!ref_both_above(wo, wi))
        return 0;
    ref_layers layers = make_layers(p);
    ref_random random = ref_random_seeded(wo, wi);
    int walk_count = (int)p[WALK_COUNT];
    double sum = 0;
    for (int i = 0; i < walk_count; i++)
        sum += ref_layers_eval(&layers, wo, wi, &random);
    return sum / walk_count;
}

// Approximates the pdf of the walk, which is sufficient for multiple importance sampling.
static double eval_layers_pdf(const ref_material *coat, const double *p, ref_vec3 wo, ref_vec3 wi) {
    if (!ref_both_above(wo, wi))
        return 0;
    return coat->model->pdf(coat->p, wo, wi) +
           (1 - ref_fresnel_dielectric(wo.z, p[ETA])) * ref_cosine_pdf(p, wo, wi);
}

static double eval_approximate_pdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    ref_material coat = ref_make_rough_dielectric_material(p[ALPHA], p[ETA]);
    return eval_layers_pdf(&coat, p, wo, wi);
}

static ref_scatter sample_brdf(const double *p, ref_vec3 wo, ref_vec3 u) {
    ref_layers layers = make_layers(p);
    ref_random random = ref_random_seeded(wo, u);
    ref_scatter sample = ref_layers_sample(&layers, wo, &random);
    sample.pdf = eval_layers_pdf(&layers.top, p, wo, sample.wi);
    return sample.pdf > 0 ? sample : (ref_scatter){};
}

REF_DECLARE(brdf_layered, "Lambert under a rough, absorbing coat; the mean of some random walks",
            "1/sr", "Guo, Hasan and Zhao 2018", REF_BRDF,
            REF_PLAUSIBLE | REF_ISOTROPIC | REF_STOCHASTIC,
            .parameters = {REF_PARAMETER("alpha", 1e-6, 100, 0.1, 1, 0.3, .log = true),
                           REF_PARAMETER("eta", 1.01, 4, 1.2, 2, 1.5), REF_RHO,
                           REF_PARAMETER("optical_depth", 0, 100, 0, 1, 0.1),
                           REF_PARAMETER("walks", 1, 1e4, 1, 1, 1, .whole = true)},
            .at = eval_brdf, .pdf = eval_approximate_pdf, .scatter = sample_brdf);

// Sums the series F + (1 - F)^2 F (1 + F^2 + F^4 + ...).
static double eval_slab_reflectance(const double *p) {
    double f = ref_fresnel_dielectric(p[0], p[1]);
    return 2 * f / (1 + f);
}

REF_DECLARE(reflectance_slab, "of a clear slab, with the two polarizations mixed at each bounce",
            "1", "Fresnel's equations and a geometric series",
            .parameters = {REF_FRACTION("cos_i", 1), REF_ETA}, .value = eval_slab_reflectance);
