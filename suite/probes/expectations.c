// Binds `expect` lines to parameter values, and evaluates their reference models.
#include "suite/probes/expectations.h"

#include <math.h>
#include <string.h>

// Keeps a reference value finite as a float, with headroom for sums.
constexpr double MAX_VALUE = 1e30;

static ref_role get_role(const expect_declaration_t *line) {
    return line->quantity->role == REF_BTDF ? REF_BRDF : line->quantity->role;
}

bool expectations_is_role_declared(const contract_t *contract, ref_role role) {
    for (guint i = 0; i < contract->expectations->len; i++)
        if (get_role(&g_array_index(contract->expectations, expect_declaration_t, i)) == role)
            return true;
    return false;
}

void expectations_bind(const resolved_properties_t *properties, bool use_reference_kernels,
                       expectations_t *expectations) {
    expectations->properties = properties;
    // The first pass finds the roles with invalid arguments, and the second leaves those out.
    unsigned unbound_roles = 0;
    for (int pass = 0; pass < 2; pass++) {
        expectations->term_count = 0;
        for (guint i = 0; i < properties->contract->expectations->len; i++) {
            const expect_declaration_t *line =
                &g_array_index(properties->contract->expectations, expect_declaration_t, i);
            ref_error error;
            if ((unbound_roles >> get_role(line) & 1u) ||
                !condition_list_evaluate(&line->conditions, properties->params, NAN, NAN, true))
                continue;
            expectation_term_t *term = &expectations->terms[expectations->term_count++];
            term->line = line;
            term->scale = expression_evaluate(&line->scale, properties->params);
            if (!expect_declaration_bind_arguments(line, properties->params, term->arguments,
                                                   &error))
                unbound_roles |= 1u << get_role(line);
        }
    }
    for (size_t term_index = 0; term_index < expectations->term_count; term_index++)
        expectations->terms[term_index].kernel =
            use_reference_kernels
                ? reference_kernel_find(expectations->terms[term_index].line->quantity,
                                        expectations->terms[term_index].arguments)
                : (reference_kernel_t){};
}

bool expectations_has_role(const expectations_t *expectations, ref_role role) {
    for (size_t term_index = 0; term_index < expectations->term_count; term_index++)
        if (get_role(expectations->terms[term_index].line) == role)
            return true;
    return false;
}

bool expectations_has_color(const expectations_t *expectations) {
    for (size_t term_index = 0; term_index < expectations->term_count; term_index++)
        if (expectations->terms[term_index].line->is_per_channel)
            return true;
    return false;
}

double expectations_get_tolerance(const expectations_t *expectations, ref_role role,
                                  double default_tolerance) {
    double tolerance = 0;
    for (size_t term_index = 0; term_index < expectations->term_count; term_index++)
        if (get_role(expectations->terms[term_index].line) == role)
            tolerance = fmax(tolerance, expectations->terms[term_index].line->tolerance);
    return tolerance > 0 ? tolerance : default_tolerance;
}

static ref_vec3 normalize_to_double(vec3_t w) {
    return ref_normalize((ref_vec3){w.v[0], w.v[1], w.v[2]});
}

// Returns NaN where the model is undefined, such as a BRDF in transmission or inside glass.
static double evaluate_term(const expectations_t *expectations, size_t term_index,
                            const double *arguments, ref_vec3 wo, ref_vec3 wi) {
    const resolved_properties_t *properties = expectations->properties;
    const ref_quantity *quantity = expectations->terms[term_index].line->quantity;
    bool is_transmission = wo.z * wi.z < 0,
         is_back_side = wo.z < 0 && (properties->is_two_sided || properties->is_thin);
    double scale = expectations->terms[term_index].scale;
    if (quantity->role == REF_BTDF) {
        if (!is_transmission && g_str_has_prefix(quantity->name, "btdf"))
            return NAN;
        // The reference BTDFs use radiance transport.
        scale *= is_transmission && properties->uses_importance_transport
                     ? pow(properties_get_relative_eta(properties, (float)wo.z), 2)
                     : 1;
    } else if (quantity->role != REF_NDF) {
        bool supports_inside = quantity->properties & REF_TRANSMITS;
        if ((quantity->role == REF_BRDF && is_transmission) ||
            (wo.z < 0 && !is_back_side && !supports_inside))
            return NAN;
        wi.z = is_back_side ? -wi.z : wi.z;
        wo.z = is_back_side ? -wo.z : wo.z;
    }
    return scale * ref_roughly(quantity, arguments, wo, wi);
}

static bool applies_to_channel(const expect_declaration_t *line, int channel) {
    return !line->is_per_channel || line->channel == channel;
}

