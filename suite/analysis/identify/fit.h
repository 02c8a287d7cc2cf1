// Fits a candidate model to one channel of a sample set, by least squares on the logarithm.
#ifndef SC_ANALYSIS_IDENTIFY_FIT_H
#define SC_ANALYSIS_IDENTIFY_FIT_H

#include "suite/analysis/identify/candidates.h"

typedef struct {
    double values[FIT_SLOT_COUNT];
    double residual;  // the weighted root mean square of the relative error
    double max_error; // the largest relative error of an observation, less its noise
} fit_result_t;

// Residuals that differ by less than this are equal. Empirical: about 32 float ulps of rounding.
constexpr double RESIDUAL_EPSILON = 4e-6;

// Returns the largest residual that counts as equal to `residual`. The factor is empirical: a
// larger one favors simple models and short numbers over close fits.
static inline double fit_get_equivalent_residual(double residual) {
    return 1.5 * residual + RESIDUAL_EPSILON;
}

// Fits all slots of `model` from several initial guesses, and returns the best fit.
fit_result_t fit_multistart(const candidate_model_t *model, const sample_set_t *samples,
                            int channel);

// Optimizes `free_slots`, starting from `fit`. If `free_slots` is 0, only computes the errors.
void fit_refine(const candidate_model_t *model, const sample_set_t *samples, int channel,
                fit_slot_set_t free_slots, fit_result_t *fit);

#endif
