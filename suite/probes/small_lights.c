// Places small lights on a lobe, and measures the error of sc_area_light on them.
#include "suite/probes/small_lights.h"

#include "reference/directions.h"
#include "suite/numerics/direction.h"
#include "suite/numerics/sobol.h"

#include <float.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

// Lambert's formula sums four edge terms that nearly cancel. Each is rounded by up to about 5
// FLT_EPSILON, and the sum is divided by 2 pi. This is the resulting error in the form factor.
constexpr double FORM_FACTOR_ROUNDING = 4 * 5 * FLT_EPSILON / (2 * M_PI);

static double sum_channels(const color_batch_t *colors, size_t index) {
    return fmaxf(colors->row[0][index], 0) + fmaxf(colors->row[1][index], 0) +
           fmaxf(colors->row[2][index], 0);
}

// Evaluates f cos at the directions of `pairs`, and gives 0 for those below the surface without
// passing them to the subject.
static void evaluate_above_surface(probe_t *probe, input_batch_t *pairs, color_batch_t *value_cos) {
    bool is_below[BATCH_MAX];
    for (size_t i = 0; i < pairs->count; i++) {
        is_below[i] = !(pairs->arg.row[2][i] > 0);
        if (is_below[i])
            vec3_batch_set((vec3_t){{0, 0, 1}}, i, &pairs->arg);
    }
    probe_evaluate_value_cos(probe, pairs, value_cos);
    for (size_t i = 0; i < pairs->count; i++)
        if (is_below[i])
            color_batch_set((color_t){}, i, value_cos);
}

bool small_lights_distribute(probe_t *probe, vec3_t wo, const lobe_quadrature_t *lobe,
                             small_lights_t *lights) {
    const lobe_batch_t *end = lobe->batches + lobe->batch_count;
    double total_energy = 0, cumulative_energy = 0;
    for (const lobe_batch_t *batch = lobe->batches; batch < end; batch++)
        for (size_t i = 0; i < batch->count; i++)
            total_energy += sum_channels(&batch->energy, i);
    if (!(total_energy > 0) || !isfinite(total_energy))
        return false;
    input_batch_t *pairs = &lights->pairs;
    input_batch_init(0, pairs);
    for (const lobe_batch_t *batch = lobe->batches; batch < end; batch++) {
        for (size_t i = 0; i < batch->count; i++) {
            cumulative_energy += sum_channels(&batch->energy, i);
            while ((double)pairs->count + 0.5 <
                   SMALL_LIGHT_COUNT * cumulative_energy / total_energy)
                vec3_batch_set(vec3_batch_get(&batch->wi, i), pairs->count++, &pairs->arg);
        }
    }
    direction_rotate_batch_z(pairs->count, &pairs->arg, direction_get_phi(wo), &pairs->arg);
    vec3_batch_fill(wo, pairs->count, &pairs->wo);
    evaluate_above_surface(probe, pairs, &lights->value_cos);
    lights->albedo = lobe_sum_energy(lobe);
    return true;
}

// Returns max(0, 1 - `value` / `reference`). The check `finite` reports a non-finite operand.
static double compute_deficit(double value, double reference) {
    return isfinite(value) && reference > 0 && isfinite(reference)
               ? fmax(1 - fmax(value, 0) / reference, 0)
               : 0;
}

// Sets `weights` to the share of `channel` in each light. They convert a mean over the lights to
// one over that channel's lobe. Returns false if all are 0.
static bool compute_channel_weights(const small_lights_t *lights, int channel,
                                    double weights[SMALL_LIGHT_COUNT]) {
    bool has_weight = false;
    for (size_t i = 0; i < SMALL_LIGHT_COUNT; i++) {
        double share = lights->value_cos.row[channel][i] / sum_channels(&lights->value_cos, i);
        weights[i] = share > 0 && isfinite(share) ? share : 0;
        has_weight |= weights[i] > 0;
    }
    return has_weight;
}

static ref_vec3 convert_to_double(vec3_t w) {
    return (ref_vec3){w.v[0], w.v[1], w.v[2]};
}

