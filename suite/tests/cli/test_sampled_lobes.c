// Tests the verdicts on the power and the probability of delta lobes, and on lobes that are rarely
// sampled.
#include "suite/tests/harness.h"

#define GLASS "--declare 'transmits eta=eta'"
#define COAT "--declare 'define COAT'"
#define EXPECTED_FRESNEL                                                                           \
    " --declare 'define WITHOUT_FRESNEL' --declare 'expect fresnel_dielectric eta=eta'"

TestSuite(sampled_lobes, .timeout = SUITE_TIMEOUT_SECONDS);

typedef struct {
    const char *macro, *options, *expected_status;
} variant_t;

static void expect_statuses(const char *path, const char *check_id, const variant_t *variants,
                            size_t variant_count) {
    for (const variant_t *variant = variants; variant < variants + variant_count; variant++) {
        g_auto(command_result_t) run =
            run_shell("shadecheck check " SUBJECTS_DIRECTORY
                      "%s --declare 'define %s' %s --only %s --effort quick --seed 1 --json -",
                      path, variant->macro, variant->options, check_id);
        cr_expect_str_eq(get_check_status(&run, check_id), variant->expected_status, "%s %s: %s",
                         variant->macro, variant->options, get_check_status(&run, check_id));
    }
}

Test(sampled_lobes, delta_power_follows_fresnel) {
    const variant_t variants[] = {
        {"COMPENSATED", GLASS, "pass"}, {"TINTED", GLASS, "pass"},
        {"HASHED", GLASS, "pass"},      {"COMPENSATED", COAT, "pass"},
        {"METAL_BASE", COAT, "pass"},   {"NO_FAULT", GLASS EXPECTED_FRESNEL, "pass"},
        {"S_POLARIZED", GLASS, "fail"}, {"SQUARED_TRANSMISSION", GLASS, "fail"},
        {"FIXED_ETA", COAT, "fail"},    {"S_POLARIZED", COAT EXPECTED_FRESNEL, "fail"},
    };
    expect_statuses("smooth_interface.c", "fresnel", variants, G_N_ELEMENTS(variants));
}

Test(sampled_lobes, delta_pdf_is_selection_probability) {
    const variant_t variants[] = {{"COMPENSATED", GLASS, "pass"},
                                  {"HASHED", GLASS, "pass"},
                                  {"SHIFTED_SELECTION", COAT, "fail"}};
    expect_statuses("smooth_interface.c", "sample-values", variants, G_N_ELEMENTS(variants));
}

// Its weights are large at grazing views, where its pdf is also tiny.
Test(sampled_lobes, sampling_all_normals_passes_support) {
    g_auto(command_result_t) run = run_shell("shadecheck check suite/tests/faults/ggx_normals.c "
                                             "--set alpha=0.05 --only support --seed 1 --json -");
    cr_expect_str_eq(get_check_status(&run, "support"), "pass");
}

Test(sampled_lobes, negligible_pdf_fails_support) {
    const variant_t variants[] = {
        {"NO_FAULT", "", "pass"}, {"FLOORED_PDF", "", "fail"}, {"TINY_PROBABILITY", "", "fail"}};
    expect_statuses("correct/rare_diffuse.c", "support", variants, G_N_ELEMENTS(variants));
}
