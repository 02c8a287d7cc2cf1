// Checks `claim isotropic`: rotating wo and wi about the normal does not change f.
#include "suite/checks/common/isotropy.h"

#include "suite/checks/check.h"
#include "suite/checks/common/outcome.h"
#include "suite/checks/common/pair_search.h"
#include "suite/checks/common/skip_reason.h"
#include "suite/numerics/direction.h"

#include <math.h>

static const char *get_skip_reason(const contract_t *contract, entry_set_t entries) {
    return contract_has_claim(contract, CLAIM_ISOTROPIC)
               ? check_describe_missing_entries(entries, ENTRIES_VALUE)
               : "declare 'claim isotropic'";
}

static batch_comparison_t build_rotation_comparison(const test_case_t *test_case,
                                                    [[maybe_unused]] const void *context,
                                                    const input_batch_t *pairs,
                                                    pair_buffers_t *buffers) {
    input_batch_t *rotated_pairs = &buffers->inputs;
    color_batch_t *original_values = &buffers->expected_values;
    probe_evaluate_value_cos(test_case->probe, pairs, original_values);
    for (size_t i = 0; i < pairs->count; i++)
        if (!properties_has_claim(&test_case->probe->properties, CLAIM_ISOTROPIC,
                                  pairs->wo.row[2][i], pairs->arg.row[2][i]))
            original_values->row[0][i] = NAN;
    input_batch_init(pairs->count, rotated_pairs);
    rotated_pairs->stream = pairs->stream;
    direction_rotate_batch_z(pairs->count, &pairs->wo, ISOTROPY_ROTATION_RADIANS,
                             &rotated_pairs->wo);
    direction_rotate_batch_z(pairs->count, &pairs->arg, ISOTROPY_ROTATION_RADIANS,
                             &rotated_pairs->arg);
    return (batch_comparison_t){rotated_pairs, probe_evaluate_value_cos, original_values, false,
                                pairs};
}

static void test_pairs(const test_case_t *test_case, outcome_t *outcome) {
    if (!properties_has_claim(&test_case->probe->properties, CLAIM_ISOTROPIC, NAN, NAN))
        return;
    difference_t worst_difference =
        pair_search_find_worst(test_case, build_rotation_comparison, nullptr, outcome);
    double cosine = fabsf(outcome->call.arg.v[2]);
    if (outcome->has_call)
        outcome_set_description(
            outcome, "%sf = %.6g, but %.6g with both directions rotated %g rad about Z%s",
            pair_search_get_description_prefix(test_case), worst_difference.expected / cosine,
            worst_difference.measured / cosine, ISOTROPY_ROTATION_RADIANS,
            outcome_format_channel(test_case, worst_difference.channel));
}

const check_t check_isotropy = {
    .id = "isotropy",
    .summary = "rotation about Z does not change f, if that is claimed",
    .unit = "relative error",
    .order = 80,
    // Empirical: far above float rounding, and well below a visible change.
    .tolerance = 1e-3,
    .get_skip_reason = get_skip_reason,
    .run_case = {[TEST_CASE_VIEW] = test_pairs, [TEST_CASE_RANDOM] = test_pairs},
    .hint_mask = HINT_Y_UP,
    .is_fraction = true,
};