// Returns the fraction of each channel's lobe that is displaced when its directions are rotated by
// the small axis-angle vector `rotation` and translated by `offset`.
static color_t measure_displacement(probe_t *probe, const small_lights_t *lights, ref_vec3 rotation,
                                    ref_vec3 offset) {
    SCRATCH(probe->scratch, input_batch_t, pairs);
    SCRATCH(probe->scratch, color_batch_t, value_cos);
    input_batch_init(SMALL_LIGHT_COUNT, pairs);
    vec3_batch_fill(vec3_batch_get(&lights->pairs.wo, 0), SMALL_LIGHT_COUNT, &pairs->wo);
    for (size_t i = 0; i < SMALL_LIGHT_COUNT; i++) {
        ref_vec3 w = convert_to_double(vec3_batch_get(&lights->pairs.arg, i));
        w = ref_combine(1, ref_combine(1, w, 1, offset), 1, ref_cross(rotation, w));
        vec3_batch_set(direction_normalize(w.x, w.y, w.z), i, &pairs->arg);
    }
    evaluate_above_surface(probe, pairs, value_cos);
    color_t fraction = {};
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        double weights[SMALL_LIGHT_COUNT], deficits[SMALL_LIGHT_COUNT];
        for (size_t i = 0; i < SMALL_LIGHT_COUNT; i++)
            deficits[i] = compute_deficit(value_cos->row[c][i], lights->value_cos.row[c][i]);
        if (compute_channel_weights(lights, c, weights))
            fraction.v[c] = (float)gsl_stats_wmean(weights, 1, deficits, 1, SMALL_LIGHT_COUNT);
    }
    return fraction;
}

color_t small_lights_measure_shift(probe_t *probe, const small_lights_t *lights,
                                   double in_plane_angle, double off_plane_angle) {
    double azimuth = direction_get_phi(vec3_batch_get(&lights->pairs.wo, 0));
    ref_vec3 plane_normal = {-sin(azimuth), cos(azimuth), 0}, zero = {};
    color_t in_plane =
                measure_displacement(probe, lights, ref_scale(in_plane_angle, plane_normal), zero),
            fraction =
                measure_displacement(probe, lights, zero, ref_scale(off_plane_angle, plane_normal));
    for (int c = 0; c < CHANNEL_COUNT; c++)
        fraction.v[c] += in_plane.v[c];
    return fraction;
}

// Updates `error` with the mean of `deficits`, if that is larger.
static void update_error(const probe_t *probe, const input_batch_t *inputs, const double *weights,
                         const double *deficits, small_light_error_t *error) {
    double mean = gsl_stats_wmean(weights, 1, deficits, 1, SMALL_LIGHT_COUNT), total_weight = 0,
           squared_deviation = 0;
    size_t worst_index = 0;
    for (size_t i = 0; i < SMALL_LIGHT_COUNT; i++) {
        total_weight += weights[i];
        squared_deviation += pow(weights[i] * (deficits[i] - mean), 2);
        if (weights[i] * deficits[i] > weights[worst_index] * deficits[worst_index])
            worst_index = i;
    }
    double fraction = mean - 3 * sqrt(squared_deviation) / total_weight;
    if (fraction > error->misplaced_fraction)
        *error = (small_light_error_t){
            fraction,
            probe_get_call_record(probe, ENTRY_BIT(ENTRY_AREA_LIGHT), inputs, worst_index)};
}

