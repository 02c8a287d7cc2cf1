// Tests the SIMD models: their accuracy, their registry, the library example and their verdicts.
#include "models/include/shadecheck_kernels.h"
#include "models/models.h"
#include "reference/quantity.h"
#include "suite/tests/harness.h"

TestSuite(models, .timeout = SUITE_TIMEOUT_SECONDS);

Test(models, kernels_match_reference_on_every_isa) {
    g_auto(command_result_t) run = run_shell("kernel_accuracy");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "kernels");
}

// At alpha = 1 the albedo at normal incidence is 1 - ln 2.
Test(models, library_example_computes_albedo) {
    g_auto(command_result_t) run = run_shell("kernels_example");
    expect_exit_status(run, 0);
    expect_contains(run.stdout_text, "albedo 0.30685");
}

Test(models, reference_model_exists_and_matches_manifest) {
    for (size_t i = 0; sc_model_name(i); i++) {
        const sc_model *model = sc_model_get(i, sc_isa_current());
        cr_expect_not_null(ref_find(model->reference_model), "%s", sc_model_name(i));
        g_autofree char *line = g_strdup_printf("expect %s ", model->reference_model);
        expect_contains(model->plugin.manifest, line);
    }
}

Test(models, every_model_passes_checks) {
    for (size_t i = 0; sc_model_name(i); i++) {
        g_auto(command_result_t) run =
            run_shell("shadecheck check %s --effort quick", sc_model_name(i));
        expect_exit_status(run, 0);
    }
}

// By Snell's law, a ray from outside along the horizon leaves with sin(theta) = 1 / eta.
Test(models, signed_zeros_refract_from_outside_on_every_isa) {
    const float x[] = {1, 1}, y[] = {0, 0}, z[] = {0.0f, -0.0f};
    for (sc_isa isa = 0; isa < SC_ISA_COUNT; isa++) {
        if (!sc_isa_use(sc_isa_name(isa)))
            continue;
        float directions[3][2];
        sc_dielectric_refract(
            &(sc_dielectric){.eta = 1.25f},
            &(sc_batch){.count = 2,
                        .wo = {x, y, z},
                        .direction = {directions[0], directions[1], directions[2]}});
        for (int i = 0; i < 2; i++) {
            cr_expect_float_eq(directions[0][i], -0.8, 1e-6, "%s, z = %g", sc_isa_name(isa), z[i]);
            cr_expect_float_eq(directions[2][i], -0.6, 1e-6, "%s, z = %g", sc_isa_name(isa), z[i]);
        }
    }
}
