// Tests directions, solid angles, radiometry, photometry, lights and the lighting equation.
#include "suite/tests/integral_assertions.h"

TestSuite(reference_light, .timeout = SUITE_TIMEOUT_SECONDS);

Test(reference_light, direction_conversions_round_trip_at_poles) {
    const double thetas[] = {1e-12, 0.3, M_PI_2, 2.5, M_PI - 1e-9};
    for (size_t i = 0; i < G_N_ELEMENTS(thetas); i++) {
        double phi = 0.2 + 1.4 * (double)i;
        ref_vec3 w = ref_spherical(thetas[i], phi), test_direction = ref_spherical(1, 2);
        expect_near(ref_theta(w), thetas[i], 1e-15 * thetas[i]);
        expect_equal(ref_phi(w), phi);
        ref_frame frame = ref_frame_around(w);
        expect_equal_vectors(ref_cross(frame.x, frame.y), w);
        expect_equal_vectors(ref_to_local(&frame, w), REF_NORMAL);
        expect_equal_vectors(ref_to_world(&frame, ref_to_local(&frame, test_direction)),
                             test_direction);
    }
    cr_expect(ref_theta(REF_NORMAL) == 0 && ref_phi(ref_scale(-1, REF_NORMAL)) == 0);
}

Test(reference_light, reflection_is_involution_and_adds_pi_to_phi) {
    ref_vec3 w = ref_spherical(0.7, 1.1), m = ref_spherical(0.3, 4);
    expect_equal_vectors(ref_reflect(w, REF_NORMAL), ref_spherical(0.7, 1.1 + M_PI));
    expect_equal_vectors(ref_reflect(ref_reflect(w, m), m), w);
    expect_equal_vectors(ref_half_vector(w, ref_reflect(w, m)), m);
}

static double evaluate_clamped_cosine(ref_vec3 w, void *unused) {
    (void)unused;
    return fmax(0, w.z);
}

// A parallelogram, given by a corner and two edges, and a function of direction to integrate over
// it.
typedef struct {
    ref_vec3 corner, edge_a, edge_b;
    ref_spherical_function *f;
    void *context;
} parallelogram_t;

static double evaluate_on_parallelogram(double u, double v, void *context) {
    const parallelogram_t *patch = context;
    ref_vec3 x = ref_combine(1, patch->corner, 1, ref_combine(u, patch->edge_a, v, patch->edge_b));
    double solid_angle =
        fabs(ref_dot(x, ref_cross(patch->edge_a, patch->edge_b))) / pow(ref_length(x), 3);
    return patch->f(ref_normalize(x), patch->context) * solid_angle;
}

static double evaluate_on_triangle(double u, double v, void *context) {
    return evaluate_on_parallelogram(u, v * (1 - u), context) * (1 - u);
}

static ref_polygon get_polygon(const parallelogram_t *patch) {
    ref_vec3 second_vertex = ref_combine(1, patch->corner, 1, patch->edge_a);
    return (ref_polygon){4,
                         {patch->corner, second_vertex,
                          ref_combine(1, second_vertex, 1, patch->edge_b),
                          ref_combine(1, patch->corner, 1, patch->edge_b)}};
}

Test(reference_light, solid_angles_match_closed_form) {
    expect_equal(query_value("solid_angle_cone theta=%.17g", M_PI), 4 * M_PI);
    expect_integral(integrate_sphere(evaluate_unit_radiance, nullptr, REF_NORMAL), 4 * M_PI);
    expect_integral(integrate_sphere(evaluate_clamped_cosine, nullptr, REF_NORMAL), M_PI);
    parallelogram_t octant = {{1, 0, 0}, {-1, 1, 0}, {-1, 0, 1}, evaluate_unit_radiance};
    expect_equal(query_value("solid_angle_triangle x0=1 y0=0 z0=0 x1=0 y1=1 z1=0 x2=0 y2=0 z2=1"),
                 M_PI_2);
    expect_integral(integrate_unit_square(evaluate_on_triangle, &octant), M_PI_2);
    parallelogram_t face = {{-1, -1, 1}, {2, 0, 0}, {0, 2, 0}, evaluate_unit_radiance};
    expect_equal(query_value("solid_angle_rectangle x0=-1 x1=1 y0=-1 y1=1 z=1"), 2 * M_PI / 3);
    expect_integral(integrate_unit_square(evaluate_on_parallelogram, &face), 2 * M_PI / 3);
}

