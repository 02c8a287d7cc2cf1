// A smooth interface reflects F and transmits 1 - F, whichever probabilities its sampler selects
// the lobes with.
//
// A material may scale either lobe by a tint or a layer weight of at most 1. That factor does not
// depend on the view, so it is measured at the view where the lobe is strongest, and the other
// views must agree with it.
#include "suite/checks/common/delta_fresnel.h"

#include "suite/checks/common/outcome.h"
#include "suite/numerics/direction.h"
#include "suite/numerics/random.h"
#include "suite/probes/delta_lobes.h"
#include "suite/probes/input_generation.h"

#include <math.h>

enum { MAX_VIEW_COUNT = 10, REFINED_BATCH_COUNT = 32 };
// F is about 0.75 here for glass, which determines the tint well.
constexpr double GRAZING_COSINE = 0.05;
// Views whose refracted cos^2 is closer to 0 are omitted. F varies as the square root of cos^2, so
// at this value COS2_ROUNDING changes it by about 3e-4.
constexpr double MIN_REFRACTED_COS2 = 1e-3;

typedef struct {
    call_record_t call;
    bool can_refract; // false past the critical angle
    double fresnel[CHANNEL_COUNT];
    delta_estimate_t power[DELTA_SIDE_COUNT][CHANNEL_COUNT];
} delta_view_t;

// The views on one side of the surface, from normal to grazing incidence.
typedef struct {
    size_t view_count;
    delta_view_t views[MAX_VIEW_COUNT];
    bool has_regular_samples, has_several_mirrors;
} delta_sweep_t;

static bool has_delta_samples(const test_case_t *test_case) {
    SCRATCH(test_case->probe->scratch, input_batch_t, inputs);
    SCRATCH(test_case->probe->scratch, sample_batch_t, samples);
    inputs_sample_random_views(test_case->probe, test_case->min_cosine, test_case->seed, inputs,
                               samples);
    for (size_t i = 0; i < BATCH_MAX; i++)
        if (samples->delta_mask[i] > 0)
            return true;
    return false;
}

// Sets `fresnel` to F at `wo`. Returns false if it is not finite, or no `expect` line applies.
static bool evaluate_fresnel(probe_t *probe, vec3_t wo, double fresnel[CHANNEL_COUNT]) {
    if (probe->entries & ENTRY_BIT(ENTRY_FRESNEL)) {
        SCRATCH(probe->scratch, input_batch_t, inputs);
        input_batch_from_call(&(call_record_t){.wo = wo}, inputs);
        probe_call_entry(probe, ENTRY_FRESNEL, inputs, &probe->scratch_outputs);
        for (int c = 0; c < CHANNEL_COUNT; c++)
            fresnel[c] = probe->scratch_outputs.value.row[c][0];
    } else {
        expectations_evaluate_rgb(&probe->expectations, REF_FRESNEL, wo, wo, fresnel);
    }
    return isfinite(fresnel[0] + fresnel[1] + fresnel[2]);
}

static void measure_view(const test_case_t *test_case, vec3_t wo, size_t batch_count,
                         delta_sweep_t *sweep) {
    delta_view_t *view = &sweep->views[sweep->view_count];
    double refracted_cos2 = properties_get_refracted_cos2(&test_case->probe->properties, wo.v[2]);
    if (fabs(refracted_cos2) < MIN_REFRACTED_COS2 ||
        !evaluate_fresnel(test_case->probe, wo, view->fresnel))
        return;
    delta_lobes_t lobes = {};
    delta_lobes_draw(test_case->probe, wo, test_case->seed, batch_count, &lobes);
    // One batch gives the exact power, or else no bound on its error.
    if (isinf(delta_lobes_estimate_power(&lobes, DELTA_REFLECTED, 0).error +
              delta_lobes_estimate_power(&lobes, DELTA_TRANSMITTED, 0).error))
        delta_lobes_draw(test_case->probe, wo, test_case->seed, DELTA_MIN_BATCH_COUNT, &lobes);
    sweep->view_count++;
    view->can_refract = refracted_cos2 > 0;
    sweep->has_regular_samples |= lobes.has_regular_samples;
    view->call = (call_record_t){.entry = ENTRY_SAMPLE, .wo = wo, .cos_i = NAN};
    size_t mirror_count = 0;
    for (size_t k = 0; k < lobes.lobe_count; k++) {
        if (lobes.lobes[k].side == DELTA_REFLECTED && mirror_count++ == 0)
            view->call = lobes.lobes[k].call;
        sweep->has_several_mirrors |= lobes.lobes[k].side == DELTA_REFLECTED &&
                                      (mirror_count > 1 || !lobes.lobes[k].has_equal_weights);
    }
    for (delta_side_t side = 0; side < DELTA_SIDE_COUNT; side++)
        for (int c = 0; c < CHANNEL_COUNT; c++)
            view->power[side][c] = delta_lobes_estimate_power(&lobes, side, c);
}

