// Searches for a parameter value at which the sampler matches the pdf of the failed test case.
#include "suite/diagnosis/hints_sampler.h"

#include <gsl/gsl_min.h>
#include <math.h>

// These bound the number of reruns. 20 golden-section steps shrink the bracket by 0.618^20 = 7e-5.
enum { MAX_TESTED_PARAMETERS = 8, MAX_MINIMIZER_STEPS = 20 };

typedef struct {
    const hint_context_t *hint_context;
    int parameter_index;
} parameter_search_t;

static double evaluate_mismatch(double log_value, void *context) {
    const parameter_search_t *search = context;
    correction_t correction = {CORRECTION_SAMPLER_PARAM, exp(log_value), search->parameter_index};
    outcome_t outcome = hint_run_with_correction(
        search->hint_context, &search->hint_context->shrunk_finding->task, correction);
    return isfinite(outcome.error) && outcome.verdict != VERDICT_ABORTED ? outcome.value : 1;
}

// Returns the parameter value that minimizes the mismatch, which is V-shaped in the parameter.
// Returns NaN if no minimum lies within a factor of e^2.5 of `value`.
static double find_best_sampler_value(const hint_context_t *context, int parameter_index,
                                      double value) {
    parameter_search_t search = {context, parameter_index};
    gsl_function mismatch = {evaluate_mismatch, &search};
    const double log_offsets[] = {-2.5, -1, -0.2, 0, 0.2, 1, 2.5};
    double mismatches[G_N_ELEMENTS(log_offsets)];
    size_t min_index = 0;
    for (size_t k = 0; k < G_N_ELEMENTS(log_offsets); k++) {
        mismatches[k] = evaluate_mismatch(log(value) + log_offsets[k], &search);
        min_index = mismatches[k] < mismatches[min_index] ? k : min_index;
    }
    if (min_index == 0 || min_index + 1 == G_N_ELEMENTS(log_offsets))
        return NAN;
    gsl_min_fminimizer *minimizer = gsl_min_fminimizer_alloc(gsl_min_fminimizer_goldensection);
    int gsl_status = gsl_min_fminimizer_set_with_values(
        minimizer, &mismatch, log(value) + log_offsets[min_index], mismatches[min_index],
        log(value) + log_offsets[min_index - 1], mismatches[min_index - 1],
        log(value) + log_offsets[min_index + 1], mismatches[min_index + 1]);
    bool is_bracketed = gsl_status == 0;
    for (int k = 0; k < MAX_MINIMIZER_STEPS && gsl_status == 0 &&
                    gsl_min_fminimizer_f_minimum(minimizer) > context->check->tolerance / 2;
         k++)
        gsl_status = gsl_min_fminimizer_iterate(minimizer);
    double best_value = is_bracketed ? exp(gsl_min_fminimizer_x_minimum(minimizer)) : NAN;
    gsl_min_fminimizer_free(minimizer);
    return best_value;
}

// Returns whether the check also fails at a nearby value of the parameter and, unless `exponent` is
// 0, passes there if the sampler gets that value to the power of `exponent`. A single value cannot
// distinguish a square from a constant factor, or a roughness from a switch that disables the bug.
static bool is_reproduced_nearby(const hint_context_t *context, int parameter_index,
                                 double exponent) {
    for (int should_increase = 0; should_increase < 2; should_increase++) {
        task_t task = context->shrunk_finding->task;
        task.params[parameter_index] *= should_increase ? 1.25f : 0.8f;
        if (hint_run_with_correction(context, &task, (correction_t){CORRECTION_NONE}).verdict ==
                VERDICT_FAIL &&
            (exponent == 0 ||
             hint_passes_with_correction(context, &task,
                                         (correction_t){CORRECTION_SAMPLER_PARAM,
                                                        pow(task.params[parameter_index], exponent),
                                                        parameter_index})))
            return true;
    }
    return false;
}

static bool is_fixed_by_exponent(const hint_context_t *context, int parameter_index,
                                 double exponent) {
    const task_t *failed_task = &context->shrunk_finding->task;
    return hint_passes_with_correction(
               context, failed_task,
               (correction_t){CORRECTION_SAMPLER_PARAM,
                              pow(failed_task->params[parameter_index], exponent),
                              parameter_index}) &&
           is_reproduced_nearby(context, parameter_index, exponent);
}

char *hint_detect_roughness_mismatch(const hint_context_t *context) {
    const contract_t *contract = &context->run->subject->contract;
    const task_t *failed_task = &context->shrunk_finding->task;
    for (int i = 0; i < MIN(contract->param_count, MAX_TESTED_PARAMETERS); i++) {
        const char *name = contract->params[i].name;
        double value = failed_task->params[i];
        if (value <= 0)
            continue;
        if (is_fixed_by_exponent(context, i, 0.5))
            return g_strdup_printf("the sampler at %s=%.4g matches the pdf at %g: it squares '%s' "
                                   "once more than the pdf does",
                                   name, sqrt(value), value, name);
        if (is_fixed_by_exponent(context, i, 2))
            return g_strdup_printf("the sampler at %s=%.4g matches the pdf at %g: the pdf squares "
                                   "'%s' once more than it does",
                                   name, value * value, value, name);
        double best_value = find_best_sampler_value(context, i, value);
        if (!isnan(best_value) &&
            hint_passes_with_correction(context, failed_task,
                                        (correction_t){CORRECTION_SAMPLER_PARAM, best_value, i}) &&
            is_reproduced_nearby(context, i, 0))
            return g_strdup_printf("the sampler at %s=%.4g matches the pdf at %g: the two use "
                                   "different values of '%s', by a factor of %.4g",
                                   name, best_value, value, name, value / best_value);
    }
    return nullptr;
}
