// Tests for one common bug after another, by applying its inverse as a correction and rerunning
// failed test cases. A hint is given only if the correction makes them pass.
#include "suite/diagnosis/hints.h"
#include "suite/diagnosis/hints_peak.h"
#include "suite/diagnosis/hints_sampler.h"

#include <math.h>

// Empirical: more cases reject more coincidental matches, and each costs one rerun.
enum { CONFIRMATION_CASE_COUNT = 6 };

// A gain counts as removed if at most 1 / this of it remains. The value is empirical.
constexpr double GAIN_REDUCTION_FACTOR = 50;

// Returns `correction` with its amount multiplied by eta^eta_exponent, for the eta of `task`.
static correction_t scale_correction_by_eta(const hint_context_t *context, const task_t *task,
                                            correction_t correction, double eta_exponent) {
    double eta = properties_resolve(&context->run->subject->contract, task->params, NAN).eta;
    correction.amount *= eta_exponent != 0 ? pow(eta, eta_exponent) : 1;
    return correction;
}

// Returns whether, with the correction, the worst test case passes and none of
// CONFIRMATION_CASE_COUNT others, evenly spaced in the outcome log, fails.
static bool is_fixed_by_correction(const hint_context_t *context, correction_t correction,
                                   double eta_exponent) {
    const task_t *worst_task = &context->worst_finding->task;
    if (isnan(scale_correction_by_eta(context, worst_task, correction, eta_exponent).amount) ||
        !hint_passes_with_correction(
            context, worst_task,
            scale_correction_by_eta(context, worst_task, correction, eta_exponent)))
        return false;
    const outcome_log_t *outcome_log = &context->run->log;
    size_t record_count = outcome_log->records[context->check_index]->len;
    for (size_t k = 0; k < CONFIRMATION_CASE_COUNT; k++) {
        const task_t *task = outcome_log_get_task(
            outcome_log, outcome_log_get_record(outcome_log, context->check_index,
                                                (2 * k + 1) * record_count /
                                                    (2 * (size_t)CONFIRMATION_CASE_COUNT)));
        if (hint_run_with_correction(
                context, task, scale_correction_by_eta(context, task, correction, eta_exponent))
                .verdict == VERDICT_FAIL)
            return false;
    }
    return true;
}

static const struct {
    double factor, eta_exponent;
    const char *name;
} SCALE_FACTORS[] = {
    {G_PI, 0, "π"}, {1 / G_PI, 0, "1/π"}, {2, 0, "2"},         {0.5, 0, "1/2"},
    {4, 0, "4"},    {0.25, 0, "1/4"},     {2 * G_PI, 0, "2π"}, {0.5 / G_PI, 0, "1/(2π)"},
    {1, 2, "eta²"}, {1, -2, "1/eta²"}};

static char *detect_constant_factor(const hint_context_t *context) {
    bool is_pdf_check = context->check->tested_term == TERM_PDF;
    for (size_t k = 0; k < G_N_ELEMENTS(SCALE_FACTORS); k++) {
        for (int is_transmission_only = 0;
             is_transmission_only <= (SCALE_FACTORS[k].eta_exponent != 0 && !is_pdf_check);
             is_transmission_only++) {
            correction_t correction = {is_pdf_check           ? CORRECTION_SCALE_DENSITY
                                       : is_transmission_only ? CORRECTION_SCALE_TRANSMITTED
                                                              : CORRECTION_SCALE,
                                       SCALE_FACTORS[k].factor};
            // Any sufficiently large divisor satisfies an upper limit, so the corrected albedo must
            // equal 1.
            if (context->check->albedo_limit == ALBEDO_LIMIT_UPPER) {
                correction_t scaled_correction =
                    scale_correction_by_eta(context, &context->worst_finding->task, correction,
                                            SCALE_FACTORS[k].eta_exponent);
                if (isnan(scaled_correction.amount) ||
                    fabs(hint_run_with_correction(context, &context->worst_finding->task,
                                                  scaled_correction)
                             .value) > CORRECTED_ALBEDO_TOLERANCE)
                    continue;
            }
            bool may_be_lobe_sum =
                context->check->albedo_limit == ALBEDO_LIMIT_UPPER && SCALE_FACTORS[k].factor == 2;
            if (is_fixed_by_correction(context, correction, SCALE_FACTORS[k].eta_exponent))
                return g_strdup_printf(
                    "%s is %s times the correct one%s: the check passes when it is divided by that",
                    is_pdf_check                              ? "the pdf"
                    : is_transmission_only                    ? "the transmitted value"
                    : context->check->tested_term == TERM_NDF ? "D"
                                                              : "the value",
                    SCALE_FACTORS[k].name, may_be_lobe_sum ? ", or two white lobes are added" : "");
        }
    }
    return nullptr;
}

