// Checks that the subject equals the reference quantities that its `expect` lines name.
#include "suite/checks/common/energy.h"
#include "suite/checks/common/outcome.h"
#include "suite/checks/common/pair_search.h"
#include "suite/checks/common/refine.h"
#include "suite/probes/input_generation.h"

#include <math.h>

static const char *get_skip_reason(const contract_t *contract, entry_set_t entries) {
    if (contract->expectations->len == 0)
        return "declare 'expect QUANTITY ...'; `shadecheck identify` finds the line";
    if ((expectations_is_role_declared(contract, REF_BRDF) && (entries & ENTRIES_VALUE)) ||
        (expectations_is_role_declared(contract, REF_ALBEDO) &&
         !energy_get_skip_reason(contract, entries)) ||
        (expectations_is_role_declared(contract, REF_NDF) && (entries & ENTRY_BIT(ENTRY_NDF))) ||
        (expectations_is_role_declared(contract, REF_FRESNEL) &&
         (entries & ENTRY_BIT(ENTRY_FRESNEL))))
        return nullptr;
    return "define the entry point that the expected quantity binds to";
}

static test_case_t apply_expected_tolerance(const test_case_t *test_case, ref_role role) {
    test_case_t relaxed_case = *test_case;
    relaxed_case.tolerance =
        expectations_get_tolerance(&test_case->probe->expectations, role, test_case->tolerance);
    return relaxed_case;
}

static void merge_outcome(const test_case_t *relaxed_case, outcome_t *candidate,
                          outcome_t *outcome) {
    candidate->tolerance = relaxed_case->tolerance;
    outcome_merge(relaxed_case, candidate, outcome);
}

static void fill_expected_values(const test_case_t *test_case, ref_role role,
                                 const input_batch_t *inputs, color_batch_t *expected_values) {
    for (size_t i = 0; i < inputs->count; i++) {
        vec3_t wi = vec3_batch_get(&inputs->arg, i);
        double cosine = role == REF_BRDF ? fabsf(wi.v[2]) : 1;
        double rgb[CHANNEL_COUNT];
        expectations_evaluate_rgb(&test_case->probe->expectations, role,
                                  vec3_batch_get(&inputs->wo, i), wi, rgb);
        for (int c = 0; c < CHANNEL_COUNT; c++)
            expected_values->row[c][i] = (float)(cosine * rgb[c]);
    }
}

static batch_comparison_t build_model_comparison(const test_case_t *test_case,
                                                 [[maybe_unused]] const void *context,
                                                 const input_batch_t *pairs,
                                                 pair_buffers_t *buffers) {
    fill_expected_values(test_case, REF_BRDF, pairs, &buffers->expected_values);
    return (batch_comparison_t){pairs, probe_evaluate_value_cos, &buffers->expected_values};
}

static void test_eval(const test_case_t *test_case, outcome_t *outcome) {
    if (!expectations_has_role(&test_case->probe->expectations, REF_BRDF) ||
        !(test_case->probe->entries & ENTRIES_VALUE))
        return;
    test_case_t relaxed_case = apply_expected_tolerance(test_case, REF_BRDF);
    outcome_t candidate;
    difference_t worst_difference =
        pair_search_find_worst(&relaxed_case, build_model_comparison, nullptr, &candidate);
    double cosine = fabsf(candidate.call.arg.v[2]);
    if (candidate.has_call)
        outcome_set_description(&candidate, "%sf = %.6g%s, and %.6g is expected",
                                pair_search_get_description_prefix(test_case),
                                worst_difference.measured / cosine,
                                outcome_format_channel(test_case, worst_difference.channel),
                                worst_difference.expected / cosine);
    merge_outcome(&relaxed_case, &candidate, outcome);
}

static estimate_t estimate_albedo_error(const test_case_t *test_case, int channel) {
    return estimate_compute_relative_error(view_estimate_albedo(test_case->view, channel),
                                           energy_get_expected_albedo(test_case, channel));
}

