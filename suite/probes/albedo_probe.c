// Integration of the directional albedo to a target error.
#include "suite/probes/albedo_probe.h"

albedo_estimate_t probe_integrate_albedo(probe_t *probe, view_estimator_t *view,
                                         const albedo_config_t *config) {
    view_configure(view, &(view_config_t){probe, config->wo, config->seed, COMPONENTS_ALBEDO,
                                          .integrand = config->integrand});
    albedo_estimate_t albedo;
    const estimate_t *worst;
    do {
        worst = &albedo.channels[0];
        for (int channel = 0; channel < CHANNEL_COUNT; channel++) {
            estimate_t *estimate = &albedo.channels[channel];
            *estimate = view_estimate_albedo(view, channel);
            if (estimate_get_error_bound(estimate) >= estimate_get_error_bound(worst))
                worst = estimate;
        }
        albedo.error_bound = estimate_get_error_bound(worst);
    } while (config->target_error > 0 && albedo.error_bound > config->target_error &&
             view_refine_estimate(view, worst));
    albedo.is_resolved = !view_get_unresolved_reason(view, worst);
    return albedo;
}
