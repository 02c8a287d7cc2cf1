// Combines the hemisphere integrals and the sample accumulator of one view into estimates.
#include "suite/probes/view_estimator.h"

#include "suite/numerics/sobol.h"

#include <math.h>

enum { STREAM_PILOT = 200, STREAM_ACCUMULATOR };
// Empirical budgets: more samples decide more borderline test cases, at a proportional cost.
enum { DEFAULT_MAX_SAMPLES = 1 << 17, HIGH_BUDGET_MAX_SAMPLES = 1 << 24 };
enum {
    HEMISPHERE_REFLECTION = ACCUMULATOR_REFLECTION,
    HEMISPHERE_TRANSMISSION = ACCUMULATOR_TRANSMISSION,
    HEMISPHERE_MICROFACETS,
    HEMISPHERE_COUNT
};

// The remaining thresholds are empirical.

// See weight_cap_t. A higher cap compares more of a heavy tail, but needs more samples.
constexpr float WEIGHT_CAP = 8.0f;

// A source of uncertainty is not refined if it is below this fraction of the other source.
constexpr double NEGLIGIBLE_FRACTION = 0.2;

// An estimate is unresolved if more than these fractions of the samples, or of the hemisphere's
// solid angle, are not finite. Isolated values are left to the `finite` check.
constexpr double MAX_NON_FINITE_SAMPLE_FRACTION = 2e-4;
constexpr double MAX_NON_FINITE_AREA_FRACTION = 1e-3;

enum {
    // A lobe is unresolved if more pilot samples than this (1%) lie at CHART_X_MIN.
    MAX_CUTOFF_SAMPLES = BATCH_MAX / 100,
    // The batches of samples that view_search_missed_lobes adds as control points.
    SEARCH_BATCH_COUNT = 3,
};

// Runs the following statement with `k` as the index of each hemisphere in `mask`.
#define FOR_EACH_HEMISPHERE(mask)                                                                  \
    for (int k = 0; k < HEMISPHERE_COUNT; k++)                                                     \
        if ((mask) >> k & 1u)

struct view_estimator {
    view_config_t config;
    unsigned scattering_mask;                // hemispheres into which the subject scatters
    unsigned integrated_mask, searched_mask; // hemispheres already integrated, and searched
    bool has_pilot;
    bool has_direct_weight;  // eval does not account for some weight
    bool is_pilot_too_sharp; // floats cannot resolve the spread of the samples
    weight_cap_t cap;
    hemisphere_integral_t *hemispheres[HEMISPHERE_COUNT];
    sample_accumulator_t accumulator;
    input_batch_t pilot_inputs;
    sample_batch_t pilot_samples;
};

view_estimator_t *view_create(void) {
    view_estimator_t *view = g_aligned_alloc0(1, sizeof *view, alignof(view_estimator_t));
    for (int k = 0; k < HEMISPHERE_COUNT; k++)
        view->hemispheres[k] = hemisphere_create();
    return view;
}

void view_free(view_estimator_t *view) {
    for (int k = 0; k < HEMISPHERE_COUNT; k++)
        hemisphere_free(view->hemispheres[k]);
    g_aligned_free(view);
}

static bool has_any_entry(const view_estimator_t *view, entry_set_t alternatives) {
    return (view->config.probe->entries & alternatives) != 0;
}

void view_configure(view_estimator_t *view, const view_config_t *config) {
    const resolved_properties_t *properties = &config->probe->properties;
    view->config = *config;
    if (!has_any_entry(view, ENTRIES_VALUE))
        view->config.component_mask &= COMPONENT_BIT(COMPONENT_PDF);
    if (!expectations_has_role(&config->probe->expectations, REF_BRDF))
        view->config.component_mask &= ~COMPONENT_BIT(COMPONENT_EXPECTED);
    bool reflects = config->wo.v[2] > 0 || properties_scatters_below(properties);
    view->scattering_mask = (unsigned)reflects << HEMISPHERE_REFLECTION |
                            (unsigned)properties->transmits << HEMISPHERE_TRANSMISSION;
    view->integrated_mask = view->searched_mask = 0;
    view->has_pilot = view->has_direct_weight = view->is_pilot_too_sharp = false;
    // Capping is valid only if each individual weight is exactly f cos / pdf.
    view->cap = (weight_cap_t){
        WEIGHT_CAP, properties->is_stochastic || properties->has_approximate_pdf ? INFINITY : 0};
    view->accumulator.side_count = 1 + properties->transmits;
    view->accumulator.stream = sobol_create_stream(config->seed, STREAM_ACCUMULATOR);
    view->accumulator.all_weights_direct = !has_any_entry(view, ENTRIES_VALUE);
    view->accumulator.sample_count = view->accumulator.non_finite_count = 0;
}