void small_lights_measure_error(probe_t *probe, const small_lights_t *lights, light_size_t size,
                                uint64_t seed, small_light_error_t errors[CHANNEL_COUNT]) {
    SCRATCH(probe->scratch, input_batch_t, inputs);
    SCRATCH(probe->scratch, output_batch_t, outputs);
    input_batch_init(SMALL_LIGHT_COUNT, inputs);
    inputs->stream = sobol_create_stream(seed, 0);
    vec3_batch_fill(vec3_batch_get(&lights->pairs.wo, 0), SMALL_LIGHT_COUNT, &inputs->wo);
    for (size_t i = 0; i < SMALL_LIGHT_COUNT; i++)
        quad_batch_set(area_lights_make_square(vec3_batch_get(&lights->pairs.arg, i), size, &seed),
                       i, &inputs->light);
    probe_call_entry(probe, ENTRY_AREA_LIGHT, inputs, outputs);
    double width_squared = size.half_width * size.half_width,
           solid_angle = 4 * asin(width_squared / (1 + width_squared));
    for (int c = 0; c < CHANNEL_COUNT; c++) {
        double weights[SMALL_LIGHT_COUNT], deficits[SMALL_LIGHT_COUNT], excesses[SMALL_LIGHT_COUNT],
            rounding = FORM_FACTOR_ROUNDING * lights->albedo.v[c];
        errors[c] = (small_light_error_t){};
        if (!compute_channel_weights(lights, c, weights))
            continue;
        for (size_t i = 0; i < SMALL_LIGHT_COUNT; i++) {
            double expected = solid_angle * lights->value_cos.row[c][i],
                   value = outputs->value.row[c][i];
            deficits[i] = compute_deficit(value + rounding, expected);
            excesses[i] = compute_deficit(expected, value - rounding);
        }
        update_error(probe, inputs, weights, deficits, &errors[c]);
        update_error(probe, inputs, weights, excesses, &errors[c]);
    }
}

color_t small_lights_integrate_quad(probe_t *probe, vec3_t wo, quad_light_t quad) {
    enum { SIDE_POINT_COUNT = 16, POINT_COUNT = SIDE_POINT_COUNT * SIDE_POINT_COUNT };
    SCRATCH(probe->scratch, input_batch_t, pairs);
    SCRATCH(probe->scratch, color_batch_t, value_cos);
    ref_vec3 a = convert_to_double(quad.corner[0]), b = convert_to_double(quad.corner[1]),
             c = convert_to_double(quad.corner[2]), d = convert_to_double(quad.corner[3]);
    double solid_angles[POINT_COUNT];
    input_batch_init(POINT_COUNT, pairs);
    vec3_batch_fill(wo, POINT_COUNT, &pairs->wo);
    for (size_t i = 0; i < POINT_COUNT; i++) {
        size_t row = i / SIDE_POINT_COUNT, column = i % SIDE_POINT_COUNT;
        double s = ((double)column + 0.5) / SIDE_POINT_COUNT,
               t = ((double)row + 0.5) / SIDE_POINT_COUNT;
        // The bilinear map from (s, t) to the quad, and its two derivatives.
        ref_vec3 start = ref_combine(1 - s, a, s, b), end = ref_combine(1 - s, d, s, c),
                 point = ref_combine(1 - t, start, t, end),
                 along_t = ref_combine(1, end, -1, start),
                 along_s =
                     ref_combine(1 - t, ref_combine(1, b, -1, a), t, ref_combine(1, c, -1, d));
        solid_angles[i] = fabs(ref_dot(ref_cross(along_s, along_t), point)) /
                          (pow(ref_length(point), 3) * POINT_COUNT);
        vec3_batch_set(direction_normalize(point.x, point.y, point.z), i, &pairs->arg);
    }
    evaluate_above_surface(probe, pairs, value_cos);
    color_t integral = {};
    for (int channel = 0; channel < CHANNEL_COUNT; channel++)
        for (size_t i = 0; i < POINT_COUNT; i++)
            integral.v[channel] += (float)(solid_angles[i] * value_cos->row[channel][i]);
    return integral;
}

light_size_t small_lights_get_size(quad_light_t quad) {
    ref_vec3 center = {};
    for (int k = 0; k < QUAD_CORNER_COUNT; k++)
        center = ref_combine(1, center, 1.0 / QUAD_CORNER_COUNT, convert_to_double(quad.corner[k]));
    double radius = 0, distance = ref_length(center);
    for (int k = 0; k < QUAD_CORNER_COUNT; k++)
        radius =
            fmax(radius, ref_length(ref_combine(1, convert_to_double(quad.corner[k]), -1, center)));
    return (light_size_t){M_SQRT1_2 * radius / distance, distance};
}