Test(reference_light, lambertian_emitter_flux_is_pi_l_a) {
    expect_equal(query_value("radiosity_lambertian radiance=3"), 3 * M_PI);
    expect_equal(query_value("flux_lambertian radiance=3 area=2"), 6 * M_PI);
    expect_equal(query_value("intensity_lambertian radiance=3 area=2 theta=1"), 6 * cos(1));
    ref_material intensity = bind_material("intensity_lambertian radiance=3 area=2 theta=0");
    expect_integral(integrate_parameter(intensity, 2, spherical_jacobian, KNOTS(0, M_PI_2, M_PI)),
                    6 * M_PI);
}

// If the radiance inside is n^2 times that outside, refraction plus reflection preserves both
// values.
Test(reference_light, radiance_over_n_squared_is_invariant) {
    double cos_t = ref_refract(ref_from_cosine(0.6, 0), REF_NORMAL, 1.5).z;
    expect_equal(query_value("radiance_refracted radiance=1 cos_i=0.6 eta=1.5") +
                     2.25 * ref_fresnel_dielectric(cos_t, 1.5),
                 2.25);
    expect_equal(query_value("radiance_refracted radiance=2.25 cos_i=%.17g eta=1.5", cos_t) +
                     ref_fresnel_dielectric(0.6, 1.5),
                 1);
}

static double evaluate_illuminant_a(double wavelength, void *unused) {
    (void)unused;
    // The CIE's definition of illuminant A.
    return pow(560 / wavelength, 5) / expm1(1.435e7 / (2848 * wavelength));
}

static double evaluate_luminous_illuminant_a(double wavelength, void *unused) {
    return evaluate_illuminant_a(wavelength, unused) * ref_luminous_efficacy(wavelength);
}

Test(reference_light, photometric_quantities_match_definitions) {
    const double air_ior = 1.00028;
    expect_near(query_value("luminous_efficacy wavelength=%.17g", 299792458 / 540e3 / air_ior), 683,
                0.005);
    expect_equal(query_value("flux_point intensity=1"), 4 * M_PI);
    expect_equal(query_value("irradiance_point intensity=1 distance=1 theta=0"), 1);
    double lumens = ref_photometric(evaluate_illuminant_a, nullptr).value;
    expect_near(lumens /
                    ref_integrate(evaluate_illuminant_a, nullptr, KNOTS(380, 780), 1e-10).value,
                156, 0.5);
    expect_mean(
        integrate_interval(evaluate_luminous_illuminant_a, nullptr, KNOTS(380, 780)).monte_carlo,
        lumens);
    expect_near(query_value("luminous_efficacy_blackbody kelvin=2856"), 156, 0.5);
    // Until 1979, the candela was defined by a black body at the freezing point of platinum: 60
    // cd/cm^2.
    expect_near(query_value("luminance_blackbody kelvin=2042"), 6e5, 0.02 * 6e5);
}

Test(reference_light, ambient_directional_point_and_spot_lights_match_closed_form) {
    expect_equal(query_value("irradiance_ambient radiance=2"), 2 * M_PI);
    expect_equal(query_value("irradiance_directional irradiance=4 theta=%.17g", M_PI / 3), 2);
    expect_equal(query_value("irradiance_directional irradiance=4 theta=2"), 0);
    expect_equal(query_value("irradiance_point intensity=8 distance=2 theta=%.17g", M_PI / 3), 1);
    double flux = 2 * M_PI * 5 * (1 - cos(0.6));
    expect_equal(query_value("flux_spot intensity=5 cutoff=0.6"), flux);
    ref_material spot =
        bind_material("irradiance_spot intensity=5 distance=1 theta=0 cutoff=0.6 off_axis=0");
    expect_integral(integrate_parameter(spot, 4, spherical_jacobian, KNOTS(0, 0.6, M_PI)), flux);
    // A sphere of radiance 1 has the intensity pi radius^2.
    expect_equal(1e6 * query_value("irradiance_sphere radius=0.001 distance=2 theta=1"),
                 query_value("irradiance_point intensity=%.17g distance=2 theta=1", M_PI));
}

// The light has radius 1 and distance 2, so its half-angle is pi / 6. On a ring about its axis, z =
// a + b cos(phi), and `v` parameterizes the arc above the horizon.
static double evaluate_on_sphere_light(double u, double v, void *context) {
    double theta = *(double *)context, angle = u * M_PI / 6;
    double a = cos(theta) * cos(angle), b = sin(theta) * sin(angle);
    double arc = a < b ? acos(-a / b) : M_PI;
    return (a + b * cos(v * arc)) * 2 * arc * sin(angle) * M_PI / 6;
}