// Measures stratified views on the side of the surface whose z has the sign of `side`.
static void measure_sweep(const test_case_t *test_case, double side, size_t batch_count,
                          delta_sweep_t *sweep) {
    uint64_t random_state = test_case->seed;
    double min_cosine = fmax(GRAZING_COSINE, test_case->min_cosine);
    *sweep = (delta_sweep_t){};
    for (int i = 0; i < MAX_VIEW_COUNT; i++) {
        double position = CLAMP((i - random_next(&random_state)) / (MAX_VIEW_COUNT - 2), 0, 1),
               cosine = 1 - position * (1 - min_cosine);
        measure_view(test_case, direction_normalize(sqrt(1 - cosine * cosine), 0, side * cosine),
                     batch_count, sweep);
    }
}

// The power that a lobe without a tint should carry at each view, as an interval.
typedef struct {
    delta_side_t side;
    int channel;
    double low[MAX_VIEW_COUNT], high[MAX_VIEW_COUNT];
    bool may_be_tinted;
} power_model_t;

// Returns the factor in [0, 1] by which the lobe is weaker than `model` at its strongest view.
static delta_estimate_t estimate_tint(const delta_sweep_t *sweep, const power_model_t *model) {
    size_t strongest = 0;
    for (size_t i = 1; i < sweep->view_count; i++)
        if (sweep->views[i].can_refract && model->high[i] > model->high[strongest])
            strongest = i;
    delta_estimate_t power = sweep->views[strongest].power[model->side][model->channel];
    if (!model->may_be_tinted || !(model->high[strongest] > 0))
        return (delta_estimate_t){1, 0};
    return (delta_estimate_t){CLAMP(power.value / model->high[strongest], 0, 1),
                              power.error / model->high[strongest]};
}

// Returns the outcome of the view that is furthest from `model`, beyond the sampling error.
static outcome_t compare_with_model(const test_case_t *test_case, const delta_sweep_t *sweep,
                                    const power_model_t *model) {
    const probe_t *probe = test_case->probe;
    bool has_entry = probe->entries & ENTRY_BIT(ENTRY_FRESNEL);
    double relative_tolerance =
        has_entry ? 0 : expectations_get_tolerance(&probe->expectations, REF_FRESNEL, 0);
    delta_estimate_t tint = estimate_tint(sweep, model);
    outcome_t outcome = {.verdict = VERDICT_PASS};
    for (size_t i = 0; i < sweep->view_count; i++) {
        const delta_view_t *view = &sweep->views[i];
        delta_estimate_t power = view->power[model->side][model->channel];
        // Total internal reflection may be tinted or not.
        double high = (view->can_refract ? tint.value : 1) * model->high[i],
               expected = CLAMP(power.value, tint.value * model->low[i], high),
               error = power.error + tint.error * model->high[i],
               // `within` applies to F at this view, and at the one that determines the tint.
            margin = 2 * relative_tolerance * fmax(view->fresnel[model->channel], expected);
        double difference = fabs(power.value - expected) - margin - error;
        outcome_update_worst(
            test_case, fmax(difference, 0), &view->call, &outcome,
            "the %s delta lobe carries %.4g of the power%s, but %s = %.4g gives it %.4g",
            model->side == DELTA_REFLECTED ? "reflected" : "transmitted", power.value,
            outcome_format_channel(test_case, model->channel),
            has_entry ? "sc_fresnel" : "the expected F", view->fresnel[model->channel], expected);
    }
    return outcome;
}

