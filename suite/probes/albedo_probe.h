// The directional albedo of a subject at one view, with its error.
#ifndef SC_PROBES_ALBEDO_PROBE_H
#define SC_PROBES_ALBEDO_PROBE_H

#include "suite/probes/view_estimator.h"

typedef struct {
    vec3_t wo;
    uint64_t seed;
    double target_error;         // for `error_bound`; 0 accepts the first estimate
    batch_function_t *integrand; // replaces f cos, unless it is NULL
} albedo_config_t;

typedef struct {
    estimate_t channels[CHANNEL_COUNT]; // delta lobes are included
    double error_bound;                 // the largest estimate_get_error_bound of the channels
    bool is_resolved;                   // if false, the values and errors are meaningless
} albedo_estimate_t;

// Integrates the albedo at the current parameters of `probe`, and refines it until
// `config->target_error` is met or the default budget is exhausted. Reconfigures `view`, from which
// the caller may then read further estimates.
albedo_estimate_t probe_integrate_albedo(probe_t *probe, view_estimator_t *view,
                                         const albedo_config_t *config);

#endif