void expectations_evaluate_rgb(const expectations_t *expectations, ref_role role, vec3_t wo,
                               vec3_t wi, double rgb[CHANNEL_COUNT]) {
    // A Fresnel term depends only on wo.z, which normalization would change.
    ref_vec3 view = role == REF_FRESNEL ? (ref_vec3){wo.v[0], wo.v[1], wo.v[2]}
                                        : normalize_to_double(wo),
             light = normalize_to_double(wi);
    float cos_o = role == REF_NDF ? NAN : wo.v[2], cos_i = role == REF_BRDF      ? wi.v[2]
                                                           : role == REF_FRESNEL ? cos_o
                                                                                 : NAN;
    rgb[0] = rgb[1] = rgb[2] = NAN;
    for (size_t term_index = 0; term_index < expectations->term_count; term_index++) {
        const expect_declaration_t *line = expectations->terms[term_index].line;
        if (get_role(line) != role ||
            !condition_list_evaluate(&line->conditions, expectations->properties->params, cos_o,
                                     cos_i, true))
            continue;
        double term = evaluate_term(expectations, term_index,
                                    expectations->terms[term_index].arguments, view, light);
        for (int c = 0; c < CHANNEL_COUNT && !isnan(term); c++)
            if (applies_to_channel(line, c))
                rgb[c] = isnan(rgb[c]) ? term : rgb[c] + term;
    }
}

double expectations_evaluate_mean(const expectations_t *expectations, ref_role role, vec3_t wo,
                                  vec3_t wi) {
    double rgb[CHANNEL_COUNT];
    expectations_evaluate_rgb(expectations, role, wo, wi, rgb);
    return rgb[0] == rgb[1] && rgb[1] == rgb[2] ? rgb[0]
                                                : (rgb[0] + rgb[1] + rgb[2]) / CHANNEL_COUNT;
}

static void evaluate_term_batch(const expectations_t *expectations, size_t term_index, size_t count,
                                const vec3_batch_t *wo, const vec3_batch_t *wi, float *f) {
    const expect_declaration_t *line = expectations->terms[term_index].line;
    const double *arguments = expectations->terms[term_index].arguments;
    vec3_t view = vec3_batch_get(wo, 0);
    if (expectations->terms[term_index].kernel.plugin && view.v[2] > 0) {
        reference_kernel_evaluate(&expectations->terms[term_index].kernel, arguments,
                                  &(sc_batch){count,
                                              {wo->row[0], wo->row[1], wo->row[2]},
                                              {wi->row[0], wi->row[1], wi->row[2]},
                                              .value = {f}});
        for (size_t i = 0; i < count; i++)
            f[i] *= (float)expectations->terms[term_index].scale;
    } else {
        ref_vec3 unit_view = normalize_to_double(view);
        for (size_t i = 0; i < count; i++) {
            double value = evaluate_term(expectations, term_index, arguments, unit_view,
                                         normalize_to_double(vec3_batch_get(wi, i)));
            f[i] = isnan(value) ? 0 : (float)MIN(value, MAX_VALUE);
        }
    }
    for (size_t i = 0; i < count && line->conditions.count > 0; i++)
        if (!condition_list_evaluate(&line->conditions, expectations->properties->params, view.v[2],
                                     wi->row[2][i], true))
            f[i] = 0;
}

void expectations_evaluate_cos_batch(const expectations_t *expectations, size_t count,
                                     const vec3_batch_t *wo, const vec3_batch_t *wi,
                                     color_batch_t *result) {
    color_batch_fill((color_t){}, count, result);
    for (size_t term_index = 0; term_index < expectations->term_count; term_index++) {
        float f[BATCH_CAPACITY];
        if (get_role(expectations->terms[term_index].line) != REF_BRDF)
            continue;
        evaluate_term_batch(expectations, term_index, count, wo, wi, f);
        for (int c = 0; c < CHANNEL_COUNT; c++)
            if (applies_to_channel(expectations->terms[term_index].line, c))
                for (size_t i = 0; i < count; i++)
                    result->row[c][i] += f[i] * fabsf(wi->row[2][i]);
    }
}

// The Fresnel factor is the ratio of the model to the same model with r0 = 1.
double expectations_evaluate_fresnel(const expectations_t *expectations, int channel, vec3_t wo,
                                     vec3_t wi) {
    for (size_t term_index = 0; term_index < expectations->term_count; term_index++) {
        const ref_quantity *quantity = expectations->terms[term_index].line->quantity;
        double mirror_arguments[REF_MAX_PARAMETERS];
        bool has_r0 = false;
        for (size_t i = 0; quantity->role == REF_BRDF && quantity->parameters[i]; i++) {
            const ref_parameter *param = quantity->parameters[i];
            bool is_r0 = strcmp(param->name, "r0") == 0;
            has_r0 |= is_r0;
            mirror_arguments[i] = is_r0 ? 1
                                  : param->replaces || param->needs
                                      ? param->absent
                                      : expectations->terms[term_index].arguments[i];
        }
        if (has_r0 && applies_to_channel(expectations->terms[term_index].line, channel))
            return evaluate_term(expectations, term_index,
                                 expectations->terms[term_index].arguments, normalize_to_double(wo),
                                 normalize_to_double(wi)) /
                   evaluate_term(expectations, term_index, mirror_arguments,
                                 normalize_to_double(wo), normalize_to_double(wi));
    }
    return NAN;
}
