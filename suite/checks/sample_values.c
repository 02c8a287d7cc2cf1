// Checks the fields of each sample: wi has unit length, the pdf and the weight agree with sc_pdf
// and eval, and the pdf of a delta sample is the probability of its lobe.
#include "suite/checks/check.h"
#include "suite/checks/common/outcome.h"
#include "suite/checks/common/skip_reason.h"
#include "suite/numerics/direction.h"
#include "suite/probes/delta_lobes.h"
#include "suite/probes/input_generation.h"

#include <math.h>

static const char *get_skip_reason(const contract_t *contract, entry_set_t entries) {
    (void)contract;
    return check_describe_missing_entries(entries, ENTRIES_SAMPLER);
}

typedef struct {
    batch_function_t *recompute;
    bool includes_pdf, includes_weight; // the factors of the returned value
    const char *returned_name, *recomputed_name;
} consistency_rule_t;

static void test_consistency(const test_case_t *test_case, const consistency_rule_t *rule,
                             const input_batch_t *inputs, const sample_batch_t *samples,
                             outcome_t *outcome) {
    SCRATCH(test_case->probe->scratch, input_batch_t, pairs);
    SCRATCH(test_case->probe->scratch, color_batch_t, returned_values);
    input_batch_init(inputs->count, pairs);
    pairs->stream = inputs->stream;
    pairs->wo = inputs->wo;
    for (size_t i = 0; i < inputs->count; i++) {
        // A renderer evaluates at the returned wi, and normalizing it would change a value near 0
        // by more than the tolerance. A wi of the wrong length is reported as such.
        vec3_t wi = vec3_batch_get(&samples->outputs.direction, i);
        bool is_unit = fabs(direction_get_length(wi) - 1) <= test_case->tolerance;
        vec3_batch_set(is_unit && samples->regular_mask[i] > 0 ? wi
                                                               : vec3_batch_get(&samples->wi, i),
                       i, &pairs->arg);
        bool is_regular = samples->regular_mask[i] > 0 && samples->wi.row[2][i] != 0;
        float factor = !is_regular ? NAN : rule->includes_pdf ? samples->outputs.pdf[i] : 1;
        for (int c = 0; c < CHANNEL_COUNT; c++)
            returned_values->row[c][i] =
                factor * (rule->includes_weight ? samples->outputs.value.row[c][i] : 1);
    }
    difference_t worst_difference = compare_batches(
        test_case->probe,
        &(batch_comparison_t){pairs, rule->recompute, returned_values, false, nullptr,
                              test_case->tolerance, test_case->check_index});
    call_record_t call =
        input_batch_get_call(inputs, ENTRY_SAMPLE, worst_difference.index, samples->used_random);
    call.cos_i = samples->wi.row[2][worst_difference.index];
    outcome_update_worst(
        test_case, worst_difference.error, &call, outcome,
        "sc_sample gave %s %.6g, but %s is %.6g%s", rule->returned_name, worst_difference.expected,
        rule->recomputed_name, worst_difference.measured,
        rule->includes_weight ? outcome_format_channel(test_case, worst_difference.channel) : "");
}

// Returns whether the pdf and the weight of a sample can be compared exactly. If not, only the
// output validator's tests of its direction apply.
static bool has_exact_values(const test_case_t *test_case) {
    const resolved_properties_t *properties = &test_case->probe->properties;
    return (test_case->probe->entries & ENTRY_BIT(ENTRY_SAMPLE)) && !properties->is_stochastic &&
           !properties->has_approximate_pdf;
}

// Returns the frequency with which `lobe` should be selected. Several lobes with different weights
// may return the same probability, so it is then the multiple that is nearest to `frequency`.
static double get_expected_frequency(const delta_lobe_t *lobe, double frequency) {
    return lobe->probability *
           (lobe->has_equal_weights ? 1 : fmax(round(frequency / lobe->probability), 1));
}

// Returns whether more samples could show that a lobe's frequency differs from its probability.
static bool has_suspect_lobe(const delta_lobes_t *lobes) {
    for (const delta_lobe_t *lobe = lobes->lobes; lobe < lobes->lobes + lobes->lobe_count; lobe++) {
        delta_estimate_t frequency = delta_lobes_estimate_frequency(lobes, lobe);
        double difference = fabs(frequency.value - get_expected_frequency(lobe, frequency.value));
        // A stratified batch is within one sample of the probability. With more batches, a
        // difference between 3 and 8 standard errors is neither noise nor significant.
        if (isinf(frequency.error)
                ? difference * BATCH_MAX >= 1
                : difference > 3 * frequency.error / 8 && difference <= frequency.error)
            return true;
    }
    return false;
}