static void run_view_case(const test_case_t *test_case, outcome_t *outcome) {
    test_eval(test_case, outcome);
    if (isnan(energy_get_expected_albedo(test_case, 0)) ||
        energy_get_skip_reason(nullptr, test_case->probe->entries))
        return;
    test_case_t relaxed_case = apply_expected_tolerance(test_case, REF_ALBEDO);
    outcome_t candidate;
    estimate_t estimate = refine_until_decided(
        &relaxed_case, &(estimator_t){estimate_albedo_error, CHANNEL_COUNT, COMPONENTS_ALBEDO},
        &candidate);
    outcome_set_description(&candidate, "the albedo is %.5f%s, and %.5f is expected",
                            estimate.integrated,
                            outcome_format_channel(test_case, estimate.channel), estimate.sampled);
    merge_outcome(&relaxed_case, &candidate, outcome);
}

static void test_term(const test_case_t *test_case, ref_role role, entry_t entry,
                      batch_function_t *evaluate_term, outcome_t *outcome) {
    SCRATCH(test_case->probe->scratch, input_batch_t, inputs);
    SCRATCH(test_case->probe->scratch, color_batch_t, expected_values);
    if (!expectations_has_role(&test_case->probe->expectations, role) ||
        !(test_case->probe->entries & ENTRY_BIT(entry)))
        return;
    // Light directions generated for a view at the pole cover microfacet normals at every scale.
    const vec3_t pole = {{0, 0, 1}};
    input_batch_init(BATCH_MAX, inputs);
    inputs_generate_views(test_case->probe, role == REF_NDF ? &pole : nullptr,
                          test_case->min_cosine, test_case->seed, BATCH_MAX, inputs);
    inputs_generate_for_entry(test_case->probe, entry, test_case->min_cosine, test_case->seed,
                              inputs);
    vec3_batch_set(pole, 0, &inputs->wo);
    vec3_batch_set(pole, 0, &inputs->arg);
    fill_expected_values(test_case, role, inputs, expected_values);
    test_case_t relaxed_case = apply_expected_tolerance(test_case, role);
    difference_t worst_difference = compare_batches(
        test_case->probe,
        &(batch_comparison_t){inputs, evaluate_term, expected_values, false, nullptr,
                              relaxed_case.tolerance, test_case->check_index});
    call_record_t call =
        probe_get_call_record(test_case->probe, ENTRY_BIT(entry), inputs, worst_difference.index);
    outcome_t candidate = {};
    outcome_update_worst(
        &relaxed_case, worst_difference.error, &call, &candidate,
        "%s gave %.6g%s, and %.6g is expected", ENTRIES[entry].symbol, worst_difference.measured,
        role == REF_NDF ? "" : outcome_format_channel(test_case, worst_difference.channel),
        worst_difference.expected);
    merge_outcome(&relaxed_case, &candidate, outcome);
}

static void run_random_case(const test_case_t *test_case, outcome_t *outcome) {
    test_eval(test_case, outcome);
    test_term(test_case, REF_NDF, ENTRY_NDF, probe_evaluate_ndf, outcome);
    test_term(test_case, REF_FRESNEL, ENTRY_FRESNEL, probe_evaluate_fresnel, outcome);
}

const check_t check_reference = {
    .id = "reference",
    .summary = "the subject equals the quantity that it expects",
    .unit = "relative error",
    .order = 140,
    // Empirical: far above float rounding, and well below a visible change.
    .tolerance = 1e-3,
    .get_skip_reason = get_skip_reason,
    .integrand_mask = COMPONENTS_ALBEDO,
    .run_case = {[TEST_CASE_VIEW] = run_view_case, [TEST_CASE_RANDOM] = run_random_case},
    .hint_mask =
        HINTS_VALUE_SCALE | HINT_PEAK_CLAMPING | HINT_Y_UP | HINT_COSINE | HINT_DOUBLE_FRESNEL,
    .plot_kind = CHECK_PLOT_LOBES,
    .is_fraction = true,
};
