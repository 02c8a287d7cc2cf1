#include "suite/probes/input_generation.h"

#include "suite/numerics/direction.h"
#include "suite/numerics/direction_sampling.h"
#include "suite/numerics/random.h"
#include "suite/numerics/sobol.h"
#include "suite/probes/area_lights.h"

#include <math.h>

enum { STREAM_VIEWS = 100, STREAM_LIGHTS, STREAM_SAMPLER, STREAM_DOMAINS };

void inputs_generate_views(const probe_t *probe, const vec3_t *fixed_view, float min_cosine,
                           uint64_t seed, size_t count, input_batch_t *inputs) {
    inputs->count = count;
    inputs->is_stream_descending = false;
    if (fixed_view) {
        vec3_batch_fill(*fixed_view, count, &inputs->wo);
        return;
    }
    vec3_batch_t *u = &inputs->arg;
    sobol_fill_batch(sobol_create_stream(seed, STREAM_VIEWS), count, u);
    for (size_t first_index = 0; first_index < count; first_index += 16)
        direction_sample_batch(first_index % 32 ? DIRECTIONS_GRAZING : DIRECTIONS_UNIFORM,
                               min_cosine, first_index, first_index + 16, u, nullptr, &inputs->wo);
    // The views are shuffled, since they would be correlated with the Sobol points of the lights.
    for (size_t i = 0; i < count; i++) {
        size_t swap_index = random_mix(seed, i) % (i + 1);
        vec3_t swapped = vec3_batch_get(&inputs->wo, i);
        vec3_batch_set(vec3_batch_get(&inputs->wo, swap_index), i, &inputs->wo);
        vec3_batch_set(swapped, swap_index, &inputs->wo);
    }
    for (size_t i = 0; i < count && properties_scatters_below(&probe->properties); i++)
        inputs->wo.row[2][i] *= i & 2 ? -1 : 1;
}

void inputs_generate_random_numbers(uint64_t seed, input_batch_t *inputs) {
    inputs->stream = sobol_create_stream(seed, STREAM_SAMPLER);
    sobol_fill_batch(inputs->stream, inputs->count, &inputs->arg);
}

void inputs_sample_random_views(probe_t *probe, float min_cosine, uint64_t seed,
                                input_batch_t *inputs, sample_batch_t *samples) {
    inputs_generate_views(probe, nullptr, min_cosine, seed, BATCH_MAX, inputs);
    inputs_generate_random_numbers(seed, inputs);
    probe_draw_samples(probe, inputs, samples);
}

void inputs_generate_light_directions(probe_t *probe, float min_cosine, uint64_t seed,
                                      input_batch_t *inputs) {
    static const direction_distribution_t DISTRIBUTIONS[] = {
        DIRECTIONS_MIRROR,  DIRECTIONS_UNIFORM, DIRECTIONS_MIRROR,  DIRECTIONS_MIRROR,
        DIRECTIONS_UNIFORM, DIRECTIONS_RETRO,   DIRECTIONS_UNIFORM, DIRECTIONS_GRAZING};
    SCRATCH(probe->scratch, sample_batch_t, samples);
    SCRATCH(probe->scratch, vec3_batch_t, upper_views);
    size_t count = inputs->count, group_size = count / G_N_ELEMENTS(DISTRIBUTIONS);
    // The first quarter comes from the subject's sampler, if it has one.
    size_t sampled_count = probe->entries & ENTRIES_SAMPLER ? 2 * group_size : 0;
    if (sampled_count) {
        inputs->count = sampled_count;
        inputs_generate_random_numbers(seed, inputs);
        probe_draw_samples(probe, inputs, samples);
        inputs->count = count;
    }
    inputs->stream = sobol_create_stream(seed, STREAM_LIGHTS);
    sobol_fill_batch(inputs->stream, count, &inputs->arg);
    // Directions are generated above the surface, and then mirrored to the side of their view. If
    // the subject transmits, those with odd indices go to the other side.
    const resolved_properties_t *properties = &probe->properties;
    bool uses_both_sides = properties_scatters_below(properties);
    for (size_t i = 0; i < count && uses_both_sides; i++) {
        vec3_t wo = vec3_batch_get(&inputs->wo, i);
        vec3_batch_set(properties->transmits && i % 2
                           ? properties_get_transmitted_view(properties, wo)
                           : direction_fold_to_upper(wo),
                       i, upper_views);
    }
    for (size_t k = 0; k < G_N_ELEMENTS(DISTRIBUTIONS); k++)
        direction_sample_batch(DISTRIBUTIONS[k], min_cosine, k * group_size, (k + 1) * group_size,
                               &inputs->arg, uses_both_sides ? upper_views : &inputs->wo,
                               &inputs->arg);
    for (size_t i = 0; i < count && uses_both_sides; i++)
        inputs->arg.row[2][i] *=
            (inputs->wo.row[2][i] < 0) != (properties->transmits && i % 2) ? -1 : 1;
    for (size_t i = 0; i < sampled_count; i++)
        if (samples->regular_mask[i] > 0 && fabsf(samples->wi.row[2][i]) >= min_cosine)
            vec3_batch_set(vec3_batch_get(&samples->wi, i), i, &inputs->arg);
}

