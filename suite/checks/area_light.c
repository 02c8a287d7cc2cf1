// Checks sc_area_light against the integral of eval over the quad.
//
// Real-time area lights are approximations, and the best have an error of 0.2 at grazing views. The
// check therefore discounts two unavoidable errors: interpolating a table shifts the lobe, and a
// linearly transformed cosine (LTC) cannot match its shape exactly. Both are small for a cosine
// lobe. The tolerance is proportional to the albedo, so that a dark material is tested as closely
// as a bright one.
#include "suite/checks/check.h"
#include "suite/checks/common/outcome.h"
#include "suite/checks/common/skip_reason.h"
#include "suite/numerics/direction.h"
#include "suite/numerics/ltc.h"
#include "suite/probes/area_lights.h"
#include "suite/probes/lobe_probe.h"
#include "suite/probes/small_lights.h"

#include <math.h>

// Between its last two rows, a table of 64 rows shifts the lobe by one degree, and a table of 32 by
// two degrees (0.035 radians).
constexpr float EDGE_TOLERANCE_RADIANS = 0.035f;
// On average, the total variation of the published table is 1.7 times that of the best-fit LTC.
constexpr double LTC_ERROR_FACTOR = 2;
// A table may shift light with a cosine below this under the horizon. The value is empirical.
constexpr float HORIZON_BAND_COSINE = 0.25f;
// Small lights show all of a table's total variation, and a large light only a part. Empirical: it
// accepts the published table.
constexpr double SMALL_LIGHT_LTC_ERROR_FACTOR = 3;
// The value and the tolerance of small lights are halved, as a total variation is half of an
// absolute difference. The verdict is the same. A fault that large lights also show is then
// measured by those, so its stored baselines and `allow` bounds stay valid.
constexpr double SMALL_LIGHT_VALUE_SCALE = 0.5;
// The cubature does not resolve smaller differences without refinement.
constexpr double MIN_TOLERANCE = 1e-4;
// Half-widths from a lamp, through the sun (0.0046), to the smallest whose form factor, 1.3e-6,
// floats resolve. The distances vary independently, since an epsilon may apply to a length or to an
// angle.
constexpr double MAX_SMALL_HALF_WIDTH = 0.02;
static const light_size_t SMALL_LIGHT_SIZES[] = {{MAX_SMALL_HALF_WIDTH, 1},
                                                 {MAX_SMALL_HALF_WIDTH, 0.02},
                                                 {MAX_SMALL_HALF_WIDTH, 1000},
                                                 {0.0046, 10},
                                                 {0.001, 1}};
// The difference between quadratures of these two sizes estimates their error.
enum { FINE_POINT_COUNT = 8000, COARSE_POINT_COUNT = 3000 };

// A lobe, in the frame in which the view has azimuth 0.
typedef struct {
    lobe_quadrature_t quadrature;
    color_t energy, energy_above_horizon_band;
} integrated_lobe_t;

typedef struct {
    double azimuth;
    vec3_t mirror_direction;
    color_t delta_albedo;     // the energy that delta lobes reflect into `mirror_direction`
    ltc_fit_result_t ltc_fit; // fitted to `coarse_lobe`
    integrated_lobe_t fine_lobe, coarse_lobe;
    // The energy that a correct table may misplace because one matrix serves all f0 and all
    // channels.
    color_t reweighted_energy;
    color_t tolerance;
} view_reference_t;

typedef struct {
    ref_polygon polygon;
    vec3_t edge_normals[4]; // inward normals of the planes through the origin and each edge
} local_quad_t;

static const char *get_skip_reason(const contract_t *contract, entry_set_t entries) {
    (void)contract;
    return entries & ENTRY_BIT(ENTRY_AREA_LIGHT)
               ? check_describe_missing_entries(entries, ENTRIES_VALUE)
               : "define sc_area_light";
}

