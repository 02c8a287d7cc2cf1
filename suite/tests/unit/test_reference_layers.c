// Tests subsurface scattering, layered materials, and distributions on the sphere.
#include "suite/tests/integral_assertions.h"

TestSuite(reference_layers, .timeout = SUITE_TIMEOUT_SECONDS);

#define MEDIUM_ARGUMENTS "sigma_a=0.1 sigma_s=1 eta=1.3"
#define RADIAL_KNOTS KNOTS(0, 1, 3, 8, 20, 120)

Test(reference_layers, dipole_profile_integrates_to_total_and_brdf) {
    expect_integral(integrate_parameter(bind_material("dipole_profile r=0 " MEDIUM_ARGUMENTS), 0,
                                        polar_jacobian, RADIAL_KNOTS),
                    query_value("dipole_total " MEDIUM_ARGUMENTS));
    expect_integral(integrate_parameter(
                        bind_material("bssrdf_dipole cos_i=0.3 cos_o=0.8 r=0 " MEDIUM_ARGUMENTS), 2,
                        polar_jacobian, RADIAL_KNOTS),
                    query_value("brdf_dipole cos_i=0.3 cos_o=0.8 " MEDIUM_ARGUMENTS));
    expect_equal(query_value("dipole_total sigma_a=0 sigma_s=2 eta=1.5"), 1);
}

Test(reference_layers, lossless_slab_conserves_energy) {
    const char *sides[] = {"reflectance", "transmittance"},
               *lossless_arguments = "thickness=3 sigma_a=0 sigma_s=1 eta=1.1";
    double sum = 0;
    for (int side = 0; side < 2; side++) {
        double total = query_value("multipole_%s %s", sides[side], lossless_arguments);
        expect_integral(integrate_parameter(bind_material("multipole_%s_profile r=0 %s",
                                                          sides[side], lossless_arguments),
                                            4, polar_jacobian, RADIAL_KNOTS),
                        total);
        sum += total;
    }
    expect_equal(sum, 1);
}

Test(reference_layers, slab_integrates_to_btdf_and_converges_to_dipole) {
    double fresnel_transmittance =
        (1 - ref_fresnel_dielectric(0.3, 1.3)) * (1 - ref_fresnel_dielectric(0.8, 1.3));
    expect_integral(
        integrate_parameter(
            bind_material("bssdf_multipole cos_i=0.3 cos_o=-0.8 r=0 thickness=2 " MEDIUM_ARGUMENTS),
            4, polar_jacobian, RADIAL_KNOTS),
        fresnel_transmittance / M_PI *
            query_value("multipole_transmittance thickness=2 " MEDIUM_ARGUMENTS));
    expect_equal(query_value("multipole_reflectance thickness=1e4 " MEDIUM_ARGUMENTS),
                 query_value("dipole_total " MEDIUM_ARGUMENTS));
    expect_equal(
        query_value("bssdf_multipole cos_i=0.3 cos_o=0.8 r=1 thickness=100 " MEDIUM_ARGUMENTS),
        query_value("bssrdf_dipole cos_i=0.3 cos_o=0.8 r=1 " MEDIUM_ARGUMENTS));
}

typedef struct {
    ref_layers layers;
    ref_vec3 wo, wi;
} layer_context_t;

static double sample_layered_value(ref_random *random, void *context) {
    const layer_context_t *stack = context;
    return ref_layers_eval(&stack->layers, stack->wo, stack->wi, random);
}

// Samples the fraction of light that leaves on the side of wi.
static double sample_layered_albedo(ref_random *random, void *context) {
    const layer_context_t *stack = context;
    ref_scatter scatter = ref_layers_sample(&stack->layers, stack->wo, random);
    return scatter.wi.z * stack->wi.z > 0 ? scatter.weight : 0;
}

static double sample_non_delta_albedo(ref_random *random, void *context) {
    const layer_context_t *stack = context;
    ref_scatter scatter = ref_layers_sample(&stack->layers, stack->wo, random);
    return scatter.wi.z * stack->wi.z > 0 && !scatter.delta ? scatter.weight : 0;
}

static double sample_cosine_weighted_value(ref_random *random, void *context) {
    const layer_context_t *stack = context;
    ref_vec3 u = ref_uniform3(random), wi = ref_cosine_power_sample(1, u.x, u.y);
    return M_PI * ref_layers_eval(&stack->layers, stack->wo,
                                  ref_scale(copysign(1, stack->wi.z), wi), random);
}