void inputs_generate_from_domains(unsigned input_mask, uint64_t seed, input_batch_t *inputs) {
    for (input_index_t k = 0; k < INPUT_KIND_COUNT; k++) {
        for (int n = 0; n < INPUTS[k].slot_count && (input_mask >> k & 1); n++) {
            int slot = INPUTS[k].first_slot + n;
            uint64_t stream = sobol_create_stream(seed, STREAM_DOMAINS);
            for (size_t i = 0; i < inputs->count; i++) {
                double u[VEC3_SIZE];
                for (int c = 0; c < VEC3_SIZE; c++)
                    u[c] = sobol_get_coordinate(stream + i, (uint32_t)(slot * VEC3_SIZE + c));
                vec3_batch_set(domain_map_point(INPUTS[k].domain, u).point, i,
                               &inputs->slots[slot]);
            }
        }
    }
}

void inputs_generate_for_entry(probe_t *probe, entry_t entry, float min_cosine, uint64_t seed,
                               input_batch_t *inputs) {
    unsigned input_mask = ENTRIES[entry].input_mask;
    if (input_mask & INPUT_U)
        inputs_generate_random_numbers(seed, inputs);
    else if (input_mask & INPUT_QUAD)
        area_lights_generate_random(seed, inputs);
    else
        inputs_generate_light_directions(probe, min_cosine, seed, inputs);
    inputs_generate_from_domains(input_mask & ~(unsigned)SURFACE_INPUTS, seed, inputs);
    probe_fold_directions(probe, entry, inputs);
}

static vec3_t jitter_direction(vec3_t w, float min_cosine, double radius, uint64_t *random_state) {
    double components[VEC3_SIZE];
    for (int c = 0; c < VEC3_SIZE; c++)
        components[c] =
            direction_fold_to_upper(w).v[c] + radius * (2 * random_next(random_state) - 1);
    vec3_t result = direction_normalize(components[0], components[1],
                                        MAX(components[2], min_cosine * (1 + 2 * radius)));
    return result.v[2] < min_cosine ? w : w.v[2] < 0 ? direction_flip_z(result) : result;
}

void inputs_generate_neighborhood(vec3_t wo, vec3_t wi, bool jitter_view, float min_cosine,
                                  double radius, uint64_t seed, input_batch_t *inputs) {
    for (size_t i = 0; i < inputs->count; i++) {
        vec3_batch_set(i > 0 && jitter_view ? jitter_direction(wo, min_cosine, radius, &seed) : wo,
                       i, &inputs->wo);
        vec3_batch_set(i > 0 ? jitter_direction(wi, min_cosine, radius, &seed) : wi, i,
                       &inputs->arg);
    }
}