static void draw_batch(view_estimator_t *view, uint64_t stream, input_batch_t *inputs,
                       sample_batch_t *samples) {
    input_batch_init(BATCH_MAX, inputs);
    inputs->stream = stream;
    vec3_batch_fill(view->config.wo, BATCH_MAX, &inputs->wo);
    sobol_fill_batch(stream, BATCH_MAX, &inputs->arg);
    probe_draw_samples(view->config.probe, inputs, samples);
}

static void draw_pilot_samples(view_estimator_t *view) {
    draw_batch(view, sobol_create_stream(view->config.seed, STREAM_PILOT), &view->pilot_inputs,
               &view->pilot_samples);
    view->has_pilot = true;
    view->has_direct_weight = view->accumulator.all_weights_direct;
    float max_pdf = 1 / (float)M_PI;
    for (size_t i = 0; i < BATCH_MAX; i++) {
        view->has_direct_weight |= view->pilot_samples.delta_mask[i] > 0;
        if (view->pilot_samples.regular_mask[i] > 0)
            max_pdf = MAX(max_pdf, view->pilot_samples.outputs.pdf[i]);
    }
    if (!has_any_entry(view, ENTRIES_PDF))
        view->cap.max_value = MAX(view->cap.max_value, WEIGHT_CAP * max_pdf);
}

const sample_batch_t *view_get_pilot_samples(view_estimator_t *view, const input_batch_t **inputs) {
    if (!view->has_pilot)
        draw_pilot_samples(view);
    if (inputs)
        *inputs = &view->pilot_inputs;
    return &view->pilot_samples;
}

static void fit_grid_to_pilot(view_estimator_t *view, hemisphere_config_t *config) {
    SCRATCH(config->probe->scratch, vec3_batch_t, wi);
    SCRATCH(config->probe->scratch, chart_points_t, points);
    size_t count = sample_batch_filter_by_side(&view->pilot_samples, config->chart.side, wi);
    size_t cutoff_count = 0;
    chart_compute_coordinates(&config->chart, count, wi, points);
    for (size_t i = 0; i < count; i++)
        cutoff_count += points->coordinates[AXIS_X][i] == CHART_X_MIN;
    view->is_pilot_too_sharp |= cutoff_count > MAX_CUTOFF_SAMPLES && config->component_mask;
    if (count > 0 && (config->is_noisy || (config->component_mask &
                                           (COMPONENT_BIT(COMPONENT_PDF) | COMPONENTS_CAPPED))))
        grid_fit_to_points(points, count, &config->grid);
}

static hemisphere_integral_t *get_hemisphere(view_estimator_t *view, int hemisphere_index) {
    if (view->integrated_mask >> hemisphere_index & 1u)
        return view->hemispheres[hemisphere_index];
    view->integrated_mask |= 1u << hemisphere_index;
    probe_t *probe = view->config.probe;
    vec3_t wo = view->config.wo;
    bool is_scattering = view->scattering_mask >> hemisphere_index & 1u;
    const sample_batch_t *pilot_samples = is_scattering && has_any_entry(view, ENTRIES_SAMPLER)
                                              ? view_get_pilot_samples(view, nullptr)
                                              : nullptr;
    hemisphere_config_t config = {
        .probe = probe,
        .wo = wo,
        .chart = hemisphere_create_chart(&probe->properties, wo,
                                         hemisphere_index == HEMISPHERE_TRANSMISSION),
        .grid = grid_create_default(),
        .component_mask = is_scattering ? view->config.component_mask : COMPONENTS_ALBEDO,
        .integrand = view->config.integrand ? view->config.integrand : probe_evaluate_value_cos,
        .power_scale = 1,
        .cap = view->cap,
        .is_noisy = probe->properties.is_stochastic && hemisphere_index != HEMISPHERE_MICROFACETS,
        .seed = view->config.seed + (uint64_t)hemisphere_index,
        .high_budget = view->config.high_budget};
    if (hemisphere_index == HEMISPHERE_TRANSMISSION) {
        config.power_scale = (float)properties_get_power_scale(&probe->properties, wo.v[2]);
    } else if (hemisphere_index == HEMISPHERE_MICROFACETS) {
        config.chart = chart_create_for_view((vec3_t){{0, 0, 1}}, 1);
        config.integrand = probe_evaluate_facet_areas;
    }
    if (pilot_samples)
        fit_grid_to_pilot(view, &config);
    hemisphere_integrate(view->hemispheres[hemisphere_index], &config, pilot_samples);
    return view->hemispheres[hemisphere_index];
}