static void integrate_lobe(const test_case_t *test_case, double azimuth, size_t point_count,
                           integrated_lobe_t *lobe) {
    probe_measure_lobe(test_case->probe, test_case->wo, view_get_cubature(test_case->view),
                       COMPONENTS_ALBEDO, point_count, &lobe->quadrature);
    for (size_t batch_index = 0; batch_index < lobe->quadrature.batch_count; batch_index++) {
        lobe_batch_t *batch = &lobe->quadrature.batches[batch_index];
        direction_rotate_batch_z(batch->count, &batch->wi, -azimuth, &batch->wi);
    }
    lobe->energy = lobe_sum_energy(&lobe->quadrature);
    const vec3_t up = {{0, 0, 1}};
    lobe->energy_above_horizon_band =
        lobe_sum_energy_within(&lobe->quadrature, (vec3_t[]){up, up, up, up}, HORIZON_BAND_COSINE);
}

// Returns a bound on the energy of each channel that does not follow the shape that a table stores.
//
// A table is fitted without Fresnel, and scaled for it. Schlick's term f0 + (1 - f0) s, with
// s = (1 - wo.h)^5, gives another shape only to the energy of its second summand. That is at most
// the mean of s over the lobe, since the albedo without Fresnel is at most 1. A channel also
// differs from the mean of the channels, to which the LTC is fitted, by their total variation.
static color_t compute_reweighted_energy(const integrated_lobe_t *lobe, double theta) {
    const float view_x = (float)sin(theta), view_z = (float)cos(theta), *total = lobe->energy.v,
                total_sum = total[0] + total[1] + total[2];
    color_t energy = {};
    float schlick_sum = 0;
    for (size_t b = 0; b < lobe->quadrature.batch_count && total_sum > 0; b++) {
        const lobe_batch_t *batch = &lobe->quadrature.batches[b];
        for (size_t i = 0; i < batch->count; i++) {
            color_t point = color_batch_get(&batch->energy, i);
            float share = (point.v[0] + point.v[1] + point.v[2]) / total_sum,
                  cosine = view_x * batch->wi.row[0][i] + view_z * batch->wi.row[2][i],
                  m = 1 - sqrtf(MAX((1 + cosine) / 2, 0));
            schlick_sum += share * m * m * m * m * m;
            for (int c = 0; c < CHANNEL_COUNT; c++)
                energy.v[c] += fabsf(point.v[c] - share * total[c]) / 2;
        }
    }
    for (int c = 0; c < CHANNEL_COUNT; c++)
        energy.v[c] += MAX(schlick_sum, 0);
    return energy;
}

static void compute_view_reference(const test_case_t *test_case, view_reference_t *reference) {
    reference->azimuth = direction_get_phi(test_case->wo);
    reference->mirror_direction =
        direction_from_spherical(direction_get_theta(test_case->wo), M_PI);
    for (int c = 0; c < CHANNEL_COUNT; c++)
        reference->delta_albedo.v[c] =
            (float)(view_estimate_albedo(test_case->view, c).value -
                    view_estimate_integral(test_case->view, COMPONENT_ALBEDO + c).value);
    integrate_lobe(test_case, reference->azimuth, FINE_POINT_COUNT, &reference->fine_lobe);
    integrate_lobe(test_case, reference->azimuth, COARSE_POINT_COUNT, &reference->coarse_lobe);
    reference->ltc_fit = ltc_fit_lobe(&reference->coarse_lobe.quadrature, false);
    reference->reweighted_energy =
        compute_reweighted_energy(&reference->coarse_lobe, direction_get_theta(test_case->wo));
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        double albedo = fabsf(reference->fine_lobe.energy.v[c] + reference->delta_albedo.v[c]);
        reference->tolerance.v[c] = (float)fmin(
            test_case->tolerance,
            test_case->tolerance * albedo + reference->reweighted_energy.v[c] + MIN_TOLERANCE);
    }
}

static local_quad_t transform_quad_to_view_frame(quad_light_t light, double azimuth) {
    local_quad_t local_quad = {{4}};
    ref_vec3 *corners = local_quad.polygon.vertices, corner_sum = {};
    for (int k = 0; k < 4; k++) {
        const float *corner = light.corner[k].v;
        corners[k] = (ref_vec3){cos(azimuth) * corner[0] + sin(azimuth) * corner[1],
                                cos(azimuth) * corner[1] - sin(azimuth) * corner[0], corner[2]};
        corner_sum = ref_combine(1, corner_sum, 1, corners[k]);
    }
    for (int k = 0; k < 4; k++) {
        ref_vec3 n = ref_cross(corners[k], corners[(k + 1) % 4]);
        n = ref_scale(ref_dot(n, corner_sum) < 0 ? -1 : 1, ref_normalize(n));
        // An edge of zero length has no plane, so it reuses its neighbor's.
        local_quad.edge_normals[k] = ref_length(n) > 0 || k == 0
                                         ? (vec3_t){{(float)n.x, (float)n.y, (float)n.z}}
                                         : local_quad.edge_normals[k - 1];
    }
    if (direction_get_length(local_quad.edge_normals[0]) == 0)
        local_quad.edge_normals[0] = local_quad.edge_normals[3];
    return local_quad;
}

