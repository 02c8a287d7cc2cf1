// Tests the verdicts on reference models as subjects, and on errors that are common in course
// notes.
#include "suite/tests/integral_assertions.h"

TestSuite(reference_verdicts, .timeout = SUITE_TIMEOUT_SECONDS);

#define BRDF_SUBJECT_PATH "suite/tests/reference/subjects/notes_brdf.c"
#define FRESNEL_SUBJECT_PATH "suite/tests/reference/subjects/notes_fresnel.c"

// Expects `check_id` to have `expected_status`, and returns the worst value of that check.
static double expect_verdict(const char *arguments, const char *check_id,
                             const char *expected_status) {
    g_auto(command_result_t) run =
        run_shell("shadecheck check %s --only %s --effort quick --json -", arguments, check_id);
    cr_expect_str_eq(get_check_status(&run, check_id), expected_status, "%s: %s is %s", arguments,
                     check_id, get_check_status(&run, check_id));
    return get_worst_value(&run, check_id);
}

Test(reference_verdicts, verdicts_match_declared_properties) {
    const ref_quantity *quantity;
    for (size_t i = 0; (quantity = ref_quantity_number(i)); i++) {
        if (!quantity->pdf)
            continue;
        g_autoptr(GString) arguments = g_string_new(quantity->name);
        for (const ref_parameter *const *p = quantity->parameters; *p; p++)
            if (!(*p)->optional)
                g_string_append_printf(arguments, " --set %s=%g", (*p)->name, (*p)->preset);
        expect_verdict(arguments->str, "reciprocity",
                       quantity->properties & REF_RECIPROCAL ? "pass" : "fail");
        // Integrating a noisy model is slow. test_reference_layers.c tests its albedo.
        if (quantity->properties & REF_STOCHASTIC)
            continue;
        expect_verdict(arguments->str, "energy-gain",
                       quantity->properties & REF_CONSERVING ? "pass" : "fail");
    }
}

// The albedo of brdf_ward grows as 1 / sqrt(cos_o), and exceeds 1 only beyond 89 degrees.
Test(reference_verdicts, ward_gains_energy_at_the_horizon) {
    expect_verdict("brdf_ward", "energy-gain", "fail");
    expect_verdict("ward", "energy-gain", "allowed");
}

Test(reference_verdicts, energy_gain_fails_only_above_albedo_1) {
    expect_verdict("brdf_lambert --set rho=0.5", "energy-gain", "pass");
    expect_near(expect_verdict("brdf_phong --set kd=0.7 --set ks=0.5", "energy-gain", "fail"), 0.2,
                1e-3);
}

Test(reference_verdicts, brdf_faults_fail) {
    g_auto(command_result_t) correct_run =
        run_shell("shadecheck check " BRDF_SUBJECT_PATH " --effort quick");
    expect_exit_status(correct_run, 0);
    expect_verdict(BRDF_SUBJECT_PATH " --set mistake=1", "reciprocity", "fail");
    expect_verdict(BRDF_SUBJECT_PATH " --set mistake=2", "non-negative", "fail");
    expect_near(
        expect_verdict(BRDF_SUBJECT_PATH " --set mistake=3 --set kd=1", "energy-gain", "fail"),
        M_PI - 1, 1e-3);
    expect_verdict(BRDF_SUBJECT_PATH " --set mistake=4", "sample-density", "fail");
    expect_near(expect_verdict(BRDF_SUBJECT_PATH " --set mistake=5", "energy-gain", "fail"), 0.075,
                1e-3);
}

Test(reference_verdicts, reference_check_detects_wrong_model_and_normalization) {
    expect_verdict(BRDF_SUBJECT_PATH " --declare 'expect brdf_blinn_phong n=10'", "reference",
                   "pass");
    expect_verdict(BRDF_SUBJECT_PATH " --declare 'expect brdf_phong kd=0 ks=1 n=10'", "reference",
                   "fail");
    // A factor 1 / pi in place of 1 / 4 would make the subject 4 / pi times its reference model.
    const char *cook_torrance = "brdf_cook_torrance --declare 'expect brdf_cook_torrance "
                                "alpha=alpha eta=eta scale=0.785398'";
    expect_near(expect_verdict(cook_torrance, "reference", "fail"), 1 - M_PI / 4, 1e-3);
}

Test(reference_verdicts, fresnel_faults_fail) {
    g_auto(command_result_t) correct_run =
        run_shell("shadecheck check " FRESNEL_SUBJECT_PATH " --effort quick");
    expect_exit_status(correct_run, 0);
    expect_verdict(FRESNEL_SUBJECT_PATH " --set mistake=1", "reference", "fail");
    expect_verdict(FRESNEL_SUBJECT_PATH " --set mistake=2", "fresnel", "fail");
    expect_verdict(FRESNEL_SUBJECT_PATH " --set mistake=3", "fresnel", "fail");
    expect_near(ref_schlick(M_SQRT1_2, 0.04), 0.042, 1e-4);
    expect_equal(ref_fresnel_dielectric(-M_SQRT1_2, 1.5), 1);
}

static double evaluate_late_clamped_square(ref_vec3 w, void *unused) {
    (void)unused;
    return 3 / (2 * M_PI) * fmax(0, w.z * w.z);
}

static double evaluate_lambert_without_cosine(ref_vec3 wi, void *wo) {
    return REF(brdf_lambert)->at(&(double){1}, *(ref_vec3 *)wo, wi);
}

static double evaluate_lambert_with_wi_dot_wo(ref_vec3 wi, void *wo) {
    return evaluate_lambert_without_cosine(wi, wo) * ref_dot(wi, *(ref_vec3 *)wo);
}

// The correct form of each integrand integrates to 1.
Test(reference_verdicts, faulty_integrands_do_not_integrate_to_1) {
    ref_vec3 wo = ref_spherical(1, 0);
    integral_estimates_t estimates[] = {integrate_sphere(evaluate_late_clamped_square, nullptr, wo),
                                        integrate_sphere(evaluate_lambert_without_cosine, &wo, wo),
                                        integrate_sphere(evaluate_lambert_with_wi_dot_wo, &wo, wo)};
    const double faulty_values[] = {2, 2, cos(1)};
    for (size_t i = 0; i < G_N_ELEMENTS(estimates); i++) {
        expect_integral(estimates[i], faulty_values[i]);
        cr_expect(!is_within_quadrature_error(estimates[i].quadrature, 1) &&
                  !is_within_sampling_error(estimates[i].monte_carlo, 1));
    }
}

// Parameterizes the spherical lune that the highlight covers, by latitude and longitude about Y.
static double evaluate_phong_power(double u, double v, void *context) {
    double theta = *(double *)context, latitude = M_PI * (u - 0.5);
    double longitude = v * (M_PI - theta) - M_PI_2;
    ref_vec3 wo = {cos(latitude) * sin(longitude), sin(latitude), cos(latitude) * cos(longitude)};
    return REF(brdf_phong_classic)->at((double[]){0, 1, 1}, wo, ref_spherical(theta, 0)) * wo.z *
           cos(latitude) * M_PI * (M_PI - theta);
}

// At n = 1, the albedo of the highlight is 2 ((pi - theta) cos theta + sin theta) / (3 cos theta).
Test(reference_verdicts, classic_phong_albedo_diverges_at_grazing_incidence) {
    const double thetas[] = {0, 1.5, 1.57};
    for (size_t i = 0; i < G_N_ELEMENTS(thetas); i++) {
        expect_integral(integrate_unit_square(evaluate_phong_power, &(double){thetas[i]}),
                        2 * (M_PI - thetas[i] + tan(thetas[i])) / 3);
    }
}
