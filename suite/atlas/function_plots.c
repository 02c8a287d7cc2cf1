// Plots Fresnel terms, spherical densities and a linearly transformed cosine (LTC).
#include "reference/reference.h"
#include "suite/atlas/reference_plots.h"

enum { CURVE_POINT_COUNT = 361, HEATMAP_AZIMUTH_COUNT = 73, HEATMAP_ANGLE_COUNT = 46 };

#define RADIANS_PER_DEGREE (M_PI / 180)
constexpr double GLASS_IOR = 1.5;
constexpr double LTC_ALPHA = 0.3;
#define LTC_VIEW_ANGLE (50 * RADIANS_PER_DEGREE)
#define LTC_SUBTITLE "GGX at alpha = 0.3, view 50°"

// A function of an angle in radians.
typedef double angle_function_t(double angle, const void *context);

static void add_function_curve(plot_t *plot, plot_curve_t curve, angle_function_t *function,
                               const void *context) {
    double x[CURVE_POINT_COUNT], y[CURVE_POINT_COUNT];
    for (size_t i = 0; i < CURVE_POINT_COUNT; i++) {
        x[i] = plot_axis_get_coordinate(&plot->x, i, CURVE_POINT_COUNT);
        y[i] = function(x[i] * RADIANS_PER_DEGREE, context);
    }
    plot_add_curve(plot,
                   (plot_curve_t){curve.label, curve.style, curve.color, CURVE_POINT_COUNT, x, y});
}

static plot_t *add_plot(GPtrArray *plots, plot_t *plot) {
    g_ptr_array_add(plots, plot);
    return plot;
}

// `eta` is the refractive index of the transmitted side divided by that of the incident side.
static double eval_exact_fresnel(double angle, const void *eta) {
    return ref_fresnel_dielectric(cos(angle), *(const double *)eta);
}

static double eval_schlick(double angle, const void *eta) {
    return ref_schlick(cos(angle), ref_fresnel_r0(*(const double *)eta));
}

static double eval_schlick_refracted(double angle, const void *eta) {
    double sin_refracted = sin(angle) / *(const double *)eta;
    return sin_refracted < 1 ? eval_schlick(asin(sin_refracted), eta) : 1;
}

void atlas_add_fresnel_plots(GPtrArray *plots) {
    plot_axis_t x_axis = {"angle of incidence (degrees)", false, 0, 90},
                y_axis = {"share of the power reflected"};
    plot_t *outside_plot =
        add_plot(plots, plot_create("fresnel-outside", "Schlick against exact Fresnel",
                                    "from air; Schlick is dashed", x_axis, y_axis));
    static const struct {
        const char *name;
        double eta;
    } MEDIA[] = {{"water, 1.33", 1.33}, {"glass, 1.5", GLASS_IOR}, {"diamond, 2.42", 2.42}};
    for (unsigned i = 0; i < G_N_ELEMENTS(MEDIA); i++) {
        add_function_curve(outside_plot, (plot_curve_t){MEDIA[i].name, PLOT_LINE, i + 1},
                           eval_exact_fresnel, &MEDIA[i].eta);
        add_function_curve(outside_plot, (plot_curve_t){nullptr, PLOT_DASHED, i + 1}, eval_schlick,
                           &MEDIA[i].eta);
    }
    plot_t *inside_plot =
        add_plot(plots, plot_create("fresnel-inside", "Total internal reflection",
                                    "from inside glass of index 1.5", x_axis, y_axis));
    const double eta = 1 / GLASS_IOR;
    add_function_curve(inside_plot, (plot_curve_t){"exact"}, eval_exact_fresnel, &eta);
    add_function_curve(inside_plot, (plot_curve_t){"Schlick of the refracted angle", PLOT_DASHED},
                       eval_schlick_refracted, &eta);
    add_function_curve(inside_plot, (plot_curve_t){"Schlick of the inside angle", PLOT_DASHED},
                       eval_schlick, &eta);
    plot_add_marker(inside_plot, "critical angle", asin(eta) / RADIANS_PER_DEGREE, 1);
}

static double eval_uniform_sphere(double angle, const void *context) {
    (void)angle, (void)context;
    return REF_UNIFORM_SPHERE_DENSITY;
}

