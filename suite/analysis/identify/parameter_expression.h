// Finds expressions that give the slots of a fit as functions of the subject's parameters.
#ifndef SC_ANALYSIS_IDENTIFY_PARAMETER_EXPRESSION_H
#define SC_ANALYSIS_IDENTIFY_PARAMETER_EXPRESSION_H

#include "suite/analysis/identify/fit.h"

typedef uint64_t param_set_t;
#define PARAM_BIT(index) ((param_set_t)1 << (index))
static_assert(MAX_PARAMS <= sizeof(param_set_t) * CHAR_BIT,
              "param_set_t needs one bit per parameter");

typedef struct {
    enum {
        EXPRESSION_UNKNOWN,
        EXPRESSION_CONSTANT, // factor
        EXPRESSION_POWER,    // factor * param^exponent
        EXPRESSION_PRODUCT,  // factor * param^exponent * second_param
        EXPRESSION_AFFINE,   // (offset + factor * param)^exponent
    } form;
    double factor, exponent, offset;
    int param_index, second_param_index;
    param_set_t dependencies; // the parameters that changed the fitted value
} parameter_expression_t;

// The samples and the fit at the base setting, or at a setting that differs in one parameter.
typedef struct {
    const sample_set_t *samples;
    int varied_param_index; // -1 for the base setting, which is the first of an array
    fit_result_t fit;
} fitted_setting_t;

// Replaces each fitted slot in turn by the simplest expression that preserves the residual, and
// updates the fits of `settings`. Returns the largest residual among them.
double parameter_expression_fit_slots(const candidate_model_t *model, int channel,
                                      fitted_setting_t *settings, size_t setting_count,
                                      parameter_expression_t expressions[FIT_SLOT_COUNT]);

// Returns the value of `expression` for the subject's parameter values `params`.
double parameter_expression_evaluate(const parameter_expression_t *expression, const float *params);

// Sets `expressions` to the values of `fit`, rounded to `digit_count` significant digits.
void parameter_expression_init_constants(const fit_result_t *fit, int digit_count,
                                         parameter_expression_t expressions[FIT_SLOT_COUNT]);

#endif