static char *detect_cosine_error(const hint_context_t *context) {
    bool has_eval_cos = context->run->subject->entries & ENTRY_BIT(ENTRY_EVAL_COS);
    if (is_fixed_by_correction(context, (correction_t){CORRECTION_COSINE, 1}, 0))
        return g_strdup(has_eval_cos ? "it passes when divided by the light's cosine: "
                                       "the cosine is applied twice"
                                     : "it passes when divided by the light's cosine: the value "
                                       "includes the cosine, so name it sc_eval_cos");
    bool is_divided_by_cosine =
        is_fixed_by_correction(context, (correction_t){CORRECTION_COSINE, -1}, 0);
    // Reciprocity alone cannot show which of the two cosines is wrong.
    if (is_divided_by_cosine && !has_eval_cos && context->check->is_symmetric)
        return g_strdup(
            "it passes when multiplied by the light's cosine: it is divided by that once "
            "too often, as a lighting formula is, or it includes the view's cosine");
    if (is_divided_by_cosine)
        return g_strdup(
            has_eval_cos ? "it passes when multiplied by the light's cosine: the value lacks the "
                           "cosine, so multiply by it or name it sc_eval"
                         : "it passes when multiplied by the light's cosine: it is divided by the "
                           "cosine once too often, as when a lighting formula is used as a BRDF");
    if (has_eval_cos && is_fixed_by_correction(context, (correction_t){CORRECTION_VIEW_COSINE}, 0))
        return g_strdup("it passes with the light's cosine in place of the view's: wo and wi look "
                        "swapped. Here wo points to the viewer");
    return nullptr;
}

// Production glass models have small errors that no correction removes. It therefore suffices that
// the correction brings the albedo close to 1, and leaves no comparable gain at normal incidence
// from either side.
static bool is_gain_mostly_removed(const hint_context_t *context, correction_t correction) {
    task_t task = context->worst_finding->task;
    double max_residual_gain = context->worst_finding->outcome.value / GAIN_REDUCTION_FACTOR;
    if (context->check->albedo_limit != ALBEDO_LIMIT_UPPER ||
        !(fabs(hint_run_with_correction(context, &task, correction).value) <= max_residual_gain))
        return false;
    for (int side = 0; side < 2; side++) {
        task.view.wo = (vec3_t){{0, 0, side ? -1 : 1}};
        if (hint_run_with_correction(context, &task, correction).value > max_residual_gain)
            return false;
    }
    return true;
}

static char *detect_wrong_transport_mode(const hint_context_t *context) {
    const correction_t correction = {CORRECTION_TRANSPORT_MODE};
    resolved_properties_t properties = properties_resolve(&context->run->subject->contract,
                                                          context->worst_finding->task.params, NAN);
    const char *effect = !properties.transmits                            ? nullptr
                         : is_fixed_by_correction(context, correction, 0) ? "it passes"
                         : is_gain_mostly_removed(context, correction)
                             ? "nearly all of the gain disappears"
                             : nullptr;
    if (!effect)
        return nullptr;
    return g_strconcat(effect,
                       properties.uses_importance_transport
                           ? " with transport=radiance: the transmitted value carries "
                             "the factor (n_o/n_i)², which importance does not"
                           : " with transport=importance: the transmitted value lacks "
                             "radiance's factor (n_o/n_i)²",
                       nullptr);
}