// The disk has radius 1 and the center (0.5, 0, 1).
static double evaluate_on_disc_light(double r, double v, void *unused) {
    (void)unused;
    return polar_jacobian(r) / ref_square(ref_square(0.5 + r * cos(2 * M_PI * v)) +
                                          ref_square(r * sin(2 * M_PI * v)) + 1);
}

Test(reference_light, area_light_irradiance_matches_integral) {
    expect_integral(integrate_unit_square(evaluate_on_sphere_light, &(double){0.7}),
                    query_value("irradiance_sphere radius=1 distance=2 theta=0.7"));
    expect_integral(integrate_unit_square(evaluate_on_sphere_light, &(double){1.4}),
                    query_value("irradiance_sphere radius=1 distance=2 theta=1.4"));
    expect_integral(integrate_unit_square(evaluate_on_disc_light, nullptr),
                    query_value("irradiance_disc radius=1 height=1 offset=0.5"));
    parallelogram_t horizon_patch = {
        {1, -1, -0.5}, {0, 2, 0.2}, {-0.3, 0, 1.5}, evaluate_clamped_cosine};
    ref_polygon polygon = get_polygon(&horizon_patch);
    expect_integral(integrate_unit_square(evaluate_on_parallelogram, &horizon_patch),
                    ref_irradiance_polygon(&polygon));
    expect_equal(query_value("irradiance_polygon x0=-1 y0=-1 z0=0 x1=2 y1=-1 z1=0 x2=0 y2=2 z2=0"),
                 0);
}

static double evaluate_ltc_density(ref_vec3 w, void *inverse) {
    return ref_ltc_density(inverse, w);
}

Test(reference_light, ltc_polygon_matches_integral) {
    ref_matrix inverse = ref_inverse(&(ref_matrix){{{0.6, 0, 0.7}, {0, 0.5, 0}, {-0.4, 0, 0.8}}});
    parallelogram_t horizon_patch = {
        {1, -1, -1.5}, {0, 2, 0.2}, {-0.3, 0, 2.5}, evaluate_ltc_density, &inverse};
    ref_polygon polygon = get_polygon(&horizon_patch);
    expect_integral(integrate_unit_square(evaluate_on_parallelogram, &horizon_patch),
                    ref_ltc_polygon(&inverse, &polygon));
}

static double evaluate_gradient_sky(ref_vec3 w, void *unused) {
    (void)unused;
    return (1 + w.x) / 2;
}

Test(reference_light, lights_superpose_and_white_furnace_passes) {
    ref_material white_material = bind_material("brdf_lambert rho=1"),
                 glossy_material = bind_material("brdf_phong kd=0.3 ks=0.6 n=8");
    ref_vec3 wo = ref_spherical(0.8, 1);
    ref_point_light lights[] = {{{0, 0, 2}, 8}, {{-3, 0, 4}, 50}, {{0, 0, -1}, 9}};
    expect_equal(ref_lit_by_points(&white_material, wo, lights, 3), (2 + 1.6) / M_PI);
    expect_equal(ref_lit_by_points(&glossy_material, wo, lights, 2),
                 ref_lit_by_points(&glossy_material, wo, lights, 1) +
                     ref_lit_by_points(&glossy_material, wo, lights + 1, 1));
    expect_equal(query_value("radiance_point_lit kd=1 ks=0 n=1 intensity=8 distance=2 theta_i=0 "
                             "phi_i=0 theta_o=1 phi_o=0"),
                 2 / M_PI);
    expect_integral(integrate_albedo(white_material, wo), 1);
    cr_expect(is_within_quadrature_error(
        ref_lit_by_sky(&white_material, wo, evaluate_gradient_sky, nullptr, 1e-7), 0.5));
}

static double sample_furnace_walk(ref_random *random, void *wall) {
    return ref_furnace_walk(wall, REF_NORMAL, random);
}

Test(reference_light, closed_furnace_radiance_is_le_over_1_minus_rho) {
    ref_material wall = bind_material("brdf_lambert rho=0.8");
    expect_equal(query_value("radiance_furnace emission=1 rho=0.8"), 5);
    expect_mean(estimate_mean(sample_furnace_walk, &wall), 5);
    cr_expect(is_within_quadrature_error(
        ref_lit_by_sky(&wall, REF_NORMAL, evaluate_unit_radiance, nullptr, 1e-7), (5 - 1) / 5.0));
}