static bool is_near_quad(const local_quad_t *light, vec3_t w) {
    for (int k = 0; k < 4; k++) {
        const float *n = light->edge_normals[k].v;
        if (n[0] * w.v[0] + n[1] * w.v[1] + n[2] * w.v[2] <= -EDGE_TOLERANCE_RADIANS)
            return false;
    }
    return true;
}

static double get_interval_distance(double x, double low, double high) {
    return fmax(low - x, x - high);
}

// Returns, for each channel, the distance of `reported_value` from the integral, minus the
// discounted errors. A negative value is the remaining margin.
static color_t compute_excess_error(const view_reference_t *reference,
                                    const integrated_lobe_t *lobe, const local_quad_t *light,
                                    color_t reported_value) {
    color_t min_energy =
        lobe_sum_energy_within(&lobe->quadrature, light->edge_normals, EDGE_TOLERANCE_RADIANS);
    color_t max_energy = lobe_sum_energy_within(&lobe->quadrature, light->edge_normals,
                                                -EDGE_TOLERANCE_RADIANS),
            excess_error;
    ref_matrix inverse = ltc_expand_matrix(reference->ltc_fit.inverse);
    double ltc_fraction = ref_ltc_polygon(&inverse, &light->polygon);
    bool contains_mirror_direction = is_near_quad(light, reference->mirror_direction);
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        double total_energy = lobe->energy.v[c], low = min_energy.v[c], high = max_energy.v[c];
        // On any quad, the error of an LTC is at most its total variation. It is smaller if the
        // quad contains nearly all or none of the lobe, since little energy can then cross the
        // quad's edges.
        double shape_tolerance =
            LTC_ERROR_FACTOR * reference->ltc_fit.total_variation * total_energy;
        double movable_energy =
            fmin(high, total_energy - low) + total_energy - lobe->energy_above_horizon_band.v[c];
        shape_tolerance =
            fmin(shape_tolerance,
                 fmax(get_interval_distance(ltc_fraction * total_energy, low, high), 0) +
                     movable_energy);
        // If an edge crosses the center of a sharp lobe, only the order of magnitude is testable.
        shape_tolerance += high - low > total_energy / 2 ? total_energy : 0;
        high += contains_mirror_direction ? reference->delta_albedo.v[c] : 0;
        // The check `finite` reports a non-finite output.
        excess_error.v[c] =
            isfinite(reported_value.v[c])
                ? (float)(get_interval_distance(reported_value.v[c], low, high) - shape_tolerance)
                : -1;
    }
    return excess_error;
}

static void describe_light(const test_case_t *test_case, color_t value, color_t integral,
                           int channel, outcome_t *outcome) {
    outcome_set_description(
        outcome, "sc_area_light gives %.4g, and the integral of eval over the quad is %.4g%s",
        value.v[channel], integral.v[channel], outcome_format_channel(test_case, channel));
}