// Tests that the pdf of a delta sample is the probability of selecting its lobe. It draws more than
// the pilot `samples` only if they disagree with it.
static void test_lobe_probabilities(const test_case_t *test_case, const input_batch_t *inputs,
                                    const sample_batch_t *samples, outcome_t *outcome) {
    // Empirical: enough samples of a lobe for the normal approximation, and a budget at which
    // unstratified selection is resolved to 0.008.
    enum { MIN_SAMPLE_COUNT = 32, MAX_BATCH_COUNT = 256 };
    delta_lobes_t lobes = {};
    delta_lobes_add_batch(test_case->probe, inputs, samples, &lobes);
    if (!has_suspect_lobe(&lobes))
        return;
    lobes = (delta_lobes_t){};
    do
        delta_lobes_draw(test_case->probe, test_case->wo, test_case->seed,
                         MAX(4 * lobes.batch_count, DELTA_MIN_BATCH_COUNT), &lobes);
    while (lobes.batch_count < MAX_BATCH_COUNT && has_suspect_lobe(&lobes));
    for (const delta_lobe_t *lobe = lobes.lobes; lobe < lobes.lobes + lobes.lobe_count; lobe++) {
        delta_estimate_t frequency = delta_lobes_estimate_frequency(&lobes, lobe);
        double expected_frequency = get_expected_frequency(lobe, frequency.value),
               excess = fabs(frequency.value - expected_frequency) - frequency.error;
        if (excess > 0 && lobe->frequency.sum * BATCH_MAX >= MIN_SAMPLE_COUNT)
            outcome_update_worst(
                test_case, excess / fmax(frequency.value, expected_frequency), &lobe->call, outcome,
                "a delta lobe returns the probability %.4g, but is selected with frequency %.4g",
                lobe->probability, frequency.value);
    }
}

static void test_sample_values(const test_case_t *test_case, const input_batch_t *inputs,
                               const sample_batch_t *samples, outcome_t *outcome) {
    static const consistency_rule_t PDF_RULE = {probe_evaluate_pdf, true, false, "the pdf",
                                                "sc_pdf"};
    static const consistency_rule_t WEIGHT_RULE = {probe_evaluate_weight, false, true, "the weight",
                                                   "f cos / pdf"};
    static const consistency_rule_t PRODUCT_RULE = {probe_evaluate_value_cos, true, true,
                                                    "weight × pdf", "f cos"};
    entry_set_t entries = test_case->probe->entries;
    if (!has_exact_values(test_case))
        return;
    if (entries & ENTRIES_PDF)
        test_consistency(test_case, &PDF_RULE, inputs, samples, outcome);
    if (entries & ENTRIES_VALUE)
        test_consistency(test_case, entries & ENTRIES_PDF ? &WEIGHT_RULE : &PRODUCT_RULE, inputs,
                         samples, outcome);
}

static void run_view_case(const test_case_t *test_case, outcome_t *outcome) {
    const input_batch_t *inputs;
    const sample_batch_t *samples = view_get_pilot_samples(test_case->view, &inputs);
    test_sample_values(test_case, inputs, samples, outcome);
    if (has_exact_values(test_case))
        test_lobe_probabilities(test_case, inputs, samples, outcome);
}

static void run_random_case(const test_case_t *test_case, outcome_t *outcome) {
    SCRATCH(test_case->probe->scratch, input_batch_t, inputs);
    SCRATCH(test_case->probe->scratch, sample_batch_t, samples);
    inputs_sample_random_views(test_case->probe, test_case->min_cosine, test_case->seed, inputs,
                               samples);
    test_sample_values(test_case, inputs, samples, outcome);
}

static violation_t *get_violation(probe_t *probe) {
    return &probe->malformed;
}

static void report_violation(const test_case_t *test_case, outcome_t *outcome) {
    const violation_t *violation = get_violation(test_case->probe);
    outcome_update_worst(test_case, violation->magnitude, &violation->call, outcome,
                         "the sampled wi %s %.6g", violation->description, violation->value);
}

const check_t check_sample_values = {
    .id = "sample-values",
    .summary = "a sample's wi is a unit vector, and its pdf and weight agree with sc_pdf and eval",
    .unit = "relative error",
    .order = 120,
    // Empirical: far above float rounding, and well below a visible change.
    .tolerance = 1e-3,
    .get_skip_reason = get_skip_reason,
    .run_case = {[TEST_CASE_VIEW] = run_view_case, [TEST_CASE_RANDOM] = run_random_case},
    .finalize_case = report_violation,
    .get_violation = get_violation,
    .hint_mask = HINT_PEAK_QUANTIZATION,
    .is_fraction = true,
};