// Replaces `outcome` with that of the alternative `model`, if it fits better.
static void try_alternative(const test_case_t *test_case, const delta_sweep_t *sweep,
                            const power_model_t *model, outcome_t *outcome) {
    outcome_t candidate = compare_with_model(test_case, sweep, model);
    if (candidate.value < outcome->value)
        *outcome = candidate;
}

static power_model_t make_reflection_model(const delta_sweep_t *sweep, int channel) {
    power_model_t model = {DELTA_REFLECTED, channel, .may_be_tinted = true};
    for (size_t i = 0; i < sweep->view_count; i++)
        model.low[i] = model.high[i] = sweep->views[i].fresnel[channel];
    return model;
}

// F may be that of one face of a thin sheet. Both faces together reflect 2 F / (1 + F), or down to
// F if the sheet absorbs.
static outcome_t test_reflection(const test_case_t *test_case, const delta_sweep_t *sweep,
                                 int channel) {
    power_model_t model = make_reflection_model(sweep, channel), sheet_model = model;
    outcome_t outcome = compare_with_model(test_case, sweep, &model);
    if (!test_case->probe->properties.is_thin)
        return outcome;
    for (size_t i = 0; i < sweep->view_count; i++)
        sheet_model.low[i] = sheet_model.high[i] = model.high[i] =
            2 * model.low[i] / (1 + model.low[i]);
    try_alternative(test_case, sweep, &sheet_model, &outcome);
    model.may_be_tinted = false;
    if (sweep->views[0].power[DELTA_REFLECTED][channel].value >
        model.low[0] * (1 + test_case->tolerance))
        try_alternative(test_case, sweep, &model, &outcome);
    return outcome;
}

// A layer weight k on the reflection may leave 1 - k F to transmit. glTF takes the largest channel
// of k F.
static outcome_t test_transmission(const test_case_t *test_case, const delta_sweep_t *sweep,
                                   int channel) {
    power_model_t model = {DELTA_TRANSMITTED, channel, .may_be_tinted = true},
                  weighted_model = model, gltf_model = model;
    for (size_t i = 0; i < sweep->view_count; i++) {
        const delta_view_t *view = &sweep->views[i];
        const delta_estimate_t *reflected = view->power[DELTA_REFLECTED];
        double can_refract = view->can_refract,
               max_reflected =
                   fmax(reflected[0].value, fmax(reflected[1].value, reflected[2].value)),
               error = reflected[channel].error;
        model.low[i] = model.high[i] = 1 - view->fresnel[channel];
        weighted_model.low[i] = can_refract * (1 - reflected[channel].value - error);
        weighted_model.high[i] = can_refract * (1 - reflected[channel].value + error);
        gltf_model.low[i] = can_refract * (1 - max_reflected - error);
        gltf_model.high[i] = can_refract * (1 - max_reflected + error);
    }
    outcome_t outcome = compare_with_model(test_case, sweep, &model);
    try_alternative(test_case, sweep, &weighted_model, &outcome);
    try_alternative(test_case, sweep, &gltf_model, &outcome);
    return outcome;
}

static outcome_t test_sweep(const test_case_t *test_case, const delta_sweep_t *sweep) {
    const resolved_properties_t *properties = &test_case->probe->properties;
    outcome_t outcome = {};
    for (int c = 0; c < CHANNEL_COUNT && sweep->view_count > 0; c++) {
        outcome_t candidate = test_reflection(test_case, sweep, c);
        outcome_merge(test_case, &candidate, &outcome);
        // The absorption in a thin sheet depends on the view, so F does not determine its
        // transmission.
        if (properties->transmits && !properties->is_thin) {
            candidate = test_transmission(test_case, sweep, c);
            outcome_merge(test_case, &candidate, &outcome);
        }
    }
    return outcome;
}

