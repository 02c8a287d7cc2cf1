// Fits one candidate model across the ranges of the subject's parameters.
#ifndef SC_ANALYSIS_IDENTIFY_PARAMETER_MAPPING_H
#define SC_ANALYSIS_IDENTIFY_PARAMETER_MAPPING_H

#include "suite/analysis/identify/parameter_expression.h"

// The largest residual that is attributed to float rounding. Empirical: a tenth of the 1e-3 that
// `compare` tolerates by default, and about 1000 float ulps, for the cancellation in sharp lobes.
constexpr double RESIDUAL_EXACT = 1e-4;
// The largest residual for which an `expect` line is proposed. Empirical: a larger limit accepts
// coarser approximations, but also unrelated models of a similar shape.
constexpr double RESIDUAL_NEAR = 5e-2;

typedef struct {
    candidate_model_t model;
    int channel;
    parameter_setting_t base_setting;
    // All representable in `expect` lines. Valid while `fixed_params` have their base values.
    parameter_expression_t expressions[FIT_SLOT_COUNT];
    // The expressions before any parameter was fixed. Set only where `dependencies` is not empty.
    parameter_expression_t unconstrained_expressions[FIT_SLOT_COUNT];
    param_set_t fixed_params;      // restricted to their values in `base_setting`
    param_set_t active_params;     // observed to change the subject's values
    param_set_t mismatched_params; // fixed because the model does not fit at their other values
    bool is_colored;
    double residual, max_error; // the maxima over the fitted settings
    double base_residual;       // with all slots free, so comparable between candidates
} parameter_mapping_t;

// Varies each parameter from the setting of `base_samples`, and finds an expression for each slot
// of `model`. Fixes parameters until all expressions are representable.
parameter_mapping_t mapping_fit_model(sample_collector_t *collector, const candidate_model_t *model,
                                      int channel, const sample_set_t *base_samples,
                                      const fit_result_t *base_fit);

// Sets `low` and `high` to the interval of parameter `param_index`, around its base value, in which
// `mapping` predicts the subject about as accurately as at the fitted settings.
void mapping_find_valid_range(const parameter_mapping_t *mapping, sample_collector_t *collector,
                              int param_index, float *low, float *high);

// Returns the parameters that are neither fixed nor active, if random combinations of their extreme
// values leave the subject's values unchanged. Otherwise returns the empty set.
param_set_t mapping_find_inactive_params(const parameter_mapping_t *mapping,
                                         sample_collector_t *collector);

#endif