Test(reference_layers, random_walk_matches_smooth_coat_closed_form) {
    layer_context_t coat = {
        {bind_material("bsdf_glass eta=1.5"), bind_material("brdf_lambert rho=0.8")},
        ref_from_cosine(0.3, 0),
        ref_from_cosine(0.9, 1)};
    double albedo = query_value("albedo_coated cos_i=0.3 rho=0.8 eta=1.5");
    expect_mean(estimate_mean(sample_layered_value, &coat),
                query_value("brdf_coated cos_i=0.9 cos_o=0.3 rho=0.8 eta=1.5"));
    expect_mean(estimate_mean(sample_layered_albedo, &coat), albedo);
    expect_integral(integrate_albedo(bind_material("brdf_coated rho=0.8 eta=1.5"), coat.wo),
                    albedo - ref_fresnel_dielectric(0.3, 1.5));
    expect_equal(query_value("albedo_coated cos_i=0.3 rho=1 eta=1.5"), 1);
}

Test(reference_layers, clear_slab_reflectance_is_2f_over_1_plus_f) {
    layer_context_t slab = {
        {bind_material("bsdf_glass eta=2"), bind_material("bsdf_glass eta=0.5")},
        REF_NORMAL,
        REF_NORMAL};
    expect_equal(query_value("reflectance_slab cos_i=1 eta=2"), 0.2); // F = 1 / 9
    expect_mean(estimate_mean(sample_layered_albedo, &slab), 0.2);
    slab.wi.z = -1;
    expect_mean(estimate_mean(sample_layered_albedo, &slab), 0.8);
    slab.layers.optical_depth = log(2); // (1 - F)^2 t / (1 - F^2 t^2), at t = 1 / 2
    expect_mean(estimate_mean(sample_layered_albedo, &slab), 128.0 / 323);
}

static void expect_equal_means(ref_estimate a, ref_estimate b) {
    expect_mean(((ref_estimate){a.value, hypot(a.error, b.error)}), b.value);
}

Test(reference_layers, layered_sampling_matches_eval_and_is_reciprocal) {
    ref_vec3 wo = ref_spherical(1, 0), wi = ref_spherical(0.4, 2), wi_below = ref_spherical(2.5, 3);
    ref_material rough_interface = bind_material("bsdf_ggx alpha=0.4 eta=2"),
                 smooth_interface = bind_material("bsdf_glass eta=1.5");
    layer_context_t stacks[] = {
        {{rough_interface, bind_material("brdf_ggx_correlated alpha=0.3 r0=0.9"), 0.1}, wo, wi},
        {{rough_interface, bind_material("brdf_mirror r0=0.9")}, wo, wi},
        {{smooth_interface, bind_material("brdf_mixture kd=0.3 kg=0.1 ks=0.6 alpha=0.5")}, wo, wi},
        {{rough_interface, bind_material("bsdf_ggx alpha=0.5 eta=0.5")}, wo, wi_below},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(stacks); i++) {
        layer_context_t *stack = &stacks[i], reversed_stack = {stack->layers, stack->wi, stack->wo};
        expect_equal_means(estimate_mean(sample_cosine_weighted_value, stack),
                           estimate_mean(sample_non_delta_albedo, stack));
        expect_equal_means(estimate_mean(sample_layered_value, stack),
                           estimate_mean(sample_layered_value, &reversed_stack));
    }
}

Test(reference_layers, additive_coat_gains_energy) {
    ref_vec3 wo = ref_from_cosine(0.2, 0);
    double coat = query_value("albedo_ggx_separable theta=%.17g alpha=0.1 eta=1.5", ref_theta(wo));
    cr_expect_gt(coat + integrate_albedo(bind_material("brdf_lambert rho=1"), wo).quadrature.value,
                 1.2);
    ref_estimate layered_albedo = sample_albedo(
        bind_material("brdf_layered alpha=0.1 eta=1.5 rho=1 optical_depth=0 walks=1"), wo);
    cr_expect(layered_albedo.value > 0.8 &&
              layered_albedo.value + MAX_STANDARD_ERRORS * layered_albedo.error < 1);
}

// A cosine-power lobe, or the uniform sphere if `exponent` is negative, transformed by `matrix`.
typedef struct {
    double exponent;
    ref_matrix matrix;
    double min_z; // directions with a smaller z are excluded
} transformed_lobe_t;

static double evaluate_density(ref_vec3 w, void *context) {
    const transformed_lobe_t *lobe = context;
    ref_matrix inverse = ref_inverse(&lobe->matrix);
    ref_preimage preimage = ref_preimage_of(&inverse, w);
    double original_density = lobe->exponent < 0
                                  ? REF_UNIFORM_SPHERE_DENSITY
                                  : ref_cosine_power_density(lobe->exponent, preimage.original.z);
    return w.z >= lobe->min_z ? original_density * preimage.jacobian : 0;
}