Test(reference_light, monte_carlo_error_scales_as_inverse_sqrt_n) {
    enum { RUN_COUNT = 300, SIZE_COUNT = 4 };
    ref_random random = create_random(2);
    double rms[SIZE_COUNT] = {};
    for (int size_index = 0, n = 8; size_index < SIZE_COUNT; size_index++, n *= 8) {
        for (int run = 0; run < RUN_COUNT; run++) {
            double sum = 0;
            for (int i = 0; i < n; i++)
                sum += 2 * M_PI * ref_cosine_power_sample(0, 0, ref_uniform(&random)).z;
            rms[size_index] = hypot(rms[size_index], (sum / n - M_PI) / sqrt(RUN_COUNT));
        }
        // One sample is uniform on [0, 2 pi]. The RMS of RUN_COUNT errors has the relative standard
        // error 1 / sqrt(2 RUN_COUNT).
        expect_near(rms[size_index] * sqrt(n) / (M_PI / sqrt(3)), 1,
                    MAX_STANDARD_ERRORS / sqrt(2 * RUN_COUNT));
    }
    expect_near(log(rms[SIZE_COUNT - 1] / rms[0]) / log(512), -0.5, 0.04);
}

Test(reference_light, material_parameters_vary_with_position_and_wavelength) {
    ref_material coated_material = bind_material("brdf_coated rho=0 eta=1");
    const ref_field fields[] = {{0, ref_bilinear, (double[]){0, 1, 0.5, 0.5}},
                                {1, ref_cauchy, (double[]){1.5, 0.01}}};
    ref_material green_material =
        ref_material_at(&coated_material, fields, 2, (ref_site){0.5, 0, 500});
    ref_material red_material =
        ref_material_at(&coated_material, fields, 2, (ref_site){0.25, 0.5, 625});
    expect_equal(evaluate_material(&green_material, REF_NORMAL, REF_NORMAL),
                 query_value("brdf_coated cos_i=1 cos_o=1 rho=0.5 eta=1.54"));
    expect_equal(evaluate_material(&red_material, REF_NORMAL, REF_NORMAL),
                 query_value("brdf_coated cos_i=1 cos_o=1 rho=0.375 eta=1.5256"));
    expect_equal(query_value("texture_bilinear u=0.25 v=1 t00=9 t10=9 t01=0 t11=2"), 0.5);
    expect_equal(query_value("eta_cauchy wavelength=500 a=1.5 b=0.01"), 1.54);
}

#define LIGHTING_ARGUMENTS "kd=0 ks=1 n=50 theta_i=0 phi_i=0 theta_o=0 phi_o=0"
#define DIVERGENT_NORMAL_ARGUMENTS                                                                 \
    "theta0=0.4 phi0=0 theta1=0.4 phi1=2.0943951023931953 theta2=0.4 phi2=4.1887902047863905"

Test(reference_light, only_phong_shading_resolves_interior_highlight) {
    const char *shading_modes[] = {"flat", "gouraud", "phong"};
    for (size_t i = 0; i < G_N_ELEMENTS(shading_modes); i++)
        expect_equal(
            query_value(
                "shading_%s kd=0.5 ks=0.5 n=3 theta_i=0.5 phi_i=0 theta_o=0 phi_o=0 b1=0.2 b2=0.3 "
                "theta0=0 phi0=0 theta1=0 phi1=0 theta2=0 phi2=0",
                shading_modes[i]),
            0.5 * cos(0.5) + 0.5 * pow(cos(0.5), 3));
    double centroid_weight = 1.0 / 3;
    expect_equal(query_value("shading_phong " LIGHTING_ARGUMENTS " " DIVERGENT_NORMAL_ARGUMENTS
                             " b1=%.17g b2=%.17g",
                             centroid_weight, centroid_weight),
                 1);
    expect_equal(query_value("shading_gouraud " LIGHTING_ARGUMENTS " " DIVERGENT_NORMAL_ARGUMENTS
                             " b1=%.17g b2=%.17g",
                             centroid_weight, centroid_weight),
                 pow(cos(0.8), 50));
    for (int i = 0; i <= 4; i++) {
        for (int j = 0; i + j <= 4; j++) {
            double radiance =
                query_value("shading_gouraud " LIGHTING_ARGUMENTS
                            " theta0=0.05 phi0=0 theta1=0.1 phi1=3 theta2=0.2 phi2=5 b1=%g b2=%g",
                            i / 4.0, j / 4.0);
            cr_expect(radiance <= pow(cos(0.1), 50) + 1e-13 &&
                      radiance >= pow(cos(0.4), 50) - 1e-13);
        }
    }
}