static double eval_cosine_power(double angle, const void *exponent) {
    return ref_cosine_power_density(*(const double *)exponent, cos(angle));
}

typedef struct {
    ref_material material;
    double albedo;
    ref_ltc_fit fit;
} fitted_lobe_t;

static double eval_lobe(const fitted_lobe_t *lobe, ref_vec3 wi) {
    const ref_material *ggx = &lobe->material;
    return ggx->model->at(ggx->p, ref_spherical(LTC_VIEW_ANGLE, 0), wi) * wi.z / lobe->albedo;
}

static double eval_lobe_slice(double angle, const void *context) {
    return eval_lobe(context, ref_spherical(angle, M_PI));
}

static double eval_ltc_slice(double angle, const void *context) {
    return ref_ltc_density(&((const fitted_lobe_t *)context)->fit.inverse,
                           ref_spherical(angle, M_PI));
}

static plot_t *build_ltc_error_plot(const fitted_lobe_t *lobe) {
    plot_t *plot = plot_create("ltc-error", "The LTC's error", LTC_SUBTITLE,
                               (plot_axis_t){"light azimuth φi − φo (degrees)", false, 0, 360},
                               (plot_axis_t){"light angle θi (degrees)", false, 0, 90});
    double errors[HEATMAP_ANGLE_COUNT * HEATMAP_AZIMUTH_COUNT];
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++) {
        ref_vec3 wi = ref_spherical(
            plot_axis_get_coordinate(&plot->y, i / HEATMAP_AZIMUTH_COUNT, HEATMAP_ANGLE_COUNT) *
                RADIANS_PER_DEGREE,
            plot_axis_get_coordinate(&plot->x, i % HEATMAP_AZIMUTH_COUNT, HEATMAP_AZIMUTH_COUNT) *
                RADIANS_PER_DEGREE);
        errors[i] = ref_ltc_density(&lobe->fit.inverse, wi) - eval_lobe(lobe, wi);
    }
    plot_set_heatmap(
        plot,
        (plot_heatmap_t){
            {"LTC − lobe (1/sr)"}, true, 0, HEATMAP_AZIMUTH_COUNT, HEATMAP_ANGLE_COUNT, errors});
    return plot;
}

void atlas_add_distribution_plots(GPtrArray *plots) {
    plot_axis_t angle_axis = {"polar angle (spokes every 30°)", false, -180, 180},
                density_axis = {"density (1/sr)"};
    plot_t *density_plot = add_plot(plots, plot_create("distributions", "Densities on the sphere",
                                                       nullptr, angle_axis, density_axis));
    add_function_curve(density_plot, (plot_curve_t){"uniform sphere"}, eval_uniform_sphere,
                       nullptr);
    const char *const names[] = {"uniform hemisphere", "clamped cosine", "its square"};
    for (size_t n = 0; n < G_N_ELEMENTS(names); n++)
        add_function_curve(density_plot, (plot_curve_t){names[n]}, eval_cosine_power,
                           &(double){(double)n});

    fitted_lobe_t ggx = {atlas_make_ggx(LTC_ALPHA)};
    ref_error error;
    if (!ref_query(REF(albedo_ggx_correlated), 2, (const char *[]){"theta", "alpha"},
                   (double[]){LTC_VIEW_ANGLE, LTC_ALPHA}, &ggx.albedo, &error))
        g_error("%s", error.text);
    ggx.fit = ref_fit_ltc(&ggx.material, LTC_VIEW_ANGLE, ggx.albedo);
    angle_axis = (plot_axis_t){angle_axis.label, false, -90, 90};
    plot_t *slice_plot = add_plot(plots, plot_create("ltc", "A linearly transformed cosine",
                                                     LTC_SUBTITLE, angle_axis, density_axis));
    add_function_curve(slice_plot, (plot_curve_t){"f cos θi / albedo"}, eval_lobe_slice, &ggx);
    add_function_curve(slice_plot, (plot_curve_t){"its LTC", PLOT_DASHED}, eval_ltc_slice, &ggx);
    density_plot->is_polar = slice_plot->is_polar = true;
    g_ptr_array_add(plots, build_ltc_error_plot(&ggx));
}