static const sample_accumulator_t *get_accumulator(view_estimator_t *view) {
    if (view->accumulator.sample_count > 0)
        return &view->accumulator;
    for (int k = 0; k < view->accumulator.side_count; k++)
        view->accumulator.sides[k].config = hemisphere_get_config(get_hemisphere(view, k));
    accumulator_add_samples(&view->accumulator, view->config.probe);
    return &view->accumulator;
}

static estimate_t sum_hemispheres(view_estimator_t *view, unsigned hemisphere_mask, int component) {
    estimate_t sum = {.hemisphere_mask = hemisphere_mask};
    FOR_EACH_HEMISPHERE(hemisphere_mask) {
        integral_estimate_t total = hemisphere_get_total(get_hemisphere(view, k), component);
        sum.integrated = sum.value += total.value;
        sum.error = hypot(sum.error, total.error);
    }
    return sum;
}

estimate_t view_estimate_integral(view_estimator_t *view, int component) {
    return sum_hemispheres(view, view->scattering_mask, component);
}

const cubature_t *view_get_cubature(view_estimator_t *view) {
    return hemisphere_get_cubature(get_hemisphere(view, HEMISPHERE_REFLECTION));
}

estimate_t view_estimate_albedo(view_estimator_t *view, int channel) {
    estimate_t albedo = view_estimate_integral(view, COMPONENT_ALBEDO + channel);
    albedo.channel = channel;
    if (view->has_direct_weight) {
        albedo.integrated = albedo.value += get_accumulator(view)->direct_mean[channel];
        albedo.noise = view->accumulator.direct_noise;
    }
    return albedo;
}

estimate_t view_estimate_leaked_energy(view_estimator_t *view) {
    estimate_t worst = {};
    unsigned non_scattering_mask =
        (1u << HEMISPHERE_REFLECTION | 1u << HEMISPHERE_TRANSMISSION) & ~view->scattering_mask;
    for (int c = 0;
         c < CHANNEL_COUNT && properties_should_test_below(&view->config.probe->properties); c++) {
        estimate_t sum = {.hemisphere_mask = non_scattering_mask, .channel = c};
        // Take absolute values per hemisphere: a subject that multiplies by a signed cosine could
        // otherwise cancel one hemisphere against the other.
        FOR_EACH_HEMISPHERE(non_scattering_mask) {
            estimate_t hemisphere_estimate = sum_hemispheres(view, 1u << k, COMPONENT_ALBEDO + c);
            sum.value += fabs(hemisphere_estimate.value);
            sum.error += hemisphere_estimate.error;
        }
        worst = sum.value >= worst.value ? sum : worst;
    }
    return worst;
}

estimate_t view_estimate_facet_area(view_estimator_t *view, bool visible_only) {
    return sum_hemispheres(view, 1u << HEMISPHERE_MICROFACETS, COMPONENT_ALBEDO + visible_only);
}

static void update_max_mismatch(double integrated, double sampled, estimate_t *worst) {
    if (fabs(sampled - integrated) < worst->value)
        return;
    worst->value = fabs(sampled - integrated);
    worst->integrated = integrated;
    worst->sampled = sampled;
}

estimate_t view_estimate_mismatch(view_estimator_t *view, int component, bool include_regions) {
    const sample_accumulator_t *accumulator = get_accumulator(view);
    estimate_t worst = {.error = view_estimate_integral(view, component).error,
                        .hemisphere_mask = view->scattering_mask};
    double total_integrated = 0, total_sampled = 0, total_variance = 0, variance = 0;
    for (int k = 0; k < accumulator->side_count; k++) {
        const accumulator_side_t *side = &accumulator->sides[k];
        const grid_regions_t *integrated = hemisphere_get_regions(view->hemispheres[k]);
        int last_region = grid_get_region_count(&side->config->grid) - 1;
        for (int r = 0; include_regions && r <= last_region; r++) {
            update_max_mismatch(integrated->values[r][component], side->mean.values[r][component],
                                &worst);
            variance = MAX(variance, side->variance.values[r][component]);
        }
        total_integrated += integrated->values[last_region][component];
        total_sampled += side->mean.values[last_region][component];
        total_variance += side->variance.values[last_region][component];
    }
    update_max_mismatch(total_integrated, total_sampled, &worst);
    // Even if all blocks agree exactly, the resolution is limited to one sample.
    worst.noise = fmax(sqrt(fmax(variance, total_variance)), 1 / (double)accumulator->sample_count);
    return worst;
}

