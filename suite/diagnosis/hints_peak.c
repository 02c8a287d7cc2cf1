// Derives hints from the shape of the specular peak at normal incidence.
#include "suite/diagnosis/hints_peak.h"

#include <math.h>

// Each is a fraction of the failure's magnitude. All are empirical, and trade missed hints against
// hints that blame quantization for another bug.
constexpr double MIN_RELEVANT_STEP = 1.0 / 20;   // a smaller step cannot cause the failure
constexpr double MAX_NEGLIGIBLE_STEP = 1.0 / 50; // a step below this counts as removed
constexpr double MAX_RESIDUAL_FAILURE = 1.0 / 4; // what may remain once it is removed
constexpr double MIN_SUFFICIENT_STEP = 1.0 / 3;  // explains the failure without that test

// A peak below this fraction of its expected height counts as clamped. The value is empirical.
constexpr double MAX_CLAMPED_HEIGHT_RATIO = 0.95;

static peak_shape_t measure_peak(const hint_context_t *context, task_t task, entry_t entry) {
    task.kind = TEST_CASE_PEAK;
    task.checks = (check_set_t){};
    task.peak_entry = entry;
    task_result_t result;
    executor_collect_results(context->run->executor, &task, 1, &result);
    return result.peak;
}

// Moves a parameter of `task` towards `endpoint`, doubling the distance from 1/256 of the way,
// until the quantization step of the peak is below `max_step`. Returns whether it succeeded.
static bool reduce_quantization(const hint_context_t *context, entry_t entry, int parameter_index,
                                float endpoint, double max_step, task_t *task) {
    float start_value = task->params[parameter_index];
    for (int halving_count = 8; halving_count >= 0 && endpoint != start_value; halving_count--) {
        task->params[parameter_index] =
            start_value + ldexpf(endpoint - start_value, -halving_count);
        if (measure_peak(context, *task, entry).quantization_step < max_step)
            return true;
    }
    return false;
}

// No correction undoes quantization, but a higher roughness removes it, and most of the failure
// must then disappear. If no parameter removes it, `step` must be comparable to the failure.
static bool is_caused_by_quantization(const hint_context_t *context, entry_t entry, double step) {
    const contract_t *contract = &context->run->subject->contract;
    double failure_magnitude = fmin(context->worst_finding->outcome.value, 1);
    if (step <= MIN_RELEVANT_STEP * failure_magnitude)
        return false;
    bool is_quantization_removed = false;
    for (int k = 0; k < 2 * contract->param_count; k++) {
        task_t task = context->worst_finding->task;
        if (!reduce_quantization(context, entry, k / 2,
                                 contract->params[k / 2].declared_range[k % 2],
                                 MAX_NEGLIGIBLE_STEP * failure_magnitude, &task))
            continue;
        outcome_t residual =
            hint_run_with_correction(context, &task, (correction_t){CORRECTION_NONE});
        if (residual.verdict > VERDICT_PASS &&
            residual.value > MAX_RESIDUAL_FAILURE * failure_magnitude)
            return false;
        is_quantization_removed = true;
    }
    return is_quantization_removed || step > MIN_SUFFICIENT_STEP * failure_magnitude;
}

char *hint_detect_peak_precision_loss(const hint_context_t *context) {
    const subject_t *subject = context->run->subject;
    const outcome_t *outcome = &context->worst_finding->outcome;
    bool is_microfacet_failure = context->check->tested_term == TERM_NDF ||
                                 (outcome->has_call && outcome->call.entry == ENTRY_NDF);
    entry_set_t candidate_entries = is_microfacet_failure                     ? ENTRY_BIT(ENTRY_NDF)
                                    : context->check->tested_term == TERM_PDF ? ENTRIES_PDF
                                                                              : ENTRIES_VALUE;
    if (!(subject->entries & candidate_entries))
        return nullptr;
    entry_t entry = entry_set_get_first(subject->entries & candidate_entries);
    peak_shape_t peak = measure_peak(context, context->worst_finding->task, entry);
    if ((context->check->hint_mask & HINT_PEAK_QUANTIZATION) &&
        is_caused_by_quantization(context, entry, peak.quantization_step))
        return g_strdup_printf("the peak is quantized in steps of up to %.2g%%: float cancellation "
                               "at low roughness. Compute the half vector's sin² as x² + y², not 1 "
                               "- z²; for GGX, D = α² / (π (x² + y² + α² z²)²)",
                               fmin(100 * peak.quantization_step, 99));
    if (peak.height_ratio > 0 && peak.height_ratio < MAX_CLAMPED_HEIGHT_RATIO &&
        (context->check->hint_mask & HINT_PEAK_CLAMPING))
        return g_strdup_printf(
            "the tails are correct, but the peak has %.3g of its expected height: an "
            "epsilon or a clamp lowers it. Clamp alpha to a minimum instead",
            peak.height_ratio);
    return nullptr;
}