static void test_lights(const test_case_t *test_case, const view_reference_t *reference,
                        const input_batch_t *inputs, outcome_t *outcome) {
    SCRATCH(test_case->probe->scratch, output_batch_t, outputs);
    probe_call_entry(test_case->probe, ENTRY_AREA_LIGHT, inputs, outputs);
    size_t worst_index = 0;
    int channel = 0;
    double max_excess_error = -INFINITY;
    for (size_t i = 0; i < inputs->count; i++) {
        local_quad_t light =
            transform_quad_to_view_frame(quad_batch_get(&inputs->light, i), reference->azimuth);
        color_t excess_error = compute_excess_error(reference, &reference->fine_lobe, &light,
                                                    color_batch_get(&outputs->value, i));
        for (int c = 0; c < CHANNEL_COUNT; c++) {
            if (excess_error.v[c] / fmax(reference->tolerance.v[c], MIN_TOLERANCE) >
                max_excess_error / fmax(reference->tolerance.v[channel], MIN_TOLERANCE)) {
                max_excess_error = excess_error.v[c];
                worst_index = i;
                channel = c;
            }
        }
    }
    local_quad_t light = transform_quad_to_view_frame(quad_batch_get(&inputs->light, worst_index),
                                                      reference->azimuth);
    color_t value = color_batch_get(&outputs->value, worst_index);
    integral_estimate_t albedo =
        cubature_get_total(view_get_cubature(test_case->view), COMPONENT_ALBEDO + channel);
    double error =
        fabs(compute_excess_error(reference, &reference->coarse_lobe, &light, value).v[channel] -
             max_excess_error) +
        fabs(reference->fine_lobe.energy.v[channel] - albedo.value) + albedo.error;
    double tolerance = reference->tolerance.v[channel];
    outcome_t candidate = {.verdict = max_excess_error + error <= tolerance ? VERDICT_PASS
                                      : max_excess_error - 2 * error > tolerance
                                          ? VERDICT_FAIL
                                          : VERDICT_UNDECIDED,
                           .value = fmax(max_excess_error, 0),
                           .error = error,
                           .tolerance = tolerance,
                           .has_call = true,
                           .call = probe_get_call_record(
                               test_case->probe, ENTRY_BIT(ENTRY_AREA_LIGHT), inputs, worst_index)};
    describe_light(test_case, value,
                   lobe_sum_energy_within(&reference->fine_lobe.quadrature, light.edge_normals, 0),
                   channel, &candidate);
    outcome_merge(test_case, &candidate, outcome);
}

// Sets the call and the description of `outcome` to those of the small light in `call`.
static void describe_small_light(const test_case_t *test_case, const call_record_t *call,
                                 int channel, outcome_t *outcome) {
    SCRATCH(test_case->probe->scratch, input_batch_t, inputs);
    input_batch_from_call(call, inputs);
    probe_call_entry(test_case->probe, ENTRY_AREA_LIGHT, inputs,
                     &test_case->probe->scratch_outputs);
    color_t value = color_batch_get(&test_case->probe->scratch_outputs.value, 0);
    outcome->has_call = true;
    outcome->call = *call;
    describe_light(test_case, value,
                   small_lights_integrate_quad(test_case->probe, call->wo, call->light), channel,
                   outcome);
}

// Tests lights of each of `size_count` `sizes` all over the lobe. The value is the albedo that they
// misplace together, minus the discounted errors.
static void test_small_lights(const test_case_t *test_case, const view_reference_t *reference,
                              const light_size_t *sizes, size_t size_count, outcome_t *outcome) {
    SCRATCH(test_case->probe->scratch, small_lights_t, lights);
    if (!small_lights_distribute(test_case->probe, test_case->wo,
                                 &reference->coarse_lobe.quadrature, lights))
        return;
    // A light averages the lobe over its width, which displaces no more than a shift by half of it.
    color_t shifted_fraction = small_lights_measure_shift(
        test_case->probe, lights, EDGE_TOLERANCE_RADIANS + MAX_SMALL_HALF_WIDTH,
        MAX_SMALL_HALF_WIDTH);
    bool is_rerun = test_case->call->entry == ENTRY_AREA_LIGHT;
    for (size_t k = 0; k < size_count; k++) {
        small_light_error_t errors[CHANNEL_COUNT];
        small_lights_measure_error(test_case->probe, lights, sizes[k], test_case->seed + k, errors);
        for (int c = 0; c < CHANNEL_COUNT; c++) {
            double excess_fraction =
                       errors[c].misplaced_fraction - shifted_fraction.v[c] -
                       SMALL_LIGHT_LTC_ERROR_FACTOR * reference->ltc_fit.total_variation,
                   excess_error = excess_fraction * fmaxf(lights->albedo.v[c], 0) -
                                  reference->reweighted_energy.v[c] -
                                  fabsf(reference->delta_albedo.v[c]);
            if (!(excess_error > 0))
                continue;
            outcome_t candidate = {
                .verdict = excess_error > reference->tolerance.v[c] ? VERDICT_FAIL : VERDICT_PASS,
                .value = SMALL_LIGHT_VALUE_SCALE * excess_error,
                .tolerance = SMALL_LIGHT_VALUE_SCALE * reference->tolerance.v[c]};
            describe_small_light(test_case, is_rerun ? test_case->call : &errors[c].call, c,
                                 &candidate);
            outcome_merge(test_case, &candidate, outcome);
        }
    }
}

