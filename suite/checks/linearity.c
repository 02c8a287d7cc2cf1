// Checks `claim linear PARAM`: f is a linear function of that parameter.
#include "suite/checks/check.h"
#include "suite/checks/common/outcome.h"
#include "suite/checks/common/pair_search.h"
#include "suite/checks/common/skip_reason.h"

#include <math.h>
#include <string.h>

static const char *get_skip_reason(const contract_t *contract, entry_set_t entries) {
    return contract_has_claim(contract, CLAIM_LINEAR)
               ? check_describe_missing_entries(entries, ENTRIES_VALUE)
               : "declare 'claim linear PARAM'";
}

// Compares f with the linear interpolation of its values at the two ends of the parameter's range.
// `context` is the claim_declaration_t under test.
static batch_comparison_t build_interpolation_comparison(const test_case_t *test_case,
                                                         const void *context,
                                                         const input_batch_t *pairs,
                                                         pair_buffers_t *buffers) {
    const claim_declaration_t *claim = context;
    color_batch_t *interpolated_values = &buffers->expected_values;
    SCRATCH(test_case->probe->scratch, color_batch_t, upper_values);
    const resolved_properties_t *properties = &test_case->probe->properties;
    const float *endpoints = properties->contract->params[claim->param_index].declared_range;
    float params[MAX_PARAMS];
    memcpy(params, properties->params, sizeof params);
    // Invalid outputs at the ends of the range are reported by the test cases at those ends.
    test_case->probe->skip_validation = true;
    for (int endpoint_index = 0; endpoint_index < 2; endpoint_index++) {
        params[claim->param_index] = endpoints[endpoint_index];
        instance_set_params(test_case->probe->instance, params);
        probe_evaluate_value_cos(test_case->probe, pairs,
                                 endpoint_index ? upper_values : interpolated_values);
    }
    test_case->probe->skip_validation = false;
    instance_set_params(test_case->probe->instance, properties->params);
    float t =
        (properties->params[claim->param_index] - endpoints[0]) / (endpoints[1] - endpoints[0]);
    for (size_t i = 0; i < pairs->count; i++) {
        bool is_claimed = condition_list_evaluate(&claim->conditions, properties->params,
                                                  pairs->wo.row[2][i], pairs->arg.row[2][i], true);
        for (int c = 0; c < CHANNEL_COUNT; c++)
            interpolated_values->row[c][i] =
                is_claimed ? (1 - t) * interpolated_values->row[c][i] + t * upper_values->row[c][i]
                           : NAN;
    }
    return (batch_comparison_t){pairs, probe_evaluate_value_cos, interpolated_values};
}

static void test_pairs(const test_case_t *test_case, outcome_t *outcome) {
    const resolved_properties_t *properties = &test_case->probe->properties;
    for (guint i = 0; i < properties->contract->claims->len; i++) {
        const claim_declaration_t *claim =
            &g_array_index(properties->contract->claims, claim_declaration_t, i);
        if (claim->kind != CLAIM_LINEAR ||
            !condition_list_evaluate(&claim->conditions, properties->params, NAN, NAN, true))
            continue;
        outcome_t candidate;
        difference_t worst_difference =
            pair_search_find_worst(test_case, build_interpolation_comparison, claim, &candidate);
        double cosine = fabsf(candidate.call.arg.v[2]);
        if (candidate.has_call)
            outcome_set_description(
                &candidate, "%sf = %.6g, but blending the two ends of '%s' gives %.6g%s",
                pair_search_get_description_prefix(test_case), worst_difference.measured / cosine,
                properties->contract->params[claim->param_index].name,
                worst_difference.expected / cosine,
                outcome_format_channel(test_case, worst_difference.channel));
        outcome_merge(test_case, &candidate, outcome);
    }
}

const check_t check_linearity = {
    .id = "linearity",
    .summary = "f is linear in a parameter, if that is claimed",
    .unit = "relative error",
    .order = 90,
    // Empirical: far above float rounding, and well below a visible change.
    .tolerance = 1e-3,
    .get_skip_reason = get_skip_reason,
    .run_case[TEST_CASE_RANDOM] = test_pairs,
    .hint_mask = HINT_Y_UP,
    .is_fraction = true,
};