// Returns whether eval may have a microfacet lobe. At a view of 70 degrees, even the roughest one
// is about 1.5 times as high in the mirror direction as at the normal. A diffuse lobe is no higher.
static bool may_have_glossy_lobe(probe_t *probe) {
    constexpr double VIEW_RADIANS = 70 * M_PI / 180;
    constexpr double MAX_DIFFUSE_RATIO = 1.05;
    if (!(probe->entries & ENTRIES_VALUE) || (probe->entries & ENTRY_BIT(ENTRY_NDF)) ||
        probe->properties.is_stochastic)
        return true;
    SCRATCH(probe->scratch, input_batch_t, pairs);
    SCRATCH(probe->scratch, color_batch_t, value_cos);
    input_batch_init(2, pairs);
    vec3_batch_fill(direction_from_spherical(VIEW_RADIANS, 0), 2, &pairs->wo);
    vec3_batch_set(direction_from_spherical(VIEW_RADIANS, M_PI), 0, &pairs->arg);
    vec3_batch_set((vec3_t){{0, 0, 1}}, 1, &pairs->arg);
    probe_evaluate_value_cos(probe, pairs, value_cos);
    for (int c = 0; c < CHANNEL_COUNT; c++)
        if (value_cos->row[c][0] > MAX_DIFFUSE_RATIO * cos(VIEW_RADIANS) * value_cos->row[c][1])
            return true;
    return false;
}

// Returns whether the mirror lobe reflects F at the first view of `sweep`, to within the tolerance
// times F.
static bool matches_at_normal_incidence(const test_case_t *test_case, const delta_sweep_t *sweep) {
    const delta_view_t *view = &sweep->views[0];
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        delta_estimate_t power = view->power[DELTA_REFLECTED][c];
        if (!(fabs(power.value - view->fresnel[c]) <
              test_case->tolerance * view->fresnel[c] + power.error))
            return false;
    }
    return true;
}

static void test_side(const test_case_t *test_case, double side, outcome_t *outcome) {
    SCRATCH(test_case->probe->scratch, delta_sweep_t, sweep);
    measure_sweep(test_case, side, 1, sweep);
    outcome_t candidate = test_sweep(test_case, sweep);
    // One batch may miss a lobe that is rarely selected.
    if (candidate.verdict > VERDICT_PASS) {
        measure_sweep(test_case, side, REFINED_BATCH_COUNT, sweep);
        candidate = test_sweep(test_case, sweep);
    }
    // With a second specular interface, F may be that one's. If F also differs at normal incidence,
    // it evidently is.
    if (candidate.verdict == VERDICT_FAIL &&
        (sweep->has_several_mirrors ||
         (sweep->has_regular_samples && may_have_glossy_lobe(test_case->probe)))) {
        if (!matches_at_normal_incidence(test_case, sweep))
            return;
        candidate.verdict = VERDICT_UNDECIDED;
        g_strlcat(candidate.description, "; F may belong to another specular lobe",
                  sizeof candidate.description);
    }
    outcome_merge(test_case, &candidate, outcome);
}

void delta_fresnel_test(const test_case_t *test_case, outcome_t *outcome) {
    const probe_t *probe = test_case->probe;
    bool has_fresnel = (probe->entries & ENTRY_BIT(ENTRY_FRESNEL)) ||
                       expectations_has_role(&probe->expectations, REF_FRESNEL);
    if (!has_fresnel || !(probe->entries & ENTRY_BIT(ENTRY_SAMPLE)) ||
        !has_delta_samples(test_case))
        return;
    test_side(test_case, 1, outcome);
    if (probe->properties.transmits)
        test_side(test_case, -1, outcome);
}