// Tests the light in `test_case->call`. A small one is tested together with others of its size.
static void test_given_light(const test_case_t *test_case, const view_reference_t *reference,
                             outcome_t *outcome) {
    SCRATCH(test_case->probe->scratch, input_batch_t, inputs);
    light_size_t size = small_lights_get_size(test_case->call->light);
    // The margin covers the rounding of the corners.
    if (size.half_width < 1.01 * MAX_SMALL_HALF_WIDTH &&
        !test_case->probe->properties.is_stochastic) {
        *outcome = (outcome_t){.verdict = VERDICT_PASS};
        describe_small_light(test_case, test_case->call, 0, outcome);
        test_small_lights(test_case, reference, &size, 1, outcome);
        return;
    }
    input_batch_from_call(test_case->call, inputs);
    test_lights(test_case, reference, inputs, outcome);
}

static void test_view(const test_case_t *test_case, outcome_t *outcome) {
    SCRATCH(test_case->probe->scratch, view_reference_t, reference);
    SCRATCH(test_case->probe->scratch, input_batch_t, inputs);
    *outcome = (outcome_t){};
    estimate_t albedo = view_estimate_albedo(test_case->view, 0);
    const char *unresolved_reason = view_get_unresolved_reason(test_case->view, &albedo);
    if (unresolved_reason) {
        *outcome = (outcome_t){.verdict = VERDICT_UNDECIDED, .error = INFINITY};
        outcome_set_description(outcome, "%s", unresolved_reason);
        return;
    }
    compute_view_reference(test_case, reference);
    if (test_case->call->entry == ENTRY_AREA_LIGHT) {
        test_given_light(test_case, reference, outcome);
        return;
    }
    const resolved_properties_t *properties = &test_case->probe->properties;
    area_lights_generate_for_view(test_case->wo, 1, test_case->seed, inputs);
    test_lights(test_case, reference, inputs, outcome);
    if (!properties->transmits) {
        area_lights_generate_for_view(test_case->wo, -1, test_case->seed, inputs);
        test_lights(test_case, reference, inputs, outcome);
        area_lights_generate_across_horizon(test_case->wo, test_case->seed, inputs);
        test_lights(test_case, reference, inputs, outcome);
    }
    // A single value of a stochastic eval is no reference for a small light.
    if (!properties->is_stochastic)
        test_small_lights(test_case, reference, SMALL_LIGHT_SIZES, G_N_ELEMENTS(SMALL_LIGHT_SIZES),
                          outcome);
}

static void run_view_case(const test_case_t *test_case, outcome_t *outcome) {
    if (test_case->wo.v[2] < 0)
        return;
    test_view(test_case, outcome);
    if (outcome->verdict == VERDICT_PASS)
        return;
    // Before reporting a failure, search for missed lobes and refine the cubature.
    estimate_t albedo = view_estimate_albedo(test_case->view, 0);
    view_search_missed_lobes(test_case->view, &albedo);
    do {
        test_view(test_case, outcome);
        albedo = view_estimate_integral(test_case->view, COMPONENT_ALBEDO);
    } while (outcome->verdict == VERDICT_UNDECIDED && isfinite(outcome->error) &&
             albedo.error > outcome->error / 4 && view_refine_estimate(test_case->view, &albedo));
}

const check_t check_area_light = {
    .id = "area-light",
    .summary = "sc_area_light is near the integral of eval over the quad",
    .unit = "difference",
    .order = 200,
    // Empirical: it accepts the LTC examples, and rejects a Lambert light that is 7% too bright.
    .tolerance = 5e-2,
    .get_skip_reason = get_skip_reason,
    .integrand_mask = COMPONENTS_ALBEDO,
    .run_case[TEST_CASE_VIEW] = run_view_case,
    .tests_approximation = true,
    .hint_mask = HINT_Y_UP,
};