view_regions_t view_get_regions(view_estimator_t *view, int side_index) {
    const accumulator_side_t *side = &get_accumulator(view)->sides[side_index];
    return (view_regions_t){&side->config->grid, &side->mean,
                            hemisphere_get_regions(view->hemispheres[side_index])};
}

size_t view_get_sample_count(const view_estimator_t *view) {
    return view->accumulator.sample_count;
}

bool view_refine_estimate(view_estimator_t *view, const estimate_t *estimate) {
    size_t sample_budget = view->config.high_budget ? HIGH_BUDGET_MAX_SAMPLES : DEFAULT_MAX_SAMPLES;
    double noise = ESTIMATE_SIGMA_COUNT * estimate->noise, error = estimate->error;
    unsigned refinable_mask = 0;
    FOR_EACH_HEMISPHERE(estimate->hemisphere_mask) {
        double max_error = 0;
        for (int component = 0; component < COMPONENT_NON_FINITE; component++)
            max_error =
                fmax(max_error, hemisphere_get_total(view->hemispheres[k], component).error);
        refinable_mask |= (unsigned)(hemisphere_can_refine(view->hemispheres[k]) &&
                                     (max_error > NEGLIGIBLE_FRACTION * error ||
                                      estimate->hemisphere_mask == 1u << k))
                          << k;
    }
    bool can_sample =
        noise > NEGLIGIBLE_FRACTION * error && view->accumulator.sample_count < sample_budget;
    bool can_refine = error > NEGLIGIBLE_FRACTION * noise && refinable_mask;
    if (can_sample && (noise > error || !can_refine))
        accumulator_add_samples(&view->accumulator, view->config.probe);
    else if (can_refine)
        FOR_EACH_HEMISPHERE(refinable_mask) {
            hemisphere_refine(view->hemispheres[k], error);
        }
    return can_sample || can_refine;
}

void view_search_missed_lobes(view_estimator_t *view, const estimate_t *estimate) {
    SCRATCH(view->config.probe->scratch, input_batch_t, inputs);
    SCRATCH(view->config.probe->scratch, sample_batch_t, samples);
    unsigned unsearched_mask = estimate->hemisphere_mask & ~view->searched_mask;
    view->searched_mask |= unsearched_mask;
    for (size_t batch = 1; batch <= SEARCH_BATCH_COUNT && view->has_pilot &&
                           (unsearched_mask & view->scattering_mask);
         batch++) {
        draw_batch(view, view->pilot_inputs.stream + batch * BATCH_MAX, inputs, samples);
        for (size_t i = 0; i < BATCH_MAX; i++)
            view->has_direct_weight |= samples->delta_mask[i] > 0;
        FOR_EACH_HEMISPHERE(unsearched_mask & view->scattering_mask) {
            hemisphere_add_control_points(view->hemispheres[k], samples);
        }
    }
    FOR_EACH_HEMISPHERE(unsearched_mask) {
        hemisphere_search_missed_lobes(view->hemispheres[k]);
    }
}

double view_estimate_rounding_error(view_estimator_t *view, const estimate_t *estimate,
                                    unsigned component_mask, bool include_regions) {
    double sum = 0;
    FOR_EACH_HEMISPHERE(estimate->hemisphere_mask) {
        sum += hemisphere_estimate_rounding_error(view->hemispheres[k], component_mask,
                                                  include_regions);
    }
    return sum;
}

const char *view_get_unresolved_reason(const view_estimator_t *view, const estimate_t *estimate) {
    bool is_scattering = estimate->hemisphere_mask & view->scattering_mask;
    bool has_non_finite = is_scattering && (double)view->accumulator.non_finite_count >
                                               MAX_NON_FINITE_SAMPLE_FRACTION *
                                                   (double)view->accumulator.sample_count;
    bool is_too_sharp = is_scattering && view->is_pilot_too_sharp;
    FOR_EACH_HEMISPHERE(estimate->hemisphere_mask) {
        integral_estimate_t non_finite =
            hemisphere_get_total(view->hemispheres[k], COMPONENT_NON_FINITE);
        has_non_finite |= non_finite.value > MAX_NON_FINITE_AREA_FRACTION;
        is_too_sharp |= isinf(non_finite.error) != 0;
    }
    return has_non_finite ? "too many values are not finite"
           : is_too_sharp
               ? "the lobe is too narrow for float directions; a perfect mirror is a delta lobe"
               : nullptr;
}