static char *detect_inverted_ior(const hint_context_t *context) {
    resolved_properties_t properties = properties_resolve(&context->run->subject->contract,
                                                          context->worst_finding->task.params, NAN);
    return properties.transmits &&
                   is_fixed_by_correction(context, (correction_t){CORRECTION_INVERTED_ETA}, 0)
               ? g_strdup("it passes with the transmitted value times (n_o/n_i)⁴: radiance's "
                          "factor (n_o/n_i)² is inverted")
               : nullptr;
}

static char *detect_double_fresnel(const hint_context_t *context) {
    return is_fixed_by_correction(context, (correction_t){CORRECTION_FRESNEL_TWICE}, 0)
               ? g_strdup("it passes when divided by its Fresnel term: Fresnel is applied twice")
               : nullptr;
}

static char *detect_missing_jacobian(const hint_context_t *context) {
    return is_fixed_by_correction(context, (correction_t){CORRECTION_JACOBIAN}, 0)
               ? g_strdup("it passes with the pdf divided by 4 wo·h: this is the half vector's "
                          "density, and lacks the Jacobian")
               : nullptr;
}

static bool is_z_up(const hint_context_t *context, correction_t correction) {
    task_t task = context->worst_finding->task;
    task.kind = TEST_CASE_FINGERPRINT;
    task.checks = (check_set_t){};
    task.correction = correction;
    task_result_t result;
    executor_collect_results(context->run->executor, &task, 1, &result);
    return result.fingerprint.is_z_up;
}

// With y and z swapped, any subject may pass because it is black or because its error moves out of
// the tested directions. The hint therefore also requires that the axis of symmetry is Y, and not
// Z.
static char *detect_y_up(const hint_context_t *context) {
    return !is_z_up(context, (correction_t){CORRECTION_NONE}) &&
                   is_z_up(context, (correction_t){CORRECTION_Y_UP}) &&
                   is_fixed_by_correction(context, (correction_t){CORRECTION_Y_UP}, 0)
               ? g_strdup("it passes with y and z swapped: the code looks Y-up, and here the "
                          "normal is +Z")
               : nullptr;
}

// In the order in which they are tried.
static const struct {
    unsigned hint_mask;
    char *(*detect)(const hint_context_t *context);
} DETECTORS[] = {
    {HINT_TRANSPORT_MODE, detect_wrong_transport_mode},
    {HINT_INVERTED_IOR, detect_inverted_ior},
    {HINT_CONSTANT_FACTOR, detect_constant_factor},
    {HINT_COSINE, detect_cosine_error},
    {HINT_DOUBLE_FRESNEL, detect_double_fresnel},
    {HINT_JACOBIAN, detect_missing_jacobian},
    {HINT_PEAK_QUANTIZATION | HINT_PEAK_CLAMPING, hint_detect_peak_precision_loss},
    {HINT_SAMPLER_PARAMETER, hint_detect_roughness_mismatch},
    {HINT_Y_UP, detect_y_up},
};

char *hint_find_cause(check_run_t *run, check_index_t check_index, const finding_t *worst_finding,
                      const finding_t *shrunk_finding) {
    // Every hint describes a bug in code, which measured data does not have.
    if (run->subject->is_measured)
        return nullptr;
    const hint_context_t context = {run, check_index, CHECKS[check_index], worst_finding,
                                    shrunk_finding};
    char *hint = nullptr;
    for (size_t k = 0; k < G_N_ELEMENTS(DETECTORS) && !hint; k++)
        if (DETECTORS[k].hint_mask & context.check->hint_mask)
            hint = DETECTORS[k].detect(&context);
    return hint;
}
