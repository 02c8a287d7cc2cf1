// Resolves a contract at given parameters, and derives the geometry of refraction from it.
#include "suite/probes/resolved_properties.h"

#include "suite/numerics/direction.h"

#include <math.h>

// Lower limits on the squared cosine of the transmission chart's view, which keep the chart from
// degenerating at the horizon. Both are empirical. Beyond the critical angle, rough glass still
// transmits a broad lobe near the horizon.
constexpr double MIN_REFRACTED_COS2 = 1e-4;
constexpr double TOTAL_REFLECTION_COS2 = 1e-2;

bool properties_has_claim(const resolved_properties_t *properties, claim_kind_t claim, float cos_o,
                          float cos_i) {
    for (guint i = 0; i < properties->contract->claims->len; i++) {
        const claim_declaration_t *line =
            &g_array_index(properties->contract->claims, claim_declaration_t, i);
        if (line->kind == claim &&
            condition_list_evaluate(&line->conditions, properties->params, cos_o, cos_i, true))
            return true;
    }
    return false;
}

resolved_properties_t properties_resolve(const contract_t *contract, const float *params,
                                         float cos_o) {
    resolved_properties_t properties = {.contract = contract, .params = params, .eta = NAN};
    // The last applicable line takes precedence, so that --declare can override the subject.
    for (guint i = 0; i < contract->transmissions->len; i++) {
        const transmits_declaration_t *line =
            &g_array_index(contract->transmissions, transmits_declaration_t, i);
        if (condition_list_evaluate(&line->conditions, params, cos_o, NAN, true)) {
            properties.transmits = true;
            properties.is_thin = line->is_thin;
            properties.uses_importance_transport = line->transports_importance;
            properties.eta = line->has_eta ? expression_evaluate(&line->eta, params) : NAN;
        }
    }
    // --set accepts values outside a parameter's range, which can make the index invalid.
    properties.eta = properties.eta > 0 ? properties.eta : NAN;
    properties.is_two_sided =
        !properties.transmits && properties_has_claim(&properties, CLAIM_TWO_SIDED, cos_o, NAN);
    properties.is_one_sided = !properties_scatters_below(&properties) &&
                              properties_has_claim(&properties, CLAIM_ONE_SIDED, cos_o, NAN);
    properties.is_stochastic = properties_has_claim(&properties, CLAIM_STOCHASTIC, cos_o, NAN);
    properties.has_approximate_pdf =
        properties_has_claim(&properties, CLAIM_APPROXIMATE_PDF, cos_o, NAN);
    return properties;
}

double properties_get_relative_eta(const resolved_properties_t *properties, float cos_o) {
    return properties->is_thin || isnan(properties->eta) ? 1
           : cos_o < 0                                   ? 1 / properties->eta
                                                         : properties->eta;
}

double properties_get_power_scale(const resolved_properties_t *properties, float cos_o) {
    double relative_eta = properties_get_relative_eta(properties, cos_o);
    return properties->uses_importance_transport ? 1 : relative_eta * relative_eta;
}

// Uses cos_o in double rather than the view's x and y, whose rounding would dominate at an index of
// 1.
double properties_get_refracted_cos2(const resolved_properties_t *properties, float cos_o) {
    double relative_eta = properties_get_relative_eta(properties, cos_o);
    return 1 - (1 - (double)cos_o * cos_o) / (relative_eta * relative_eta);
}

double properties_get_cos2_tolerance(const resolved_properties_t *properties, float cos_o) {
    double relative_eta = properties_get_relative_eta(properties, cos_o);
    return COS2_ROUNDING / fmin(relative_eta * relative_eta, 1);
}

vec3_t properties_refract_direction(const resolved_properties_t *properties, vec3_t wo) {
    double relative_eta = properties_get_relative_eta(properties, wo.v[2]),
           cos2 = properties_get_refracted_cos2(properties, wo.v[2]);
    if (cos2 < 0)
        return (vec3_t){};
    return direction_normalize(0 - wo.v[0] / relative_eta, 0 - wo.v[1] / relative_eta,
                               wo.v[2] < 0 ? sqrt(cos2) : 0 - sqrt(cos2));
}

vec3_t properties_get_transmitted_view(const resolved_properties_t *properties, vec3_t wo) {
    double relative_eta = properties_get_relative_eta(properties, wo.v[2]),
           cos2 = properties_get_refracted_cos2(properties, wo.v[2]);
    return relative_eta == 1
               ? direction_fold_to_upper(wo)
               : direction_normalize(
                     wo.v[0] / relative_eta, wo.v[1] / relative_eta,
                     sqrt(fmax(cos2, cos2 < 0 ? TOTAL_REFLECTION_COS2 : MIN_REFRACTED_COS2)));
}

bool properties_allows_failure(const resolved_properties_t *properties, int check_index,
                               double magnitude, float cos_o, float cos_i) {
    return contract_find_allowance(properties->contract, check_index, magnitude, properties->params,
                                   cos_o, cos_i) != nullptr;
}