static double sample_cap_indicator(ref_random *random, void *context) {
    const transformed_lobe_t *lobe = context;
    ref_vec3 u = ref_uniform3(random);
    ref_vec3 w = lobe->exponent < 0 ? ref_uniform_sphere_sample(u.x, u.y)
                                    : ref_cosine_power_sample(lobe->exponent, u.x, u.y);
    return ref_normalize(ref_transform(&lobe->matrix, w)).z >= lobe->min_z;
}

Test(reference_layers, transformed_distributions_are_normalized_and_match_samplers) {
    for (int n = -1; n <= 2; n++) {
        transformed_lobe_t identity_lobe = {n, {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, -2};
        transformed_lobe_t sheared_lobe = {n, {{{0.6, 0.1, 0.5}, {0, -0.8, 0.2}, {0, 0, 1}}}, -2};
        expect_integral(integrate_sphere(evaluate_density, &identity_lobe, REF_NORMAL), 1);
        expect_integral(integrate_sphere(evaluate_density, &sheared_lobe, REF_NORMAL), 1);
        identity_lobe.min_z = sheared_lobe.min_z = cos(0.7);
        double mass = n < 0 ? (1 - identity_lobe.min_z) / 2 : 1 - pow(identity_lobe.min_z, n + 1);
        expect_integral(integrate_sphere(evaluate_density, &identity_lobe, ref_spherical(0.7, 0)),
                        mass);
        expect_mean(estimate_mean(sample_cap_indicator, &identity_lobe), mass);
        expect_mean(estimate_mean(sample_cap_indicator, &sheared_lobe),
                    integrate_sphere(evaluate_density, &sheared_lobe, ref_spherical(0.7, 0))
                        .quadrature.value);
    }
}

#define STRETCH_ARGUMENTS "m00=2 m01=0 m02=0 m10=0 m11=3 m12=0 m20=0 m21=0 m22=1 theta=0 phi=0"

Test(reference_layers, stretch_transform_scales_density_at_pole) {
    expect_equal(query_value("density_uniform_sphere"), 1 / (4 * M_PI));
    expect_equal(query_value("density_transformed_sphere " STRETCH_ARGUMENTS), 1 / (24 * M_PI));
    expect_equal(query_value("density_transformed_cosine_power n=2 " STRETCH_ARGUMENTS),
                 1 / (4 * M_PI));
}

static const ref_matrix TILTED_MATRIX = {{{0.5, 0, -0.4}, {0, 0.4, 0}, {0.15, 0, 0.9}}};

static double evaluate_ltc_pdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    (void)p, (void)wo;
    ref_matrix inverse = ref_inverse(&TILTED_MATRIX);
    return ref_ltc_density(&inverse, wi);
}

static double evaluate_ltc_brdf(const double *p, ref_vec3 wo, ref_vec3 wi) {
    return evaluate_ltc_pdf(p, wo, wi) / fabs(wi.z);
}

static ref_vec3 sample_ltc_direction(const double *p, ref_vec3 wo, ref_vec3 u) {
    (void)p, (void)wo;
    return ref_ltc_sample(&TILTED_MATRIX, u.x, u.y);
}

static const ref_quantity LTC_QUANTITY = {
    .at = evaluate_ltc_brdf, .pdf = evaluate_ltc_pdf, .direction = sample_ltc_direction};

Test(reference_layers, ltc_is_normalized_and_invariant_to_matrix_scale) {
    expect_integral(integrate_albedo((ref_material){&LTC_QUANTITY}, REF_NORMAL), 1);
    ref_matrix scaled_matrix;
    for (size_t i = 0; i < G_N_ELEMENTS(TILTED_MATRIX.rows); i++)
        scaled_matrix.rows[i] = ref_scale(7, TILTED_MATRIX.rows[i]);
    ref_matrix inverse = ref_inverse(&scaled_matrix);
    ref_vec3 w = ref_spherical(0.6, 2.9);
    expect_equal(ref_ltc_density(&inverse, w), evaluate_ltc_pdf(nullptr, w, w));
}

Test(reference_layers, fit_recovers_known_ltc) {
    ref_ltc_fit fit = ref_fit_ltc(&(ref_material){&LTC_QUANTITY}, 0.5, 1);
    ref_matrix expected_inverse = ref_inverse(&TILTED_MATRIX);
    for (size_t i = 0; i < G_N_ELEMENTS(TILTED_MATRIX.rows); i++)
        expect_near(ref_length(ref_combine(1, fit.inverse.rows[i], -0.4, expected_inverse.rows[i])),
                    0, 1e-5);
    expect_near(fit.distance, 0, 1e-10);
    // At normal incidence, a narrow lobe is rotationally symmetric and about 2 alpha wide.
    expect_near(query_value("ltc_fit_ggx theta=0 alpha=0.01 row=0 column=0"), 1, 0.02);
    expect_near(query_value("ltc_fit_ggx theta=0 alpha=0.01 row=2 column=2"), 0.02, 0.001);
}
